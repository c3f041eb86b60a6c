"""Shares games out in batches, adds their totals up in order, and remembers them.

An analysis is a fixed procedure over such totals. Resuming runs it again from the top, and the
games that the checkpoint holds are not played twice.
"""

import functools
import gzip
import json
import queue
import time
import zlib
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from highbohn_sim.errors import InputError
from highbohn_sim.files.text import write_atomically
from highbohn_sim.simulation.batch import Batch
from highbohn_sim.simulation.executors import Executor
from highbohn_sim.simulation.job import Job
from highbohn_sim.simulation.progress import OnProgress, Progress
from highbohn_sim.simulation.sums import KEPT, Played, Totals, TotalsOverflowError

SAVE_SECONDS = 3.0
BLOCKS = 40
WAKE_SECONDS = 0.05
BATCHES_A_WORKER = 3  # the most that are under way or waiting to be added
GROWTH = 16  # from one batch's size to the next, since the first games may be unusually quick


@dataclass(frozen=True)
class Order:
    """A job's games from `start` up to `stop`. It starts with a deal, and may end inside one."""

    job: Job
    stop: int
    start: int = 0


class Checkpoint:
    """What has been played so far, by stage: a job's games from some start on.

    Its file has a line of JSON for the heading, and one for each stage. Without a `path` it lives
    in memory alone.
    """

    def __init__(self, path: Path | None = None) -> None:
        self.stages: dict[str, Played] = {}
        self.cpu_seconds = 0.0
        self._path = path
        self._packed: dict[str, tuple[Played, bytes]] = {}
        if path and path.exists():
            self._load(path)

    def _load(self, path: Path) -> None:
        try:
            heading, *lines = gzip.decompress(path.read_bytes()).splitlines()
            self.cpu_seconds = json.loads(heading)["cpu_seconds"]
            for key, (games, playouts, places, figures) in map(json.loads, lines):
                rows = np.array(figures, np.int64).reshape(-1, KEPT)
                self.stages[key] = Played(games, playouts, Totals(np.array(places, np.int64), rows))
        except (OSError, EOFError, ValueError, KeyError, TypeError, zlib.error) as error:
            raise InputError(
                f"{path} is damaged ({error}). Delete it, and resume will play the games again."
            ) from error

    def save(self) -> None:
        """Gzip members can be joined, so only the stages that have moved are packed again."""
        if self._path is None:
            return
        for key, played in self.stages.items():
            if key not in self._packed or self._packed[key][0] is not played:
                self._packed[key] = played, _pack([key, played.as_lists()])
        stages = b"".join(self._packed[key][1] for key in self.stages)
        write_atomically(self._path, _pack({"cpu_seconds": self.cpu_seconds}) + stages)


def _pack(data: object) -> bytes:
    line = json.dumps(data, separators=(",", ":")) + "\n"
    return gzip.compress(line.encode(), compresslevel=1, mtime=0)


class RowKeeper(Protocol):
    """Keeps the rows of single games. They are flushed before the checkpoint that counts them."""

    @property
    def is_full(self) -> bool: ...

    def add(self, rows: NDArray[Any], notes: NDArray[Any] | None) -> None: ...

    def flush(self) -> None: ...


@dataclass
class _Stage:
    order: Order
    key: str | None  # None if it is not worth remembering
    played: Played
    next: int
    arrived: dict[int, tuple[int, Batch | BaseException]] = field(default_factory=dict)
    rows: list[NDArray[Any]] | None = None  # if they are wanted


