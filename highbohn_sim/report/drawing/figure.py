"""What all charts share: their style, their heading, and their PNG and SVG files."""

import io
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any
from xml.etree import ElementTree

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox, Transform

from highbohn_sim.report.charts import Chart
from highbohn_sim.report.drawing.text import BOLD, SOFT, shortened, width_of, wrapped
from highbohn_sim.report.parts import CardTexts

# In points. A chart is as wide as a phone, so a point is about a pixel there.
WIDTH, MARGIN = 360, 10
ROOM = WIDTH - 2 * MARGIN
TITLE, TEXT, SMALL, FINE = 12.5, 9.5, 8.5, 7.5
DPI = 144

RULE = "#e3e5e8"  # of grid lines

SETTINGS: dict[str, Any] = {
    "font.size": SMALL,
    "axes.axisbelow": True,
    "axes.titlesize": SMALL,
    "axes.titleweight": "bold",
    "axes.titley": 1,
    "axes.titlepad": 4,
    "grid.color": RULE,
    "grid.linewidth": 0.6,
    "lines.markeredgewidth": 0,
    "svg.fonttype": "none",  # text stays text
    **{f"axes.spines.{side}": False for side in ("left", "right", "top", "bottom")},
    "xtick.bottom": False,
    "xtick.color": SOFT,
    "xtick.major.size": 0,
    "ytick.left": False,
    "ytick.color": SOFT,
    "ytick.major.size": 0,
}

Look = dict[str, Any]  # the properties of a line or a mark

_SVG_FONTS = "DejaVu Sans, Verdana, sans-serif"  # the first two are about as wide
_NEEDLESS = re.compile(r"(font-family: [^;]*|text-anchor: start);? ?|rotate\(-?0 .*")
_LONG_NUMBER = re.compile(r"(\.\d\d)\d+")


class ChartFigure(Figure):
    """A chart's title, note and legend, then room for its axes, and then the name of its scale.

    Each chart says what room its labels need, since a layout engine takes a quarter of the time.
    """

    def __init__(
        self,
        chart: Chart,
        tall: float,
        legend: Mapping[str, Look],
        left: float,
        right: float = 4,  # for half of the scale's last figure
        top: float = 0,
    ) -> None:
        """The axes are so many points `tall` together, with so much room on three sides."""
        title, note = wrapped(chart.title, TITLE * BOLD, ROOM), wrapped(chart.note, SMALL, ROOM)
        lines = [(line, TITLE) for line in title] + [(line, SMALL) for line in note]
        columns = int(ROOM // max((width_of(key, SMALL) + 26 for key in legend), default=ROOM)) or 1
        heading = MARGIN + sum(1.36 * size for _, size in lines) + 4
        above = heading + 13 * math.ceil(len(legend) / columns) + 8 + top
        below = MARGIN + (28 if chart.axis else 12)
        height = round(above + tall + below)
        super().__init__((WIDTH / 72, height / 72), DPI)
        self.subplots_adjust(left=(MARGIN + left) / WIDTH, right=1 - (MARGIN + right) / WIDTH)
        self.subplots_adjust(bottom=below / height, top=1 - above / height)
        self.text(0.5, MARGIN / height, shortened(chart.axis, SMALL, ROOM), color=SOFT, ha="center")
        self._regions: list[tuple[Bbox, Transform, Sequence[str]]] = []
        y = height - MARGIN + 4.0
        for line, size in lines:
            y -= 1.36 * size
            style: Look = {"weight": "bold"} if size == TITLE else {"color": SOFT}
            self.text(MARGIN / WIDTH, y / height, line, size=size, **style)
        if legend:
            self.legend(
                [Line2D([], [], **look) for look in legend.values()],
                list(legend),
                loc="upper left",
                bbox_to_anchor=(MARGIN / WIDTH, 1 - heading / height),
                ncols=columns,
                frameon=False,
                borderpad=0,
                borderaxespad=0,
                handlelength=1.4,
                handletextpad=0.4,
                columnspacing=1.2,
            )

    def mark_cards(self, region: Bbox, transform: Transform, *names: str) -> None:
        """Note what a region shows, so that the SVG can give any card's text there."""
        self._regions.append((region, transform, names))

    def png(self) -> bytes:
        file = io.BytesIO()
        self.savefig(file, format="png")
        return file.getvalue()

    def svg(self, cards: CardTexts) -> str:
        """Without needless groups and digits, so that it can also stand in a page beside others."""
        file = io.BytesIO()
        self.savefig(
            file, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"])
        )
        svg = ElementTree.fromstring(file.getvalue())
        for element in svg.iter():
            element.tag, element.tail = element.tag.rpartition("}")[2], None
            element.text = None if len(element) else element.text
            element.attrib = _brief(element)
            element[:] = _ungrouped(element)
        svg.attrib |= {"xmlns": "http://www.w3.org/2000/svg", "font-family": _SVG_FONTS}
        for region, transform, names in self._regions:
            if found := cards.named_in(names):
                box = region.transformed(transform)
                place = box.xmin, self.bbox.height - box.ymax, abs(box.width), abs(box.height)
                tip = ElementTree.SubElement(svg, "rect", {"class": "card", "fill-opacity": "0"})
                for key, pixels in zip(("x", "y", "width", "height"), place, strict=True):
                    tip.set(key, f"{pixels * 72 / DPI:.1f}")
                texts = (f"{name}: {text}" for name, text in found)
                ElementTree.SubElement(tip, "title").text = "\n".join(texts)
        return ElementTree.tostring(svg, "unicode")


def _brief(element: ElementTree.Element) -> dict[str, str]:
    return {
        key.rpartition("}")[2]: _LONG_NUMBER.sub(r"\1", brief)
        for key, value in element.attrib.items()
        if (brief := _NEEDLESS.sub("", " ".join(value.split())))
    }


def _ungrouped(parent: ElementTree.Element) -> list[ElementTree.Element]:
    """The children. matplotlib wraps each in named groups, whose names would clash in a page."""
    return [
        element
        for child in parent
        for element in (
            _ungrouped(child) if child.tag.endswith("}g") and "id" in child.attrib else [child]
        )
    ]
