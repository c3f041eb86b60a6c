"""Estimates of scores, which only some rule sets let fall below zero."""

import math

from highbohn_sim.rules import RuleSet
from highbohn_sim.rules.triggers import Trigger
from highbohn_sim.stats.estimates import Estimate, Sums, mean, within


def score_floor(rule_set: RuleSet) -> float:
    """Where the interval of a score, or of a part of one, is cut off."""
    cards = rule_set.buildings.values()
    amounts = [each.amount for card in cards for each in card.effects if isinstance(each, Trigger)]
    lowest = min([0, *amounts, *(card.scores for card in cards), *rule_set.game.handicap])
    return -math.inf if lowest < 0 else 0.0


def mean_score(total: Sums, rule_set: RuleSet) -> Estimate | None:
    return within(mean(total), score_floor(rule_set))
