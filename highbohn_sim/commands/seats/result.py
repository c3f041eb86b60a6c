"""What `highbohn seats --json` prints."""

from typing import Literal, TypedDict, get_args

from highbohn_sim.commands.shared.figures import Seat
from highbohn_sim.commands.shared.results import Heading
from highbohn_sim.stats.estimates import Estimate

Cause = Literal["extra_turns", "first_pick", "rest"]
CAUSES: tuple[Cause, ...] = get_args(Cause)


class Split(TypedDict):
    """One seat's edge, by cause. The causes add up to it."""

    seat: int
    edge: dict[Cause, Estimate | None]  # in win share
    lead: dict[Cause, Estimate | None]  # in thalers


class SeatAtPlay(Seat):
    lead: Estimate | None  # over the mean of the others, in thalers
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
