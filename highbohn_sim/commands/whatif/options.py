"""What `whatif` can be asked."""

from typing import Annotated

from highbohn_sim.commands.balance.options import LimitOptions
from highbohn_sim.commands.shared.options import (
    SEAT_TOLERANCE,
    Option,
    SeatTolerance,
    Strategies,
)


class Options(LimitOptions):
    command = "whatif"

    strategies: Strategies = []
    base: Annotated[
        str | None, Option("The rules to compare with.", "NAME|FILE", default="printed")
    ] = None
    sweep: Annotated[str | None, Option("Try each of these values.", "KEY=A,B,C")] = None
    retune: Annotated[bool, Option("Let --strategy adapt to each rule set first.")] = False
    seat_tolerance: SeatTolerance = SEAT_TOLERANCE
