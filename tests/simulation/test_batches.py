"""Seating, sharing out and adding up."""

import collections
import contextlib
import itertools

import numpy as np
import pytest
from scipy import stats

from highbohn_sim import load_run
from highbohn_sim.errors import HighBohnError
from highbohn_sim.game.rules import load_rules
from highbohn_sim.players.loading.loader import load_strategy
from highbohn_sim.simulation.batch import seating_of
from highbohn_sim.simulation.duels import duel_job
from highbohn_sim.simulation.executors import Threads
from highbohn_sim.simulation.games import TableTally, mixed_job, table_job
from highbohn_sim.simulation.job import TableRules
from highbohn_sim.simulation.runner import Checkpoint, Runner, stage_key
from highbohn_sim.simulation.sums import XX, Played, Sample, Sum, Totals, add
from tests.analysis.tools import a_runner, prepare, summed

NAMES = "basic", "loner", "balanced", "random", "giver", "shark"


def job_of(make, count, players=4):
    return make(
        TableRules(load_rules(), players), 1, [load_strategy(name) for name in NAMES[:count]]
    )


def is_even(counts):
    return stats.chisquare(list(counts.values())).pvalue > 1e-4


@pytest.mark.parametrize("players", [3, 4, 5])
def test_each_deal_is_played_in_every_rotation(players):
    job = job_of(table_job, players, players)
    for first in 1, 1 + players:
        order, *others = (seating_of(job, first + turn) for turn in range(players))
        assert sorted(order) == list(range(players))
        assert others == [order[turn:] + order[:turn] for turn in range(1, players)]


def test_neighbours_change_from_deal_to_deal():
    job = job_of(table_job, 4)
    orders = collections.Counter(tuple(seating_of(job, 4 * deal + 1)) for deal in range(600))
    assert len(orders) == 24
    assert is_even(orders)


def test_mixed_tables_draw_all_sets_of_players_alike():
    job = job_of(mixed_job, 6)
    sets = collections.Counter(frozenset(seating_of(job, 4 * deal + 1)) for deal in range(600))
    assert set(sets) == set(map(frozenset, itertools.combinations(range(6), 4)))
    assert is_even(sets)


def test_a_contender_takes_each_seat_once_on_a_deal():
    job = job_of(lambda table_rules, seed, all: duel_job(table_rules, seed, all[:1], all[1:]), 6)
    for deal in range(20):
        assert {seating_of(job, 4 * deal + turn + 1).index(0) for turn in range(4)} == {0, 1, 2, 3}


def test_clones_play_a_fresh_deal_each_game():
    with a_runner() as runner:
        tallies = [
            runner.play_one(job_of(table_job, n), 40).totals.read(TableTally) for n in (1, 2)
        ]
    assert [tally.turns.deals for tally in tallies] == [40, 10]


def test_sums_are_over_deals_and_not_games():
    total = Sum()
    for deal, x in (1, 5), (1, -2), (2, 7), (4, 1), (4, 1), (4, 1):
        add(total, sample_of(deal), x)
    wanted = summed([3, 7, 3], [2, 1, 3])
    for name in "deals", "x", "n", "xx", "xn", "nn":
        assert getattr(total, name) == getattr(wanted, name)


def sample_of(deal):
    sample = Sample()
    sample.deal = sample.game = deal
    return sample


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("simulate", {"games": 203}),
        ("compare", {"a": "basic", "b": "loner", "games": 300}),
        ("balance", {"cards": "2 Bank", "games": 5, "pairs": True, "strategy": "basic"}),
    ],
)
def test_results_depend_on_neither_threads_nor_batches(command, options):
    def run(threads, batch_seconds, seed=3):
        with contextlib.closing(Threads(threads)) as executor:
            executor.batch_seconds = batch_seconds
            return prepare(command, **options, seed=seed).run(Runner(executor))

    assert run(1, 10.0) == run(5, 0.0) == run(2, 0.002) != run(1, 10.0, seed=4)


def test_the_totals_of_ten_billion_rich_games_fit_and_survive_saving(tmp_path):
    richest = [f'buildings."{card}".price=0' for card in load_rules().buildings]
    richest += [
        f'buildings."{card}".ability={{ kind = "end_bonus", thalers = 50 }}'
        for card in load_rules().buildings
    ]
    job = prepare("simulate", players=5, set=richest, strategies=["balanced", "collector"]).job
    with a_runner() as runner:
        played = runner.play_one(job, 10)
    few = played.totals.read(TableTally).score
    assert few.x / few.n > 300
    for _ in range(30):
        played += played
    checkpoint = Checkpoint(tmp_path / "progress")
    checkpoint.stages[stage_key(job, 0)] = played
    checkpoint.save()
    saved = Checkpoint(tmp_path / "progress").stages[stage_key(job, 0)]
    assert saved.games > 10**10
    assert saved.totals.read(TableTally).score.xx == few.xx * 2**30


def test_an_overflow_is_an_error_and_not_a_wrong_number():
    played = Played(1, 0, Totals(np.array([0]), np.array([[1, 1, 2**31, 1, 2**62, 2**31, 1]])))
    with pytest.raises(HighBohnError, match="can hold no more games"):
        played + played


def test_a_run_whose_totals_overflow_keeps_its_games_and_names_a_remedy(highbohn, after_batches):
    def nearly_fill(runner):
        (played,) = runner.checkpoint.stages.values()
        played.totals.figures[0, XX] = 2**63 - 1

    after_batches(3, nearly_fill)
    outcome = highbohn("simulate", "basic", "--games", "1M", "--out", "run", "--jobs", 1, "--json")
    assert outcome.status == 1
    assert "start a new one with fewer games" in outcome.err
    assert "resume" not in outcome.err
    assert 0 < load_run("run").data["games"] < 10**6
