"""When a sentence may be said, for claims on which the analyses give no verdict of their own."""

import math
from collections.abc import Callable, Iterable, Sequence
from statistics import NormalDist
from typing import TypeVar

from highbohn_sim.stats.estimates import ALPHA, Estimate, simultaneous

NOTABLE_SHARE = 0.01  # of the wins
NOTABLE_GAIN = 0.1  # thalers
ENOUGH = 30  # deals or purchases, for `among` to be about right

Row = TypeVar("Row")
ValueOf = Callable[[Row], Estimate | None]

_UNKNOWN: Estimate = Estimate(0.0, -math.inf, math.inf)


def known(figure: Row | None) -> Row:
    """For a figure that the games behind a sentence are certain to have given."""
    assert figure is not None
    return figure


def among(estimate: Estimate | None, count: int) -> Estimate:
    """The interval, stretched so that `count` of them hold all at once."""
    if estimate is None:
        return _UNKNOWN
    quantile, value = NormalDist().inv_cdf, estimate.value
    stretch = quantile(simultaneous(count) / 2) / quantile(ALPHA / 2)
    low, high = (value + (end - value) * stretch for end in (estimate.low, estimate.high))
    return Estimate(value, low, high)


def ranked(rows: Iterable[Row], read: ValueOf[Row]) -> list[Row]:
    """Highest first, and those without an estimate last."""
    return sorted(rows, key=lambda row: -estimate.value if (estimate := read(row)) else math.inf)


def above(rows: Sequence[Row], read: ValueOf[Row], level: float) -> list[Row]:
    """The rows that are clearly above the level, highest first."""
    return [row for row in ranked(rows, read) if among(read(row), len(rows)).low > level]


def below(rows: Sequence[Row], read: ValueOf[Row], level: float) -> list[Row]:
    """The rows that are clearly below the level, lowest first."""
    lowest_first = reversed(ranked(rows, read))
    return [row for row in lowest_first if among(read(row), len(rows)).high < level]


def leaders(rows: Sequence[Row], read: ValueOf[Row]) -> list[Row]:
    """The highest row, and those that are not clearly behind it."""
    best_first = ranked(rows, read)
    low = among(read(best_first[0]), len(rows)).low
    return [row for row in best_first if among(read(row), len(rows)).high >= low]


def differ(one: Estimate, other: Estimate, count: int) -> bool:
    """Whether the two are clearly apart, as one pair of `count`."""
    one, other = among(one, count), among(other, count)
    return one.low > other.high or one.high < other.low
