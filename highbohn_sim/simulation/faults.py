"""Noticing a hook that stops a game or never answers, and saying which one it was.

While a hook runs, the table stands still. Only the processor time of the playing thread counts, so
neither a busy machine nor a breakpoint looks like an endless loop.
"""

import bdb
import contextlib
import ctypes
import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from highbohn_sim.compiled import copy
from highbohn_sim.errors import InputError, StrategyError
from highbohn_sim.game.engine.answers import RULES_BROKEN, THIRD_FIELD, Fault
from highbohn_sim.game.engine.game import Game
from highbohn_sim.game.engine.play import IllegalAnswerError
from highbohn_sim.game.engine.player import ask
from highbohn_sim.game.engine.table import Decision
from highbohn_sim.game.rules.build import Names
from highbohn_sim.players.loading.checks import what, where
from highbohn_sim.players.loading.hook_sets import build_hook_set, owner_of
from highbohn_sim.players.loading.plug_ins import module_of
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.simulation.deals import Work
from highbohn_sim.simulation.job import Job

T = TypeVar("T")

PATIENCE, PATIENCE_VARIABLE = 5.0, "HIGHBOHN_HOOK_SECONDS"
LOOK_SECONDS = 0.1
# More for each of `lookahead`'s playouts: about ten times what all its options can take.
PLAYOUT_SECONDS, PLAIN_PLAYOUT_SECONDS = 0.005, 0.2


class StuckError(Exception):
    """`depth` counts the calls of `as_parent` that lead to the loop, the guard's included."""

    def __init__(self, seconds: float, depth: int) -> None:
        self.seconds, self.depth = seconds, depth


class _Halt(BaseException):
    """Thrown into a hook that runs as Python, past any `except Exception` of its own."""


def watched(job: Job, work: Work, play: Callable[[], T]) -> T:
    """What `play` returns, or a StuckError once a plug-in holds `work.playing` up for too long."""
    if not any(recipe.is_plug_in for recipe in job.entrants):
        return play()
    return (_play_here if job.plain else _play_aside)(_Watch(job, work), play)


