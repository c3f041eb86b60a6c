"""Seats are judged against a tolerance, and a planted edge is traced to its cause."""

from typing import get_args

import numpy as np
import pytest

from highbohn_sim.analysis.cards.seats import Cause
from highbohn_sim.analysis.describing import judge_seat
from highbohn_sim.stats.estimates import as_json, exact
from highbohn_sim.stats.paired import contrast
from tests.analysis.tools import analyse, covers, interval, summed


def causes_of(seat, **given):
    result = analyse("seats", **{"games": 800, "strategies": "basic", **given})
    for row, split in zip(result["seats"], result["causes"], strict=True):
        for whole in "edge", "lead":
            parts = sum(split[whole][cause]["value"] for cause in get_args(Cause))
            assert parts == pytest.approx(row[whole]["value"], abs=1e-9)
    return result["causes"][seat - 1]


@pytest.mark.parametrize(
    ("edge", "radius", "verdict"),
    [
        (3, 1, "ahead"),
        (-3, 1, "behind"),
        (1, 0.1, "fair"),
        (2, 1, "undecided"),
        (0, 2, "undecided"),
    ],
)
def test_a_verdict_needs_the_whole_interval(edge, radius, verdict):
    assert judge_seat(interval(edge, radius), 1.5) == verdict


@pytest.mark.parametrize("command", ["simulate", "tournament", "seats"])
def test_the_user_sets_the_tolerance(command):
    given = {"strategies": ["basic", "loner"], "games": 400, "set": "game.handicap=[50,0,0,0]"}
    for tolerance, verdict in (1.5, "ahead"), (80, "fair"):
        result = analyse(command, seat_tolerance=tolerance, **given)
        first = result.get("health", result)["seats"][0]
        assert (first["verdict"], first["is_unfair"]) == (verdict, verdict == "ahead")


def test_a_handicap_is_left_in_the_rest():
    split = causes_of(4, set="game.handicap=[0,0,0,40.5]")
    assert split["edge"]["rest"]["value"] == 0.75
    assert split["edge"]["extra_turns"]["value"] == split["edge"]["first_pick"]["value"] == 0
    assert abs(split["lead"]["rest"]["value"] - 40.5) < 1


def test_a_free_prize_is_traced_to_the_first_pick():
    split = causes_of(1, strategies="balanced", set="buildings.4 Jail={price=0, points=50}")
    assert abs(split["lead"]["first_pick"]["value"] - 50) < 3
    assert split["edge"]["first_pick"]["low"] > 0.55
    assert abs(split["lead"]["rest"]["value"]) < 2


def test_points_for_each_turn_are_traced_to_the_extra_turns():
    card = '{price=0, points=50, effects=[{when="turn_start", do="score", amount=50}]}'
    settings = [f"buildings.{rank} Jail={card}" for rank in (1, 2, 3, 4)] + ["supply.4=4"]
    result = analyse("seats", strategies="balanced", games=800, set=settings)
    first, *others = (seat["turns"]["value"] for seat in result["seats"])
    assert first + sum(others) == pytest.approx(
        analyse("simulate", strategies="balanced", games=800, set=settings)["game"]["turns"][
            "value"
        ]
    )
    lead = result["causes"][0]["lead"]
    assert abs(lead["extra_turns"]["value"] - 50 * (first - np.mean(others))) < 5  # turns earn too
    assert lead["extra_turns"]["low"] > 15
    assert abs(lead["first_pick"]["value"]) < 3


def test_a_cause_that_the_rules_lack_is_not_played():
    given = {"rules": "bohnanza", "set": "game.equal_turns=true"}
    assert len(analyse("seats", games=4, **given)["experiments"]) == 1
    edge = causes_of(1, **given)["edge"]
    assert edge["extra_turns"] == edge["first_pick"] == as_json(exact(0.0))


def test_the_interval_of_a_part_covers_its_truth():
    chance, hits = np.random.default_rng(1), 0
    for _ in range(400):
        luck = chance.random((40, 25))
        games = [
            np.where(chance.random(luck.shape) < 0.5, luck, chance.random(luck.shape))
            for _ in range(4)
        ]
        sides = [
            [summed(block < share) for block in each]
            for each, share in zip(games, (0.4, 0.3, 0.35, 0.2), strict=True)
        ]
        hits += covers(contrast(sides, (0.5, -0.5, 0.5, -0.5), 1, 0.7), 0.125)
    assert 0.92 < hits / 400 < 0.99


def test_robustness_skips_a_table_that_a_seat_list_is_too_short_for():
    given = {"cards": "3 Jail", "robustness": True, "set": "game.hand=[3,4,5,6]", "games": 1}
    tried = [each["variant"] for each in analyse("balance", **given)["robustness"]["variants"]]
    assert "3 players" in tried
    assert "5 players" not in tried
