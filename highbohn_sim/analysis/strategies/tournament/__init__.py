"""Who beats whom.

With no strategies named, all the built-in heuristics play.
"""

from typing import TypedDict

from highbohn_sim.analysis.results import Entrant, Heading, TableFigures
from highbohn_sim.command.options import SEAT_TOLERANCE, PlayOptions, SeatTolerance, Strategies
from highbohn_sim.stats.estimates import Estimate


class Options(PlayOptions):
    command = "tournament"

    strategies: Strategies = []
    seat_tolerance: SeatTolerance = SEAT_TOLERANCE


class Ranked(Entrant):
    group: int  # no two of a group can be told apart
    below_gap: bool  # all above it are clearly ahead of it and of all below


class Invasion(TypedDict):
    strategy: str
    verdict: str  # "resists", "invaded" or "undecided"
    invaded_by: list[str]


class Contrast(TypedDict):
    """The share of decisions that two strategies would answer differently."""

    strategies: list[str]
    difference: Estimate | None
    by_kind: dict[str, Estimate | None]


class Figures(TableFigures):
    games: int
    mixed_games: int  # those at mixed tables, which give the ranking, game and health
    ranking: list[Ranked]
    matrix: dict[str, dict[str, Estimate | None]]  # win shares, by lone strategy, then by table
    invasion_margin: float  # how far above a fair share an invader must be
    invasions: list[Invasion]
    cycles: list[list[str]]  # lists in which each strategy is invaded by the next
    styles: list[Contrast]
    near_copy: float  # two whose difference is clearly below this are near copies


class Result(Heading, Figures):
    pass
