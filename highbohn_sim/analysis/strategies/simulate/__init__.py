"""Win shares, scores, seats and buildings at one table.

The last strategy fills the remaining seats. With none, a mixed table plays 200,000 games.
"""

from typing import Annotated

from highbohn_sim.analysis.results import Building, Entrant, Heading, Seat, TableFigures
from highbohn_sim.command.options import (
    SEAT_TOLERANCE,
    Option,
    PlayOptions,
    SeatTolerance,
    Strategies,
)


class Options(PlayOptions):
    command = "simulate"

    strategies: Strategies = []
    keep_games: Annotated[
        bool, Option("Save a row for each player and game as Parquet.", in_study=False)
    ] = False
    keep_events: Annotated[
        bool, Option("Save those rows, and each game's events too.", in_study=False)
    ] = False
    keep_decisions: Annotated[
        bool, Option("Save each decision as a learning agent sees it.", in_study=False)
    ] = False
    seat_tolerance: SeatTolerance = SEAT_TOLERANCE


class Figures(TableFigures):
    games: int
    deals: int
    table: list[str]  # the strategies that were seated
    lineup: list[Entrant]  # one for each distinct strategy
    seats: list[Seat]
    buildings: list[Building]


class Result(Heading, Figures):
    pass
