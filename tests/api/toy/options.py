from typing import Annotated

from highbohn_sim.command.options import Argument, Option, PlayOptions, Saves


class Options(PlayOptions):
    command = "toy"
    saves = Saves("length file", "length.txt")

    strategy: Annotated[str, Argument("Plays every seat.", "STRATEGY")]
    scale: Annotated[int, Option("What a turn counts for.", "N")] = 1
