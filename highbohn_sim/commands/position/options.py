"""What `position` can be asked."""

from typing import Annotated

from highbohn_sim.commands.shared.options import (
    Argument,
    BaseOptions,
    Count,
    Option,
    Seed,
    Settings,
)


class Options(BaseOptions):
    command = "position"

    file: Annotated[str, Argument("A position file.", "FILE")]
    advise: Annotated[bool, Option("Rank one seat's purchases by its win share.")] = False
    seat: Annotated[int | None, Option("The seat to advise.", "N", default="the active one")] = None
    games: Annotated[
        Count | None,
        Option("Playouts for each purchase.", "N", default="10,000, or fewer for a slow strategy"),
    ] = None
    strategy: Annotated[
        str | None, Option("Plays every seat in the playouts.", "STRATEGY", default="balanced")
    ] = None
    players: Annotated[int | None, Option("In place of the file's.", "N")] = None
    rules: Annotated[str | None, Option("In place of the file's.", "NAME|FILE")] = None
    set: Settings = []
    seed: Annotated[Seed, Option("Decides the shuffles and playouts.", "S")] = 0
