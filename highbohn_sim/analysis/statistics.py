"""The statistics of a whole game, such as its number of turns.

To add one, declare it here, and count it in a field of the same name of `TableTally`, in
simulation/games.py. JSON, CSV, the terminal and the page follow from the declaration, and stored
runs that lack it get a null.
"""

import functools
from dataclasses import dataclass
from typing import Annotated, Literal, TypedDict, get_args, get_type_hints

from highbohn_sim.report.words import FINE_MEAN, MEAN, PERCENT, Unit
from highbohn_sim.stats.estimates import Estimate

# An amount is never negative, a mean may be, and a share lies between 0 and 1.
Kind = Literal["amount", "mean", "share", "win share"]


@dataclass(frozen=True)
class Statistic:
    label: str
    unit: Unit
    kind: Kind = "amount"
    total: str = ""  # the field of `TableTally`, if it is not named like the key
    is_shown_first: bool = False


Figure = Estimate | None
SeatVerdict = Literal["ahead", "behind", "fair", "undecided"]


class GameFigures(TypedDict):
    """Means for one game."""

    turns: Annotated[Figure, Statistic("Turns", MEAN, is_shown_first=True)]
    trades: Annotated[Figure, Statistic("Trades", MEAN)]
    gifts: Annotated[Figure, Statistic("Gifts", MEAN)]
    third_fields: Annotated[Figure, Statistic("Third fields bought", FINE_MEAN)]
    score: Annotated[
        Figure, Statistic("Score of a player, in thalers", MEAN, "mean", is_shown_first=True)
    ]


class Seat(TypedDict):
    seat: int
    win_share: Estimate | None
    score: Estimate | None
    edge: Estimate | None  # its win share less a fair share
    is_unfair: bool  # whether it is ahead or behind
    verdict: SeatVerdict


class Health(TypedDict):
    """How fair and how close the game is."""

    seats: list[Seat]
    seat_tolerance: float  # as a share
    halfway_leader_wins: Annotated[
        Figure, Statistic("The halfway leader wins", PERCENT, "win share")
    ]
    winning_margin: Annotated[
        Figure, Statistic("The winner's lead, in thalers", MEAN, is_shown_first=True)
    ]
    tied_scores: Annotated[
        Figure, Statistic("The top scores are tied", PERCENT, "share", "tied_score")
    ]
    shared_wins: Annotated[Figure, Statistic("The win is shared", PERCENT, "share", "shared_win")]


class TableFigures(TypedDict):
    game: GameFigures
    health: Health


@functools.cache
def statistics_of(section: type) -> dict[str, Statistic]:
    """The statistics that `GameFigures` or `Health` declares, by their keys."""
    return {
        key: found
        for key, hint in get_type_hints(section, include_extras=True).items()
        for found in get_args(hint)
        if isinstance(found, Statistic)
    }
