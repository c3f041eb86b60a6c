"""What each building is worth, and whether it is fair.

It plays until every card is decided. Each game is copied many times over.
"""

from typing import Annotated, TypedDict

from pydantic import Field

from highbohn_sim.analysis.cards import (
    Agreement,
    Judged,
    Judgement,
    JudgingOptions,
    StatedLimits,
    TypeStake,
    Values,
)
from highbohn_sim.analysis.results import Building, Entrant, Heading, TableFigures
from highbohn_sim.command.options import SEAT_TOLERANCE, Option, SeatTolerance, Texts
from highbohn_sim.stats.estimates import Estimate


class Options(JudgingOptions):
    command = "balance"

    cards: Annotated[
        Texts,
        Option('Only this card or type, or "third field". Repeatable.', "CARD", flag="--card"),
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


Advice = TypedDict("Advice", {"try": str | None, "mend": str | None})


class Card(Building, Values, Judged, Advice):
    agreement: Agreement | None  # of the two players, with --confirm


class Confirmation(TypedDict):
    """The verdicts of a second player."""

    strategy: str
    games: int
    playouts: int
    cards: list[Judgement]
    types: list[TypeStake]


class ThirdField(Values):
    price: int
    bought_by: Estimate | None  # the share of players who buy it


class Misleading(TypedDict):
    card: str
    owners_edge: Estimate  # its owners' win share less a fair share
    purchase_win_share: Estimate  # what buying it really brought


class CardPair(TypedDict):
    cards: list[str]
    screened: Estimate | None  # the first, rough measurement of the synergy
    synergy: Estimate | None
    confirmed: bool


class Pairs(TypedDict):
    screened: int  # how many pairs were tried
    playouts: int
    best: list[CardPair]


class Assumption(TypedDict):
    variant: str
    kind: str


class Remeasured(TypedDict):
    variant: str
    value: Estimate | None
    verdict: str
    stake: Estimate | None


class CardRobustness(TypedDict):
    card: str
    verdict: str
    lowest: float | None
    highest: float | None
    holds: bool  # whether every variant gives the same verdict
    contradicted_by: list[str]
    by_variant: list[Remeasured]


class Robustness(TypedDict):
    variants: list[Assumption]
    playouts: int
    cards: list[CardRobustness]


class Figures(TableFigures):
    strategy: str
    limits: StatedLimits | None
    cards: list[Card]
    types: list[TypeStake]
    confirmation: Confirmation | None
    games: int
    playouts: int
    precision: float | None
    tolerance: float
    lineup: list[Entrant]
    third_field: ThirdField | None
    misleading: list[Misleading]  # the cards whose owners' win share gives a false picture
    variance_saved: float | None  # the share saved by playing both copies from one position
    pairs: Pairs | None
    robustness: Robustness | None


class Result(Heading, Figures):
    pass
