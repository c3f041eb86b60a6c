"""The media of a report: the terminal, the page, charts, CSV files and Markdown.

Each command decides what to say, as the plain data of `parts` and `charts`. `terminal`, `page` and
`drawing` are imported only when needed, since their libraries are slow to load.
"""

import csv
import io
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from highbohn_sim.files.names import printable
from highbohn_sim.files.text import write_atomically
from highbohn_sim.report.parts import (
    GUIDE_STRATEGY_FILE,
    CsvRows,
    DataTable,
    Guide,
    Replays,
    Report,
    by_file,
)
from highbohn_sim.runs.folder import REPLAYS_FOLDER

PAGE_FILE, GUIDE_FILE = "report.html", "buying-guide.md"
_FORMULA_STARTS = ("=", "+", "-", "@")
# Markup, and what would make a bare address a link.
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$#!@]|:(?=\S)|(?<=www)\.", re.IGNORECASE)


def write_report(
    report: Report, folder: Path, *, rows: CsvRows, replays: Replays = (), quickly: bool = False
) -> None:
    """Fill a run folder. `quickly` writes only a short page, for a run that was interrupted.

    No file is named after anything that a user wrote, and none is deleted.
    """
    from highbohn_sim.report import page

    def write(name: str, content: bytes) -> None:
        # All this can be drawn again from run.json, so it need not wait for the disk.
        write_atomically(folder / name, content, durably=False)

    if quickly:
        write(PAGE_FILE, page.render_short_page(report, folder))
        return
    from highbohn_sim.report.drawing.charts import draw

    for name, table in by_file(rows).items():
        write(f"{name}.csv", _csv(table))
    pictures = {}
    for part in report, *report.steps:
        for chart in part.charts:
            png, pictures[chart.name] = draw(chart, part.cards)
            for name in filter(None, [chart.name, chart.second_name]):
                write(f"{name}.png", png)
                write(f"{name}.svg", pictures[chart.name].encode())
    if report.guide:
        write(GUIDE_FILE, _markdown(report.guide, report).encode())
        write(GUIDE_STRATEGY_FILE, report.guide.strategy.encode())
    for command, game in replays:
        (folder / REPLAYS_FOLDER).mkdir(exist_ok=True)
        write(page.replay_file(command), page.render_replay(game))
    write(PAGE_FILE, page.render_page(report, folder, pictures))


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


def _markdown(guide: Guide, run: Report) -> str:
    advice = (f"- **{_text(each.headline)}** {_text(each.detail)}".strip() for each in guide.advice)
    source = f"From “{run.title}”: {run.facts}."
    blocks = [
        f"# {_text(guide.title)}",
        "**Partial:** the run was stopped before its end." if run.is_partial else "",
        _text(guide.opening),
        "\n".join(advice),
        *map(_table, guide.tables),
        _text(f"{guide.closing} {source}"),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _text(text: str) -> str:
    return _MARKUP.sub(lambda found: "\\" + found[0], printable(text).strip())


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(map(_text, cells))} |"


def _table(table: DataTable) -> str:
    lines = [
        f"## {_text(table.title)}\n",
        _row(column.title for column in table.columns),
        "|" + "---|" * len(table.columns),
        *(_row(column.cell(row).text for column in table.columns) for row in table.rows),
    ]
    return "\n".join([*lines, "", _text(table.note)]).rstrip()
