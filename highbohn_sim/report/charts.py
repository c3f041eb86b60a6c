"""The kinds of chart, as plain data. `drawing` turns them into pictures."""

import abc
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from highbohn_sim.report.words import Unit
from highbohn_sim.stats.estimates import Estimate

Row = TypeVar("Row")
Level = tuple[float, str]  # a line to compare with, and its label


@dataclass(frozen=True, kw_only=True)
class Chart(abc.ABC):
    name: str  # of its files, so never a user's text
    second_name: str = ""  # under which it is saved too
    title: str
    note: str
    axis: str = ""  # what the scale at the bottom measures
    is_main: bool = False  # drawn for every step of a study
    opens: bool = False  # stands at the top of the page, beside the findings

    @property
    @abc.abstractmethod
    def has_data(self) -> bool: ...


@dataclass(frozen=True, kw_only=True)
class _RowChart(Chart, Generic[Row]):
    rows: Sequence[Row]
    unit: Unit

    @property
    def has_data(self) -> bool:
        return bool(self.rows)


@dataclass(frozen=True)
class Dot:
    label: str
    estimate: Estimate | None
    kind: str = ""


@dataclass(frozen=True, kw_only=True)
class Dots(_RowChart[Dot]):
    """A row for each estimate, with its interval."""

    level: Level = (0.0, "")
    kinds: Sequence[str] = ()  # each keeps its colour and shape, whichever of them occur

    @property
    def has_data(self) -> bool:
        return any(row.estimate for row in self.rows)


@dataclass(frozen=True)
class Gauge:
    title: str
    limit: float
    is_ceiling: bool  # or else a floor
    unit: Unit
    width: float  # beside the others'
    most: float  # the scale goes no further


@dataclass(frozen=True)
class Reading:
    label: str
    kind: str
    figures: Sequence[Estimate | None]  # by gauge
    fault: int | None  # the gauge that gave it its kind
    floor: float | None = None  # on that gauge, if the row has a limit of its own


@dataclass(frozen=True, kw_only=True)
class Gauges(Chart):
    """A row for each name, against several limits. Rows of one kind stand together."""

    gauges: Sequence[Gauge]
    rows: Sequence[Reading]
    kinds: Sequence[str]
    plain: str  # the kind that is within all the limits

    @property
    def has_data(self) -> bool:
        return any(any(row.figures) for row in self.rows)


@dataclass(frozen=True)
class Tile:
    shade: float | None
    lines: Sequence[str]  # the first is the largest
    about: str = ""  # a card that only its place names


@dataclass(frozen=True, kw_only=True)
class Grid(Chart):
    """Tiles, blue above the centre and orange below."""

    rows: Sequence[str]
    columns: Sequence[str]
    tiles: Sequence[Sequence[Tile]]
    unit: Unit
    centre: Level = (0.0, "")

    @property
    def has_data(self) -> bool:
        return any(tile.shade is not None for row in self.tiles for tile in row)


@dataclass(frozen=True)
class Curve:
    label: str
    points: Sequence[tuple[float, Estimate | None]]


@dataclass(frozen=True)
class Panel:
    title: str
    curves: Sequence[Curve]
    unit: Unit
    about: Sequence[str] = ()  # cards that the title does not name


@dataclass(frozen=True, kw_only=True)
class Curves(Chart):
    """One panel, or several small ones, with the intervals as bands."""

    panels: Sequence[Panel]
    ticks: Mapping[float, str] = field(default_factory=dict)
    levels: Sequence[Level] = ((0.0, ""),)
    labels: Sequence[str] = ()  # of the curves, in the order of their colours
    shares_scale: bool = True
    most: float = float("inf")  # bands are cut off this far from zero

    @property
    def has_data(self) -> bool:
        return any(y for panel in self.panels for c in panel.curves for _, y in c.points)


@dataclass(frozen=True)
class Stack:
    label: str
    parts: Sequence[float]
    total: Estimate


@dataclass(frozen=True, kw_only=True)
class Stacks(_RowChart[Stack]):
    parts: Sequence[str]


@dataclass(frozen=True)
class Spread:
    label: str
    counts: Mapping[float, int]  # by value, each whole or ending in a half
    mean: float


@dataclass(frozen=True, kw_only=True)
class Spreads(_RowChart[Spread]):
    """Histograms, one under the other."""


@dataclass(frozen=True)
class Point:
    label: str
    x: Estimate
    y: Estimate
    stands_out: bool


@dataclass(frozen=True, kw_only=True)
class Scatter(Chart):
    """With the level, and the diagonal on which y is the level plus x."""

    points: Sequence[Point]
    units: tuple[Unit, Unit]
    level: Level
    diagonal: str

    @property
    def has_data(self) -> bool:
        return bool(self.points)
