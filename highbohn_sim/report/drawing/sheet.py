"""A figure that is filled from the top down, in points.

Axes, ticks and automatic layout take most of matplotlib's time, so these charts do without them.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from highbohn_sim.report.drawing.lettering import BOLD, shortened, width_of, wrapped
from highbohn_sim.report.drawing.style import INK, SMALL, SOFT, TEXT, TITLE, Look
from highbohn_sim.report.words import printable

WIDTH, MARGIN = 360, 10
LEFT, RIGHT = MARGIN, WIDTH - MARGIN
DPI = 144

Spot = tuple[float, float]
Region = tuple[Spot, Spot, Sequence[str]]  # a corner, a size, and the names that it stands for


class Sheet:
    def __init__(self, title: str, note: str) -> None:
        self._figure = Figure(dpi=DPI)
        FigureCanvasAgg(self._figure)
        self._to_inches = Affine2D()  # set once the height is known
        self._transform = self._to_inches + self._figure.dpi_scale_trans
        self.regions: list[Region] = []
        self.y: float = MARGIN  # how far down the sheet is filled
        for line in wrapped(title, TITLE * BOLD, RIGHT - LEFT):
            self.text((LEFT, self.y + 8), line, TITLE, weight="bold")
            self.y += 17
        for line in wrapped(note, SMALL, RIGHT - LEFT):
            self.text((LEFT, self.y + 7), line, SMALL, SOFT)
            self.y += 11.5
        self.y += 8

    def _add(self, artist: Artist) -> None:
        artist.set_transform(self._transform)
        self._figure.add_artist(artist)

    def text(
        self, at: Spot, text: str, size: float = TEXT, colour: str = INK, **style: Any
    ) -> None:
        """Level text is centred on the spot's height."""
        if text:
            y = at[1] + (0 if "rotation" in style else 0.35 * size)
            self._add(Text(at[0], y, printable(text), color=colour, size=size, zorder=5, **style))

    def lines(
        self, paths: Iterable[Sequence[Spot]], colour: str, width: float, **style: Any
    ) -> None:
        """All as one artist, with gaps between them."""
        spots = [spot for path in paths for spot in (*path, (float("nan"),) * 2)]
        if spots:
            xs, ys = zip(*spots, strict=True)
            self._add(Line2D(xs, ys, lw=width, color=colour, solid_capstyle="butt", **style))

    def marks(self, spots: Sequence[Spot], look: Look, size: float = 5.5) -> None:
        if spots:
            (xs, ys), (colour, marker) = zip(*spots, strict=True), look
            size *= 0.8 if marker in "sD" else 1
            self._add(Line2D(xs, ys, ls="", color=colour, marker=marker, ms=size, mew=0, zorder=3))

    def area(self, outline: Sequence[Spot], colour: Any, alpha: float = 1) -> None:
        self._add(Polygon(outline, facecolor=colour, linewidth=0, alpha=alpha))

    def box(self, corner: Spot, width: float, height: float, colour: Any) -> None:
        x, y = corner
        self.area([(x, y), (x + width, y), (x + width, y + height), (x, y + height)], colour)

    def about(self, corner: Spot, size: Spot, *names: str) -> None:
        """Note what a region shows, in full, so that the SVG can give any card's text there."""
        self.regions.append((corner, size, names))

    def legend(self, entries: Iterable[tuple[str, Look]]) -> None:
        x: float = LEFT
        for label, look in entries:
            width = width_of(label, SMALL) + 11
            if x + width > RIGHT:
                x, self.y = LEFT, self.y + 12
            self.marks([(x + 3.5, self.y + 4)], look, 7)
            self.text((x + 11, self.y + 4), label, SMALL)
            x += width + 10
        self.y += 16 if x > LEFT else 0

    def key_line(self, label: str, colour: str, dashes: Any = "-") -> None:
        self.lines([[(LEFT, self.y + 3), (LEFT + 17, self.y + 3)]], colour, 0.9, linestyle=dashes)
        self.text((LEFT + 21, self.y + 3), label, SMALL)
        self.y += 13

    def caption(self, text: str, centre: float = WIDTH / 2) -> None:
        """The name of the horizontal axis."""
        text = shortened(text, SMALL, RIGHT - LEFT)
        self.text((centred_inside(centre, text), self.y + 6), text, SMALL, SOFT, ha="center")
        self.y += 12

    def finish(self) -> Figure:
        height = round(self.y + MARGIN)
        self._figure.set_size_inches(WIDTH / 72, height / 72)
        self._to_inches.translate(0, -height).scale(1 / 72, -1 / 72)
        return self._figure


def centred_inside(x: float, text: str, left: float = 3, right: float = WIDTH - 3) -> float:
    """The nearest place at which small centred text stays within these bounds."""
    half = width_of(text, SMALL) / 2
    return min(max(x, left + half), right - half)