def _play_aside(watch: "_Watch", play: Callable[[], T]) -> T:
    """Machine code cannot be stopped, so it runs on a thread that can be left behind."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            watch.follow_this_thread()
            outcome.set_result(play())
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    while not wait([outcome], LOOK_SECONDS).done:
        if stuck := watch.look():
            _give_idle_time_only(thread)
            raise stuck
    return outcome.result()


def _play_here(watch: "_Watch", play: Callable[[], T]) -> T:
    """A breakpoint needs the calling thread, so the watch is kept on another."""
    is_over, found = threading.Event(), list[StuckError]()
    player = ctypes.c_ulong(threading.get_ident())

    def keep_watch() -> None:
        while not is_over.wait(LOOK_SECONDS):
            if stuck := watch.look():
                found.append(stuck)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(player, ctypes.py_object(_Halt))

    watch.follow_this_thread()
    threading.Thread(target=keep_watch, daemon=True).start()
    try:
        return play()
    except _Halt:
        raise found[0] from None
    finally:
        is_over.set()


class _Watch:
    def __init__(self, job: Job, work: Work) -> None:
        self._job, self._work, self._patience = job, work, patience()
        self._clock: Callable[[], float] = lambda: 0.0
        self._seen: object = None
        self._since, self._depth = 0.0, 0

    def follow_this_thread(self) -> None:
        if sys.platform == "linux":
            clock = time.pthread_getcpuclockid(threading.get_ident())
            self._clock = lambda: time.clock_gettime(clock)
        else:  # the process's time, of which one thread gets no more than the clock on the wall
            cpu, wall = time.process_time(), time.monotonic()
            self._clock = lambda: min(time.process_time() - cpu, time.monotonic() - wall)

    def look(self) -> StuckError | None:
        work = self._work
        try:
            game, now = work.playing, self._clock()
        except (ValueError, OSError):  # no game has begun, or the thread has just ended
            return None
        seen = work.sample.game, work.playouts, game.table.raw.tobytes()
        depth = game.players[game.table.decider].recursion.depth
        if seen != self._seen:
            self._seen, self._since, self._depth = seen, now, depth
        self._depth = min(self._depth, depth)  # the loop may itself be asking the parent
        limit = self._limit(game)
        return StuckError(limit, self._depth) if now - self._since > limit else None

    def _limit(self, game: Game) -> float:
        recipe = self._job.entrants[self._work.seating[game.table.decider]]
        if not recipe.is_plug_in:
            return float("inf")
        each = PLAIN_PLAYOUT_SECONDS if self._job.plain else PLAYOUT_SECONDS
        playouts = recipe.params["playouts"] if recipe.kind == "lookahead" else 0
        return self._patience + each * playouts


def patience() -> float:
    """The processor seconds that one answer may take."""
    text = os.environ.get(PATIENCE_VARIABLE) or PATIENCE
    with contextlib.suppress(ValueError):
        if float(text) > 0:
            return float(text)
    raise InputError(f"{PATIENCE_VARIABLE} must be a number of seconds above 0, not {text}.")


def _give_idle_time_only(thread: threading.Thread) -> None:
    """It spins until the process ends, which in a notebook or on a worker may be much later."""
    if sys.platform == "linux" and thread.native_id:
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, thread.native_id, 19)


def explain(error: Exception, job: Job, work: Work) -> BaseException:
    """The error to raise for one that came out of `work.playing`."""
    if isinstance(error, bdb.BdbQuit):
        return KeyboardInterrupt()
    game = work.playing
    decision, recipe = Decision(game.table.decision), job.entrants[work.seating[game.table.decider]]
    place = owner_of(recipe, decision).path or recipe.origin
    if isinstance(error, IllegalAnswerError):
        cause = f"answered illegally{_answer(job, game)}: {RULES_BROKEN[Fault(game.fault)]}"
    elif isinstance(error, StuckError):
        place = _looping_file(recipe, decision, error.depth - job.guarded)
        cause = (
            f"has not answered in {error.seconds:g} seconds, so it seems to be in an endless loop. "
            f"If it is only slow, set {PATIENCE_VARIABLE} to more seconds"
        )
    else:
        located = error if job.plain else _raise_in_python(error, job, recipe, game)
        place, cause = where(located, place), f"raised {what(located)}"
    seating = list(work.seating)[: job.table_rules.players]
    which = "this game" if game.address == work.game.address else "the game that this one copied"
    return StrategyError(
        f"{place}: hook {decision.name.lower()} {cause}.\n"
        f"Seat {game.table.decider + 1}, turn {game.table.turn}. To see {which}: "
        f"{job.replay_command(work.sample.game, seating)}"
    )


def _looping_file(recipe: Recipe, decision: Decision, depth: int) -> str:
    """The user's file at this depth of `as_parent`, or else the last one on the way there."""
    hook = decision.name.lower()
    asked = [layer for layer in reversed(recipe.layers) if hasattr(module_of(layer), hook)]
    paths = [layer.path for layer in asked[: max(depth, 0) + 1] if layer.path]
    return paths[-1] if paths else recipe.origin


def _answer(job: Job, game: Game) -> str:
    if game.table.decision == Decision.QUOTE:
        return ""
    items = Names.of(job.table_rules.rule_set).cards | {THIRD_FIELD: "the third field"}
    is_item = game.table.decision == Decision.BUY and game.answer in items
    return f" with {items[game.answer] if is_item else game.answer}"


def _raise_in_python(error: Exception, job: Job, recipe: Recipe, game: Game) -> Exception:
    """Ask the same question uncompiled, since only Python knows the line of an error."""
    again = Game()
    copy(again, game)
    player = again.players[again.table.decider]
    player.hook_set = build_hook_set(
        recipe, job.table_rules.rule_set, again.table.rules, plain=True
    )
    player.recursion.depth = 0
    try:
        ask(again.table, player)
    except Exception as located:
        return located if type(located) is type(error) else error
    return error
