"""A report in the terminal: at most 80 columns, with nothing cut off."""

import os
import re
import shlex
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from rich.cells import cell_len, chop_cells
from rich.console import Console
from rich.text import Text

from highbohn_sim.files.names import is_posix_shell
from highbohn_sim.report.parts import Column, DataTable, Finding, Report
from highbohn_sim.report.words import printable

WIDTH = 80
GAP = "  "
WIDEST_TEXT = 38  # a longer name or phrase takes more lines
LONGEST_PIECE = 70  # of one word in a command, which leaves room for quotes
_WORD = re.compile(r'(?:(?:\S*")?\d )?\S+')  # "3 Jail" stays on one line, in a key too
INTERVALS = "Brackets and ± give 95% intervals, which cover the luck of the deal only."


def print_report(report: Report) -> None:
    console = Console(file=sys.stdout, color_system=None if os.environ.get("NO_COLOR") else "auto")
    # Captured, because rich would end the program on a closed pipe.
    with console.capture() as captured:
        for line in _lines(report):
            console.print(line, soft_wrap=True)
    text, encoding = captured.get(), console.encoding
    if "±".encode(encoding, "ignore") == b"":
        text = text.replace("±", "~")
    print(text.encode(encoding, "backslashreplace").decode(encoding), end="", flush=True)


def _lines(report: Report) -> Iterator[Text]:
    """The findings come last, where a long report leaves them on the screen."""
    yield from _paragraph(report.title, "bold")
    yield from _paragraph(report.facts)
    if report.is_partial:
        yield from _paragraph("PARTIAL: the run was stopped before its end.", "bold yellow")
    # A study whose overview has little of its own shows each step's first table too.
    firsts = [table for step in report.steps for table in step.tables[:1]]
    tables = report.tables if report.tables[1:] else [*firsts, *report.tables]
    owners = {id(table): step for step in report.steps for table in step.tables}
    for table in tables:
        if table.is_main:
            yield Text()
            yield from _table(table, owners[id(table)].facts if id(table) in owners else "")
    yield from _card_texts(report, [table for table in tables if table.is_main])
    yield Text()
    yield Text("Findings", "bold cyan")
    for finding in report.findings:
        yield from _finding(finding)
    if tables:
        yield Text()
        yield Text(INTERVALS, "dim")


def _card_texts(report: Report, tables: Sequence[DataTable]) -> Iterator[Text]:
    """Of the cards that are named. Those that read alike share an entry."""
    passages = [finding.text for finding in report.findings]
    for table in tables:
        passages += [c.cell(row).text for c in table.columns if c.is_main for row in table.rows]
    names: dict[str, list[str]] = {}
    for name, text in report.cards.named_in(passages):
        names.setdefault(text, []).append(name)
    if names:
        yield Text()
        yield Text("The cards", "bold cyan")
    for text, cards in names.items():
        first, *rest = _wrap(f"{', '.join(cards)}: {text}", WIDTH - 2)
        yield Text(first)
        yield from (Text(f"  {line}") for line in rest)


def _wrap(text: str, width: int) -> list[str]:
    lines = [""]
    for word in _WORD.findall(printable(text)):
        for piece in chop_cells(word, width) if cell_len(word) > width else [word]:
            if lines[-1] and cell_len(f"{lines[-1]} {piece}") > width:
                lines.append("")
            lines[-1] = f"{lines[-1]} {piece}".lstrip()
    return lines


def _paragraph(text: str, style: str = "") -> Iterator[Text]:
    return (Text(line, style) for line in _wrap(text, WIDTH) if line)


def _finding(finding: Finding) -> Iterator[Text]:
    for number, line in enumerate(_wrap(finding.headline, WIDTH - 2)):
        yield Text.assemble("  " if number else "* ", (line, "bold"))
    yield from (Text(f"  {line}") for line in _wrap(finding.detail, WIDTH - 2) if line)
    if finding.command:
        yield from _command(finding.command)


def _command(command: str) -> Iterator[Text]:
    """A long one is continued as a shell would have it, so that it can still be pasted."""
    if not is_posix_shell():  # cmd and PowerShell each continue a line in their own way
        yield Text(f"    {printable(command)}", "cyan")
        return
    line = "   "
    for word in map(printable, shlex.split(command)):
        first, *rest = map(shlex.quote, chop_cells(word, LONGEST_PIECE) or [""])
        if line.strip() and cell_len(f"{line} {first} \\") > WIDTH:
            yield Text(f"{line} \\", "cyan")
            line = "     "
        line = f"{line} {first}"
        for piece in rest:  # with no space on either side, the shell joins the pieces
            yield Text(f"{line}\\", "cyan")
            line = piece
    yield Text(line, "cyan")


def _table(table: DataTable, facts: str) -> Iterator[Text]:
    yield from _paragraph(table.title, "bold cyan")
    yield from _paragraph(f"{facts}{facts and '.'} {table.note}", "dim")
    first, *rest = (_Printed(table, c) for c in table.columns if c.is_main and not c.is_command)
    commands = [column for column in table.columns if column.is_command]
    for number, block in enumerate(_blocks(first, rest)):
        if number:
            yield Text()
        height = max(len(column.title) for column in block)
        titles = [[""] * (height - len(column.title)) + column.title for column in block]
        yield from (Text(line, "bold") for line in _row(block, titles))
        for place, row in enumerate(table.rows):
            yield from map(Text, _row(block, [column.cells[place] for column in block]))
            for column in commands:
                if column.value(row):
                    yield from _command(column.cell(row).text)


class _Printed:
    """A column's title and cells, each as lines of text."""

    def __init__(self, table: DataTable, column: Column[Any]) -> None:
        cells = [column.cell(row) for row in table.rows]
        self.is_numeric = table.is_numeric(column)
        arm = max(len(cell.radius) for cell in cells)
        self.cells = [
            [f"{cell.text} {cell.radius:<{arm}}"] if arm else _wrap(cell.text, WIDEST_TEXT)
            for cell in cells
        ]
        words = _WORD.findall(" ".join(_wrap(column.title, WIDEST_TEXT - 2)))
        self.width = max(map(cell_len, [*words, *(line for cell in self.cells for line in cell)]))
        while len(_wrap(column.title, self.width)) > 2 and self.width < WIDEST_TEXT:
            self.width += 1
        self.title = _wrap(column.title, self.width)

    def pad(self, line: str) -> str:
        room = " " * (self.width - cell_len(line))
        return room + line if self.is_numeric else line + room


def _blocks(first: _Printed, rest: Sequence[_Printed]) -> list[list[_Printed]]:
    """Columns that do not fit go on in another block, which repeats the first."""
    blocks = [[first]]
    for column in rest:
        if sum(each.width + len(GAP) for each in blocks[-1]) + column.width > WIDTH:
            blocks.append([first])
        blocks[-1].append(column)
    return blocks


def _row(columns: Sequence[_Printed], cells: Sequence[list[str]]) -> Iterator[str]:
    for number in range(max(map(len, cells))):
        lines = (cell[number] if number < len(cell) else "" for cell in cells)
        yield GAP.join(map(_Printed.pad, columns, lines)).rstrip()
