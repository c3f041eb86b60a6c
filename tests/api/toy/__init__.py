"""How long a game lasts.

It is counted in turns, times --scale.
"""

from typing import Annotated, TypedDict

from highbohn_sim.command.options import Argument, Option, PlayOptions, Saves


class Options(PlayOptions):
    command = "toy"
    saves = Saves("length file", "length.txt")

    strategy: Annotated[str, Argument("Plays every seat.", "STRATEGY")]
    scale: Annotated[int, Option("What a turn counts for.", "N")] = 1


class Result(TypedDict):
    games: int
    length: float
