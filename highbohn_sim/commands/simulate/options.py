"""What `simulate` can be asked."""

from typing import Annotated

from highbohn_sim.commands.shared.options import (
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
    seat_tolerance: SeatTolerance = SEAT_TOLERANCE
