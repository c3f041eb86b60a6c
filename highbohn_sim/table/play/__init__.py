"""Play against the bots, in your browser.

It prints the table's address, and serves it until Ctrl-C. Each move is saved.
"""

from typing import Annotated

from pydantic import Field

from highbohn_sim.command.options import Argument, BaseOptions, Option, Seed, Settings, Texts


class Options(BaseOptions):
    command = "play"

    strategies: Annotated[
        Texts, Argument("Your rivals. The last fills the seats.", "STRATEGY", default="expert")
    ] = []
    seat: Annotated[int | None, Option("Your seat. Seat 1 begins.", "N", default="1")] = None
    port: Annotated[
        int, Option("The port to listen on, or 0 for any.", "N"), Field(ge=0, le=65535)
    ] = 0
    no_browser: Annotated[bool, Option("Only print the address.")] = False
    resume: Annotated[str | None, Option("Go on with a saved game.", "FOLDER")] = None
    players: Annotated[int | None, Option("From 3 to 5.", "N", default="4")] = None
    rules: Annotated[
        str | None, Option("A rule set or a rules file.", "NAME|FILE", default="highbohn")
    ] = None
    set: Settings = []
    seed: Annotated[Seed | None, Option("Decides the cards.", "S", default="a new one")] = None
    out: Annotated[str | None, Option("The game's folder.", "DIR", default="new, in reports/")] = (
        None
    )
