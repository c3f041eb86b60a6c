"""How far a whole run has come, although it is made of tasks whose lengths are not all known.

progress.until(0.2)     # what follows takes the first fifth of the whole
progress.begin("Counting purchases", 4000)
"""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

# Is told the task, and the share of the whole that is done.
OnProgress = Callable[[str, float], None]


class Progress:
    def __init__(self, on_progress: OnProgress | None = None) -> None:
        self.heading = ""  # goes before each task's name
        self.tell: Callable[[str], None] = lambda _: None  # what is known long before the end
        self._on_progress = on_progress
        self._whole = self._span = 0.0, 1.0
        self._task, self._done, self._planned, self._reached = "", 0, 0, 0.0

    def until(self, share: float) -> None:
        """The work that follows ends at this share of the whole."""
        start, end = self._whole
        self._span = max(self._reached, start), start + share * (end - start)

    @contextlib.contextmanager
    def part(self, share: float) -> Iterator[None]:
        """The same for work that has parts of its own, and so is a whole to them."""
        self.until(share)
        outer, self._whole = self._whole, self._span
        try:
            yield
        finally:
            self._reached, self._whole = max(self._reached, self._whole[1]), outer

    def parts(self, weights: Sequence[float]) -> Iterator[int]:
        """Count through parts of these sizes."""
        for number, end in enumerate(accumulate(weights)):
            with self.part(end / (sum(weights) or 1)):
                yield number

    def begin(self, task: str, games: int, done: int = 0) -> None:
        """Start a task, or go on with one from `done`. A task with no name is not shown."""
        self._task, self._done, self._planned = task, done, games

    def add(self, games: int) -> None:
        self._done += games

    def show(self) -> None:
        if self._on_progress and self._task:
            (start, end), share = self._span, min(self._done / max(self._planned, 1), 1)
            self._reached = max(self._reached, start + share * (end - start))
            self._on_progress(self.heading + self._task, self._reached)
