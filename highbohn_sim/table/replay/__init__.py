"""One game of a simulate run, move by move."""

from typing import Annotated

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
    command = "replay"

    strategies: Annotated[
        Texts,
        Argument(
            "The strategies as given to simulate, that run's folder, or one of play.",
            "STRATEGY|RUN",
        ),
    ] = []
    game: Annotated[Count | None, Option("The game's number, from 1.", "N", default="1")] = None
    find: Annotated[
        str | None, Option("The first game, from --game on, that uses this ability.", "CARD")
    ] = None
    deal: Annotated[
        Count | None, Option("Play this deal with the seats in the order given.", "D")
    ] = None
    html: Annotated[str | None, Option("Write a page on which to watch the game.", "FILE")] = None
    judge: Annotated[
        str | None, Option("Looks for mistakes, and advises.", "STRATEGY", default="expert")
    ] = None
    no_mistakes: Annotated[bool, Option("Make the page without looking for mistakes.")] = False
    jobs: Annotated[
        Annotated[int, Field(ge=1, le=MAX_JOBS)] | None,
        Option("Threads for the page's playouts.", "N", default="all cores"),
    ] = None
    step: Annotated[
        Annotated[int, Field(ge=0)] | None,
        Option("Show only this step of the page, as a position file.", "N"),
    ] = None
    turn: Annotated[Count | None, Option("The same for the start of this turn.", "T")] = None
    advise: Annotated[bool, Option("Rank a seat's options at that moment.")] = False
    seat: Annotated[int | None, Option("The seat to advise.", "N", default="who moves next")] = None
    save: Annotated[str | None, Option("Write that position to a file.", "FILE")] = None
    run: Annotated[str | None, Option("The folder of a simulate run.", "RUN")] = None
    players: Annotated[int | None, Option("From 3 to 5.", "N", default="4")] = None
    rules: Annotated[
        str | None, Option("A rule set or a rules file.", "NAME|FILE", default="highbohn")
    ] = None
    set: Settings = []
    seed: Annotated[Seed | None, Option("The seed of the run.", "S")] = None
    debug: Annotated[bool, Option("Play as plain Python, for print and breakpoints.")] = False
