"""What `highbohn balance --json` prints."""

from typing import Literal, NotRequired, TypedDict, get_args

from highbohn_sim.commands.shared.figures import TableFigures
from highbohn_sim.commands.shared.results import Building, Entrant, Heading
from highbohn_sim.stats.estimates import Estimate

Stage = Literal["early", "middle", "late"]
STAGES: tuple[Stage, ...] = get_args(Stage)


class Gain(TypedDict):
    """What one change to a game brought the player."""

    score: Estimate | None
    margin: Estimate | None  # the lead over the mean of the others
    win_share: Estimate | None
    samples: int


class BuyersGains(TypedDict):
    ability: Gain
    purchase: Gain


class Values(BuyersGains):
    gift: dict[Stage, Gain]  # of being granted the card
    by_stage: dict[Stage, BuyersGains]
    last_round: BuyersGains
    gift_by_sixth: list[Estimate | None]
    too_late: Stage | None


_Advice = TypedDict("_Advice", {"try": str | None})


class Card(Building, Values, _Advice):
    verdict: str
    lead: Estimate | None  # over the median of its peers
    beaten_by: list[str]


class ThirdField(Values):
    price: int
    bought_by: Estimate | None


class Misleading(TypedDict):
    card: str
    owners_edge: Estimate
    purchase_win_share: Estimate


class CardPair(TypedDict):
    cards: list[str]
    screened: Estimate | None
    synergy: Estimate | None
    confirmed: bool


class Pairs(TypedDict):
    screened: int
    playouts: int
    best: list[CardPair]


class Assumption(TypedDict):
    variant: str
    kind: str


class Remeasured(TypedDict):
    variant: str
    value: Estimate | None
    verdict: str


class CardRobustness(TypedDict):
    card: str
    verdict: str
    lowest: float | None
    highest: float | None
    holds: bool
    contradicted_by: list[str]
    by_variant: list[Remeasured]


class Robustness(TypedDict):
    variants: list[Assumption]
    playouts: int
    cards: list[CardRobustness]


class Figures(TableFigures):
    games: int
    playouts: int
    strategy: str
    precision: float | None
    tolerance: float
    lineup: NotRequired[list[Entrant]]
    cards: list[Card]
    third_field: ThirdField | None
    misleading: list[Misleading]
    variance_saved: float | None
    pairs: Pairs | None
    robustness: Robustness | None


class Result(Heading, Figures):
    pass
