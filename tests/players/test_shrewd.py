"""`shrewd` beats `balanced` by judging deals, and not by what it claims in its quotes."""

from functools import cache
from statistics import mean

import pytest

import highbohn_sim as hb
from highbohn_sim.game.engine.game import WIN
from highbohn_sim.game.rules import RULE_SETS
from highbohn_sim.simulation.job import TableRules
from tests.game.engine.house_rules import extreme_rules
from tests.referee.games import games_at
from tests.referee.referee import check_game

EXTREME = list(extreme_rules())


def win_share(play, strategy, rules="highbohn"):
    win = play(strategy, "balanced", games=2000, rules=rules, guarded=False).entrants[0].win
    return win.x / win.n / WIN


@pytest.mark.parametrize("rules", RULE_SETS)
def test_it_wins_well_over_a_fair_share(play, rules):
    assert win_share(play, "shrewd", rules) > 0.3


def test_it_wins_even_if_it_loses_the_ties(play):
    assert win_share(play, "shrewd:modesty=0.1") > 0.33


def test_it_owes_much_to_its_vetoes(play, plug_in):
    meek = plug_in("return True", "EXTENDS = 'shrewd'", hook="accept")
    assert win_share(play, meek) < win_share(play, "shrewd") - 0.05


@cache
def talks(strategy):
    """Its best bid in each quote on a rival's turn, and whether it vetoed each offer."""
    bids, vetoes = [], []
    for deal in range(1, 7):
        game = hb.Game(strategy, "balanced", seed=1, deal=deal, manual=[1])
        while question := game.question:
            if question.kind == "quote" and game.view(1)["active"] != 1:
                bids.append(max(question.default["worth"].values()))
            if question.kind == "accept":
                vetoes.append(question.default == "no")
            game.answer(question.default)
    return bids, vetoes


def test_it_claims_no_more_than_balanced_where_claims_decide_ties():
    assert mean(talks("shrewd")[0]) < mean(talks("balanced")[0])


def test_it_honours_most_of_its_offers():
    assert 0 < mean(talks("shrewd")[1]) < 0.4


@pytest.mark.parametrize("rules", EXTREME, ids=[rules.name for rules in EXTREME])
def test_the_referee_finds_no_foul_under_extreme_rules(rules):
    for game in games_at(TableRules(rules, 4), 1, 2, ["shrewd", "random"]):
        check_game(game, rules.to_dict())
