"""When a sentence may be said. Where an analysis gives a verdict or a flag, that decides instead."""

import math
from collections.abc import Iterable, Sequence
from statistics import NormalDist

from highbohn_sim.analysis.estimates import ALPHA, simultaneous
from highbohn_sim.report.parts import Data, dig
from highbohn_sim.report.units import Estimate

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


def clear_leader(rows: Sequence[Data], path: str) -> Data | None:
    if not rows:
        return None
    first, *rest = ranked(rows, path)
    low = among(dig(first, path), len(rows))["low"]
    return first if all(among(dig(row, path), len(rows))["high"] < low for row in rest) else None


def well_sampled(cards: Iterable[Data], effect: str) -> list[Data]:
    return [card for card in cards if dig(card, effect)["samples"] >= ENOUGH]


def negated(estimate: Estimate) -> Estimate:
    return {"value": -estimate["value"], "low": -estimate["high"], "high": -estimate["low"]}


def bare(value: float) -> Estimate:
    """A count or mean that has no interval, for a chart."""
    return {"value": value, "low": value, "high": value}
