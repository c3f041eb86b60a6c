"""Teach a learned player these rules.

Without --against, it plays against balanced and against itself.
"""

from typing import Annotated, TypedDict

from highbohn_sim.analysis.results import Heading, Stretch
from highbohn_sim.command.options import Against, Option, PlayOptions, Saves
from highbohn_sim.stats.estimates import Estimate


class Options(PlayOptions):
    command = "train"
    saves = Saves("strategy file", "trained.toml", ".weights")

    start: Annotated[
        str | None,
        Option("A learned player to go on from, such as expert.", "STRATEGY", "--from", "nothing"),
    ] = None
    against: Against = []


class Figures(TypedDict):
    games: int
    start: str | None
    against: list[str]
    self_play: bool
    curve: list[Stretch]
    kept_start: bool  # whether the start was saved, since training made it worse
    weights: str  # the digest of those that are saved
    win_share: Estimate | None  # on fresh deals, as are margin and score
    margin: Estimate | None
    score: Estimate | None
    difference: Estimate | None  # in win share, over the player that it started from


class Result(Heading, Figures):
    pass
