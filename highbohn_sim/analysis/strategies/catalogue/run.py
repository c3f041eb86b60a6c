"""Listing, showing, starting and checking strategies."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from highbohn_sim.analysis.strategies.catalogue import Check, List, New, Show
from highbohn_sim.command.answer import Answer, Say, warn
from highbohn_sim.files import find_name
from highbohn_sim.files.names import printable
from highbohn_sim.players.loading.catalogue import catalogue, describe, write_new
from highbohn_sim.players.loading.loader import (
    RESERVED,
    hiding_warnings,
    load_strategy,
    user_strategies,
)
from highbohn_sim.simulation.executors import wait_for
from highbohn_sim.version import FORMAT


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


def list_strategies(options: List, say: Say) -> Answer:
    entries = catalogue()
    for file in user_strategies():
        warn(say, () if find_name(file.stem, RESERVED) else hiding_warnings(file.stem, file))
    return Answer({"format": FORMAT, "strategies": entries}, catalogue_lines(entries))


def show_strategy(options: Show, say: Say) -> Answer:
    recipe = load_strategy(options.strategy)
    warn(say, recipe.warnings)
    data = describe(recipe)
    return Answer({"format": FORMAT, **data}, strategy_lines(data))


def new_strategy(options: New, say: Say) -> Answer:
    path = write_new(options.name, options.toml)
    warn(say, hiding_warnings(path.stem, path))
    say(
        f"Edit the new file, and then:\n  highbohn strategies check {path.stem}\n"
        f"  highbohn compare {path.stem} balanced"
    )
    return Answer({"format": FORMAT, "name": path.stem, "file": str(path)}, [str(path)])


def check_strategy(options: Check, say: Say) -> Answer:
    from highbohn_sim.analysis.strategies.catalogue.contract import Contract  # slow to load

    contract = Contract.of(
        options.strategy, options.rules, options.players, options.set, options.games, options.seed
    )
    warn(say, contract.recipe.warnings)
    for table_rules in contract.all_table_rules:
        say(f"Checking {table_rules.source} with {table_rules.players} players.")
        wait_for(partial(contract.check, table_rules))
    data = contract.describe()
    return Answer({"format": FORMAT, **data}, contract_lines(data))
