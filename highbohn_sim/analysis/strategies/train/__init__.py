"""Teach a learned player these rules.

Without --against, it plays against balanced, shrewd and itself.
"""

from typing import Annotated, TypedDict

from highbohn_sim.adapt import Stretch
from highbohn_sim.analysis.results import Heading
from highbohn_sim.command.options import Against, Count, Option, PlayOptions, Saves
from highbohn_sim.stats.estimates import Estimate


class Options(PlayOptions):
    command = "train"
    saves = Saves("strategy file", "trained.toml", ".weights")

    start: Annotated[
        str | None,
        Option("A learned player to go on from, such as expert.", "STRATEGY", "--from", "nothing"),
    ] = None
    against: Against = []
    members: Annotated[
        Count | None,
        Option("Train a panel of so many from nothing, each for all the games.", "N", default="1"),
    ] = None
    all_tables: Annotated[
        bool, Option("Learn every built-in game and table size, and random cards too.")
    ] = False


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
