"""Every statistic holds for scores that are negative, huge or end in a half."""

from collections import Counter

import numpy as np
import pytest

import highbohn_sim as hb
from highbohn_sim.analysis.results import games_with_score
from tests.analysis.tools import analyse

pytestmark = pytest.mark.usefixtures("highbohn", "no_report")

EACH_CARD = '{when="turn_start", by="anyone", do="score", amount=50, per="hand_card"}'
RULES = {
    "halves": ["game.handicap=[0, 1, 1.5, 2.5]"],
    "all below zero": ["game.handicap=[-50, -49.5, -48, -47.5]"],
    "whole handicaps": ["game.handicap=[-25, -25, 0, 3]"],
    "huge": [f"buildings.1 Jail={{price=0, points=50, effects=[{', '.join([EACH_CARD] * 8)}]}}"],
}


def holds(estimate, value):
    return estimate["value"] == pytest.approx(value) and estimate["low"] < value < estimate["high"]


@pytest.mark.parametrize("name", RULES)
def test_the_figures_agree_with_the_games_themselves(name):
    given = {"set": RULES[name], "seed": 1}
    run = hb.simulate("balanced", "collector", games=200, keep_games=True, **given)
    data, games = run.data, run.kept_games()
    scores = games["score"].to_numpy().reshape(-1, 4)
    told = hb.replay(run, game=7).events
    assert [each["score"] for each in told if each["event"] == "score"] == list(scores[6])
    assert name != "huge" or scores.max() > 2**15
    parts = ["cash", "building_prices", "bonus", "tipi", "extra", "handicap"]
    assert (games.filter(parts).sum(axis=1) == games["score"]).all()

    *_, second, best = np.sort(scores).T
    assert holds(data["game"]["score"], scores.mean())
    assert holds(data["health"]["winning_margin"], (best - second).mean())
    assert data["health"]["tied_scores"]["value"] == pytest.approx((best == second).mean())
    assert all(map(holds, (seat["score"] for seat in data["seats"]), scores.mean(axis=0)))
    for row in data["lineup"]:
        own = games[games["strategy"] == row["strategy"]]
        assert holds(row["score"], own["score"].mean())
        assert sum(p["value"] for p in row["parts"].values()) == pytest.approx(own["score"].mean())
        assert +Counter(games_with_score(row["portrait"])) == Counter(own["score"])
        losses = own[own["win_share"] == 0]["score"]
        assert row["portrait"]["typical_loss"]["score"] == losses.quantile(0.5, "lower")
    assert run.scores["games"].sum() == scores.size
    mine = (games["strategy"] == "balanced").to_numpy().reshape(-1, 4)
    leads = (scores[mine][:, None] - scores)[~mine]
    (rival,) = data["lineup"][0]["portrait"]["rivals"]
    assert rival["outscores"]["value"] == pytest.approx((np.sign(leads).mean() + 1) / 2)


def test_the_same_handicap_for_all_moves_the_scores_and_nothing_else():
    def both(command, **given):
        return [
            analyse(command, games=200, set=f"game.handicap={[points] * 4}", **given)
            for points in (0, -49.5)
        ]

    plain, moved = both("simulate", strategies="basic")
    assert holds(moved["game"]["score"], plain["game"]["score"]["value"] - 49.5)
    for key in "halfway_leader_wins", "winning_margin", "tied_scores":
        assert moved["health"][key] == pytest.approx(plain["health"][key])
    plain, moved = both("compare", a="basic", b="random", against="basic")
    for before, after in zip(plain["contenders"], moved["contenders"], strict=True):
        assert holds(after["score"], before["score"]["value"] - 49.5)
        assert after["margin"] == pytest.approx(before["margin"])
    assert moved["score_difference"] == plain["score_difference"]


def test_whatif_sees_half_a_point():
    given = {"strategies": "basic", "strategy": "basic", "games": 80}
    (variant,) = analyse("whatif", set="game.handicap=[-0.5,-0.5,-0.5,-0.5]", **given)["variants"]
    changes = {row["measure"]: row["change"]["value"] for row in variant["changes"]}
    assert (changes["score"], changes["winning margin"]) == pytest.approx((-0.5, 0))


def test_advice_counts_the_handicap(tmp_path):
    (tmp_path / "start.toml").write_text('rules = "highbohn"')
    scores = [
        hb.position(
            "start.toml", advise=True, games=20, seed=1, set=f"game.handicap={[points] * 4}"
        ).data["advice"]["options"][0]["score"]
        for points in (0, -49.5)
    ]
    assert scores[1]["value"] == pytest.approx(scores[0]["value"] - 49.5, abs=3)
    assert scores[1]["low"] < scores[1]["value"] < 0
