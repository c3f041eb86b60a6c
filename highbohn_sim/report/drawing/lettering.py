"""Measuring and fitting text, in points."""

import functools
import unicodedata

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from highbohn_sim.report.drawing.fonts import OWN
from highbohn_sim.report.words import printable

BOLD = 1.14  # times as wide


@functools.cache
def _advance(letter: str) -> float:
    """As a share of the font's size."""
    if unicodedata.east_asian_width(letter) == "W":
        return 1.15

    def measure(text: str) -> float:
        font = FontProperties(family=OWN, size=100)
        return float(text_to_path.get_text_width_height_descent(text, font, ismath=False)[0])

    return (measure(f"|{letter}|") - measure("||")) / 100


def width_of(text: str, size: float) -> float:
    return size * sum(map(_advance, printable(text)))


def shortened(text: str, size: float, room: float) -> str:
    """Cut in the middle, since similar names often differ at their ends."""
    text = short = printable(text)
    keep = min(len(text), 200) // 2
    while keep and width_of(short, size) > room:
        keep -= 1
        short = f"{text[: keep + 1]}…{text[len(text) - keep :]}"
    return short


def wrapped(text: str, size: float, room: float) -> list[str]:
    lines = [""]
    for word in printable(text).split():
        if lines[-1] and width_of(f"{lines[-1]} {word}", size) > room:
            lines.append("")
        lines[-1] = f"{lines[-1]} {shortened(word, size, room)}".lstrip()
    return lines
