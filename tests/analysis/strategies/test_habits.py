"""How `compare` tells two strategies' behaviour apart."""

from collections import defaultdict
from dataclasses import replace
from statistics import mean

import numpy as np
import pytest

from highbohn_sim import load_run
from highbohn_sim.stats.paired import Paired
from highbohn_sim.table.steps import Stepper
from tests.analysis.tools import analyse, covers, prepare, summed


def habits_in(replay, seat, seen):
    """Add the occasions of each habit, counted from the events of a replay."""
    events = replay.events
    last = next(place for place, event in enumerate(events) if event["event"] == "ending")

    def own(kind, among=events):
        return [event for event in among if event["event"] == kind and event["seat"] == seat]

    harvests = own("harvest", events[:last])
    thalers = [sum(harvest["thalers"].values()) for harvest in harvests]
    active = [(len(deal["give"]), len(deal["take"])) for deal in own("trade")]
    passive = [(len(e["take"]), len(e["give"])) for e in events if e.get("partner") == seat]
    for habit, count in {
        "buildings": len(own("buy")),
        "third_field": len(own("third_field")),
        "harvests": len(harvests),
        "vetoes": len(own("veto")),
        "trades": sum(bool(gave and got) for gave, got in active + passive),
        "gifts_given": sum(not got for _, got in active + passive),
        "gifts_taken": sum(not gave for gave, _ in active + passive),
        "gave_on_own_turns": sum(gave for gave, _ in active),
        "got_on_own_turns": sum(got for _, got in active),
        "gave_on_other_turns": sum(gave for gave, _ in passive),
        "got_on_other_turns": sum(got for _, got in passive),
    }.items():
        seen[habit, None].append(count)
    seen["price", None] += [purchase["price"] for purchase in own("buy")]
    seen["harvest_size", None] += [harvest["beans"] for harvest in harvests]
    seen["small_harvests", None] += [harvest["beans"] <= 2 for harvest in harvests]
    seen["large_harvests", None] += [harvest["beans"] >= 7 for harvest in harvests]
    seen["harvest_thalers", None] += thalers
    seen["barren_harvests", None] += [not earned for earned in thalers]
    seen["earns", "red"].append(sum(each["thalers"].get("red", 0) for each in own("harvest")))
    seen["buys", "1 Farm"].append(any(each["card"] == "1 Farm" for each in own("buy")))
    is_active, phase = False, 0
    for event in events:
        if event["event"] == "turn" and (is_active := event["seat"] == seat):
            seen["planted_from_hand", None].append(0)
        phase = event.get("phase", phase)
        if event["event"] == "plant" and is_active and phase == 1:
            seen["planted_from_hand", None][-1] += 1


def test_the_habits_are_those_that_the_replays_show():
    options = {"a": "balanced", "b": "random", "against": "basic", "games": 24, "seed": 3}
    rows = {(row["habit"], row["about"]): row for row in analyse("compare", **options)["habits"]}
    job = prepare("compare", **options).job
    for side, entrant in ("a", job.entrants[0]), ("b", job.entrants[-1]):
        recorder = Stepper(replace(job, entrants=(entrant, *job.entrants[1:])))
        seen = defaultdict(list)
        for game in range(1, 13):
            replay = recorder.record(game, with_tables=False)
            habits_in(replay, replay.data["seats"].index(entrant.name) + 1, seen)
        for key, occasions in seen.items():
            assert rows[key][side]["value"] == pytest.approx(mean(occasions)), key


def test_a_planted_habit_comes_first_in_every_medium(highbohn, no_report, tmp_path):
    (tmp_path / "late.toml").write_text(
        'extends = "balanced"\n[[cards]]\navoid = "1 Bank"\nstage = ["early", "middle"]'
    )
    outcome = highbohn("compare", "late.toml", "balanced", "--games", 2000, "--seed", 1, "--out", 1)
    habits = load_run("1").habits
    first = habits.head(2).set_index("habit")
    assert set(first["about"]) == {"1 Bank"}
    assert first.loc["buys", "difference_high"] < 0
    assert first.loc["buys_at", "a"] > 2 / 3 > first.loc["buys_at", "b"]
    assert habits.query("clear")["size"].abs().is_monotonic_decreasing
    assert "Moment of 1 Bank" in outcome.out


def test_a_strategy_does_not_differ_from_itself():
    habits = analyse("compare", a="balanced", b="balanced", games=200)["habits"]
    assert len(habits) > 30
    assert {(row["difference"]["value"], row["clear"]) for row in habits} == {(0, False)}


@pytest.mark.parametrize(("deals", "rate"), [(8, 3), (200, 0.05), (200, 3)])
def test_a_paired_difference_of_means_over_occasions_is_covered(deals, rate):
    chance, hits, widths, values = np.random.default_rng(1), [], [], []
    for _ in range(400):
        shared, luck = chance.poisson(rate, deals), chance.uniform(0, 8, deals)
        n = [shared + chance.poisson(rate / 4, deals) for _ in range(2)]
        x = [chance.poisson(n[0] * (luck + 1)), chance.poisson(n[1] * luck)]
        products = [[int(own @ other) for other in (x[1], n[1])] for own in (x[0], n[0])]
        if n[0].any() and n[1].any():
            found = Paired(*map(summed, x, n), products, spread=4).difference(0.05)
            hits.append(covers(found, 1))
            widths.append(found.high - found.value)
            values.append(found.value)
    assert mean(hits) > 0.91
    if deals * rate > 100:  # and the pairing is made use of
        assert mean(widths) < 2.4 * np.std(values)
