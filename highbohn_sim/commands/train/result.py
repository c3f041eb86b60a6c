"""What `highbohn train --json` prints."""

from typing import TypedDict

from highbohn_sim.commands.shared.results import Heading
from highbohn_sim.stats.estimates import Estimate


class Stretch(TypedDict):
    """Some rounds of training games against the opponents, in which the learner also explores."""

    games: int  # played by the end of it
    win_share: Estimate | None
    margin: Estimate | None  # its lead over the mean of the others
    vetoes: float | None  # in a game


class Figures(TypedDict):
    games: int
    start: str | None
    against: list[str]
    self_play: bool
    curve: list[Stretch]
    weights: str  # their digest
    # On fresh deals.
    win_share: Estimate | None
    margin: Estimate | None
    score: Estimate | None
    difference: Estimate | None  # in win share, over the player that it started from


class Result(Heading, Figures):
    pass
