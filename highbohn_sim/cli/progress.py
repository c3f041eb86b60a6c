"""A progress bar with speed and time left on a terminal, and an occasional line in a log."""

import sys
import time
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from highbohn_sim.cli.output import printable, say

DRAW_SECONDS, LOG_SECONDS = 0.2, 10.0
TASK_WIDTH = 30


class ProgressBar:
    def __init__(self) -> None:
        self._bar: Progress | None = None
        self._task, self._first, self._began = "", 0, 0.0
        self._shown_at = time.monotonic()

    def __call__(self, task: str, done: int, planned: int) -> None:
        now = time.monotonic()
        if task != self._task or done == self._first:
            self._task, self._first, self._began = task, done, now
        is_terminal = sys.stderr.isatty()
        if (
            now - self._shown_at < (DRAW_SECONDS if is_terminal else LOG_SECONDS)
            or now == self._began
        ):
            return
        self._shown_at, speed = now, (done - self._first) / (now - self._began)
        left = timedelta(seconds=round(max(planned - done, 0) / speed)) if speed > 0 else "?"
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
        if self._bar:
            self._bar.stop()
            self._bar = None
