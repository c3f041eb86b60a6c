"""Make a position's moves and show the table.

An illegal move is refused with the rule against it.
"""

from typing import Annotated, Literal

from pydantic import Field

from highbohn_sim.command.options import (
    MAX_JOBS,
    Argument,
    BaseOptions,
    Count,
    Option,
    Seed,
    Settings,
    Texts,
)


class Options(BaseOptions):
    command = "position"

    file: Annotated[str, Argument("A position file.", "FILE")]
    advise: Annotated[bool, Option("Rank one seat's options by its win share.")] = False
    about: Annotated[
        Literal["buying", "planting", "harvesting", "trading", "banks"] | None,
        Option("Only buying, planting, harvesting, trading or banks.", "DECISION", default="all"),
    ] = None
    trade: Annotated[
        Texts,
        Option('A trade to weigh instead, as in "2 give 2 blue take red". Repeatable.', "DEAL"),
    ] = []
    seat: Annotated[int | None, Option("The seat to advise.", "N", default="whose go it is")] = None
    games: Annotated[
        Count | None, Option("Playouts for each option.", "N", default="until decided, or a limit")
    ] = None
    strategy: Annotated[
        str | None, Option("Plays every seat in the playouts.", "STRATEGY", default="expert")
    ] = None
    jobs: Annotated[
        Annotated[int, Field(ge=1, le=MAX_JOBS)] | None,
        Option("Threads for the playouts. The advice is the same.", "N", default="all cores"),
    ] = None
    players: Annotated[int | None, Option("In place of the file's.", "N")] = None
    rules: Annotated[str | None, Option("In place of the file's.", "NAME|FILE")] = None
    set: Settings = []
    seed: Annotated[Seed, Option("Decides the shuffles and playouts.", "S")] = 0
