"""A report in the terminal, in 80 columns.

Nothing is cut off, and no word is broken, since it may be a key or a path that is meant for
copying. Only such a word can make a line longer.
"""

import os
import re
import shlex
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from rich.align import Align
from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from highbohn_sim.files.names import is_posix_shell, printable
from highbohn_sim.report.parts import Column, DataTable, Report

WIDTH = 80
WIDEST_CELL = 38  # a longer name or phrase takes more lines
UNLIMITED = 100_000  # the width that rich is given, so that it never breaks or crops a line
INTERVALS = "Brackets and ± give 95% intervals, which cover the luck of the deal only."

# A card's name counts as one word, as does a key that holds one, with or without quotes.
_WORD = re.compile(r'(?:\."[^"]*"|buildings\.\d [^.=]*(?=[.=])|\b\d (?=\S)|\S)+')


def print_report(report: Report) -> None:
    colours: Any = None if os.environ.get("NO_COLOR") else "auto"
    console = Console(file=sys.stdout, color_system=colours, width=UNLIMITED, force_jupyter=False)
    # Captured, because rich would end the program on a closed pipe.
    with console.capture() as captured:
        for block in _blocks(report, console):
            console.print(block)
    text, encoding = re.sub(r"(?m) +$", "", captured.get()), console.encoding
    if "±".encode(encoding, "ignore") == b"":
        text = text.replace("±", "~")
    print(text.encode(encoding, "backslashreplace").decode(encoding), end="", flush=True)


def wrap(text: str, width: int = WIDTH, first: str = "", rest: str = "") -> list[str]:
    """The text's lines, broken only between words. They start with `first`, and then `rest`."""
    lines: list[str] = []
    for word in _WORD.findall(printable(text)):
        if lines and cell_len(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines.append((rest if lines else first) + word)
    return lines


def _blocks(report: Report, console: Console) -> Iterator[RenderableType]:
    """The findings come last, where a long report leaves them on the screen."""
    yield from _lines(wrap(report.title), "bold")
    yield from _lines(wrap(report.facts))
    if report.is_partial:
        yield Text("PARTIAL: the run was stopped before its end.", "bold yellow")
    tables = [table for table in report.tables if table.is_main]
    for table in tables:
        yield from _lines(["", *wrap(table.title)], "bold cyan")
        yield from _lines(wrap(table.note), "dim")
        yield from _table(table, console)
    yield from _card_texts(report, tables)
    yield Text("\nFindings", "bold cyan")
    for finding in report.findings:
        yield from _lines(wrap(finding.headline, first="* ", rest="  "), "bold")
        yield from _lines(wrap(finding.detail, first="  ", rest="  "))
        if finding.command:
            yield from _lines(_command(finding.command), "cyan")
    if tables:
        yield Text(f"\n{INTERVALS}", "dim")


def _lines(lines: Sequence[str], style: str = "") -> Iterator[Text]:
    return (Text(line, style) for line in lines)


def _card_texts(report: Report, tables: Sequence[DataTable]) -> Iterator[Text]:
    """The texts of the cards that are named. Those that read alike share an entry."""
    passages = [finding.text for finding in report.findings]
    for table in tables:
        passages += [c.cell(row).text for c in table.columns if c.is_main for row in table.rows]
    names: dict[str, list[str]] = {}
    for name, text in report.cards.named_in(passages):
        names.setdefault(text, []).append(name)
    if names:
        yield Text("\nThe cards", "bold cyan")
    for text, cards in names.items():
        yield from _lines(wrap(f"{', '.join(cards)}: {text}", rest="  "))


def _command(command: str) -> list[str]:
    """A long one is continued as a shell would have it, so that it can still be pasted."""
    if not is_posix_shell():  # cmd and PowerShell each continue a line in their own way
        return [f"    {printable(command)}"]
    lines = ["   "]
    for word in (shlex.quote(printable(word)) for word in shlex.split(command)):
        if lines[-1].strip() and cell_len(f"{lines[-1]} {word} \\") > WIDTH:
            lines[-1] += " \\"
            lines.append("     ")
        lines[-1] += f" {word}"
    return lines


def _table(table: DataTable, console: Console) -> Iterator[RenderableType]:
    """Columns that do not fit go on in another block, which repeats the first. Commands follow."""
    first, *rest = (_column(table, c) for c in table.columns if c.is_main and not c.is_command)
    block = [first]
    for column in rest:
        if block[1:] and console.measure(_grid([*block, column])).maximum > WIDTH:
            yield from (_grid(block), Text())
            block = [first]
        block.append(column)
    yield _grid(block)
    for commands in (column for column in table.columns if column.is_command):
        for row in filter(commands.value, table.rows):
            yield from _lines(_command(commands.cell(row).text), "cyan")


def _column(table: DataTable, column: Column[Any]) -> list[RenderableType]:
    """The column's title and then its cells."""
    cells = [column.cell(row) for row in table.rows]
    arm = max(len(cell.radius) for cell in cells)
    texts = [[f"{c.text} {c.radius:{arm}}"] if arm else wrap(c.text, WIDEST_CELL) for c in cells]
    widest = max((cell_len(line) for lines in texts for line in lines), default=0)
    title = wrap(column.title, max(widest, min(len(column.title) // 2 + 3, WIDEST_CELL)))
    side: Any = "right" if table.is_numeric(column) else "left"
    heading = Text("\n".join(title), justify=side)
    return [Align(text, side) for text in (heading, *(Text("\n".join(each)) for each in texts))]


def _grid(columns: Sequence[Sequence[RenderableType]]) -> Table:
    titles, *rows = zip(*columns, strict=True)
    grid = Table(box=None, pad_edge=False)
    for title in titles:
        grid.add_column(title)
    for row in rows:
        grid.add_row(*row)
    return grid
