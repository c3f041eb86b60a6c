"""Making a player fit for some rules: training a learned one, and tuning any other."""

from typing import TypedDict

from highbohn_sim.stats.estimates import Estimate


class Stretch(TypedDict):
    """Some rounds of training games against the opponents, in which the learner also explores."""

    games: int  # played by the end of it
    win_share: Estimate | None
    margin: Estimate | None
    vetoes: float | None  # in a game


class Generation(TypedDict):
    """One round of a search for better parameters."""

    generation: int
    games: int
    opponents: int
    win_share: float
    best_win_share: float
    margin: float  # the candidates' mean
