"""Tiles coloured by value, each with its figure."""

from matplotlib.colors import Normalize

from highbohn_sim.report.charts import Grid, Tile
from highbohn_sim.report.drawing.lettering import BOLD, shortened, width_of
from highbohn_sim.report.drawing.scales import Scale, rule_across
from highbohn_sim.report.drawing.sheet import LEFT, RIGHT, Sheet, Spot, centred_inside
from highbohn_sim.report.drawing.style import EMPTY, INK, SHADES, SMALL, SOFT, TEXT, ink_on

WIDEST_LABEL = 100
GROUT = 1.2
LINE = 10  # the height of a tile's small lines
FINE = 7.5  # their size
KEY_STEPS = 24


def draw_grid(sheet: Sheet, chart: Grid) -> None:
    size = TEXT if len(chart.columns) <= 4 else SMALL
    labels = [shortened(label, size, WIDEST_LABEL) for label in chart.rows]
    left = LEFT + max(width_of(label, size) for label in labels) + 5
    width = (RIGHT - left) / len(chart.columns)
    lines = max(len(tile.lines) for row in chart.tiles for tile in row)
    height = 10 * lines + (9 if len(labels) <= 12 else 3)
    _head_columns(sheet, chart, left, width, size)

    centre = chart.centre[0]
    shades = [centre, *(t.shade for row in chart.tiles for t in row if t.shade is not None)]
    # Each side of the centre has the same steps, unless it is a share with far less room below.
    reach = max(abs(shade - centre) for shade in shades) or 1
    below = Normalize(centre - (centre or reach), centre + (centre or reach), clip=True)
    above = Normalize(centre - reach, centre + reach, clip=True)

    def place(shade: float) -> float:
        return float(below(shade) if shade < centre else above(shade))

    for name, label, row in zip(chart.rows, labels, chart.tiles, strict=True):
        sheet.about((LEFT, sheet.y), (RIGHT - LEFT, height), name)
        sheet.text((left - 5, sheet.y + height / 2), label, size, ha="right")
        for column, tile in enumerate(row):
            at = None if tile.shade is None else place(tile.shade)
            _tile(sheet, tile, (left + column * width, sheet.y), (width, height), at)
        sheet.y += height

    sheet.y += 20 if chart.centre[1] else 8
    key = Scale.over(shades, left + 10, RIGHT - 10, pad=0)
    step = (key.high - key.low) / KEY_STEPS
    for start in (key.low + step * number for number in range(KEY_STEPS)):
        length = key(start + 1.1 * step) - key(start)
        sheet.box((key(start), sheet.y), length, 6, SHADES(place(start + step / 2)))
    if name := chart.centre[1]:
        sheet.lines([[(key(centre), sheet.y - 3), (key(centre), sheet.y + 6)]], INK, 0.9)
        sheet.text((centred_inside(key(centre), name), sheet.y - 9), name, SMALL, SOFT, ha="center")
    rule_across(sheet, key, key.ticks(chart.unit), sheet.y, sheet.y + 8)
    sheet.y += 21
    sheet.caption(chart.axis, (left + RIGHT) / 2)


def _head_columns(sheet: Sheet, chart: Grid, left: float, width: float, size: float) -> None:
    """Level if they fit, and else on end."""
    heads = [head.split("\n", 1) for head in chart.columns]
    longest = max(width_of(line, 1) for head in heads for line in head)
    centres = [left + (column + 0.5) * width for column in range(len(heads))]
    if longest * FINE <= width - 1:
        size = min(size, (width - 1) / longest)
        for x, head in zip(centres, heads, strict=True):
            for number, line in enumerate(head):
                sheet.text((x, sheet.y + 5 + number * LINE), line, size, ha="center")
        sheet.y += LINE * max(map(len, heads)) + 4
        return
    size = min(SMALL, width)
    labels = [shortened(", ".join(head), size, WIDEST_LABEL) for head in heads]
    sheet.y += max(width_of(label, size) for label in labels) + 4
    for x, label in zip(centres, labels, strict=True):
        sheet.text((x + 0.35 * size, sheet.y - 4), label, size, rotation=90, rotation_mode="anchor")


def _tile(sheet: Sheet, tile: Tile, corner: Spot, size: Spot, place: float | None) -> None:
    """`place` is that of its shade on the colour scale."""
    width, height = size[0] - GROUT, size[1] - GROUT
    sheet.about(corner, (width, height), tile.about)
    sheet.box(corner, width, height, EMPTY if place is None else SHADES(place))
    colour = SOFT if place is None else ink_on(SHADES(place))
    lines = [(number, line) for number, line in enumerate(tile.lines) if line]
    y = corner[1] + height / 2 - (len(lines) - 1) * LINE / 2
    for number, line in lines:
        is_bold = number == 2 or (number == 0 and len(tile.lines) > 2)
        letters = FINE if number else TEXT if is_bold else SMALL
        if width_of(line, letters * (BOLD if is_bold else 1)) <= width:
            weight = "bold" if is_bold else "normal"
            sheet.text(
                (corner[0] + width / 2, y), line, letters, colour, ha="center", weight=weight
            )
        y += LINE
