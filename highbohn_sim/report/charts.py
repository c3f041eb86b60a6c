"""The kinds of chart, as plain data. The page lays them out, and `drawing` makes them files."""

import abc
import math
import statistics
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from highbohn_sim.report.words import Unit
from highbohn_sim.stats.estimates import Estimate

Level = tuple[float, str]  # a line to compare with, and its label


class Scale(NamedTuple):
    low: float
    high: float

    @classmethod
    def around(cls, values: Sequence[float]) -> "Scale":
        low, high = min(values), max(values)
        spare = 0.06 * (high - low) or 0.01
        return cls(low - spare, high + spare)

    def at(self, value: float) -> float:
        """How far along the scale it lies, in percent."""
        return round(100 * min(max((value - self.low) / (self.high - self.low), 0), 1), 1)

    def ticks(self, most: int = 4) -> list[float]:
        least = (self.high - self.low) / most
        power = 10.0 ** math.floor(math.log10(least))
        step = next(each * power for each in (1, 2, 5, 10) if each * power >= least)
        first, last = math.ceil(self.low / step), math.floor(self.high / step)
        return [number * step for number in range(first, last + 1)]


@dataclass(frozen=True, kw_only=True)
class Chart(abc.ABC):
    name: str = ""  # of its files, so never a user's text
    second_name: str = ""  # under which it is saved too
    title: str
    note: str
    axis: str = ""  # what the scale at the bottom measures

    @property
    @abc.abstractmethod
    def has_data(self) -> bool: ...


@dataclass(frozen=True)
class Dot:
    label: str
    estimate: Estimate | None
    kind: str = ""


@dataclass(frozen=True, kw_only=True)
class Dots(Chart):
    """A row for each estimate, with its interval."""

    rows: Sequence[Dot]
    unit: Unit
    level: Level = (0.0, "")
    wrong_side: int = 0  # of the level, which is shaded: 1 above it, and -1 below
    kinds: Sequence[str] = ()  # each keeps its colour and shape, whichever of them occur

    @property
    def has_data(self) -> bool:
        return any(row.estimate for row in self.rows)

    def scale(self) -> Scale:
        zero = [0.0, 1.3 * self.level[0]] if self.wrong_side else []
        return Scale.around([self.level[0], *zero, *_extent(row.estimate for row in self.rows)])

    def look_of(self, kind: str) -> int:
        return self.kinds.index(kind) if kind and kind in self.kinds else 1

    def legend(self) -> list[str]:
        shown = {row.kind for row in self.rows if row.estimate}
        return [kind for kind in self.kinds if kind and kind in shown]


@dataclass(frozen=True)
class Tile:
    shade: float | None
    lines: Sequence[str]  # the first is the largest

    @staticmethod
    def of(figure: Estimate | None, unit: Unit) -> "Tile":
        cell = unit.cell(figure)
        return Tile(figure.value, [cell.text, cell.radius]) if figure else Tile(None, ())


@dataclass(frozen=True, kw_only=True)
class Grid(Chart):
    """Tiles, blue above the centre and orange below."""

    rows: Sequence[str]
    columns: Sequence[str]
    tiles: Sequence[Sequence[Tile]]
    centre: float = 0.0

    @property
    def has_data(self) -> bool:
        return any(tile.shade is not None for row in self.tiles for tile in row)

    def depths(self) -> list[list[float]]:
        """Each tile's colour, from -1 to 1."""
        gaps = [[0 if t.shade is None else t.shade - self.centre for t in r] for r in self.tiles]
        most = max(abs(gap) for row in gaps for gap in row) or 1
        return [[gap / most for gap in row] for row in gaps]


@dataclass(frozen=True)
class Curve:
    label: str
    points: Sequence[tuple[float, Estimate | None]]

    @property
    def known(self) -> list[tuple[float, Estimate]]:
        return [(x, y) for x, y in self.points if y]


@dataclass(frozen=True)
class Panel:
    title: str
    curves: Sequence[Curve]
    unit: Unit


@dataclass(frozen=True, kw_only=True)
class Curves(Chart):
    """One panel, or several small ones, with the intervals as bands."""

    panels: Sequence[Panel]
    ticks: Mapping[float, str] = field(default_factory=dict)
    levels: Sequence[Level] = ((0.0, ""),)
    shares_scale: bool = True

    @property
    def has_data(self) -> bool:
        return bool(self.shown())

    def shown(self) -> list[Panel]:
        return [panel for panel in self.panels if any(curve.known for curve in panel.curves)]

    def labels(self) -> list[str]:
        return sorted({curve.label for panel in self.panels for curve in panel.curves})

    def across(self) -> Scale:
        xs = (x for panel in self.panels for curve in panel.curves for x, _ in curve.points)
        return Scale.around([*self.ticks, *xs])

    def marks(self) -> dict[float, str]:
        """The labels of the scale at the bottom, of which a phone has room for five."""
        ticks = self.ticks or {x: f"{x:,g}" for x in self.across().ticks()}
        return dict(list(ticks.items())[:: math.ceil(len(ticks) / 5) or 1])

    def upwards(self, panel: Panel) -> Scale:
        alike = self.panels if self.shares_scale else [panel]
        heights = _extent(y for each in alike for curve in each.curves for _, y in curve.points)
        return Scale.around([*heights, *(level for level, _ in self.levels)])


def _extent(estimates: Iterable[Estimate | None]) -> list[float]:
    """The values that a scale must show. An interval far wider than the rest may run off it."""
    known = [estimate for estimate in estimates if estimate]
    values = [estimate.value for estimate in known]
    usual = statistics.median(estimate.high - estimate.low for estimate in known)
    widest = max(4 * usual, (max(values) - min(values)) / 2)
    modest = (estimate for estimate in known if estimate.high - estimate.low <= widest)
    return values + [end for estimate in modest for end in (estimate.low, estimate.high)]
