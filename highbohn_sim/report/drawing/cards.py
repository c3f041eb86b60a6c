"""Playing cards to cut out, nine to an A4 page. Lengths are in millimetres, and type in points."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyBboxPatch

from highbohn_sim.errors import InputError
from highbohn_sim.report.drawing.text import (
    BOLD,
    EMPTY,
    INK,
    SOFT,
    fonts_for,
    own_settings,
    shortened,
    wrapped,
)
from highbohn_sim.words import listed

PAGE, CARD, GRID = (210, 297), (63, 88), 3
LEFT, TOP = ((page - GRID * card) / 2 for page, card in zip(PAGE, CARD, strict=True))
POINT = 25.4 / 72
FRAME, MARGIN = 3, 6  # from the cut to the frame, and to the text
ROOM = (CARD[0] - 2 * MARGIN) / POINT
LEADING, BETWEEN_EFFECTS = 1.25, 0.5  # in sizes of the type


@dataclass(frozen=True)
class Face:
    name: str
    price: str
    points: int
    effects: Sequence[str]
    edition: str


def cards_pdf(faces: Sequence[Face]) -> bytes:
    file, fonts = io.BytesIO(), fonts_for(repr(faces))
    if fonts.missing:
        letters = listed((f"{each} (U+{ord(each):04X})" for each in sorted(fonts.missing)), 6)
        raise InputError(
            f"No installed font has {letters}, so the cards cannot be printed. Install a font "
            "that does, such as one of the Noto fonts, or change the name."
        )
    # Type 42 embeds the font's file as TrueType, which only ours is known to be. Type 3 embeds
    # any font's outlines, but not every reader can search such text.
    font_type = 3 if fonts.families[1:] else 42
    with (
        own_settings(fonts, {"pdf.fonttype": font_type}),
        PdfPages(file, metadata={"CreationDate": None}) as pdf,
    ):
        for start in range(0, len(faces), GRID * GRID):
            pdf.savefig(_page(faces[start : start + GRID * GRID]))
    return file.getvalue()


def _page(faces: Sequence[Face]) -> Figure:
    figure = Figure(figsize=(PAGE[0] / 25.4, PAGE[1] / 25.4))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, PAGE[0]), ylim=(PAGE[1], 0))
    axes.set_axis_off()
    _cut_marks(axes, rows=-(-len(faces) // GRID), columns=min(len(faces), GRID))
    for place, face in enumerate(faces):
        _card(axes, face, LEFT + place % GRID * CARD[0], TOP + place // GRID * CARD[1])
    note = f"Print at 100% on A4, and cut along the marks. A card is {CARD[0]} × {CARD[1]} mm."
    _write(axes, PAGE[0] / 2, TOP - 9, note, 7, color=SOFT, ha="center")
    return figure


def _cut_marks(axes: Axes, rows: int, columns: int) -> None:
    xs = [LEFT + column * CARD[0] for column in range(columns + 1)]
    ys = [TOP + row * CARD[1] for row in range(rows + 1)]
    pen: dict[str, Any] = {"colors": INK, "linewidths": 0.4}
    for near, far in (ys[0] - 1, ys[0] - 6), (ys[-1] + 1, ys[-1] + 6):
        axes.vlines(xs, near, far, **pen)
    for near, far in (xs[0] - 1, xs[0] - 6), (xs[-1] + 1, xs[-1] + 6):
        axes.hlines(ys, near, far, **pen)
    # A cut takes the outer marks with it, so each corner has one too.
    axes.scatter(xs * len(ys), sorted(ys * len(xs)), marker="+", s=20, color=SOFT, linewidths=0.3)


def _card(axes: Axes, face: Face, x: float, y: float) -> None:
    width, height = (side - 2 * FRAME - 4 for side in CARD)
    corner = x + FRAME + 2, y + FRAME + 2
    axes.add_patch(FancyBboxPatch(corner, width, height, "round,pad=2", fill=False, ec=INK, lw=0.8))
    left, right = x + MARGIN, x + CARD[0] - MARGIN
    _paragraphs(axes, [face.name], (left, y + 6), 11, 14, is_bold=True)
    axes.hlines([y + 18, y + 68], left, right, colors=SOFT, linewidths=0.4)
    _paragraphs(axes, face.effects, (left, y + 20), 46.5, 10.5)
    _write(axes, left, y + 71, "PRICE", 5.5, color=SOFT)
    _paragraphs(axes, [face.price], (left, y + 72.6), 7, 9, room=ROOM - 15 / POINT, is_bold=True)
    _write(axes, left, y + 82, shortened(face.edition, 5.5, ROOM - 15 / POINT), 5.5, color=SOFT)
    axes.add_patch(Circle((right - 6.2, y + 76.4), 6.2, fc=EMPTY, ec=INK, lw=0.6))
    points, unit = str(face.points).replace("-", "−"), "point" + "s" * (abs(face.points) != 1)
    _write(axes, right - 6.2, y + 75.5, points, 13, weight="bold", ha="center")
    _write(axes, right - 6.2, y + 79.4, unit, 5.5, color=SOFT, ha="center")


def _paragraphs(
    axes: Axes,
    texts: Sequence[str],
    corner: tuple[float, float],
    height: float,
    size: float,
    room: float = ROOM,
    is_bold: bool = False,
) -> None:
    size, paragraphs = fitted(texts, size, room / (BOLD if is_bold else 1), height / POINT)
    x, y = corner
    for lines in paragraphs:
        for line in lines:
            middle = y + LEADING * size * POINT / 2
            _write(axes, x, middle, line, size, weight="bold" if is_bold else "normal")
            y += LEADING * size * POINT
        y += BETWEEN_EFFECTS * size * POINT


def fitted(
    texts: Sequence[str], size: float, width: float, height: float
) -> tuple[float, list[list[str]]]:
    """The largest type up to `size` in which nothing is cut, and each text's lines."""
    while True:
        paragraphs = [wrapped(text, size, width) for text in texts]
        lines = LEADING * sum(map(len, paragraphs)) + BETWEEN_EFFECTS * (len(paragraphs) - 1)
        if lines * size <= height:
            return size, paragraphs
        size *= 0.95


def _write(axes: Axes, x: float, y: float, text: str, size: float, **style: Any) -> None:
    """`y` is the middle of a capital letter."""
    axes.text(x, y + 0.36 * size * POINT, text, fontsize=size, **style)
