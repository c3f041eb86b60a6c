"""Drawing each kind of chart that report/charts.py declares."""

import functools
import itertools
import math
import statistics
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LinearSegmentedColormap, TwoSlopeNorm, to_rgb
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox, ScaledTranslation, blended_transform_factory

from highbohn_sim.report.charts import Chart, Curves, Dots, Gauges, Grid, Scatter, Spreads, Stacks
from highbohn_sim.report.drawing.figure import (
    DPI,
    FINE,
    ROOM,
    RULE,
    SETTINGS,
    SMALL,
    TEXT,
    ChartFigure,
    Look,
)
from highbohn_sim.report.drawing.text import (
    BOLD,
    EMPTY,
    INK,
    SOFT,
    fonts_for,
    own_settings,
    shortened,
    width_of,
    wrapped,
)
from highbohn_sim.report.parts import CardTexts
from highbohn_sim.report.words import COUNT, Unit
from highbohn_sim.stats.estimates import Estimate
from highbohn_sim.words import with_texts

# The colours are Okabe and Ito's, for colour-blind readers, and shapes repeat what they say.
BLUE, ORANGE, GREEN, VERMILION = "#0072b2", "#e69f00", "#009e73", "#d55e00"
PURPLE, SKY, GREY = "#cc79a7", "#56b4e9", "#8c939a"


def _mark(colour: str, shape: str) -> Look:
    return {"color": colour, "marker": shape, "ms": 5.2 if shape in "sD" else 6.5, "ls": ""}


PLAIN = _mark(BLUE, "o")
# For too much, right, too little, two other faults, and unknown.
KINDS = list(map(_mark, (VERMILION, BLUE, ORANGE, PURPLE, INK, GREY), "^ovDXs"))
CURVES = list(map(_mark, (GREY, ORANGE, BLUE, INK), "s^oD"))
STACKED = BLUE, ORANGE, SKY, VERMILION, GREEN, PURPLE
DASHED: Look = {"color": SOFT, "lw": 0.9, "ls": (0, (4, 2.5))}
BEYOND = "#fbe6d8"  # the wrong side of a limit
SHADES = LinearSegmentedColormap.from_list(
    "shades", ["#a34700", "#f0ad5c", "#f9f8f5", "#6db3dd", "#075687"]
).with_extremes(bad=EMPTY)

NO_FONT = "U+ gives the number of a letter that no installed font has."
WIDEST_LABEL, MOST_LINES = 150, 3  # a longer label is shortened
SCALE = 34  # the points that the figures of an upright scale take
RARE = 0.005  # of the commonest value; a histogram may end before rarer ones
MOST_BINS, MOST_MARKS = 80, 12  # of a histogram, and on a curve


def draw(chart: Chart, cards: CardTexts) -> tuple[bytes, str]:
    """The chart as PNG, and as SVG, which also gives the text of each card that it shows."""
    fonts = fonts_for(repr(chart))
    # The salt gives the same ids each time, and others to each chart of a page.
    with own_settings(fonts, SETTINGS | {"svg.hashsalt": chart.name}):
        figure = _figure(chart)
        svg = figure.svg(cards)
        if fonts.missing:  # an SVG is shown with its reader's fonts, but a PNG would have boxes
            noted = replace(chart, note=f"{chart.note} {NO_FONT}")
            codes = {ord(letter): f"[U+{ord(letter):04X}]" for letter in fonts.missing}
            figure = _figure(with_texts(noted, lambda text: text.translate(codes)))
        return figure.png(), svg


@functools.singledispatch
def _figure(chart: Chart) -> ChartFigure:
    raise NotImplementedError(type(chart))


