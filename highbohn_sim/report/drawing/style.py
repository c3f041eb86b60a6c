"""Colours from Okabe and Ito's palette for colour-blind readers. Shapes repeat what they say."""

from typing import Any

from matplotlib.colors import LinearSegmentedColormap, to_rgb

from highbohn_sim.report.drawing.fonts import families_for

INK, SOFT, RULE, EMPTY = "#1f2429", "#5b646d", "#e3e5e8", "#f1f1ef"
BLUE, ORANGE, GREEN, VERMILION = "#0072b2", "#e69f00", "#009e73", "#d55e00"
PURPLE, SKY, GREY = "#cc79a7", "#56b4e9", "#8c939a"
BEYOND = "#fbe6d8"  # the wrong side of a limit

Look = tuple[str, str]  # a colour and a marker

PLAIN: Look = (BLUE, "o")
# Too much, right, too little, two other faults, and unknown.
KINDS: tuple[Look, ...] = (
    (VERMILION, "^"),
    PLAIN,
    (ORANGE, "v"),
    (PURPLE, "D"),
    (INK, "X"),
    (GREY, "s"),
)
CURVES: tuple[Look, ...] = ((GREY, "s"), (ORANGE, "^"), (BLUE, "o"), (INK, "D"))
STACKED = (BLUE, ORANGE, SKY, VERMILION, GREEN, PURPLE)

SHADES = LinearSegmentedColormap.from_list(
    "shades", ["#a34700", "#f0ad5c", "#f9f8f5", "#6db3dd", "#075687"]
)

# In points. A chart is as wide as a phone, so a point is about a pixel there.
TITLE, TEXT, SMALL = 12.5, 9.5, 8.5


def settings_for(name: str, text: str) -> dict[str, Any]:
    """Where a chart with this text departs from matplotlib's defaults."""
    return {
        "font.family": families_for(text),
        "text.parse_math": False,
        "svg.fonttype": "none",
        "svg.hashsalt": name,  # the same ids each time, and others for each chart of a page
    }


def ink_on(background: Any) -> str:
    """Black or white, whichever has more contrast."""
    red, green, blue = (part**2.2 for part in to_rgb(background))
    return "black" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.2 else "white"
