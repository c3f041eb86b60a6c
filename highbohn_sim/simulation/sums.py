"""Integer totals from which means and their errors over deals follow, in any batching."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from highbohn_sim.compiled import Record, Row, row
from highbohn_sim.errors import HighBohnError

T = TypeVar("T", bound=Record)


class TotalsOverflowError(HighBohnError):
    pass


class Sample(Record):
    """The game that is being counted. Both numbers start at 1."""

    deal: int
    game: int


class Sum(Record):
    """For the mean x / n. The products are of each deal's own x and n."""

    first_game: int
    deals: int
    x: int
    n: int
    xx: int
    xn: int
    nn: int

    deal: int
    deal_x: int
    deal_n: int


KEPT = 7  # the fields that outlast a batch
FIRST_GAME, DEALS, XX = 0, 1, 4
MAX_MARKS = 1024
MARKED = 2**48  # the place of key 0, far beyond any tally


def add(total: Sum, sample: Sample, x: int, n: int = 1) -> None:
    is_same_deal = total.deal == sample.deal
    x_before, n_before = total.deal_x * is_same_deal, total.deal_n * is_same_deal
    x_after, n_after = x_before + x, n_before + n
    total.first_game = total.first_game if total.deals else sample.game
    total.deals += not is_same_deal
    total.x += x
    total.n += n
    total.xx += x * (x_before + x_after)
    total.xn += x_after * n_after - x_before * n_before
    total.nn += n * (n_before + n_after)
    total.deal, total.deal_x, total.deal_n = sample.deal, x_after, n_after


class Marks(Record):
    """Whole numbers to be counted, for which a tally has no fixed places, each with its game."""

    count: int
    keys: Row[int] = row(MAX_MARKS, dtype=int)
    games: Row[int] = row(MAX_MARKS, dtype=int)


def mark(marks: Marks, sample: Sample, key: int) -> None:
    marks.keys[marks.count], marks.games[marks.count] = key, sample.game
    marks.count += 1


class MarkedTally(Record):
    @cached_property
    def marked(self) -> dict[int, Sum]:
        """How often each key was marked, once the totals are read."""
        return {}


def _rows(tally: Record) -> NDArray[np.int64]:
    return tally.raw.view(np.int64).reshape(-1, len(Sum.layouts))


@dataclass(frozen=True)
class Totals:
    """The sums of a tally that hold anything. A tally is a record made of `Sum`s alone."""

    places: NDArray[np.int64] = field(default_factory=lambda: np.zeros(0, np.int64))
    figures: NDArray[np.int64] = field(default_factory=lambda: np.zeros((0, KEPT), np.int64))

    @classmethod
    def of(cls, tally: Record) -> "Totals":
        places = np.flatnonzero(_rows(tally)[:, DEALS])
        return cls(places, _rows(tally)[places, :KEPT])

    @classmethod
    def of_marks(cls, marks: Marks) -> "Totals":
        """Each mark is a sample of its own, with the value 1."""
        keys, games = marks.keys.array[: marks.count], marks.games.array
        keys, first, counts = np.unique(keys, return_index=True, return_counts=True)
        return cls(MARKED + keys, np.column_stack([games[first], *[counts] * (KEPT - 1)]))

    def read(self, kind: type[T]) -> T:
        tally, fixed = kind(), np.searchsorted(self.places, MARKED // 2)
        _rows(tally)[self.places[:fixed], :KEPT] = self.figures[:fixed]
        if isinstance(tally, MarkedTally):
            for place, figures in zip(self.places[fixed:], self.figures[fixed:], strict=True):
                tally.marked[int(place) - MARKED] = total = Sum()
                _rows(total)[0, :KEPT] = figures
        return tally

    def __add__(self, later: "Totals") -> "Totals":
        places = np.union1d(self.places, later.places)
        own = np.searchsorted(places, self.places)
        figures = np.zeros((len(places), KEPT), np.int64)
        figures[np.searchsorted(places, later.places)] = later.figures
        figures[own, FIRST_GAME] = 0
        figures[own] += self.figures
        # Printed scores fit for 10^13 games, and scores of a million for half a million.
        if (figures[:, XX] < 0).any():
            raise TotalsOverflowError(
                "The scores are so large that the totals can hold no more games. "
                "For a finished run, start a new one with fewer games."
            )
        return Totals(places, figures)


@dataclass(frozen=True)
class Played:
    """The totals of an unbroken run of a job's games."""

    games: int = 0
    playouts: int = 0
    totals: Totals = field(default_factory=Totals)

    def __add__(self, later: "Played") -> "Played":
        totals = self.totals + later.totals
        return Played(self.games + later.games, self.playouts + later.playouts, totals)

    def as_lists(self) -> list[Any]:
        totals = self.totals
        return [self.games, self.playouts, totals.places.tolist(), totals.figures.tolist()]
