"""From figures to places on a sheet, with their grid lines and ticks."""

import statistics
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from matplotlib.ticker import MaxNLocator

from highbohn_sim.report.drawing.lettering import shortened, width_of
from highbohn_sim.report.drawing.sheet import Sheet, centred_inside
from highbohn_sim.report.drawing.style import RULE, SMALL, SOFT
from highbohn_sim.report.words import Unit
from highbohn_sim.stats.estimates import Estimate

DASHED = (0, (4, 2.5))


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    start: float
    end: float

    @classmethod
    def over(cls, values: Sequence[float], start: float, end: float, pad: float = 0.05) -> "Scale":
        low, high = min(values), max(values)
        spare = (high - low) * pad if high > low else 0.01
        return cls(low - spare, high + spare, start, end)

    def __call__(self, value: float) -> float:
        """What lies beyond the scale is held at its end."""
        share = min(max((value - self.low) / (self.high - self.low), 0), 1)
        return self.start + share * (self.end - self.start)

    def ticks(self, unit: Unit, most: int = 5, whole: bool = False) -> dict[float, str]:
        locator = MaxNLocator(most, steps=[1, 2, 5, 10], integer=whole)
        values = map(float, locator.tick_values(self.low, self.high))
        return {value: unit.tick(value) for value in values if self.low <= value <= self.high}


def extent(estimates: Iterable[Estimate | None]) -> list[float]:
    """What a scale must show. An interval far wider than the rest may run off its end."""
    known = [estimate for estimate in estimates if estimate]
    values = [estimate.value for estimate in known]
    usual = statistics.median(estimate.high - estimate.low for estimate in known)
    widest = max(4 * usual, (max(values) - min(values)) / 2)
    modest = (estimate for estimate in known if estimate.high - estimate.low <= widest)
    return values + [end for estimate in modest for end in (estimate.low, estimate.high)]


def rule_across(
    sheet: Sheet, x: Scale, ticks: Mapping[float, str], top: float, bottom: float
) -> None:
    """Upright grid lines, with as many of their labels as fit beneath."""
    sheet.lines(([(x(tick), top), (x(tick), bottom)] for tick in ticks), RULE, 0.6, zorder=0)
    free = float("-inf")
    for tick, label in ticks.items():
        label = shortened(label, SMALL, (x.end - x.start) / 2)
        at, half = (
            centred_inside(x(tick), label, x.start - 5, x.end + 6),
            width_of(label, SMALL) / 2,
        )
        if at - half > free:
            sheet.text((at, bottom + 7), label, SMALL, SOFT, ha="center")
            free = at + half + 4


def rule_upwards(
    sheet: Sheet, y: Scale, ticks: Mapping[float, str], left: float, right: float
) -> None:
    sheet.lines(([(left, y(tick)), (right, y(tick))] for tick in ticks), RULE, 0.6, zorder=0)
    for tick, label in ticks.items():
        sheet.text((left - 3, y(tick)), label, SMALL, SOFT, ha="right")
