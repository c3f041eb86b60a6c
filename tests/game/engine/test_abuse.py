"""No way of quoting or vetoing keeps two others from a deal, except a better offer that is kept.

Better means for the side that `trading.favours` names, going by its quote.
"""

import math
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from highbohn_sim.game.engine.game import Step
from highbohn_sim.game.engine.table import Decision
from highbohn_sim.game.rules import load_rules
from highbohn_sim.game.rules.limits import MAX_VETOES
from highbohn_sim.players.loading.loader import load_strategy, user_strategies
from highbohn_sim.simulation.games import table_job
from highbohn_sim.simulation.job import TableRules
from tests.game.engine.test_broker import (
    all_deals,
    is_padded,
    next_offer,
    piles,
    quote_at_random,
    random_talks,
    settle_offer,
)
from tests.game.engine.test_properties import Match

ABUSERS = user_strategies(Path(__file__).with_name("abusers"))
WARY = Path(__file__).with_name("abusers") / "_wary.py"
FAVOURS = "active", "partner", "both"
WILD = -math.inf, -1e300, -100, -50, 0, 0.125, 50, 100, 2**31 / 1000, math.inf
ROUNDING = 0.005  # the broker cuts each figure to thousandths


def open_to_others(game, favours, rogues):
    """The favoured gain of each deal that the active player could make with an honest partner."""
    deals = all_deals(game, favours, gifts=True, deal_size=2)
    return [
        gain for key, gain in deals.items() if key[0] not in rogues and not is_padded(game, key)
    ]


def quote_wildly(game, index, chance):
    quote = game.players[index].quote
    for figures in quote.worth, quote.margin, *(costs for _, costs in piles(game, index)):
        figures.array[:16] = chance.choices(WILD, k=len(figures.array[:16]))


@pytest.mark.slow
@pytest.mark.parametrize("favours", FAVOURS)
@pytest.mark.parametrize("vetoer", ["the rogue", "the active player"])
def test_the_others_get_their_best_deal_whatever_rogues_quote_and_however_many(favours, vetoer):
    chance, blocked = random.Random(favours + vetoer), Counter()
    for _ in range(60):
        game = random_talks(chance, [f"trading.favours={favours}", "trading.max_deals=1"])
        partners = sorted(set(range(game.table.players)) - {game.table.active})
        rogues, vetoes = chance.sample(partners, chance.randint(1, len(partners))), Counter()
        for index in range(game.table.players):
            (quote_wildly if index in rogues else quote_at_random)(game, index, chance)
        due = open_to_others(game, favours, rogues)
        while (offer := next_offer(game)) and offer[0] in rogues:
            assert not Counter(offer[2]) - Counter(hand_and_store(game, offer[0]))
            settle_offer(game, offer, [1, 0] if vetoer == "the rogue" else [0])
            vetoes[offer[0]] += 1
        assert max(vetoes.values(), default=0) <= MAX_VETOES
        if due:
            assert all_deals(game, favours, True, 2)[offer] >= max(due)
            blocked[MAX_VETOES in vetoes.values()] += 1
    assert blocked[True]


def hand_and_store(game, index):
    return [bean for beans, _ in piles(game, index) for bean in beans]


@pytest.mark.parametrize("favours", FAVOURS)
@pytest.mark.parametrize("abuser", ABUSERS, ids=lambda path: path.stem)
@pytest.mark.slow_unless("active")
def test_in_whole_games_only_a_better_deal_goes_before_that_of_the_others(abuser, favours):
    """Few deals are allowed, so that each one that is wasted would show."""
    rules = load_rules("highbohn", [f"trading.favours={favours}", "trading.max_deals=2"])
    recipes = [load_strategy(name) for name in (abuser, WARY, "balanced")]
    match, seen = Match(replace(table_job(TableRules(rules, 4), 1, recipes), in_order=True)), 0
    for number in range(2):
        due, made = 0, 0
        for game in match.decisions(number):
            table, talks = game.table, game.talks
            is_trading = game.step == Step.TRADE and table.active != 0
            if due and (not is_trading or talks.deals > made):
                assert talks.deals > made, "trading ended while the others had a deal"
                assert talks.deal.gain / 1000 >= due - 3 * ROUNDING
                due, seen = 0, seen + 1
            is_last_quote = (
                table.decision == Decision.QUOTE and talks.to_quote == 1 << table.decider
            )
            if is_trading and is_last_quote and talks.deals < 2:
                due, made = surely_due(game, favours), talks.deals
    assert seen > 10


def surely_due(game, favours):
    """Their best deal that no rounding could rule out."""
    margins = [game.players[seat].quote.margin.array for seat in range(4)]
    before = [each.copy() for each in margins]
    for each in margins:
        each += ROUNDING
    due = max(open_to_others(game, favours, rogues=[0]), default=0)
    for each, old in zip(margins, before, strict=True):
        each[:] = old
    return due
