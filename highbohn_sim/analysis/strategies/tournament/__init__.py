"""Who beats whom.

With no strategies named, all the built-in heuristics play.
"""

from typing import TypedDict

from highbohn_sim.analysis.results import Entrant, Heading
from highbohn_sim.analysis.statistics import TableFigures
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
    verdict: str
    invaded_by: list[str]


class Contrast(TypedDict):
    """The share of decisions that two strategies would answer differently."""

    strategies: list[str]
    difference: Estimate | None
    by_kind: dict[str, Estimate | None]


class Figures(TableFigures):
    games: int
    mixed_games: int
    ranking: list[Ranked]
    matrix: dict[str, dict[str, Estimate | None]]  # by the lone strategy, then by the table's
    invasion_margin: float
    invasions: list[Invasion]
    cycles: list[list[str]]
    styles: list[Contrast]
    near_copy: float


class Result(Heading, Figures):
    pass
