"""`highbohn strategies`."""

import contextlib
import sys
import textwrap
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, Any

import typer
from typer import Argument, Option

from highbohn_sim.cli.options import Json, Set
from highbohn_sim.cli.output import announce_compiling, print_json, printable, say
from highbohn_sim.cli.pages import print_lines
from highbohn_sim.version import FORMAT

app = typer.Typer(help="List, start and check strategies.")

Strategy = Annotated[
    str,
    Argument(
        metavar="STRATEGY", help="A built-in name, a name in ./strategies, or a .toml or .py file."
    ),
]


@app.command("list")
def list_strategies(json: Json = False) -> None:
    """The built-in strategies and those in ./strategies."""
    from highbohn_sim.loading.catalogue import catalogue

    with contextlib.redirect_stdout(sys.stderr):  # a user's file may print
        entries = catalogue()
    if json:
        print_json({"format": FORMAT, "strategies": entries})
        return
    rows = (
        (each["name"], each["file"] or "built in", each["idea"] or f"Broken: {each['error']}")
        for each in entries
    )
    _print_table(("Strategy", "From", "Idea"), rows)


@app.command()
def show(strategy: Strategy, json: Json = False) -> None:
    """A strategy's parameters, with their values, ranges and meanings."""
    from highbohn_sim.loading.catalogue import describe
    from highbohn_sim.loading.loader import load_strategy

    with contextlib.redirect_stdout(sys.stderr):
        data = describe(load_strategy(strategy))
    if json:
        print_json({"format": FORMAT, **data})
        return
    print_lines([*textwrap.wrap(f"{data['name']}: {data['idea']}", 80), ""])
    if data["params"]:
        _print_table(("Parameter", "Value", "Range", "Meaning"), map(_param_row, data["params"]))
    else:
        print("It has no parameters.")


@app.command()
def new(
    name: Annotated[str, Argument(metavar="NAME", help="What to call it.")],
    toml: Annotated[bool, Option("--toml", help="A list of cards in TOML, not Python.")] = False,
    json: Json = False,
) -> None:
    """Write a working, commented strategy to ./strategies."""
    from highbohn_sim.loading.catalogue import write_new

    path = write_new(name, toml)
    print_json({"format": FORMAT, "name": path.stem, "file": str(path)}) if json else print(path)
    say(
        f"Edit it, and then:\n  highbohn strategies check {path.stem}\n"
        f"  highbohn compare {path.stem} balanced"
    )


@app.command()
def check(
    strategy: Strategy,
    players: Annotated[
        int | None, Option(metavar="N", help="From 3 to 5.  [default: each]")
    ] = None,
    rules: Annotated[
        str | None, Option(metavar="NAME|FILE", help="A rule set.  [default: each built-in one]")
    ] = None,
    set: Set = None,
    games: Annotated[str, Option(metavar="N", help="How many games at each table.")] = "400",
    seed: Annotated[int, Option(metavar="S", help="The seed of the deals.")] = 1,
    json: Json = False,
) -> None:
    """Check that a strategy is legal, repeatable and blind to secrets."""
    from highbohn_sim.commands.strategies.contract import Contract

    announce_compiling()
    # On another thread, so that Ctrl-C gets through while a hook is stuck.
    pool = ThreadPoolExecutor(1)
    with contextlib.redirect_stdout(sys.stderr):
        contract = Contract.of(strategy, rules, players, set or [], games, seed)
        for table_rules in contract.all_table_rules:
            say(f"Checking {table_rules.source} with {table_rules.players} players.")
            pool.submit(contract.check, table_rules).result()
    pool.shutdown()
    data = contract.describe()
    if json:
        print_json({"format": FORMAT, **data})
        return
    print(printable(f"{data['strategy']} kept the contract in {data['games']:,} games:"))
    print("\n".join(f"  {promise}" for promise in data["promises"]))
    print(f"The last two were tried on {data['slow_games']:,} of the games.")


def _param_row(param: dict[str, Any]) -> tuple[str, ...]:
    value, low, high = param["value"], param["low"], param["high"]
    is_bounded = low is not None and high is not None
    span = "any" if not is_bounded else "fixed" if low == high else f"{low:g} to {high:g}"
    text = str(value).lower() if isinstance(value, bool) else f"{value:g}"
    return param["name"], text, span, str(param["meaning"])


def _print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False, header_style=None)
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    console = Console()
    with console.capture() as captured:
        console.print(table)
    print_lines(captured.get().splitlines())
