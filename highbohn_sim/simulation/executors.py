"""Where batches get played: on this machine's threads, or one by one for a debugger."""

import math
import os
import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Protocol, TypeVar

from highbohn_sim.game.engine.player import Signal
from highbohn_sim.simulation.batch import Batch, play_batch
from highbohn_sim.simulation.job import Job

T = TypeVar("T")


def wait_for(work: Callable[[], T], inline: bool = False, seconds: float = math.inf) -> T:
    """Compiled code does not hear Ctrl-C, so it runs on a thread that can be left behind."""
    if inline:
        return work()
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline and not outcome.done():
        wait([outcome], timeout=0.1)  # on Windows only a timed wait hears Ctrl-C
    return outcome.result(timeout=0)


Deliver = Callable[[Batch | BaseException], None]


class Executor(Protocol):
    batch_seconds: float

    def workers(self) -> int:
        """How many batches can be played at once. Raises if none can, and none will."""

    def submit(self, job: Job, start: int, stop: int, deliver: Deliver) -> None: ...

    def close(self) -> None:
        """Give up whatever is still being played, without waiting for it."""


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Threads:
    """Daemon threads, unlike a ThreadPoolExecutor's, let the program end while a hook is stuck."""

    batch_seconds = 0.05

    def __init__(self, count: int) -> None:
        self._count, self._signal = count, Signal()
        self._tasks: queue.SimpleQueue[tuple[Job, int, int, Deliver] | None] = queue.SimpleQueue()
        for _ in range(count):
            threading.Thread(target=self._work, daemon=True).start()

    def workers(self) -> int:
        return self._count

    def submit(self, job: Job, start: int, stop: int, deliver: Deliver) -> None:
        self._tasks.put((job, start, stop, deliver))

    def close(self) -> None:
        self._signal.stop = True
        self._tasks.put(None)

    def _work(self) -> None:
        while (task := self._tasks.get()) and not self._signal.stop:
            job, start, stop, deliver = task
            try:
                batch: Batch | BaseException = play_batch(job, start, stop, self._signal)
            except BaseException as error:
                batch = error
            if not self._signal.stop:
                deliver(batch)
        self._tasks.put(None)


class Inline:
    """The calling thread, where a breakpoint has the terminal."""

    batch_seconds = 0.0

    def __init__(self) -> None:
        self._signal = Signal()

    def workers(self) -> int:
        return 1

    def submit(self, job: Job, start: int, stop: int, deliver: Deliver) -> None:
        deliver(play_batch(job, start, stop, self._signal))

    def close(self) -> None:
        self._signal.stop = True
