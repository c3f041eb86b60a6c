"""The media of a report: the terminal, the page, charts, CSV files and Markdown.

Each command decides what to say, as the plain data of `parts` and `charts`. `terminal`, `page` and
`drawing` are imported only when needed, since their libraries are slow to load.
"""

import csv
import io
import itertools
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from highbohn_sim.files.names import printable
from highbohn_sim.files.text import write_atomically
from highbohn_sim.report.charts import Chart
from highbohn_sim.report.parts import CsvRows, Handout, Replays, Report, by_file
from highbohn_sim.runs.folder import REPLAYS_FOLDER

PAGE_FILE, GUIDE_FILE = "report.html", "guide.toml"
_FORMULA_STARTS = ("=", "+", "-", "@")
# Markup, and what would make a bare address a link.
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$#!@]|:(?=\S)|(?<=www)\.", re.IGNORECASE)


def write_report(
    report: Report, folder: Path, *, rows: CsvRows, replays: Replays = (), quickly: bool = False
) -> None:
    """Fill a run folder. `quickly` writes only the page, since Ctrl-C must answer at once.

    No file is named after anything that a user wrote, and none is deleted.
    """
    from highbohn_sim.report import page

    def write(name: str, content: bytes) -> None:
        # All this can be drawn again from run.json, so it need not wait for the disk.
        write_atomically(folder / name, content, durably=False)

    if not quickly:
        from highbohn_sim.report.drawing.charts import draw

        for name, table in by_file(rows).items():
            write(f"{name}.csv", _csv(table))
        for chart in report.every(Chart):
            png, svg = draw(chart)
            for name in filter(None, [chart.name, chart.second_name]):
                write(f"{name}.png", png)
                write(f"{name}.svg", svg)
        if handout := report.handout:
            write("guide.html", page.render_handout(handout))
            write("guide.md", "\n\n".join(_markdown(handout)).encode() + b"\n")
            if not (report.is_partial or (folder / GUIDE_FILE).exists()):  # it may be edited
                write(GUIDE_FILE, handout.strategy.encode())
        for command, game in replays:
            (folder / REPLAYS_FOLDER).mkdir(exist_ok=True)
            write(page.replay_file(command), page.render_replay(game))
    write(PAGE_FILE, page.render_page(report, folder))


def _csv(rows: Sequence[Mapping[str, object]]) -> bytes:
    """With the mark by which a spreadsheet knows UTF-8, if there is need."""
    file, columns = io.StringIO(), dict.fromkeys(column for row in rows for column in row)
    writer = csv.DictWriter(file, columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows({column: _cell(value) for column, value in row.items()} for row in rows)
    text = file.getvalue()
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _cell(value: object) -> object:
    """A spreadsheet would run a cell that starts like a formula."""
    if isinstance(value, float):
        return None if math.isnan(value) else f"{value:.6g}"
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def _markdown(handout: Handout) -> Iterator[str]:
    def text(words: str) -> str:
        return _MARKUP.sub(lambda found: "\\" + found[0], printable(words).strip())

    yield from (f"# {text(handout.title)}", text(handout.opening))
    numbers = itertools.count(1)
    for topic, (basics, tips) in handout.topics.items():
        yield from (f"## {topic}", text(basics))
        for tip in tips:
            yield f"{next(numbers)}. **{text(tip.text)}** ({tip.worth}) {text(tip.example)}".strip()
    yield text(handout.closing)
