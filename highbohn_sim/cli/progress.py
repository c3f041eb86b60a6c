"""A progress bar with speed and time left on a terminal, and an occasional line in a log."""

import contextlib
import sys
import time
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from highbohn_sim.cli.output import say
from highbohn_sim.compiled.cache import on_compile
from highbohn_sim.files.names import printable

LOG_SECONDS = 10.0
RECENT_SECONDS = 60.0  # of play, from which the speed is taken
TASK_WIDTH = 30


class ProgressBar:
    """Call it with a task's name, its games done and its games planned."""

    def __init__(self) -> None:
        self._bar = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(bar_width=None),
            TextColumn("{task.fields[pace]}"),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            speed_estimate_period=RECENT_SECONDS,
            get_time=time.monotonic,
        )
        self._id = self._bar.add_task("", pace="")
        self._name, self._logged_at = "", time.monotonic()
        on_compile.append(self._forget_speed)

    def __call__(self, name: str, done: int, planned: int) -> None:
        (task,) = self._bar.tasks
        if name != self._name or done < task.completed:
            self._name = name
            self._bar.reset(self._id, completed=done, description=printable(name)[-TASK_WIDTH:])
        task.total = planned  # `update` would forget the speed whenever the plan changes
        self._bar.update(self._id, completed=done)
        if not (speed := task.speed):
            return
        left = timedelta(seconds=round(max(planned - done, 0) / speed))
        digits = 0 if speed > 20 else 1
        pace = f"{done / max(planned, 1):4.0%} {speed:,.{digits}f} games/s, {left} left"
        if sys.stderr.isatty():
            self._bar.update(self._id, pace=pace)
            self._bar.start()
        elif time.monotonic() - self._logged_at >= LOG_SECONDS:
            self._logged_at = time.monotonic()
            say(f"{name} {pace}")

    def _forget_speed(self) -> None:
        """A wait in which something is compiled must not count."""
        self._name = ""

    def close(self) -> None:
        with contextlib.suppress(ValueError):  # it may be closed twice
            on_compile.remove(self._forget_speed)
        self.pause()

    def pause(self) -> None:
        """Take the bar off the screen until it next moves."""
        if self._bar.live.is_started:
            self._bar.stop()
