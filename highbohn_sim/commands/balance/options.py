"""What `balance` can be asked."""

from typing import Annotated

from pydantic import Field

from highbohn_sim.commands.balance.limits import Limits
from highbohn_sim.commands.shared.options import (
    SEAT_TOLERANCE,
    Option,
    Player,
    PlayOptions,
    SeatTolerance,
    Texts,
)

_THALERS = Field(ge=0, le=1000)


class LimitOptions(PlayOptions):
    """Those of any command that judges cards."""

    strategy: Player = "balanced"
    max_stake: Annotated[
        float, Option("The most that may ride on a card in a game.", "THALERS"), _THALERS
    ] = Limits.max_stake
    max_gain: Annotated[
        float, Option("The most that buying a card may gain.", "THALERS"), _THALERS
    ] = Limits.max_gain
    min_text: Annotated[
        float, Option("The least that a card's text must earn.", "THALERS"), _THALERS
    ] = Limits.min_text
    min_reach: Annotated[
        float,
        Option("The least share of games in which someone can buy a card.", "SHARE"),
        Field(ge=0, le=1),
    ] = Limits.min_reach

    @property
    def limits(self) -> Limits:
        return Limits(self.max_stake, self.max_gain, self.min_text, self.min_reach)


class JudgingOptions(LimitOptions):
    confirm: Annotated[
        str | None, Option("Judge the cards with this second player too.", "STRATEGY")
    ] = None


class Options(JudgingOptions):
    command = "balance"

    cards: Annotated[
        Texts, Option('Only this card, or "third field". Repeatable.', "CARD", flag="--card")
    ] = []
    precision: Annotated[
        float | None,
        Option(
            "The wanted half-width. Gifts are coarser.", "THALERS", default="what the verdicts need"
        ),
        Field(ge=0.001, le=100),
    ] = None
    tolerance: Annotated[
        float, Option("A gift that is worth less than this comes too late.", "THALERS"), Field(ge=0)
    ] = 0.5
    pairs: Annotated[bool, Option("Find cards that are worth more together.")] = False
    robustness: Annotated[bool, Option("Repeat with other strategies, sizes and rulings.")] = False
    seat_tolerance: SeatTolerance = SEAT_TOLERANCE
