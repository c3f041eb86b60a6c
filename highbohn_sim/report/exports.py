"""A report for other programs: its rows as CSV, and its buying guide as Markdown."""

import csv
import io
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from highbohn_sim.files.names import printable
from highbohn_sim.report.parts import CsvRows, DataTable, Guide, Report

_FORMULA_STARTS = ("=", "+", "-", "@")
# Markup, and what would make a bare address a link.
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$#!@]|:(?=\S)|(?<=www)\.", re.IGNORECASE)


def by_file(rows: CsvRows) -> dict[str, list[Mapping[str, object]]]:
    tables = defaultdict(list)
    for name, row in rows:
        tables[name].append(row)
    return tables


def csv_of(rows: Sequence[Mapping[str, object]]) -> bytes:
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


def guide_markdown(guide: Guide, run: Report) -> str:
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
