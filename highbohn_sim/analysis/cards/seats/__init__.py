"""Are the seats fair, and if not, why?

Splits each seat's edge into extra turns, first pick of the buildings and the rest. The same deals
are played in up to four ways, by the panel unless told otherwise.
"""

from typing import Literal, TypedDict

from highbohn_sim.analysis.results import Heading, Seat
from highbohn_sim.command.options import SEAT_TOLERANCE, PlayOptions, SeatTolerance, Strategies
from highbohn_sim.stats.estimates import Estimate


class Options(PlayOptions):
    command = "seats"

    strategies: Strategies = []
    seat_tolerance: SeatTolerance = SEAT_TOLERANCE


Cause = Literal["extra_turns", "first_pick", "rest"]


class Split(TypedDict):
    """One seat's edge, by cause. The causes add up to it."""

    seat: int
    edge: dict[Cause, Estimate | None]  # in win share
    lead: dict[Cause, Estimate | None]  # in the seat's margin


class SeatAtPlay(Seat):
    lead: Estimate | None  # the seat's margin
    turns: Estimate | None
    buildings: Estimate | None


class Experiment(TypedDict):
    equal_turns: bool
    own_markets: bool
    games: int
    seats: list[SeatAtPlay]


class Figures(TypedDict):
    games: int  # under the rules as they are
    table: list[str]
    seat_tolerance: float  # as a share
    seats: list[SeatAtPlay]
    causes: list[Split]
    experiments: list[Experiment]  # the rules as they are come first


class Result(Heading, Figures):
    pass
