"""What `seats` can be asked."""

from highbohn_sim.commands.shared.options import (
    SEAT_TOLERANCE,
    PlayOptions,
    SeatTolerance,
    Strategies,
)


class Options(PlayOptions):
    command = "seats"

    strategies: Strategies = []
    seat_tolerance: SeatTolerance = SEAT_TOLERANCE