@_figure.register
def _dots(chart: Dots) -> ChartFigure:
    looks = {kind: look for kind, look in zip(chart.kinds, KINDS, strict=False) if kind}
    shown = {row.kind for row in chart.rows if row.estimate}
    level, name = chart.level
    legend = {kind: look for kind, look in looks.items() if kind in shown}
    figures = [chart.unit.cell(r.estimate).text if r.estimate else "no data" for r in chart.rows]
    height = 20 if len(chart.rows) <= 12 else 14
    figure, axes = _rows(chart, figures, height, legend | ({name: DASHED} if name else {}))
    axes.set_xlim(_limits([level, *_extent(row.estimate for row in chart.rows)]))
    axes.axvline(level, **DASHED)
    for kind in sorted(shown):
        found = {y: r.estimate for y, r in enumerate(chart.rows) if r.estimate and r.kind == kind}
        _intervals(axes, found, looks.get(kind, PLAIN))
    return figure


@_figure.register
def _stacks(chart: Stacks) -> ChartFigure:
    legend = {part: _mark(colour, "s") for part, colour in zip(chart.parts, STACKED, strict=False)}
    figure, axes = _rows(chart, [chart.unit.cell(row.total).text for row in chart.rows], 24, legend)
    parts = np.array([row.parts for row in chart.rows])
    # Gains go up from zero, and losses down.
    ends = np.where(parts < 0, parts.clip(max=0).cumsum(1), parts.clip(min=0).cumsum(1))
    low, high = _limits([0, *ends.flat, *_extent(row.total for row in chart.rows)])
    axes.set_xlim(low, high)
    for sizes, end, colour in zip(parts.T, ends.T, STACKED, strict=False):
        bars = axes.barh(range(len(sizes)), sizes, 0.6, end - sizes, color=colour)
        labels = [chart.unit.number(x) if abs(x) > (high - low) / 10 else "" for x in sizes]
        axes.bar_label(bars, labels, label_type="center", color=_ink_on(colour))
    if ends.min(initial=0) < 0:
        axes.axvline(0, color=INK, lw=0.9)
    # The total goes under the bar, since losses put it somewhere along it.
    totals = {y + 0.4: row.total for y, row in enumerate(chart.rows)}
    _intervals(axes, totals, _mark(INK, "^") | {"ms": 5})
    return figure


