import contextlib

import numpy as np
import pytest

from highbohn_sim.analysis.cards.whatif import run as whatif
from highbohn_sim.analysis.cards.whatif.run import GAME_LENGTH, describe_changes, pilots_needed
from highbohn_sim.players.loading.loader import load_strategy
from highbohn_sim.simulation.budgets import usual_games
from highbohn_sim.simulation.executors import Threads
from highbohn_sim.simulation.runner import BLOCKS, Runner
from highbohn_sim.stats.estimates import half_width
from tests.analysis.tools import analyse, covers, near, prepare, summed

FLAT = 'buildings."1 Bank".ability={ kind = "end_bonus", thalers = 2 }'


@pytest.fixture(autouse=True)
def no_verdicts(monkeypatch):
    """They take most of a run's time, and test_editions.py covers them."""
    monkeypatch.setattr(whatif, "compare_cards", lambda *_: None)


def changes_of(variant):
    return {(row["measure"], row["subject"]): row for row in variant["changes"]}


def blocks_of(turns):
    return [{GAME_LENGTH: summed(turns[block::BLOCKS])} for block in range(BLOCKS)]


@pytest.mark.parametrize(("deals", "most"), [(2, 1), (10, 1), (2000, 0.99)])
def test_paired_blocks_cover_a_known_change(deals, most):
    rng, found = np.random.default_rng(1), []
    for _ in range(400):
        before = rng.poisson(400, deals)
        after = before + rng.poisson(3, deals)
        found.append(describe_changes(blocks_of(before), blocks_of(after))[0]["change"])
    assert 0.905 < np.mean([covers(change, 3) for change in found]) <= most
    assert deals < 2000 or half_width(found[0]) < 0.2  # unpaired, it would be 1.2


def test_a_number_of_games_that_a_pilot_chose_keeps_the_coverage():
    rng, covered, lengths = np.random.default_rng(1), [], set()
    for _ in range(400):
        before = rng.poisson(400, 1600)
        after = before + rng.poisson(6, 1600)
        deals = 200 * pilots_needed(blocks_of(before[:200]), blocks_of(after[:200]))
        (row,) = describe_changes(blocks_of(before[:deals]), blocks_of(after[:deals]))
        covered.append(covers(row["change"], 6))
        lengths.add(deals)
    assert len(lengths) > 2
    assert 0.905 < np.mean(covered) < 0.99


@pytest.mark.slow
def test_a_change_that_alters_few_games_needs_few(monkeypatch):
    monkeypatch.setattr(whatif, "usual_games", lambda task, recipes: 3200)
    table = {"strategies": "basic", "strategy": "basic"}
    assert analyse("whatif", set="game.draw=2", **table)["games"] == 3200
    paced = analyse("whatif", set=FLAT, **table)  # `basic` never buys it
    assert 400 <= paced["games"] < 3200
    assert paced["game"] == analyse("simulate", strategies="basic", games=paced["games"])["game"]
    assert changes_of(paced["variants"][0])["middle gift value", "1 Bank"]["change"]["value"] == 2


def test_one_block_gives_no_interval():
    before, after = blocks_of(np.arange(4000) % 7), blocks_of(np.arange(4000) % 9)
    (row,) = describe_changes(before, after[:1] + [{}] * (BLOCKS - 1))
    assert (row["change"], row["clear"]) == (None, False)


def test_the_blocks_together_are_the_games_of_simulate():
    table = {"strategies": ["balanced", "basic"], "games": 403, "seed": 5}
    whatif = analyse("whatif", set="third_field.price=1", **table)
    assert whatif["game"] == analyse("simulate", **table)["game"]
    changed = analyse("simulate", set="third_field.price=1", **table)
    assert whatif["variants"][0]["health"] == changed["health"]


