"""From made-up counts to verdicts."""

import shlex

import numpy as np
import pytest

from highbohn_sim.analysis.cards import Limits
from highbohn_sim.analysis.cards.balance.run import next_steps
from highbohn_sim.analysis.cards.grants import GrantTally, beaten_by, gift_values
from highbohn_sim.analysis.cards.judging import JudgingPlan
from highbohn_sim.analysis.cards.stakes import Ask, CardStakes
from highbohn_sim.analysis.cards.verdicts import CardTests, agreement
from highbohn_sim.game.rules import load_rules
from highbohn_sim.players.loading.loader import load_strategy
from highbohn_sim.simulation.job import TableRules
from tests.analysis.tools import interval, summed

FAIR_CARD = {
    "reach": 0.8, "picked": 0.7, "in_play": 0.5, "last": 0.06, "stake": 0.5, "gain": 0.9,
    "last_gain": 0.9, "text": 0.8, "chance_gain": 0.1, "chance_text": 0.8, "chance_stake": 0.1,
}  # fmt: skip
SHARES = "reach", "picked", "in_play", "last"
SKIPPED = {"picked": 0.001, "in_play": 0.001, "last": 0, "stake": 0, "gain": None, "text": None}


def card_with(has_ability=True, games=40_000, **figures):
    """Two players, so that a lead is a margin. A figure of None was never measured."""
    counts = CardStakes()
    totals = {
        "reach": counts.reach, "picked": counts.picked, "in_play": counts.bought_in_play,
        "last": counts.bought_last, "stake": counts.stake, "gain": counts.gain.in_play.margin,
        "last_gain": counts.gain.by_stage[3].margin, "text": counts.text.in_play.margin,
        "chance_gain": counts.chance_gain.margin, "chance_text": counts.chance_text.margin,
        "chance_stake": counts.chance_stake,
    }  # fmt: skip
    for name, figure in (FAIR_CARD | figures).items():
        if figure is not None:
            values = np.diff(np.floor(np.arange(games + 1) * figure))
            made = summed(values + (0 if name in SHARES else np.resize([3, -3], games)))
            for field in "deals", "x", "n", "xx", "xn", "nn":
                setattr(totals[name], field, getattr(made, field))
    return CardTests(counts, has_ability, Limits(), players=2, cards=32)


@pytest.mark.parametrize(
    ("figures", "verdict", "reason"),
    [
        ({}, "fair", None),
        ({"reach": 0.02, "stake": 9}, "out of reach", "reach"),
        ({"stake": 1.5, "text": 0}, "too strong", "stake"),
        ({"gain": 3}, "too strong", "gain"),
        ({"last_gain": 3}, "too strong", "last round"),
        ({"last_gain": None, "last": 0}, "fair", None),
        ({"text": 0.1}, "too weak", "text"),
        ({"text": 0, "has_ability": False}, "fair", None),
        ({"chance_gain": -2, "chance_text": 0}, "fair", None),  # its buyers choose their moment
        (SKIPPED, "too weak", "pick rate"),
        (SKIPPED | {"has_ability": False}, "too weak", "pick rate"),
        (SKIPPED | {"chance_gain": 0.8}, "fair", None),
        (SKIPPED | {"chance_gain": 0.8, "chance_text": 0}, "too weak", "text at a chance"),
        (SKIPPED | {"chance_gain": 2, "chance_stake": 1.6}, "too strong", "stake at a chance"),
        (SKIPPED | {"chance_gain": 3}, "too strong", "gain at a chance"),
        ({"games": 50}, "too little data", None),
        ({"text": 0, "stake": None}, "too little data", None),
    ],
)
def test_the_first_test_that_a_card_fails_gives_its_verdict(figures, verdict, reason):
    decision = card_with(**figures).decide()
    assert (decision.verdict, decision.reason, decision.is_borderline) == (verdict, reason, False)


@pytest.mark.parametrize(
    ("figures", "verdict", "is_borderline"),
    [
        ({"stake": 1.21}, "too strong", True),
        ({"stake": 1.19}, "fair", True),
        ({"text": 0.29}, "too weak", True),
        ({"reach": 0.051}, "fair", True),
        ({"stake": 1.21, "gain": 3}, "too strong", False),
        ({"stake": 2, "text": 0.3}, "too strong", False),
    ],
)
def test_a_card_at_a_limit_is_decided_and_borderline(figures, verdict, is_borderline):
    decision = card_with(**figures).decide()
    assert (decision.verdict, decision.is_borderline) == (verdict, is_borderline)


