"""Drawing each kind of chart that report/charts.py declares, as a PNG and an SVG file."""

import functools
import io
import math
import textwrap
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from highbohn_sim.files.names import printable
from highbohn_sim.report.charts import Chart, Curves, Dots, Grid
from highbohn_sim.report.drawing.text import INK, SOFT, fonts_for, own_settings, shortened
from highbohn_sim.words import with_texts

WIDTH, DPI, TEXT = 6.4, 110, 10  # in inches, and in points
WIDEST_LABEL, NOTE_LETTERS = 190, 84
NO_FONT = "U+ gives the number of a letter that no installed font has."
SETTINGS: dict[str, Any] = {
    "font.size": TEXT,
    "axes.axisbelow": True,
    "axes.labelcolor": SOFT,
    "axes.titlesize": TEXT,
    "grid.color": "#e3e5e8",
    "legend.frameon": False,
    "svg.fonttype": "none",  # text stays text
    "svg.hashsalt": "chart",  # the same ids each time
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    **{f"axes.spines.{side}": False for side in ("left", "right", "top", "bottom")},
}
# For too much, right, too little, two other faults, and unknown. The colours are Okabe and Ito's,
# for colour-blind readers, and shapes repeat what they say.
_COLOURS = "#d55e00", "#0072b2", "#e69f00", "#cc79a7", INK, "#8c939a"
LOOKS: list[dict[str, Any]] = [
    {"color": colour, "marker": shape} for colour, shape in zip(_COLOURS, "^ovDXs", strict=True)
]
LEVEL: dict[str, Any] = {"color": SOFT, "lw": 0.9, "ls": "--"}
WRONG_SIDE = "#fbe6d8"
SHADES = LinearSegmentedColormap.from_list("shades", ["#f0a04b", "#f9f8f5", "#62aedb"])


def draw(chart: Chart) -> tuple[bytes, bytes]:
    chart, fonts = with_texts(chart, printable), fonts_for(repr(chart))
    with own_settings(fonts, SETTINGS):
        figure = _laid_out(chart)
        svg = _saved(figure, "svg", Date=None, Creator=None)
        if fonts.missing:  # an SVG is shown with its reader's fonts, but a PNG would have boxes
            noted = replace(chart, note=f"{chart.note} {NO_FONT}".strip())
            codes = {ord(letter): f"[U+{ord(letter):04X}]" for letter in fonts.missing}
            figure = _laid_out(with_texts(noted, lambda text: text.translate(codes)))
        return _saved(figure, "png"), svg


def _laid_out(chart: Chart) -> Figure:
    """Once, since saving would do it again for each file."""
    figure = _figure(chart)
    ConstrainedLayoutEngine().execute(figure)
    figure.set_layout_engine(None)
    return figure


def _saved(figure: Figure, kind: str, **metadata: None) -> bytes:
    figure.savefig(file := io.BytesIO(), format=kind, metadata=metadata)
    return file.getvalue()


def _page(chart: Chart, inches: float) -> Figure:
    """With its title, its note, and about so much room for its axes."""
    title, note = textwrap.fill(chart.title, 62), textwrap.fill(chart.note, NOTE_LETTERS)
    lines = title.count("\n") + note.count("\n")
    figure = Figure((WIDTH, inches + 1.3 + 0.2 * lines), DPI, layout="constrained")
    figure.suptitle(title, x=0.01, ha="left", weight="bold", size=TEXT + 2)
    figure.supxlabel(note, x=0.01, ha="left", color=SOFT, size=TEXT - 1)
    return figure


def _short(label: str, room: float = WIDEST_LABEL) -> str:
    return shortened(label, TEXT, room)


def _legend(axes: Axes) -> None:
    if axes.get_legend_handles_labels()[0]:
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, handletextpad=0.3)


@functools.singledispatch
def _figure(chart: Chart) -> Figure:
    raise NotImplementedError(type(chart))