def test_a_known_change_is_measured_and_ranked_first():
    result = analyse("whatif", set=FLAT, strategy="basic", strategies="basic", games=1600)
    (variant,) = result["variants"]
    assert result["touched"] == ["1 Bank"]
    assert changes_of(variant)["middle gift value", "1 Bank"]["change"]["value"] == 2
    clear = [row["measure"] for row in variant["changes"] if row["clear"]]
    assert clear == [row["measure"] for row in variant["changes"][:3]]
    assert all(measure.endswith("gift value") for measure in clear)


def test_a_card_that_the_printed_rules_lack_was_never_bought():
    (variant,) = analyse("whatif", rules="cognac", strategies="balanced", games=400)["variants"]
    rates = [row for row in variant["changes"] if row["measure"] == "buy rate"]
    new = next(row for row in rates if row["subject"] == "1 Distillery")
    assert (new["before"], new["clear"]) == (0, True)
    assert near(new["change"], new["after"])


def test_a_sweep_tries_each_value():
    variants = analyse("whatif", sweep="third_field.price=1,3,9", games=400)["variants"]
    assert [variant["value"] for variant in variants] == ["1", "3", "9"]
    cheap, printed, dear = (changes_of(each)["third fields", ""]["change"] for each in variants)
    assert cheap["low"] > printed["value"] == 0 > dear["high"]


@pytest.mark.slow
def test_what_tuning_gains_is_not_put_down_to_the_rule(tmp_path):
    """Nobody can afford a third field at either price, so the rule changes no game."""
    base = tmp_path / "dear.toml"
    base.write_text('extends = "bohnanza"\n[third_field]\nprice = 49\n')
    options = {"strategy": "basic", "strategies": "basic", "games": 40, "rules": "bohnanza"}
    options |= {"set": "third_field.price=50", "base": str(base)}
    plain, retuned = analyse("whatif", **options), analyse("whatif", retune=True, **options)
    (variant,) = retuned["variants"]
    assert plain["retuned"] is plain["variants"][0]["retuned"] is None
    assert retuned["game"] != plain["game"]
    assert (variant["retuned"], variant["game"]) == (retuned["retuned"], retuned["game"])


@pytest.mark.slow
def test_a_sweep_allows_for_the_number_of_values_tried():
    def alarms(tried):
        rng = np.random.default_rng(2)

        sides = [blocks_of(rng.poisson(400, 200)) for _ in range(400)]
        clear = [describe_changes(*sides[n : n + 2], tried)[0]["clear"] for n in range(0, 400, 2)]
        return np.mean(clear)

    assert alarms(8) <= 0.025
    assert alarms(8) < alarms(1) < 0.1


def test_a_sweep_counts_the_values_that_change_anything(monkeypatch):
    counts = []
    monkeypatch.setattr(
        "highbohn_sim.analysis.cards.whatif.run.describe_changes",
        lambda *given: counts.append(given[2]),
    )
    analyse("whatif", sweep="third_field.price=1,3,9", games=4)
    assert counts == [2, 2, 2]


def test_games_that_an_interrupt_left_unplayed_are_no_change():
    def stop_early(task, _):
        runner.stopped |= task == "Changed rules"

    with contextlib.closing(Threads(1)) as threads:
        runner = Runner(threads)
        runner.progress.begin = stop_early
        result = prepare("whatif", set="third_field.price=1", games=400).run(runner)
    assert result["games"] == 400
    assert {(row["after"], row["change"]) for row in result["variants"][0]["changes"]} == {
        (None, None)
    }


@pytest.mark.parametrize("task", ["whatif", "tune", "train", "rebalance", "verdicts", "pairs"])
def test_lookahead_gets_a_small_part_of_any_default_budget(task):
    quick, slow = (usual_games(task, [load_strategy(name)]) for name in ("basic", "lookahead"))
    assert 0 < slow <= quick / 40


def test_the_slowest_player_sets_the_default_size():
    assert prepare("whatif", set=FLAT, strategies=["basic", "lookahead"]).games == 80
    assert prepare("tune", strategy="basic", against="lookahead").games == 2_400
