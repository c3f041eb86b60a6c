"""A progress bar with the time left on a terminal, and an occasional line in a log."""

import contextlib
import sys
import time

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from highbohn_sim.cli.output import say
from highbohn_sim.compiled.cache import on_compile
from highbohn_sim.files.names import printable

LOG_SECONDS = 15.0  # before the first line; each later one waits twice as long
TASK_WIDTH = 36
# The time left is told only after this much of the work, or of time, has shown the pace.
FIRST_SHARE, FIRST_SECONDS = 0.15, 120.0
SETTLING_SECONDS = 1.0  # in which saved games and cached players are skipped over


class ProgressBar:
    """Call it with a task's name, and the share of the whole run that is done."""

    def __init__(self) -> None:
        self._bar = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(bar_width=None),
            TextColumn("{task.fields[pace]}"),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        self._id = self._bar.add_task("", total=1, pace="")
        self._log_at, self._log_wait = time.monotonic() + LOG_SECONDS, LOG_SECONDS
        self._share = 0.0
        self._began: float | None = None
        self._mark = 0.0, 0.0  # the time and the share from which the pace is taken
        on_compile.append(self._forget_pace)

    def __call__(self, name: str, share: float) -> None:
        now = time.monotonic()
        if self._began is None or share < self._share:
            self._began = now
        if now - self._began < SETTLING_SECONDS:
            self._mark = now, share
        self._share, seconds, done = share, now - self._mark[0], share - self._mark[1]
        pace = f"{share:4.0%}"
        if done > 0 and (done >= FIRST_SHARE * (1 - self._mark[1]) or seconds > FIRST_SECONDS):
            pace += f", {_roughly((1 - share) * seconds / done)} left"
        if sys.stderr.isatty():
            task = printable(name)[-TASK_WIDTH:]
            self._bar.update(self._id, description=task, completed=share, pace=pace)
            self._bar.start()
        elif now >= self._log_at:
            self._log_wait *= 2
            self._log_at = now + self._log_wait
            say(f"{name} {pace}")

    def _forget_pace(self) -> None:
        """A wait in which something is compiled must not count."""
        self._began = None

    def close(self) -> None:
        with contextlib.suppress(ValueError):  # it may be closed twice
            on_compile.remove(self._forget_pace)
        self.pause()

    def pause(self) -> None:
        """Take the bar off the screen until it next moves."""
        if self._bar.live.is_started:
            self._bar.stop()


def _roughly(seconds: float) -> str:
    if seconds < 55:
        return f"about {max(round(seconds, -1), 5):.0f} s"
    return f"about {seconds / 60:.0f} min"
