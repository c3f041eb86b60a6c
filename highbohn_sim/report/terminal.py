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
from highbohn_sim.report.parts import DataTable, Finding, Report, Section, flat

WIDTH = 80
WIDEST_CELL = 38  # a longer name or phrase takes more lines
UNLIMITED = 100_000  # the width that rich is given, so that it never breaks or crops a line
MOST_LINES = 40  # without --verbose, which leaves room for the messages around them

# A card's name counts as one word, as does a key that holds one, with or without quotes.
_WORD = re.compile(r'(?:\."[^"]*"|buildings\.\d [^.=]*(?=[.=])|\b\d (?=\S)|\S)+')


def print_report(report: Report, verbose: bool = False) -> None:
    colours: Any = None if os.environ.get("NO_COLOR") else "auto"
    console = Console(file=sys.stdout, color_system=colours, width=UNLIMITED, force_jupyter=False)
    # Captured, because rich would end the program on a closed pipe.
    with console.capture() as captured:
        for block in _blocks(report, console, verbose):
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


def _blocks(report: Report, console: Console, verbose: bool) -> Iterator[RenderableType]:
    """The findings come last, where a long report leaves them on the screen."""
    head = [*_lines(wrap(report.title), "bold"), *_lines(wrap(report.facts) + wrap(report.players))]
    if report.is_partial:
        head.append(Text("PARTIAL: the run was stopped before its end.", "bold yellow"))
    head += _lines(
        [line for each in report.warnings for line in wrap(f"Warning: {each}")], "yellow"
    )
    foot = [Text(), *(line for finding in report.findings for line in _finding(finding))]
    if step := report.next_step:
        foot += [*_lines(["", *wrap(f"{step.purpose}:")]), *_command(step.command)]
    yield from head
    for block in flat(report.sections) if verbose else ():
        if isinstance(block, Section):
            yield from _lines(["", *wrap(block.title)], "bold underline")
        elif isinstance(block, Finding):
            yield from _finding(block)
        elif isinstance(block, DataTable):
            yield from _table(block, console)
    if table := report.table:
        room = UNLIMITED if verbose else MOST_LINES - len(head) - len(foot)
        tries = (_table(table, console, rows) for rows in range(len(table.rows), 0, -1))
        yield from next((each for each in tries if _height(each, console) <= room), ())
    yield from foot


def _finding(finding: Finding) -> Iterator[Text]:
    yield from _lines(wrap(finding.headline, first="* ", rest="  "), "bold")
    yield from _lines(wrap(finding.detail, first="  ", rest="  "))
    yield from _command(finding.command) if finding.command else ()


def _height(blocks: Sequence[RenderableType], console: Console) -> int:
    return sum(len(console.render_lines(block, pad=False)) for block in blocks)


def _lines(lines: Sequence[str], style: str = "") -> Iterator[Text]:
    return (Text(line, style) for line in lines)


def _command(command: str) -> Iterator[Text]:
    """A long one is continued as a shell would have it, so that it can still be pasted."""
    if not is_posix_shell():  # cmd and PowerShell each continue a line in their own way
        return _lines([f"    {printable(command)}"], "cyan")
    lines = ["   "]
    for word in (shlex.quote(printable(word)) for word in shlex.split(command)):
        if lines[-1].strip() and cell_len(f"{lines[-1]} {word} \\") > WIDTH:
            lines[-1] += " \\"
            lines.append("     ")
        lines[-1] += f" {word}"
    return _lines(lines, "cyan")


def _table(table: DataTable, console: Console, most: int | None = None) -> list[RenderableType]:
    """With at `most` so many rows. Columns that do not fit go on in another block."""
    first, *rest = (_column(table, place, most) for place in table.main_columns)
    shown: list[RenderableType] = [*_lines(["", *wrap(table.title)], "bold cyan")]
    block = [first]
    for column in rest:
        if block[1:] and console.measure(_grid([*block, column])).maximum > WIDTH:
            shown += _grid(block), Text()
            block = [first]
        block.append(column)
    more = len(table.rows) - len(table.rows[:most])
    note = f"{more} more rows are on the page. " * bool(more) + table.note
    return [*shown, _grid(block), *_lines(wrap(note), "dim")]


def _column(table: DataTable, place: int, most: int | None) -> list[RenderableType]:
    """The column's title and then its cells."""
    cells, words = [row[place] for row in table.rows[:most]], table.headings[place]
    arm = max(len(cell.radius) for cell in cells)
    texts = [[f"{c.text} {c.radius:{arm}}"] if arm else wrap(c.text, WIDEST_CELL) for c in cells]
    widest = max((cell_len(line) for lines in texts for line in lines), default=0)
    title = wrap(words, max(widest, min(len(words) // 2 + 3, WIDEST_CELL)))
    side: Any = "right" if table.is_numeric(place) else "left"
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