@_figure.register
def _spreads(chart: Spreads) -> ChartFigure:
    figure, axes = _rows(chart, [chart.unit.number(row.mean) for row in chart.rows], 28, {})
    seen: list[float] = []
    for row in chart.rows:
        least = RARE * max(row.counts.values())
        seen += [row.mean, *(value for value, count in row.counts.items() if count > least)]
    width = max(math.ceil((max(seen) - min(seen)) / MOST_BINS), 1)
    # A bin reaches halfway to the nearest values that it does not hold.
    shift = 0.25 if any(value % 1 for row in chart.rows for value in row.counts) else 0.5
    edges = np.arange(min(seen) // width, max(seen) // width + 2) * width - shift
    axes.set_xlim(_limits(edges.tolist()))
    for y, row in enumerate(chart.rows):
        counts, _ = np.histogram(list(row.counts), edges, weights=list(row.counts.values()))
        tops = y + 0.43 - 0.86 * counts / counts.max()
        axes.stairs(tops, edges, baseline=y + 0.43, fill=True, color=SKY)
        axes.plot([row.mean] * 2, [y - 0.43, y + 0.43], color=INK, lw=1.2)
    return figure


@_figure.register
def _gauges(chart: Gauges) -> ChartFigure:
    """A row for each name, under a heading for its kind, across scales that each have a limit."""
    looks = dict(zip(chart.kinds, KINDS, strict=False))
    kinds = list(dict.fromkeys(row.kind for row in chart.rows))
    in_order = sorted(chart.rows, key=lambda row: kinds.index(row.kind))
    rows = {y + 1.3 * kinds.index(row.kind): row for y, row in enumerate(in_order)}
    bands = {kind: [y for y, row in rows.items() if row.kind == kind] for kind in kinds}
    left = _room_for([row.label for row in chart.rows], SMALL, 104)
    figure = ChartFigure(chart, 12.5 * (max(rows) + 2), {}, left, top=22)
    widths = [gauge.width for gauge in chart.gauges]
    panels = figure.subplots(1, len(widths), squeeze=False, width_ratios=widths)[0]
    figure.subplots_adjust(wspace=0.16)
    _label_rows(figure, panels[0], {y: row.label for y, row in rows.items()}, SMALL, 104)
    across = blended_transform_factory(figure.transFigure, panels[0].transData)
    for kind, ys in bands.items():
        free: Look = {"transform": across, "clip_on": False}
        panels[0].plot(0.038, ys[0] - 1.1, **looks[kind], **free)
        panels[0].text(0.058, ys[0] - 0.85, kind.capitalize(), weight="bold", **free)
    for place, (gauge, axes) in enumerate(zip(chart.gauges, panels, strict=True)):
        known = {y: each for y, row in rows.items() if (each := row.figures[place])}
        # One wild figure runs off the end, so that the others can still be told from the limit.
        values = [0, *(each.value for each in known.values())]
        ends = max(min(values), -gauge.most / 2), min(max(values), gauge.most), 1.4 * gauge.limit
        low, high = _limits(ends, 0.08)
        axes.set(xlim=(low, high), ylim=(max(rows) + 0.5, -1.7), yticks=[])
        rule = f"{'≤' if gauge.is_ceiling else '≥'} {gauge.unit.tick(gauge.limit)}"
        axes.set_title(f"{gauge.title}\n{rule}")
        _scale(axes.xaxis, gauge.unit, 4 if gauge.width > min(widths) else 2, has_grid=False)
        shaded = [(high if gauge.is_ceiling else low, gauge.limit, ys) for ys in bands.values()]
        shaded += [(low, r.floor, [y]) for y, r in rows.items() if r.fault == place and r.floor]
        for edge, limit, ys in shaded:
            axes.barh(ys[0] - 0.5, limit - edge, len(ys), edge, align="edge", color=BEYOND)
            axes.plot([limit, limit], [ys[0] - 0.5, ys[-1] + 0.5], color=INK, lw=0.7)
        _bars(axes, [(y - 0.5, low, high) for y in rows], color=RULE, lw=0.5)
        for (kind, ys), is_fault in itertools.product(bands.items(), (False, True)):
            found = {y: known[y] for y in ys if y in known and (rows[y].fault == place) == is_fault}
            look = looks[kind] if is_fault or kind == chart.plain else _mark(GREY, "o")
            _intervals(axes, found, look if is_fault else look | {"ms": 4.5})
    return figure


@_figure.register
def _grid(chart: Grid) -> ChartFigure:
    size = TEXT if len(chart.columns) <= 4 else SMALL
    left = _room_for(chart.rows, size, WIDEST_LABEL)
    width = (ROOM - left - 4) / len(chart.columns)
    # The columns' heads are level if they fit, and else on end.
    heads = [head.replace(", ", ",\n").split("\n") for head in chart.columns]
    fit = (width - 2) / max(width_of(line, 1) for head in heads for line in head)
    if is_level := fit >= FINE:
        texts = ["\n".join(shortened(line, FINE, width) for line in head) for head in heads]
        above = 11.0 * max(map(len, heads))
    else:
        texts = [shortened(head, SMALL, 170) for head in chart.columns]
        above = max(width_of(text, SMALL) for text in texts)
    lines = max(len(tile.lines) for row in chart.tiles for tile in row)
    tall = len(chart.rows) * (10 * lines + (9 if len(chart.rows) <= 12 else 3))
    centre, name = chart.centre
    gap = 22 if name else 10
    figure = ChartFigure(chart, tall + gap + 6, {}, left, top=above)
    axes, key = figure.subplots(2, height_ratios=[tall, 6])
    figure.subplots_adjust(hspace=2 * gap / (tall + 6))  # as a share of their mean height

    shades = np.array([[tile.shade for tile in row] for row in chart.tiles], dtype=float)
    low, high = _limits([centre, np.nanmin(shades), np.nanmax(shades)], 0)
    # Each side of the centre has the same steps, unless it is a share with far less room below.
    reach = max(high - centre, centre - low)
    norm = TwoSlopeNorm(centre, centre - (centre or reach), centre + reach)
    xs, ys = (np.arange(count + 1) - 0.5 for count in reversed(shades.shape))
    axes.pcolormesh(xs, ys, shades, cmap=SHADES, norm=norm, edgecolors="white", lw=1.2)
    axes.set(ylim=(ys[-1], ys[0]), yticks=[])
    axes.set_xticks(range(len(texts)), texts, color=INK, rotation=0 if is_level else 90)
    axes.tick_params(
        labeltop=True, labelbottom=False, labelsize=min(size, fit if is_level else width)
    )
    _label_rows(figure, axes, dict(enumerate(chart.rows)), size, WIDEST_LABEL, lines)
    for (y, x), shade in np.ndenumerate(shades):
        tile, ink = chart.tiles[y][x], SOFT if np.isnan(shade) else _ink_on(SHADES(norm(shade)))
        figure.mark_cards(Bbox.from_bounds(x - 0.5, y - 0.5, 1, 1), axes.transData, tile.about)
        # A narrow tile has small type and no plus sign, and only as many lines as fit it.
        is_narrow = width < 28
        whole = (line.removeprefix("+" * is_narrow) for line in tile.lines if line)
        whole = (shortened(line, FINE, width - 2) if line == tile.about else line for line in whole)
        shown = list(itertools.takewhile(lambda line: width_of(line, FINE) < width - 1, whole))
        for place, line in enumerate(shown):
            down = (place - (len(shown) - 1) / 2) * 10 * len(chart.rows) / tall
            letters = SMALL if line == tile.lines[0] and not is_narrow else FINE
            axes.text(x, y + down, line, size=letters, color=ink, ha="center", va="center_baseline")

    steps = np.linspace(low, high, 25)
    key.pcolormesh(steps, [0, 1], [(steps[1:] + steps[:-1]) / 2], cmap=SHADES, norm=norm)
    key.set_yticks([])
    _scale(key.xaxis, chart.unit, 5, has_grid=False)
    if name:
        key.axvline(centre, color=INK, lw=0.9)
        key.set_title(name, x=(centre - low) / (high - low), color=SOFT, weight="normal")
    return figure


@_figure.register
def _curves(chart: Curves) -> ChartFigure:
    panels = [p for p in chart.panels if any(y for curve in p.curves for _, y in curve.points)]
    looks = dict(zip(chart.labels, CURVES[-len(chart.labels) :], strict=False))
    shown = {curve.label for panel in panels for curve in panel.curves}
    legend = {label: look for label, look in looks.items() if label in shown}
    legend |= {name: DASHED for _, name in chart.levels if name}
    titles_fit = all(width_of(panel.title, SMALL * BOLD) <= ROOM / 2 - SCALE for panel in panels)
    across = 2 if panels[1:] and chart.shares_scale and titles_fit else 1
    down, width = math.ceil(len(panels) / across), ROOM / across - SCALE
    xs = [*chart.ticks, *(x for panel in panels for c in panel.curves for x, _ in c.points)]
    ticks = [(x, shortened(label, SMALL, width / 2)) for x, label in chart.ticks.items()]
    needed = [width_of(label, SMALL) + 6 for _, label in ticks]
    overhang = max([20, *needed]) / 2 - 6  # of the label at either end
    tall, gap = 64 if panels[1:] else 180, 34
    figure = ChartFigure(
        chart, (tall + gap) * down - gap, legend, max(SCALE, overhang), overhang, 8
    )
    figure.subplots_adjust(wspace=(SCALE + 6) / width, hspace=gap / tall)
    for number, panel in enumerate(panels, 1):
        axes = figure.add_subplot(down, across, number, xlim=_limits(xs, 0.03))
        axes.set_title(shortened(panel.title, SMALL * BOLD, width), x=0, ha="left")
        figure.mark_cards(Bbox.unit(), axes.transAxes, panel.title, *panel.about)
        alike = panels if chart.shares_scale else [panel]
        heights = _extent(y for each in alike for c in each.curves for _, y in c.points)
        held = np.clip(heights, -chart.most, chart.most)
        axes.set_ylim(_limits([*held, *(level for level, _ in chart.levels)]))
        _scale(axes.yaxis, panel.unit, 4 if panels[1:] else 6)
        _scale(axes.xaxis, COUNT, 5)
        if ticks:
            axes.set_xticks(*zip(*ticks[:: math.ceil(1.2 * sum(needed) / width)], strict=True))
        for level, name in chart.levels:
            axes.axhline(level, **(DASHED if name else {"color": SOFT, "lw": 0.6}))
        for curve in panel.curves:
            points = [(x, y.value, y.low, y.high) for x, y in curve.points if y]
            look: Look = looks.get(curve.label, PLAIN) | {"ls": "-", "lw": 1.3, "ms": 3.6}
            at, values, lows, highs = np.reshape(points, (-1, 4)).T
            if len(at) == 1:
                axes.vlines(at, lows, highs, look["color"])
            elif any(lows != highs):
                axes.fill_between(at, lows, highs, color=look["color"], alpha=0.2, lw=0)
            axes.plot(at, values, markevery=1 + len(at) // (MOST_MARKS + 1), **look)
    return figure


@_figure.register
def _scatter(chart: Scatter) -> ChartFigure:
    level, name = chart.level
    diagonal: Look = {"color": GREY, "lw": 1}
    figure = ChartFigure(chart, 240, {name: DASHED, chart.diagonal: diagonal}, SCALE)
    axes = figure.add_subplot(
        xlim=_limits([0, *_extent(point.x for point in chart.points)]),
        ylim=_limits([level, *_extent(point.y for point in chart.points)], 0.08),
    )
    _scale(axes.xaxis, chart.units[0], 7)
    _scale(axes.yaxis, chart.units[1], 7)
    axes.axhline(level, **DASHED)
    axes.axline((0, level), slope=1, **diagonal)
    points = sorted(chart.points, key=lambda p: (not p.stands_out, -abs(p.x.value)))
    for point in points:
        x, y, look = point.x, point.y, _mark(VERMILION, "D") if point.stands_out else PLAIN
        axes.plot(x.value, y.value, zorder=3, **look)
        arms = [x.low, x.high, math.nan, x.value, x.value], [y.value] * 3 + [y.low, y.high]
        axes.plot(*arms, color=look["color"], lw=0.7, alpha=0.35)

    # Each name goes where it covers nothing. In a crowd, only a point that stands out gets one.
    inches = figure.dpi_scale_trans
    spots = axes.transData.transform([(p.x.value, p.y.value) for p in points]) * 72 / DPI
    taken = [Bbox([spot - 3, spot + 3]) for spot in spots]
    for point, spot in zip(points, spots, strict=True):
        figure.mark_cards(Bbox(np.array([spot - 5, spot + 5]) / 72), inches, point.label)
        if not point.stands_out and sum(math.dist(spot, other) < 13 for other in spots) > 1:
            continue
        label = shortened(point.label, SMALL, 110)
        width = width_of(label, SMALL)
        for up, right in itertools.product((1, -11, -5), (4, -4 - width)):
            box = Bbox.from_bounds(spot[0] + right, spot[1] + up, width, 10)
            is_inside = all(axes.bbox.contains(*corner * DPI / 72) for corner in box.corners())
            if is_inside and not box.count_overlaps(taken):
                colour = INK if point.stands_out else SOFT
                axes.text(box.x0 / 72, (box.y0 + 2) / 72, label, color=colour, transform=inches)
                taken.append(box)
                break
    return figure


def _rows(
    chart: Dots | Stacks | Spreads, figures: Sequence[str], height: int, legend: Mapping[str, Look]
) -> tuple[ChartFigure, Axes]:
    """Names on the left, figures on the right, and a scale between them."""
    labels = [row.label for row in chart.rows]
    needed = [len(wrapped(label, TEXT, WIDEST_LABEL)) for label in labels]
    lines = max((count for count in needed if count <= MOST_LINES), default=1)
    left, right = _room_for(labels, TEXT, WIDEST_LABEL), _room_for(figures, TEXT, WIDEST_LABEL)
    figure = ChartFigure(chart, max(height, 12 * lines + 2) * len(labels), legend, left, right)
    axes = figure.add_subplot(ylim=(len(labels) - 0.5, -0.5), yticks=[])
    _label_rows(figure, axes, dict(enumerate(labels)), TEXT, WIDEST_LABEL, lines)
    for y, text in enumerate(figures):
        _beside(axes, (1, y), right, text, TEXT)
    _scale(axes.xaxis, chart.unit, int((ROOM - left - right) // 42))
    return figure, axes


def _room_for(labels: Iterable[str], size: float, most: float) -> float:
    """The points that they take beside the axes."""
    return min(max(width_of(label, size) for label in labels), most) + 6


def _label_rows(
    figure: ChartFigure,
    axes: Axes,
    rows: Mapping[Any, str],
    size: float,
    room: float,
    most_lines: int = 1,
) -> None:
    """`rows` holds each label by its height."""
    across = blended_transform_factory(figure.transFigure, axes.transData)
    for y, label in rows.items():
        lines = wrapped(label, size, room)
        text = "\n".join(lines) if len(lines) <= most_lines else shortened(label, size, room)
        _beside(axes, (0, y), -6, text, size)
        figure.mark_cards(Bbox.from_bounds(0, y - 0.5, 1, 1), across, label)


def _beside(axes: Axes, at: tuple[int, float], offset: float, text: str, size: float) -> None:
    """Write a text that ends so many points right of a row's left (0) or right (1) end."""
    shift = ScaledTranslation(offset / 72, 0, axes.figure.dpi_scale_trans)
    where = axes.get_yaxis_transform() + shift
    axes.text(*at, text, size=size, ha="right", va="center", transform=where)


def _scale(axis: Axis, unit: Unit, most_steps: int, has_grid: bool = True) -> None:
    axis.set_major_locator(MaxNLocator(most_steps, steps=[1, 2, 5, 10], integer=unit is COUNT))
    axis.set_major_formatter(lambda value, _: unit.tick(value))
    axis.grid(has_grid)
    axis.set_label_coords(0, 0)  # it has no label, for which each drawing would else seek a place


def _intervals(axes: Axes, estimates: Mapping[Any, Estimate], look: Look) -> None:
    """Draw each estimate at its height. An arrow marks an interval that runs off the scale."""
    if not estimates:
        return
    left, right = axes.get_xlim()
    ys, values, lows, highs = np.array(
        [(y, e.value, e.low, e.high) for y, e in estimates.items()]
    ).T
    spans = zip(ys, lows.clip(left, right), highs.clip(left, right), strict=True)
    _bars(axes, spans, color=look["color"], lw=1.5)
    axes.plot(values, ys, **look)
    for end, arrow, is_off in (left, "<", lows < left), (right, ">", highs > right):
        if is_off.any():
            style: Look = look | {"marker": arrow, "ms": 5, "clip_on": False}
            axes.plot([end] * is_off.sum(), ys[is_off], **style)


def _bars(axes: Axes, spans: Iterable[tuple[float, float, float]], **style: Any) -> None:
    """Draw level lines, each at a height and between two ends, as one path for a small SVG."""
    points = [point for y, low, high in spans for point in ((low, y), (high, y), (math.nan, y))]
    axes.plot(*zip(*points, strict=True), solid_capstyle="butt", **style)


def _extent(estimates: Iterable[Estimate | None]) -> list[float]:
    """The values that a scale must show. An interval far wider than the rest may run off it."""
    known = [estimate for estimate in estimates if estimate]
    values = [estimate.value for estimate in known]
    usual = statistics.median(estimate.high - estimate.low for estimate in known)
    widest = max(4 * usual, (max(values) - min(values)) / 2)
    modest = (estimate for estimate in known if estimate.high - estimate.low <= widest)
    return values + [end for estimate in modest for end in (estimate.low, estimate.high)]


def _limits(values: Sequence[float], pad: float = 0.05) -> tuple[float, float]:
    low, high = min(values), max(values)
    spare = (high - low) * pad if high > low else 0.01
    return low - spare, high + spare


def _ink_on(background: Any) -> str:
    """Black or white, whichever has more contrast."""
    red, green, blue = (part**2.2 for part in to_rgb(background))
    return "black" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.2 else "white"
