"""A row for each name, across several narrow scales that each have a limit."""

from collections.abc import Sequence

from highbohn_sim.report.charts import Gauge, Gauges
from highbohn_sim.report.drawing.lettering import BOLD, shortened, width_of
from highbohn_sim.report.drawing.scales import Scale
from highbohn_sim.report.drawing.sheet import LEFT, RIGHT, Sheet
from highbohn_sim.report.drawing.style import BEYOND, GREY, INK, KINDS, RULE, SMALL, SOFT, Look

WIDEST_LABEL = 104  # holds "2 General Store, before"
HEIGHT, GAP = 12.5, 10


def draw_gauges(sheet: Sheet, chart: Gauges) -> None:
    looks = dict(zip(chart.kinds, KINDS, strict=False))
    labels = [shortened(row.label, SMALL, WIDEST_LABEL) for row in chart.rows]
    start = LEFT + max(width_of(label, SMALL) for label in labels) + GAP
    room = RIGHT - start - GAP * (len(chart.gauges) - 1)
    top = sheet.y + 25
    ys, bands = _place_rows(sheet, chart, labels, looks, top)
    for place, gauge in enumerate(chart.gauges):
        end = start + room * gauge.width / sum(each.width for each in chart.gauges)
        x = _scale_of(chart, place, start, end)
        _draw_limit(sheet, gauge, x, top, bands)
        for row, y in zip(chart.rows, ys, strict=True):
            if row.fault == place and row.floor is not None:
                _shade(sheet, x.start, x(row.floor), [(y - HEIGHT / 2, y + HEIGHT / 2)])
        for kind, look in looks.items():
            for stands_out in False, True:
                found = [
                    (figure, y)
                    for row, y in zip(chart.rows, ys, strict=True)
                    if row.kind == kind and (row.fault == place) == stands_out
                    if (figure := row.figures[place])
                ]
                colour, marker = look if stands_out or kind == chart.plain else (GREY, "o")
                bars = ([(x(e.low), y), (x(e.high), y)] for e, y in found)
                sheet.lines(bars, colour, 1.2)
                for shape, where in (marker, 0), (">", 1), ("<", -1):
                    spots = [(x(e.value), y) for e, y in found if _off(x, e.value) == where]
                    sheet.marks(spots, (colour, shape), 7 if stands_out else 4.5)
        start = end + GAP
    sheet.y = bands[-1][1] + 12


def _place_rows(
    sheet: Sheet, chart: Gauges, labels: Sequence[str], looks: dict[str, Look], top: float
) -> tuple[list[float], list[tuple[float, float]]]:
    """Each row's height on the sheet, and the top and bottom of each kind's rows."""
    ys, bands, y, kind = [], list[tuple[float, float]](), top, None
    for row, label in zip(chart.rows, labels, strict=True):
        if row.kind != kind:
            kind = row.kind
            sheet.marks([(LEFT + 3.5, y + 9)], looks[kind], 7)
            sheet.text((LEFT + 11, y + 9), kind.capitalize(), SMALL, weight="bold")
            y += 16
            bands.append((y, y))
        ys.append(y + HEIGHT / 2)
        sheet.text((LEFT, ys[-1]), label, SMALL)
        sheet.about((LEFT, y), (RIGHT - LEFT, HEIGHT), row.label)
        sheet.lines([[(LEFT, y), (RIGHT, y)]], RULE, 0.5, zorder=1.5)
        y += HEIGHT
        bands[-1] = bands[-1][0], y
    return ys, bands


def _scale_of(chart: Gauges, place: int, start: float, end: float) -> Scale:
    """One wild figure runs off the end, so that the others can still be told from the limit."""
    gauge = chart.gauges[place]
    values = [figure.value for row in chart.rows if (figure := row.figures[place])]
    low, high = max(min([0, *values]), -gauge.most / 2), min(max([0, *values]), gauge.most)
    return Scale.over([low, high, 1.4 * gauge.limit], start, end, pad=0.08)


def _off(x: Scale, value: float) -> int:
    return (value > x.high) - (value < x.low)


def _shade(sheet: Sheet, edge: float, limit: float, bands: Sequence[tuple[float, float]]) -> None:
    for upper, lower in bands:
        sheet.box((edge, upper), limit - edge, lower - upper, BEYOND)
    sheet.lines(([(limit, upper), (limit, lower)] for upper, lower in bands), INK, 0.7)


def _draw_limit(
    sheet: Sheet, gauge: Gauge, x: Scale, top: float, bands: Sequence[tuple[float, float]]
) -> None:
    at, middle, room = x(gauge.limit), (x.start + x.end) / 2, x.end - x.start + GAP
    title = shortened(gauge.title, SMALL * BOLD, room)
    sheet.text((middle, top - 17), title, SMALL, ha="center", weight="bold")
    rule = f"{'≤' if gauge.is_ceiling else '≥'} {gauge.unit.tick(gauge.limit)}"
    sheet.text((middle, top - 6), rule, SMALL, SOFT, ha="center")
    _shade(sheet, x.end if gauge.is_ceiling else x.start, at, bands)
    free, bottom = float("-inf"), bands[-1][1]
    for tick, label in x.ticks(gauge.unit, 3).items():
        half = width_of(label, SMALL) / 2
        centre = min(max(x(tick), x.start + half - 2), x.end - half + 2)
        if centre - half > free:
            sheet.lines([[(x(tick), bottom), (x(tick), bottom + 2.5)]], SOFT, 0.6)
            sheet.text((centre, bottom + 8), label, SMALL, SOFT, ha="center")
            free = centre + half + 3
