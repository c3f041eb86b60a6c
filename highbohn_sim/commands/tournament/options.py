"""What `tournament` can be asked."""

from highbohn_sim.commands.shared.options import (
    SEAT_TOLERANCE,
    PlayOptions,
    SeatTolerance,
    Strategies,
)


class Options(PlayOptions):
    command = "tournament"

    strategies: Strategies = []
    seat_tolerance: SeatTolerance = SEAT_TOLERANCE
