"""A strategy's parameters as the points that the optimiser moves through."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from highbohn_sim.loading.recipe import Recipe
from highbohn_sim.loading.values import LARGEST
from highbohn_sim.strategy.params import Param

Point = NDArray[np.float64]

OPEN_SPAN = 4  # times the starting value, or 1, stands in for a range without an end
DIGITS = 4


def limits_of(spec: Param) -> tuple[float, float]:
    """The least and the most that a strategy file may state."""
    low, high = max(spec.low, -LARGEST), min(spec.high, LARGEST)
    return (math.ceil(low), math.floor(high)) if spec.whole else (low, high)


class Space:
    """Each parameter runs from 0 at its lowest to 1 at its highest, or on if it has no end."""

    def __init__(self, start: Recipe, names: Sequence[str]) -> None:
        self._start, self._names = start, names
        specs = [start.declared[name] for name in names]
        low, high = np.array([limits_of(spec) for spec in specs], float).T
        values = np.array([start.params[name] for name in names], float).clip(low, high)
        is_open = high - low > LARGEST / 2
        self._zero = np.where(is_open, np.round(values), low)
        self._span = np.where(is_open, OPEN_SPAN * np.maximum(abs(values), 1), high - low)
        self.origin: Point = (values - self._zero) / self._span
        self.lowest: Point = (low - self._zero) / self._span
        self.highest: Point = (high - self._zero) / self._span
        # From one whole number to the next, and 0 for a parameter that takes fractions.
        self.steps: Point = np.array([spec.whole for spec in specs]) / self._span

    def clipped(self, points: Point) -> Point:
        return points.clip(self.lowest, self.highest)

    def recipe_at(self, point: Point, name: str) -> Recipe:
        params: dict[str, float] = {}
        values = self._zero + self.clipped(point) * self._span
        for key, value, span in zip(self._names, values, self._span, strict=True):
            spec = self._start.declared[key]
            low, high = limits_of(spec)
            if spec.whole:
                params[key] = type(spec.default)(min(max(round(value), low), high))
            else:  # a narrow range far from zero needs more digits
                digits = DIGITS + int(math.log10(max(abs(value) / span, 1)))
                params[key] = float(min(max(float(f"{value:.{digits}g}"), low), high))
        return self._start.with_params(params, name)
