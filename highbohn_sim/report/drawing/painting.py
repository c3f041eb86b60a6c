"""From a chart of any kind to its two pictures."""

from collections.abc import Callable
from typing import Any

from highbohn_sim.report import charts
from highbohn_sim.report.drawing.curves import draw_curves
from highbohn_sim.report.drawing.export import png_of, svg_of
from highbohn_sim.report.drawing.gauges import draw_gauges
from highbohn_sim.report.drawing.grid import draw_grid
from highbohn_sim.report.drawing.rows import draw_dots, draw_spreads, draw_stacks
from highbohn_sim.report.drawing.scatter import draw_scatter
from highbohn_sim.report.drawing.sheet import Sheet
from highbohn_sim.report.drawing.style import settings_for
from highbohn_sim.report.matplotlib_setup import own_settings
from highbohn_sim.report.parts import CardTexts

_PAINTERS: dict[type[charts.Chart], Callable[[Sheet, Any], None]] = {
    charts.Dots: draw_dots,
    charts.Stacks: draw_stacks,
    charts.Spreads: draw_spreads,
    charts.Gauges: draw_gauges,
    charts.Grid: draw_grid,
    charts.Curves: draw_curves,
    charts.Scatter: draw_scatter,
}


def draw(chart: charts.Chart, cards: CardTexts | None = None) -> tuple[bytes, str]:
    """As PNG and as SVG, which also gives the text of each card that it shows."""
    with own_settings(settings_for(chart.name, repr(chart))):
        sheet = Sheet(chart.title, chart.note)
        _PAINTERS[type(chart)](sheet, chart)
        figure = sheet.finish()
        tips = [
            (corner, size, "\n".join(f"{name}: {text}" for name, text in found))
            for corner, size, names in sheet.regions
            if cards and (found := cards.named_in(names))
        ]
        return png_of(figure), svg_of(figure, tips)