@_figure.register
def _dots(chart: Dots) -> Figure:
    rows, scale, (level, name) = chart.rows, chart.scale(), chart.level
    figure = _page(chart, 0.21 * (len(rows) + 2 + len(chart.legend()) // 2))
    axes = figure.add_subplot(xlim=scale, ylim=(len(rows) - 0.5, -0.5), xlabel=chart.axis)
    axes.set_yticks(range(len(rows)), [_short(row.label) for row in rows])
    axes.set_xticks(scale.ticks(7), map(chart.unit.tick, scale.ticks(7)))
    axes.grid(axis="x")
    axes.axvline(level, label=name, **LEVEL)
    if chart.wrong_side:
        axes.axvspan(level, scale[chart.wrong_side > 0], color=WRONG_SIDE, zorder=0)
    for kind in sorted({row.kind for row in rows if row.estimate}, key=chart.look_of):
        found = {y: row.estimate for y, row in enumerate(rows) if row.estimate and row.kind == kind}
        values, lows, highs = np.array([(e.value, e.low, e.high) for e in found.values()]).T
        look = LOOKS[chart.look_of(kind)]
        axes.hlines(list(found), lows, highs, look["color"])
        axes.plot(values, list(found), ls="", label=kind * (kind in chart.kinds), **look)
    for y, row in enumerate(rows):
        figure_of = chart.unit.cell(row.estimate).text
        axes.text(1.02, y, figure_of, va="center", transform=axes.get_yaxis_transform())
    _legend(axes)
    return figure


@_figure.register
def _grid(chart: Grid) -> Figure:
    lines = max(len(tile.lines) for row in chart.tiles for tile in row)
    is_level = len(chart.columns) <= 4
    figure = _page(chart, (0.1 + 0.15 * lines) * len(chart.rows) + (0.3 if is_level else 1.6))
    axes = figure.add_subplot(xlabel=chart.axis)
    axes.pcolormesh(chart.depths(), cmap=SHADES, vmin=-1, vmax=1, edgecolors="white")
    axes.invert_yaxis()
    axes.tick_params(labeltop=True, labelbottom=False)
    heads = [textwrap.fill(_short(head), 12 if is_level else 99) for head in chart.columns]
    axes.set_xticks(np.arange(len(heads)) + 0.5, heads, rotation=0 if is_level else 90)
    axes.set_yticks(np.arange(len(chart.rows)) + 0.5, map(_short, chart.rows))
    size = min(TEXT - 1, 80 / len(heads))
    for y, row in enumerate(chart.tiles):
        for x, tile in enumerate(row):
            text = "\n".join(_short(line, 80) for line in tile.lines)
            axes.text(x + 0.5, y + 0.5, text, size=size, ha="center", va="center", in_layout=False)
    return figure


@_figure.register
def _curves(chart: Curves) -> Figure:
    panels, labels, marks = chart.shown(), chart.labels(), chart.marks()
    across = 2 if panels[1:] else 1
    down = math.ceil(len(panels) / across)
    figure = _page(chart, 1.4 * down if panels[1:] else 2.8)
    for number, panel in enumerate(panels, 1):
        scale = chart.upwards(panel)
        axes = figure.add_subplot(down, across, number, xlim=chart.across(), ylim=scale)
        axes.set_title(_short(panel.title, 230), loc="left", weight="bold")
        axes.set_xticks(list(marks), [_short(mark, 60) for mark in marks.values()])
        axes.set_yticks(scale.ticks(), map(panel.unit.tick, scale.ticks()))
        axes.set_xlabel(_short(chart.axis, 400 / across) * (number > len(panels) - across))
        axes.grid()
        for level, _ in chart.levels:
            axes.axhline(level, **LEVEL)
        for curve in panel.curves:
            points = [(x, y.value, y.low, y.high) for x, y in curve.known]
            xs, values, lows, highs = np.reshape(points, (-1, 4)).T
            look = LOOKS[(labels.index(curve.label) + 1) % len(LOOKS)]
            axes.fill_between(xs, lows, highs, color=look["color"], alpha=0.2, lw=0)
            axes.plot(xs, values, ms=4, markevery=1 + len(xs) // 13, label=curve.label, **look)
    if named := {str(line.get_label()): line for axes in figure.axes for line in axes.lines}:
        keys = [label for label in labels if label in named]
        figure.legend(
            [named[key] for key in keys],
            [_short(key, 90) for key in keys],
            loc="outside right center",
        )
    return figure