class Runner:
    def __init__(
        self,
        executor: Executor,
        checkpoint: Checkpoint | None = None,
        on_progress: OnProgress | None = None,
        plain: bool = False,
    ) -> None:
        self.checkpoint = checkpoint or Checkpoint()
        self.stopped = False  # from then on `play` returns at once, with what there is
        self.overflow: TotalsOverflowError | None = None  # if that is what stopped it
        self.plain = plain
        self.progress = Progress(on_progress)
        self.row_keeper: RowKeeper | None = None
        self._executor = executor
        self._batch_games: dict[object, int] = {}
        self._saved_at = time.monotonic()

    def play(self, orders: Sequence[Order], remember: bool = True) -> list[Played]:
        # An unfinished deal stands apart, so that more games can be added after the whole ones.
        wholes, tails = [], []
        for order in orders:
            if self.plain:
                order = replace(order, job=replace(order.job, plain=True, guarded=True))
            cut = order.stop - order.stop % order.job.rotations
            wholes.append(self._stage(replace(order, stop=cut), remember))
            tails.append(self._stage(replace(order, start=cut), remember=False))
        try:
            self._run(wholes)
            if self.row_keeper:
                self.save()
            self._run(tails)
        except TotalsOverflowError as error:
            self.stopped, self.overflow = True, error
        except KeyboardInterrupt:
            self.stopped = True
        return [whole.played + tail.played for whole, tail in zip(wholes, tails, strict=True)]

    def gather(self, orders: Sequence[Order]) -> list[tuple[Played, list[NDArray[Any]]]]:
        """Play whole deals without saving them, and return each order's rows too, in game order."""
        stages = [replace(self._stage(order, remember=False), rows=[]) for order in orders]
        try:
            self._run(stages)
        except KeyboardInterrupt:
            self.stopped = True
        return [(stage.played, stage.rows or []) for stage in stages]

    def play_one(self, job: Job, stop: int, start: int = 0) -> Played:
        return self.play([Order(job, stop, start)])[0]

    def play_blocks(self, jobs: Sequence[Job], games: int) -> list[Played]:
        """Play in blocks of deals, which pair with the same blocks under other rules.

        Deals go to the blocks in turn, so that more games only lengthen each, and the blocks go to
        the jobs in turn. A block that an interrupt cut short counts as empty, since it pairs with
        no other.
        """
        blocks, rotations = BLOCKS - BLOCKS % len(jobs), jobs[0].rotations
        deals, rest = divmod(games, rotations)
        stops = [len(range(block, deals, blocks)) * rotations for block in range(blocks)]
        stops[deals % blocks] += rest
        parts = (replace(jobs[n % len(jobs)], first_deal=n, stride=blocks) for n in range(blocks))
        played = zip(self.play(list(map(Order, parts, stops))), stops, strict=True)
        return [block if block.games == stop else Played() for block, stop in played]

    def save(self) -> None:
        if self.row_keeper:
            self.row_keeper.flush()
        self.checkpoint.save()
        self._saved_at = time.monotonic()

    def _stage(self, order: Order, remember: bool) -> _Stage:
        if not remember:
            return _Stage(order, None, Played(), order.start)
        key, stages = stage_key(order.job, order.start), self.checkpoint.stages
        if key in stages and stages[key].games > order.stop - order.start:
            key += f":{order.stop}"  # the first part of a longer stage
        played = stages.get(key, Played())
        self.progress.add(played.games * order.job.games_each)
        return _Stage(order, key, played, order.start + played.games)

    def _run(self, stages: list[_Stage]) -> None:
        waiting = deque(stage for stage in stages if stage.next < stage.order.stop)
        # Not a SimpleQueue, whose timed wait can turn endless if a signal comes as it runs out.
        arrivals: queue.Queue[tuple[_Stage, int, int, Batch | BaseException]] = queue.Queue()

        def deliver(stage: _Stage, start: int, stop: int, batch: Batch | BaseException) -> None:
            arrivals.put((stage, start, stop, batch))

        under_way = 0
        while (waiting or under_way) and not self.stopped:
            room = 1 if self.plain else BATCHES_A_WORKER * self._executor.workers()
            while waiting and under_way < room:
                stage, start = waiting[0], waiting[0].next
                stop = stage.next = min(start + self._size(stage.order.job), stage.order.stop)
                self._executor.submit(
                    stage.order.job, start, stop, functools.partial(deliver, stage, start, stop)
                )
                under_way += 1
                if stop == stage.order.stop:
                    waiting.popleft()
            try:
                stage, start, stop, batch = arrivals.get(timeout=WAKE_SECONDS)
                # A strategy's fault waits its turn, so that the first faulty game is the one named.
                if isinstance(batch, BaseException) and not isinstance(batch, InputError):
                    raise batch
                stage.arrived[start] = stop, batch
                under_way -= self._add_in_order(stage)
            except queue.Empty:
                pass
            self._keep_house()

    def _add_in_order(self, stage: _Stage) -> int:
        """Add the batches that follow on from the totals, and return how many there were."""
        added = 0
        while (start := stage.order.start + stage.played.games) in stage.arrived:
            stop, batch = stage.arrived.pop(start)
            if isinstance(batch, BaseException):
                raise batch
            stage.played += Played(stop - start, batch.playouts, batch.totals)
            if stage.key:
                self.checkpoint.stages[stage.key] = stage.played
            if stage.rows is not None and batch.rows is not None:
                stage.rows.append(batch.rows)
            elif self.row_keeper and batch.rows is not None:
                self.row_keeper.add(batch.rows, batch.notes)
            self.checkpoint.cpu_seconds += batch.cpu_seconds
            self.progress.add((stop - start) * stage.order.job.games_each)
            self._learn_pace(stage.order.job, stop - start, batch.cpu_seconds)
            added += 1
        return added

    def _keep_house(self) -> None:
        self.progress.show()
        is_due = time.monotonic() - self._saved_at > SAVE_SECONDS
        if (is_due and self.checkpoint.stages) or (self.row_keeper and self.row_keeper.is_full):
            self.save()

    def _size(self, job: Job) -> int:
        games = min(self._batch_games.get(_pace_key(job), 1), job.loop.most_games(job))
        return max(games // job.rotations, 1) * job.rotations

    def _learn_pace(self, job: Job, games: int, seconds: float) -> None:
        wanted = int(games * self._executor.batch_seconds / max(seconds, 1e-6))
        before = self._batch_games.get(_pace_key(job), 1)
        self._batch_games[_pace_key(job)] = min(wanted, GROWTH * max(games, before))


def stage_key(job: Job, start: int) -> str:
    return f"{job.loop.play.__name__}:{job.key}:{start}"


def _pace_key(job: Job) -> object:
    """Equal for jobs whose games take about as long."""
    is_slow = any(recipe.kind != "heuristic" or recipe.is_plug_in for recipe in job.entrants)
    names = tuple(job.entrants[each].origin for each in job.pool) if is_slow else ()
    return job.loop, job.table_rules.key, job.options, job.guarded, names
