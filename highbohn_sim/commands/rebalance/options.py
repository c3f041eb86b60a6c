"""What `rebalance` can be asked."""

from typing import Annotated

from pydantic import Field

from highbohn_sim.commands.balance.options import JudgingOptions
from highbohn_sim.commands.shared.options import SEAT_TOLERANCE, Option, Saves, SeatTolerance, Texts


class Options(JudgingOptions):
    command = "rebalance"
    saves = Saves("rules file", "edition.toml")

    cards: Annotated[Texts, Option("Edit only this card. Repeatable.", "CARD", flag="--card")] = []
    levers: Annotated[
        Texts,
        Option(
            "What may change, of price,points,figures,seats. By default all, "
            "but with --card not the seats.",
            "LEVERS",
            flag="--lever",
        ),
    ] = []
    max_edits: Annotated[
        int | None, Option("The most edits to make.", "N", default="no limit"), Field(ge=0, le=1000)
    ] = None
    max_drift: Annotated[
        float,
        Option("How far the game's length, trades and mean score may move.", "SHARE"),
        Field(ge=0, le=100),
    ] = 0.1
    seat_tolerance: SeatTolerance = SEAT_TOLERANCE
