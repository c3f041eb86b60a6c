"""Playing one batch of a job in this process."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from highbohn_sim.compiled.cache import native
from highbohn_sim.compiled.calls import plain_address
from highbohn_sim.errors import InputError
from highbohn_sim.game.engine.game import EVENT_SIZE, MAX_EVENTS, Log
from highbohn_sim.game.engine.play import play
from highbohn_sim.game.engine.player import HookSet, Signal
from highbohn_sim.game.rules.build import build_tables
from highbohn_sim.players.expert.weights_file import members_of
from highbohn_sim.players.loading.hook_sets import build_hook_set
from highbohn_sim.simulation.deals import Setup, Work, seat_players
from highbohn_sim.simulation.faults import explain, patience, watched
from highbohn_sim.simulation.games import keeps_events
from highbohn_sim.simulation.job import Job
from highbohn_sim.simulation.sums import Totals

T = TypeVar("T")

REMEMBERED = 128

_lock = threading.RLock()
_remembered: OrderedDict[object, Any] = OrderedDict()


@dataclass(frozen=True)
class Batch:
    totals: Totals
    playouts: int
    cpu_seconds: float
    rows: NDArray[Any] | None = None
    notes: NDArray[Any] | None = None  # the log of its games, if their events are kept


def runnable(function: Callable[..., Any], job: Job) -> Callable[..., Any]:
    """A function of this package, compiled unless the job is plain."""
    if job.plain:
        return function
    return native(function).run


def _remember(key: object, make: Callable[[], T]) -> T:
    with _lock:
        if key not in _remembered:
            _remembered[key] = make()
            while len(_remembered) > REMEMBERED:
                _remembered.popitem(last=False)
        _remembered.move_to_end(key)
        return _remembered[key]  # type: ignore[no-any-return]


def _seating_plan(job: Job) -> Setup:
    setup = Setup()
    setup.seed, setup.first_deal, setup.stride = job.seed, job.first_deal, job.stride
    setup.players, setup.rotations = job.table_rules.players, job.rotations
    setup.in_order = job.in_order
    setup.pool_size, setup.certain = len(job.pool), job.certain
    setup.pool.array[: len(job.pool)] = job.pool
    setup.options.array[: len(job.options)] = job.options
    return setup


def seating_of(job: Job, game: int) -> list[int]:
    """The entrant in each seat of this game, counted from 1."""
    work = Work()
    seat_players(_seating_plan(job), work, game - 1)
    return list(work.seating)[: job.table_rules.players]


def set_up(job: Job, signal: Signal) -> Setup:
    """Compile whatever the job needs, and fill in its record."""
    patience()  # a bad setting is no fault of a game's
    table_rules, setup = job.table_rules, _seating_plan(job)
    rules = _remember(
        table_rules.key, lambda: build_tables(table_rules.rule_set, table_rules.players)
    )
    setup.rules, setup.signal, setup.members = rules, signal, members_of(job.entrants[0])
    setup.play = plain_address(play) if job.plain else native(play).address
    for index, recipe in enumerate(job.entrants):

        def hook_set() -> HookSet:
            return build_hook_set(recipe, table_rules.rule_set, rules, job.plain, job.guarded)  # noqa: B023

        key = table_rules.key, recipe.key, recipe.readings, job.plain, job.guarded
        setup.entrants[index].hook_set = _remember(key, hook_set)
        setup.entrants[index].salt = job.salts[index] if job.salts else 0
    return setup


def prepare(job: Job, signal: Signal) -> tuple[Setup, Callable[..., Any]]:
    readings = tuple(recipe.readings for recipe in job.entrants)
    key = job.key, readings, job.plain, job.guarded, signal.address
    return _remember(key, lambda: (set_up(job, signal), runnable(job.loop.play, job)))


def play_batch(job: Job, start: int, stop: int, signal: Signal) -> Batch:
    """Play games `start` up to `stop`. The result is worthless if the signal is set meanwhile."""
    setup, play_games = prepare(job, signal)
    work, tally = Work(), job.loop.tally()
    work.start, work.stop = start, stop
    outputs, notes = job.loop.outputs(job), list[NDArray[Any]]()
    if job.loop.reads_log(job):
        work.recording, work.log = True, Log()

    def play_all() -> Batch:
        began, marked, first = time.thread_time(), list[Totals](), None
        while first != work.start:  # which moves on only if the marks or the log have filled up
            first, work.marks.count = work.start, 0
            play_games(setup, work, tally, *outputs)
            if work.marks.count:
                marked.append(Totals.of_marks(work.marks))
            if keeps_events(job):
                notes.append(_take_notes(work.log))
        totals, kept = sum(marked, Totals.of(tally)), job.loop.rows(job, outputs)
        logged = np.concatenate(notes) if notes else None
        return Batch(totals, work.playouts, time.thread_time() - began, kept, logged)

    try:
        return watched(job, work, play_all)
    except Exception as error:
        if keeps_events(job) and work.log.count == MAX_EVENTS:
            raise InputError(
                f"Game {work.sample.game} has too many events to keep. Run it without "
                "--keep-events, or make the game shorter."
            ) from error
        raise explain(error, job, work) from error


def _take_notes(log: Log) -> NDArray[Any]:
    count, log.count = log.count, 0
    return log.figures.array[: count * EVENT_SIZE].reshape(-1, EVENT_SIZE).copy()
