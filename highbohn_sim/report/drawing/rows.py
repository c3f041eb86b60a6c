"""Charts with a row for each name: estimates with their intervals, stacked bars and histograms."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence

from highbohn_sim.report.charts import Dots, Spreads, Stacks
from highbohn_sim.report.drawing.lettering import shortened, width_of
from highbohn_sim.report.drawing.scales import DASHED, Scale, extent, rule_across
from highbohn_sim.report.drawing.sheet import LEFT, RIGHT, Sheet, centred_inside
from highbohn_sim.report.drawing.style import (
    INK,
    KINDS,
    PLAIN,
    SKY,
    SMALL,
    SOFT,
    STACKED,
    TEXT,
    ink_on,
)
from highbohn_sim.report.words import Unit

WIDEST_LABEL = 165
RARE = 0.005  # of the commonest value; a histogram may end before rarer ones
MOST_STEPS = 80  # of a histogram


class _Rows:
    """Names on the left, figures on the right, and a scale between them."""

    def __init__(
        self,
        sheet: Sheet,
        labels: Sequence[str],
        figures: Sequence[str],
        values: Sequence[float],
        height: float | None = None,
    ) -> None:
        self.sheet, self.top = sheet, sheet.y
        self.height = height or (20 if len(labels) <= 12 else 14)
        self.ys = [self.top + (row + 0.5) * self.height for row in range(len(labels))]
        self.bottom = self.top + self.height * len(labels)
        for y, label in zip(self.ys, labels, strict=True):
            sheet.about((LEFT, y - self.height / 2), (RIGHT - LEFT, self.height), label)
        labels = [shortened(label, TEXT, WIDEST_LABEL) for label in labels]
        start = LEFT + max(width_of(label, TEXT) for label in labels) + 8
        self.x = Scale.over(values, start, RIGHT - max(width_of(f, TEXT) for f in figures) - 8)
        for y, label, figure in zip(self.ys, labels, figures, strict=True):
            sheet.text((start - 8, y), label, ha="right")
            sheet.text((RIGHT, y), figure, ha="right")

    def finish(self, unit: Unit, axis: str) -> None:
        rule_across(self.sheet, self.x, self.x.ticks(unit, 6), self.top, self.bottom)
        self.sheet.y = self.bottom + 14
        self.sheet.caption(axis, (self.x.start + self.x.end) / 2)


def draw_dots(sheet: Sheet, chart: Dots) -> None:
    looks = {kind: look for kind, look in zip(chart.kinds, KINDS, strict=False) if kind}
    shown = {row.kind for row in chart.rows if row.estimate}
    sheet.legend((kind, look) for kind, look in looks.items() if kind in shown)
    level, name = chart.level
    sheet.y += 12 if name else 0
    rows = _Rows(
        sheet,
        [row.label for row in chart.rows],
        [chart.unit.cell(row.estimate).text if row.estimate else "no data" for row in chart.rows],
        [level, *extent(row.estimate for row in chart.rows)],
    )
    x = rows.x
    sheet.lines([[(x(level), rows.top), (x(level), rows.bottom)]], SOFT, 0.9, linestyle=DASHED)
    sheet.text((centred_inside(x(level), name), rows.top - 7), name, SMALL, SOFT, ha="center")
    for kind in sorted(shown):
        look = looks.get(kind, PLAIN)
        found = [
            (row.estimate, y)
            for row, y in zip(chart.rows, rows.ys, strict=True)
            if row.estimate and row.kind == kind
        ]
        sheet.lines(([(x(e.low), y), (x(e.high), y)] for e, y in found), look[0], 1.6)
        sheet.marks([(x(e.value), y) for e, y in found], look, 6.5)
        # An arrow marks an interval that runs off the scale.
        sheet.marks([(x.start, y) for e, y in found if e.low < x.low], (look[0], "<"))
        sheet.marks([(x.end, y) for e, y in found if e.high > x.high], (look[0], ">"))
    rows.finish(chart.unit, chart.axis)


def draw_stacks(sheet: Sheet, chart: Stacks) -> None:
    sheet.legend((part, (colour, "s")) for part, colour in zip(chart.parts, STACKED, strict=False))
    spans = [list(_stacked(row.parts)) for row in chart.rows]
    ends = [end for row in spans for span in row for end in span]
    rows = _Rows(
        sheet,
        [row.label for row in chart.rows],
        [chart.unit.cell(row.total).text for row in chart.rows],
        [0, *ends, *extent(row.total for row in chart.rows)],
        height=24,
    )
    x, thickness = rows.x, rows.height - 9
    for row, y, pieces in zip(chart.rows, rows.ys, spans, strict=True):
        for part, span, colour in zip(row.parts, pieces, STACKED, strict=False):
            start, end = map(x, span)
            if end > start:
                sheet.box((start, y - thickness / 2), end - start, thickness, colour)
            figure = chart.unit.number(part)
            if width_of(figure, SMALL) + 2 < end - start:
                sheet.text(((start + end) / 2, y), figure, SMALL, ink_on(colour), ha="center")
    if min(ends, default=0) < 0:
        sheet.lines([[(x(0), rows.top), (x(0), rows.bottom)]], INK, 0.9)
    # Under the bar, since losses put the total somewhere along it.
    totals = [
        (row.total, y + thickness / 2 + 2.5) for row, y in zip(chart.rows, rows.ys, strict=True)
    ]
    sheet.lines(([(x(e.low), y), (x(e.high), y)] for e, y in totals), INK, 1.2)
    sheet.marks([(x(e.value), y) for e, y in totals], (INK, "^"), 5)
    rows.finish(chart.unit, chart.axis)


def _stacked(parts: Sequence[float]) -> Iterator[tuple[float, float]]:
    """Each part's lower and upper end. Gains go up from zero, and losses down."""
    low = high = 0.0
    for part in parts:
        yield (low + part, low) if part < 0 else (high, high + part)
        low, high = low + min(part, 0), high + max(part, 0)


def draw_spreads(sheet: Sheet, chart: Spreads) -> None:
    seen: list[float] = []
    for row in chart.rows:
        least = RARE * max(row.counts.values())
        seen += [row.mean, *(value for value, count in row.counts.items() if count > least)]
    width = max(math.ceil((max(seen) - min(seen)) / MOST_STEPS), 1)
    # A step reaches halfway to the nearest values that it does not hold.
    shift = 0.25 if any(value % 1 for row in chart.rows for value in row.counts) else 0.5
    steps = range(int(min(seen) // width), int(max(seen) // width) + 1)
    edges = [step * width - shift for step in (*steps, steps.stop)]
    labels, means = [row.label for row in chart.rows], [row.mean for row in chart.rows]
    rows = _Rows(sheet, labels, list(map(chart.unit.number, means)), edges, height=28)
    x, reach = rows.x, rows.height / 2 - 2
    for row, y in zip(chart.rows, rows.ys, strict=True):
        counts = Counter[float]()
        for value, count in row.counts.items():
            counts[value // width] += count
        outline = [
            (x(edge), y + reach - 2 * reach * counts[step] / max(counts.values()))
            for step, sides in zip(steps, itertools.pairwise(edges), strict=True)
            for edge in sides
        ]
        sheet.area([(x(edges[0]), y + reach), *outline, (x(edges[-1]), y + reach)], SKY)
    marks = (
        [(x(mean), y - reach), (x(mean), y + reach)] for mean, y in zip(means, rows.ys, strict=True)
    )
    sheet.lines(marks, INK, 1.2)
    rows.finish(chart.unit, chart.axis)
