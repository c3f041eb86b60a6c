"""When a sentence may be said, for claims on which the analyses give no verdict of their own."""

import math
from collections.abc import Iterable, Sequence
from statistics import NormalDist

from highbohn_sim.report.parts import Data, dig
from highbohn_sim.report.units import Estimate
from highbohn_sim.stats.estimates import ALPHA, simultaneous

NOTABLE_SHARE = 0.01  # of the wins
NOTABLE_GAIN = 0.1  # thalers
ENOUGH = 30  # deals or purchases, for `among` to be about right

_UNKNOWN = {"value": 0.0, "low": -math.inf, "high": math.inf}


def among(estimate: Estimate | None, count: int) -> Estimate:
    """The interval, stretched so that `count` of them hold all at once."""
    if estimate is None:
        return _UNKNOWN
    quantile, value = NormalDist().inv_cdf, estimate["value"]
    stretch = quantile(simultaneous(count) / 2) / quantile(ALPHA / 2)
    return {key: value + (bound - value) * stretch for key, bound in estimate.items()}


def ranked(rows: Iterable[Data], path: str) -> list[Data]:
    """Highest first, and those without an estimate last."""
    return sorted(rows, key=lambda row: -(dig(row, path) or {"value": -math.inf})["value"])


def above(rows: Sequence[Data], path: str, level: float) -> list[Data]:
    """The rows that are clearly above the level, highest first."""
    return [row for row in ranked(rows, path) if among(dig(row, path), len(rows))["low"] > level]


def below(rows: Sequence[Data], path: str, level: float) -> list[Data]:
    """The rows that are clearly below the level, lowest first."""
    lowest_first = reversed(ranked(rows, path))
    return [row for row in lowest_first if among(dig(row, path), len(rows))["high"] < level]


def leaders(rows: Sequence[Data], path: str) -> list[Data]:
    """The highest row, and those that are not clearly behind it."""
    best_first = ranked(rows, path)
    low = among(dig(best_first[0], path), len(rows))["low"]
    return [row for row in best_first if among(dig(row, path), len(rows))["high"] >= low]


def well_sampled(cards: Iterable[Data], effect: str) -> list[Data]:
    return [card for card in cards if dig(card, effect)["samples"] >= ENOUGH]


def bare(value: float) -> Estimate:
    """A count or mean that has no interval, for a chart."""
    return {"value": value, "low": value, "high": value}


def differ(one: Estimate, other: Estimate, count: int) -> bool:
    """Whether the two are clearly apart, as one pair of `count`."""
    one, other = among(one, count), among(other, count)
    return one["low"] > other["high"] or one["high"] < other["low"]
