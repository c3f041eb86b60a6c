"""List, start and check strategies."""

from typing import Annotated

from highbohn_sim.command.options import Argument, BaseOptions, Count, Option, Seed, Settings

Strategy = Annotated[
    str, Argument("A built-in name, a name in ./strategies, or a .toml or .py file.", "STRATEGY")
]


class List(BaseOptions):
    """The built-in strategies and those in ./strategies."""

    command = "strategies list"


class Show(BaseOptions):
    """A strategy's parameters, with their values, ranges and meanings."""

    command = "strategies show"

    strategy: Strategy


class New(BaseOptions):
    """Write a working, commented strategy to ./strategies."""

    command = "strategies new"

    name: Annotated[str, Argument("What to call it.", "NAME")]
    toml: Annotated[bool, Option("A list of cards in TOML, not Python.")] = False


class Check(BaseOptions):
    """Check that a strategy is legal, repeatable and blind to secrets."""

    command = "strategies check"

    strategy: Strategy
    players: Annotated[int | None, Option("From 3 to 5.", "N", default="each")] = None
    rules: Annotated[
        str | None, Option("A rule set.", "NAME|FILE", default="each built-in one")
    ] = None
    set: Settings = []
    games: Annotated[Count, Option("How many games at each table.", "N")] = 400
    seed: Annotated[Seed, Option("The seed of the deals.", "S")] = 1
