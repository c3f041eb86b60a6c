"""Curves with their intervals as bands, in one panel or many small ones."""

from collections.abc import Sequence

from highbohn_sim.report.charts import Curve, Curves, Panel
from highbohn_sim.report.drawing.lettering import BOLD, shortened, width_of
from highbohn_sim.report.drawing.scales import DASHED, Scale, extent, rule_across, rule_upwards
from highbohn_sim.report.drawing.sheet import LEFT, RIGHT, Sheet
from highbohn_sim.report.drawing.style import CURVES, PLAIN, SMALL, SOFT, Look
from highbohn_sim.report.words import COUNT

GUTTER = 12
MOST_MARKS = 12  # on one curve


def draw_curves(sheet: Sheet, chart: Curves) -> None:
    panels = [panel for panel in chart.panels if any(map(_known, panel.curves))]
    looks = dict(zip(chart.labels, CURVES[-len(chart.labels) :], strict=False))
    shown = {curve.label for panel in panels for curve in panel.curves}
    sheet.legend((label, look) for label, look in looks.items() if label in shown)
    for name in dict.fromkeys(name for _, name in chart.levels if name):
        sheet.key_line(name, SOFT, DASHED)
    # A panel with its own scale has a long title, and needs the whole width.
    across = 2 if len(panels) > 1 and chart.shares_scale else 1
    width = (RIGHT - LEFT - GUTTER * (across - 1)) / across
    height = 170 if len(panels) == 1 else 62
    xs = [*chart.ticks, *(x for panel in panels for c in panel.curves for x, _ in c.points)]
    for first in range(0, len(panels), across):
        top = sheet.y + (14 if panels[first].title else 2)
        for column, panel in enumerate(panels[first : first + across]):
            left = LEFT + column * (width + GUTTER)
            title = shortened(panel.title, SMALL * BOLD, width)
            sheet.text((left, top - 9), title, SMALL, weight="bold")
            sheet.about((left, top - 14), (width, height + 14), panel.title, *panel.about)
            y = Scale.over(
                _heights(chart, panels if chart.shares_scale else [panel]), top + height, top
            )
            ticks = y.ticks(panel.unit, 6 if len(panels) == 1 else 4)
            indent = max(24, *(width_of(tick, SMALL) + 3 for tick in ticks.values()))
            x = Scale.over(xs, left + (indent if chart.shares_scale else 34), left + width, 0.03)
            rule_upwards(sheet, y, ticks, x.start, x.end)
            rule_across(sheet, x, chart.ticks or x.ticks(COUNT, whole=True), top, top + height)
            _levels(sheet, chart, x, y)
            for curve in panel.curves:
                _curve(sheet, curve, x, y, looks.get(curve.label, PLAIN))
        sheet.y = top + height + 17
    sheet.y -= 3
    sheet.caption(chart.axis)


def _known(curve: Curve) -> list[tuple[float, float, float, float]]:
    return [(x, y.value, y.low, y.high) for x, y in curve.points if y]


def _heights(chart: Curves, panels: Sequence[Panel]) -> list[float]:
    values = extent(y for panel in panels for curve in panel.curves for _, y in curve.points)
    held = [min(max(value, -chart.most), chart.most) for value in values]
    return held + [level for level, _ in chart.levels]


def _levels(sheet: Sheet, chart: Curves, x: Scale, y: Scale) -> None:
    for level, name in chart.levels:
        line = [(x.start, y(level)), (x.end, y(level))]
        sheet.lines([line], SOFT, 0.8 if name else 0.6, linestyle=DASHED if name else "-")


def _curve(sheet: Sheet, curve: Curve, x: Scale, y: Scale, look: Look) -> None:
    points = _known(curve)
    lows = [(x(at), y(low)) for at, _, low, _ in points]
    highs = [(x(at), y(high)) for at, _, _, high in points]
    if len(points) == 1:
        sheet.lines([lows + highs], look[0], 1.4)
    elif lows != highs:
        sheet.area(lows + highs[::-1], look[0], alpha=0.2)
    spots = [(x(at), y(value)) for at, value, _, _ in points]
    sheet.lines([spots], look[0], 1.3)
    if curve.label or len(spots) <= MOST_MARKS:
        sheet.marks(spots[:: 1 + (len(spots) - 1) // MOST_MARKS or 1], look, 4)
