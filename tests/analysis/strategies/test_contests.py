"""compare and tournament."""

import pytest

from highbohn_sim.analysis.strategies.tournament.run import clear_gaps, find_cycles, group_alike
from highbohn_sim.report.words import PERCENT
from highbohn_sim.stats.estimates import Estimate
from tests.analysis.tools import analyse, interval


@pytest.mark.parametrize(
    ("a", "b", "verdict"),
    [
        ("balanced", "basic", "better"),
        ("basic", "balanced", "worse"),
        ("basic", "basic", "equivalent"),
    ],
)
def test_compare_stops_once_it_can_tell(a, b, verdict):
    result = analyse("compare", a=a, b=b, against="basic")
    assert result["verdict"] == verdict
    assert result["games"] == result["course"][-1]["games"] < 20_000
    assert result["difference"]["low"] < result["difference"]["high"]
    parts = sum(part["value"] for part in result["parts_difference"].values())
    assert parts == pytest.approx(result["score_difference"]["value"])


def test_a_lopsided_comparison_measures_both_shares_and_the_habits_in_the_same_games():
    result = analyse("compare", a="random", b="balanced", seed=1)
    assert result["verdict"] == "worse"
    assert result["habit_games"] == result["games"] < 12_000
    assert result["habits"][0]["clear"]
    for wins in (each["win_share"] for each in result["contenders"]):
        assert max(wins["value"] - 0.02, 0) <= wins["low"] < wins["high"] <= wins["value"] + 0.02


def test_habits_are_not_counted_once_only_the_verdict_is_open():
    result = analyse("compare", a="basic", b="basic", against="basic", tolerance=0, games=9000)
    assert 0 < result["habit_games"] < result["games"] == 9000


def test_games_that_run_out_early_give_ordinary_intervals():
    result = analyse("compare", a="random", b="balanced", games=400, seed=1)
    assert result["verdict"] == "worse"
    assert all(
        each["win_share"]["high"] - each["win_share"]["low"] < 0.14 for each in result["contenders"]
    )


def test_compare_is_undecided_at_a_low_cap():
    result = analyse("compare", a="balanced", b="basic", games=7)
    assert (result["verdict"], result["games"]) == ("undecided", 6)


@pytest.mark.parametrize(
    ("estimate", "shown"),
    [((0, 0, 0.019), "<1.9"), ((0.99, 0.97, 0.998), ">97.0"), ((0.25, 0.23, 0.27), "±2.0")],
)
def test_a_share_is_never_shown_to_reach_beyond_0_or_100_percent(estimate, shown):
    assert PERCENT.cell(Estimate(*estimate)).radius == shown


def test_compare_survives_a_perfect_score():
    result = analyse("compare", a="balanced", b="random", against="random", games=16)
    wins = result["contenders"][0]["win_share"]
    assert wins["low"] < wins["value"] == wins["high"] == 1


def test_a_tournament_ranks_and_finds_who_invades_whom():
    result = analyse("tournament", strategies=["random", "balanced", "basic"], games=2400)
    ranking = [(row["strategy"], row["group"]) for row in result["ranking"]]
    assert ranking[0] == ("balanced", 1)
    assert ranking[-1][0] == "random"
    assert result["games"] == 2400
    assert result["matrix"]["basic"]["basic"] == {"value": 0.25, "low": 0.25, "high": 0.25}
    assert result["matrix"]["basic"]["random"]["low"] > 0.25
    assert result["matrix"]["random"]["basic"]["high"] < 0.25
    assert [(row["verdict"], row["invaded_by"]) for row in result["invasions"]] == [
        ("invaded", ["balanced", "basic"]),
        ("resists", []),
        ("invaded", ["balanced"]),
    ]
    assert result["cycles"] == []


def test_a_tiny_tournament_claims_nothing():
    result = analyse("tournament", strategies=["balanced", "basic"], games=8)
    assert {row["group"] for row in result["ranking"]} == {1}
    assert {row["verdict"] for row in result["invasions"]} == {"undecided"}


@pytest.mark.parametrize(
    ("ranked", "groups", "gaps"),
    [
        ([(0.4, 0.01), (0.3, 0.01), (0.29, 0.01), (0.1, 0.01)], [1, 2, 2, 3], [1, 3]),
        ([(0.4, 0.03), (0.35, 0.03), (0.3, 0.03)], [1, 1, 2], []),
        ([(0.4, 0.01), (0.3, 0.01), (0.2, 0.3)], [1, 2, 2], []),
    ],
)
def test_a_group_holds_only_those_that_cannot_be_told_apart(ranked, groups, gaps):
    intervals = [interval(*each) for each in ranked]
    assert group_alike(intervals) == groups
    assert [place for place, gap in enumerate(clear_gaps(intervals)) if gap] == gaps


def test_each_cycle_is_found_once():
    invaded_by = {"a": ["b"], "b": ["c"], "c": ["a", "d"], "d": [], "e": ["f"], "f": ["e", "a"]}
    assert find_cycles(invaded_by) == [["a", "b", "c"], ["e", "f"]]
    assert find_cycles({"a": ["b", "c"], "b": ["c"], "c": []}) == []