@pytest.mark.parametrize(
    ("figures", "needs"),
    [
        ({}, 0),
        ({"stake": 1.2}, Ask.GAIN),
        ({"text": 0.3}, Ask.TEXT),
        ({"stake": 3, "text": 0.3}, 0),
        (SKIPPED | {"chance_gain": 0.8, "chance_text": 0.3}, Ask.CHANCE_TEXT),
    ],
)
def test_only_what_is_in_doubt_is_measured_further(figures, needs):
    assert card_with(games=5000, **figures).decide().needs == needs


def test_a_card_is_misplayed_if_it_is_skipped_and_would_pay():
    assert card_with(**SKIPPED, chance_gain=0.8).is_misplayed.holds
    assert not card_with(**SKIPPED).is_misplayed.holds
    assert not card_with(chance_gain=0.8).is_misplayed.holds


def test_being_beaten_comes_last():
    assert card_with().decide(is_beaten=True).verdict == "beaten by a cheaper card"
    assert card_with(text=0).decide(is_beaten=True).verdict == "too weak"


@pytest.mark.parametrize(
    ("other", "outcome"),
    [("fair", "agreed"), ("too weak", "depends on skill"), ("too little data", None)],
)
def test_two_players_agree_or_not(other, outcome):
    assert agreement(judged("fair"), judged(other)) == outcome


def judged(verdict, borderline=False):
    return {"verdict": verdict, "borderline": borderline}


def test_a_borderline_verdict_contradicts_nobody():
    assert agreement(judged("fair", True), judged("too strong")) == "agreed"


def test_a_cheaper_card_must_be_better_by_more_than_the_zone():
    values = gift_values(GrantTally(), TableRules(load_rules(), 4))
    values |= {"2 Jail": interval(1.08, 0.01), "3 Jail": interval(1, 0.01)}
    assert beaten_by(load_rules(), "3 Jail", values, 0) == ["2 Jail"]
    assert beaten_by(load_rules(), "3 Jail", values, 0.1) == []


def test_only_a_clearly_better_cheaper_card_of_its_type_beats_it():
    worths = {"3 Jail": 2, "2 Jail": 2.5, "1 Jail": 2.05, "4 Jail": 5, "2 Farm": 5}
    values = {name: interval(worth, 0.05) for name, worth in worths.items()}
    assert beaten_by(load_rules(), "3 Jail", values, 0.1) == ["2 Jail"]


def test_a_blank_card_beats_a_harmful_one():
    values = gift_values(GrantTally(), TableRules(load_rules(), 4))
    assert beaten_by(load_rules(), "2 Jail", values | {"2 Jail": interval(-1, 0.05)}, 0.1) == [
        "1 Jail"
    ]
    assert beaten_by(load_rules(), "2 Jail", values | {"2 Jail": interval(2, 0.05)}, 0.1) == []


def advice(verdict, reason, stake=1.5, player="panel"):
    card = {"card": "3 Jail", "verdict": verdict, "reason": reason, "seldom_bought": False}
    card |= {"stake": interval(stake, 0.1), "purchase": {"margin": interval(1.25 * stake, 0.1)}}
    card |= {"ability": {"margin": interval(0.1, 0.1)}}
    plan = JudgingPlan(TableRules(load_rules(), 3), load_strategy(player), 1, [], Limits(), None)
    return next_steps(card, plan)


def suggested(verdict, reason, **given):
    return advice(verdict, reason, **given)["try"]


def test_a_great_fault_gets_a_great_first_guess_and_the_command_that_searches():
    assert "points=-20" in suggested("too strong", "stake", stake=19)
    assert advice("too weak", "text")["mend"] == "highbohn rebalance --players 3 --card '3 Jail'"


@pytest.mark.parametrize(
    ("verdict", "reason", "price", "points"),
    [("too strong", "stake", 4, 4), ("too weak", "pick rate", 2, 2), ("too weak", "text", 3, 4)],
)
def test_the_suggested_command_moves_the_right_figure(verdict, reason, price, points):
    words = shlex.split(suggested(verdict, reason))
    assert words[:-1] == ["highbohn", "whatif", "--players", "3", "--set"]
    building = load_rules("highbohn", words[-1:]).buildings["3 Jail"]
    assert (building.price, building.scores) == (price, points)


def test_the_suggestion_names_a_file_that_hides_the_default_player(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "strategies").mkdir()
    (tmp_path / "strategies" / "panel.toml").write_text('extends = "basic"')
    assert "--strategy panel" in suggested("too strong", "stake")


def test_a_fair_card_gets_no_suggestion():
    assert suggested("fair", None) is None
