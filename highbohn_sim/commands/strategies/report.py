"""Strategies, their parameters and the outcome of a check, as text."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from highbohn_sim.files.names import printable


def catalogue_lines(entries: Iterable[Mapping[str, Any]]) -> list[str]:
    rows = (
        (each["name"], each["file"] or "built in", each["idea"] or f"Broken: {each['error']}")
        for each in entries
    )
    return _table(("Strategy", "From", "Idea"), rows)


def strategy_lines(data: Mapping[str, Any]) -> Iterator[str]:
    yield from (*textwrap.wrap(f"{data['name']}: {data['idea']}", 80), "")
    if data["params"]:
        yield from _table(
            ("Parameter", "Value", "Range", "Meaning"), map(_param_row, data["params"])
        )
    else:
        yield "It has no parameters."


def contract_lines(data: Mapping[str, Any]) -> Iterator[str]:
    yield f"{data['strategy']} kept the contract in {data['games']:,} games:"
    yield from (f"  {promise}" for promise in data["promises"])
    plain, slow = data["plain_games"], data["slow_games"]
    counts = f"{slow:,}" if plain == slow else f"{plain:,} and {slow:,}"
    yield f"The last two were tried on {counts} of the games."


def _param_row(param: dict[str, Any]) -> tuple[str, ...]:
    value, low, high = param["value"], param["low"], param["high"]
    is_bounded = low is not None and high is not None
    span = "any" if not is_bounded else "fixed" if low == high else f"{low:g} to {high:g}"
    text = str(value).lower() if isinstance(value, bool) else f"{value:g}"
    return param["name"], text, span, str(param["meaning"])


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    table = Table(box=None, pad_edge=False, header_style=None)
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    console = Console(force_jupyter=False)
    with console.capture() as captured:
        console.print(table)
    return captured.get().splitlines()
