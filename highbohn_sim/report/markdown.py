"""The buying guide as Markdown."""

import re
from collections.abc import Iterable

from highbohn_sim.report.parts import DataTable, Guide, Report
from highbohn_sim.report.words import printable

# Markup, and what would make a bare address a link.
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$#!@]|:(?=\S)|(?<=www)\.", re.IGNORECASE)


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
