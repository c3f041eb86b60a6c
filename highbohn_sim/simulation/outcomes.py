"""How a game ended for one seat, paired differences of such endings, and their estimates."""

import math
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
from numpy.typing import NDArray

from highbohn_sim.compiled import Record
from highbohn_sim.game.engine.game import WIN, Game
from highbohn_sim.game.rules import RuleSet
from highbohn_sim.game.rules.effects import Trigger
from highbohn_sim.simulation.sums import Sample, Sum, add
from highbohn_sim.stats.estimates import (
    ALPHA,
    SHARE_SPREAD,
    SPREAD,
    Estimate,
    Sums,
    at_any_look,
    mean,
    share,
    within,
)


class Outcome(Record):
    """How a game ended for one seat, before the handicaps, which cancel out of a difference."""

    score: int
    margin: int  # its score less the mean of the others, times the number of the others
    win: int


class OutcomeSums(Record):
    """The sums of many outcomes, or of their differences."""

    score: Sum
    margin: Sum
    win: Sum


@dataclass(frozen=True, eq=False)
class Outcomes:
    """One seat's outcomes, kept deal by deal so that any two moves can be paired.

    With `any_look`, an interval holds whenever the rollouts were stopped.
    """

    rows: NDArray[np.int64]  # the figures of an `Outcome` for each deal
    players: int

    def __len__(self) -> int:
        return len(self.rows)

    def __add__(self, later: "Outcomes") -> "Outcomes":
        return Outcomes(np.concatenate([self.rows, later.rows]), self.players)

    def __sub__(self, other: "Outcomes") -> "Outcomes":
        """The differences on the deals that both have."""
        deals = min(len(self), len(other))
        return Outcomes(self.rows[:deals] - other.rows[:deals], self.players)

    def score(self, any_look: bool = False) -> Estimate:
        return self._mean("score", 1, SPREAD, any_look, ALPHA)

    def margin(self, any_look: bool = False, alpha: float = ALPHA) -> Estimate:
        return self._mean("margin", self.players - 1, SPREAD, any_look, alpha)

    def win_share(self, any_look: bool = False) -> Estimate:
        return _known((win_share_at_any_look if any_look else win_share)(self._sums("win")))

    def win_change(self, any_look: bool = False, alpha: float = ALPHA) -> Estimate:
        """The mean of differences in wins."""
        return _known(within(self._mean("win", WIN, SHARE_SPREAD, any_look, alpha), -1.0, 1.0))

    def _mean(self, name: str, scale: int, spread: float, any_look: bool, alpha: float) -> Estimate:
        return _known((at_any_look if any_look else mean)(self._sums(name), scale, spread, alpha))

    def _sums(self, name: str) -> Sums:
        values = self.rows[:, list(Outcome.layouts).index(name)].tolist()  # these cannot overflow
        deals, total = len(values), sum(values)
        squares = sum(value * value for value in values)
        return SimpleNamespace(deals=deals, x=total, n=deals, xx=squares, xn=total, nn=deals)


def _known(estimate: Estimate | None) -> Estimate:
    assert estimate, "there are no outcomes"
    return estimate


def note_outcome(outcome: Outcome, game: Game, seat: int) -> None:
    result = game.results[seat]
    outcome.score, outcome.win = result.score, result.win
    outcome.margin = result.score * game.table.players
    for other in range(game.table.players):
        outcome.margin -= game.results[other].score


def in_steps(game: Game, halves: int) -> int:
    """In the steps by which scores go: half points where the rules have any, and else points."""
    return halves if game.table.rules.has_half_points else halves >> 1


def add_points(total: Sum, sample: Sample, game: Game, halves: int, n: int = 1) -> None:
    """The mean comes out in points, since half points are added with twice the count."""
    add(total, sample, in_steps(game, halves), n * in_steps(game, 2))


def count_ending(effect: OutcomeSums, sample: Sample, game: Game, seat: int) -> None:
    """With the handicaps."""
    result = game.results[seat]
    margin = result.halves * game.table.players
    for other in range(game.table.players):
        margin -= game.results[other].halves
    add_points(effect.score, sample, game, result.halves)
    add_points(effect.margin, sample, game, margin)
    add(effect.win, sample, result.win)


def count_difference(effect: OutcomeSums, sample: Sample, one: Outcome, other: Outcome) -> None:
    add(effect.score, sample, one.score - other.score)
    add(effect.margin, sample, one.margin - other.margin)
    add(effect.win, sample, one.win - other.win)


def win_share(total: Sums, alpha: float = ALPHA) -> Estimate | None:
    return share(total, WIN, alpha)


def share_change(total: Sums, alpha: float = ALPHA) -> Estimate | None:
    """The mean of paired differences in wins."""
    return within(mean(total, WIN, SHARE_SPREAD, alpha), -1.0, 1.0)


def win_share_at_any_look(total: Sums) -> Estimate | None:
    return within(at_any_look(total, WIN, SHARE_SPREAD), 0.0, 1.0)


def share_change_at_any_look(total: Sums) -> Estimate | None:
    return within(at_any_look(total, WIN, SHARE_SPREAD), -1.0, 1.0)


def score_floor(rule_set: RuleSet) -> float:
    """Where the interval of a score, or of a part of one, is cut off."""
    cards = rule_set.buildings.values()
    amounts = [each.amount for card in cards for each in card.effects if isinstance(each, Trigger)]
    lowest = min([0, *amounts, *(card.scores for card in cards), *rule_set.game.handicap])
    return -math.inf if lowest < 0 else 0.0


def mean_score(total: Sums, rule_set: RuleSet) -> Estimate | None:
    return within(mean(total), score_floor(rule_set))
