"""What `balance` can be asked."""

from typing import Annotated

from pydantic import Field

from highbohn_sim.commands.shared.options import (
    SEAT_TOLERANCE,
    Option,
    Player,
    PlayOptions,
    SeatTolerance,
    Texts,
)


class Options(PlayOptions):
    command = "balance"

    strategy: Player = "balanced"
    cards: Annotated[
        Texts, Option('Only this card, or "third field". Repeatable.', "CARD", flag="--card")
    ] = []
    precision: Annotated[
        float | None,
        Option("The wanted half-width.", "THALERS", default="0.07"),
        Field(ge=0.001, le=100),
    ] = None
    tolerance: Annotated[
        float, Option("How far a fair card may be from its peers.", "THALERS"), Field(ge=0)
    ] = 0.5
    pairs: Annotated[bool, Option("Find cards that are worth more together.")] = False
    robustness: Annotated[bool, Option("Repeat with other strategies, sizes and rulings.")] = False
    seat_tolerance: SeatTolerance = SEAT_TOLERANCE
