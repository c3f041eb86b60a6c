"""Points with intervals both ways, and as many of their names as fit."""

import itertools
import math
from collections.abc import Iterator, Sequence

from matplotlib.transforms import Bbox

from highbohn_sim.report.charts import Point, Scatter
from highbohn_sim.report.drawing.lettering import shortened, width_of
from highbohn_sim.report.drawing.scales import DASHED, Scale, extent, rule_across, rule_upwards
from highbohn_sim.report.drawing.sheet import LEFT, RIGHT, Sheet, Spot
from highbohn_sim.report.drawing.style import GREY, INK, PLAIN, SMALL, SOFT, VERMILION

HEIGHT = 250
WIDEST_LABEL = 110
CROWD = 13  # points


def draw_scatter(sheet: Sheet, chart: Scatter) -> None:
    level, name = chart.level
    sheet.key_line(name, SOFT, DASHED)
    sheet.key_line(chart.diagonal, GREY)
    top, bottom = sheet.y + 4, sheet.y + 4 + HEIGHT
    x = Scale.over([0, *extent(point.x for point in chart.points)], LEFT + 28, RIGHT)
    y = Scale.over([level, *extent(point.y for point in chart.points)], bottom, top, 0.08)
    rule_across(sheet, x, x.ticks(chart.units[0], 7), top, bottom)
    rule_upwards(sheet, y, y.ticks(chart.units[1], 7), x.start, x.end)
    sheet.lines([[(x.start, y(level)), (x.end, y(level))]], SOFT, 0.9, linestyle=DASHED)
    ends = max(x.low, y.low - level), min(x.high, y.high - level)
    sheet.lines([[(x(end), y(level + end)) for end in ends]], GREY, 1)

    points = sorted(chart.points, key=lambda p: (not p.stands_out, -abs(p.x.value)))
    spots = [(x(point.x.value), y(point.y.value)) for point in points]
    for stands_out, look in (False, PLAIN), (True, (VERMILION, "D")):
        chosen = [
            (p, at) for p, at in zip(points, spots, strict=True) if p.stands_out == stands_out
        ]
        arms = [[(x(p.x.low), at[1]), (x(p.x.high), at[1])] for p, at in chosen]
        arms += [[(at[0], y(p.y.low)), (at[0], y(p.y.high))] for p, at in chosen]
        sheet.lines(arms, look[0], 0.7, alpha=0.35)
        sheet.marks([at for _, at in chosen], look)

    for point, at in zip(points, spots, strict=True):
        sheet.about((at[0] - 5, at[1] - 5), (10, 10), point.label)
    _name(sheet, points, spots, x)
    sheet.y = bottom + 14
    sheet.caption(chart.axis)


def _name(sheet: Sheet, points: Sequence[Point], spots: Sequence[Spot], x: Scale) -> None:
    """In a crowd a name would be ambiguous, so there only the points that stand out get one."""
    taken = [Bbox.from_bounds(at[0] - 2.5, at[1] - 2.5, 5, 5) for at in spots]
    for point, at in zip(points, spots, strict=True):
        if not point.stands_out and sum(math.dist(at, other) < CROWD for other in spots) > 1:
            continue
        label = shortened(point.label, SMALL, WIDEST_LABEL)
        for box in _places(at, width_of(label, SMALL)):
            if x.start < box.x0 and box.x1 < x.end and not box.count_overlaps(taken):
                sheet.text((box.x0, box.y0 + 5), label, SMALL, INK if point.stands_out else SOFT)
                sheet.about((box.x0, box.y0), (box.width, box.height), point.label)
                taken.append(box)
                break


def _places(at: Spot, width: float) -> Iterator[Bbox]:
    for down, across in itertools.product((-11, 1, -5), (4, -4 - width)):
        yield Bbox.from_bounds(at[0] + across, at[1] + down, width, 10)
