"""A progress bar with speed and time left on a terminal, and an occasional line in a log."""

import contextlib
import sys
import time
from collections import deque
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from highbohn_sim.cli.output import say
from highbohn_sim.compiled.cache import on_compile
from highbohn_sim.files.names import printable

DRAW_SECONDS, LOG_SECONDS = 0.2, 10.0
TASK_WIDTH = 30
RECENT_SECONDS = 20.0  # of play, from which the speed is taken


class Pace:
    """The speed of the latest games. A wait in which something was compiled does not count."""

    def __init__(self) -> None:
        self._steps: deque[tuple[int, float]] = deque()  # games, and the seconds that they took
        self._games, self._seconds = 0, 0.0
        self._task, self._done, self._at = "", 0, 0.0
        self._has_begun = self._is_compiling = False

    def note_compiling(self) -> None:
        self._is_compiling = True

    def speed(self, task: str, done: int, now: float) -> float | None:
        if task != self._task or done < self._done:
            self._task, self._has_begun = task, False
            self._forget()
        elif done == self._done and self._has_begun:
            return None if self._is_compiling else self._speed()
        elif done > self._done and self._is_compiling:
            self._is_compiling = False
            self._forget()
        elif done > self._done:
            self._has_begun = True
            self._add(done - self._done, now - self._at)
        self._done, self._at = done, now
        return self._speed()

    def _speed(self) -> float | None:
        return self._games / self._seconds if self._seconds > 0 else None

    def _forget(self) -> None:
        self._steps.clear()
        self._games, self._seconds = 0, 0.0

    def _add(self, games: int, seconds: float) -> None:
        self._steps.append((games, seconds))
        self._games, self._seconds = self._games + games, self._seconds + seconds
        while self._seconds - self._steps[0][1] > RECENT_SECONDS:
            games, seconds = self._steps.popleft()
            self._games, self._seconds = self._games - games, self._seconds - seconds


class ProgressBar:
    def __init__(self) -> None:
        self._bar: Progress | None = None
        self._pace = Pace()
        self._shown_at = time.monotonic()
        on_compile.append(self._pace.note_compiling)

    def __call__(self, task: str, done: int, planned: int) -> None:
        now, is_terminal = time.monotonic(), sys.stderr.isatty()
        speed = self._pace.speed(task, done, now)
        if not speed or now - self._shown_at < (DRAW_SECONDS if is_terminal else LOG_SECONDS):
            return
        self._shown_at = now
        left = timedelta(seconds=round(max(planned - done, 0) / speed))
        digits = 0 if speed > 20 else 1
        pace = f"{done / max(planned, 1):4.0%} {speed:,.{digits}f} games/s, {left} left"
        if is_terminal:
            self._draw(printable(task)[-TASK_WIDTH:], done, planned, pace)
        else:
            say(f"{task} {pace}")

    def _draw(self, task: str, done: int, planned: int, pace: str) -> None:
        if self._bar is None:
            texts = [
                TextColumn(text, markup=False)
                for text in ("{task.description}", "{task.fields[pace]}")
            ]
            self._bar = Progress(
                texts[0], BarColumn(bar_width=None), texts[1], console=Console(stderr=True),
                auto_refresh=False, transient=True, redirect_stdout=False,
            )  # fmt: skip
            self._bar.add_task(task, pace=pace)
            self._bar.start()
        self._bar.update(
            self._bar.task_ids[0], description=task, completed=done, total=planned, pace=pace
        )
        self._bar.refresh()

    def close(self) -> None:
        with contextlib.suppress(ValueError):  # it may be closed twice
            on_compile.remove(self._pace.note_compiling)
        if self._bar:
            self._bar.stop()
            self._bar = None
