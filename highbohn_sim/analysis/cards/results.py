"""The parts that results on cards are made of."""

from typing import Any, Literal, TypedDict, get_args

from highbohn_sim.analysis.statistics import Seat, TableFigures
from highbohn_sim.stats.estimates import Estimate

Stage = Literal["early", "middle", "late"]
STAGES: tuple[Stage, ...] = get_args(Stage)


class Gain(TypedDict):
    """What one change to a game brought the player."""

    score: Estimate | None
    margin: Estimate | None  # the score less the mean of the others'
    win_share: Estimate | None
    samples: int


class BuyersGains(TypedDict):
    ability: Gain
    purchase: Gain


class Purchases(BuyersGains):
    """Those made in play, and apart from them, those of the last round."""

    last_round: BuyersGains


Reason = Literal[
    "reach", "stake", "gain", "last round", "stake at a chance", "gain at a chance",
    "text", "text at a chance", "pick rate", "cheaper card",
]  # fmt: skip
Agreement = Literal["agreed", "depends on skill"]


class AtAChance(TypedDict):
    """Margins, had the first player who could buy the card done so."""

    gain: Estimate | None
    text: Estimate | None
    stake: Estimate | None


class Judged(TypedDict):
    """A verdict, and what it rests on."""

    verdict: str
    reason: Reason | None
    borderline: bool
    misplayed: bool  # the player skips it, and should not
    seldom_bought: bool  # so that it is judged at a chance
    beaten_by: list[str]
    reach: Estimate | None
    pick_rate: Estimate | None
    stake: Estimate | None
    chance: AtAChance


class Judgement(Judged, Purchases):
    card: str


class TypeStake(TypedDict):
    type: str
    stake: Estimate | None
    stands_out: bool


class StatedLimits(TypedDict):
    max_stake: float
    max_gain: float
    min_text: float
    min_reach: float
    min_pick_rate: float
    zone: float
    reach_zone: float


class Edit(TypedDict):
    key: str  # as --set takes it
    before: Any
    after: Any


class CardVerdict(Judgement):
    has_ability: bool


class JudgedCard(CardVerdict):
    price: int
    points: int
    paid_in: str
    text: str
    zone: float  # so near to a limit, its verdict may be either


class JudgedCards(TypedDict):
    before: list[JudgedCard]
    after: list[JudgedCard]


class Side(TableFigures):
    cards: list[JudgedCard]
    seats: list[Seat]


class Gifts(TypedDict):
    """What being handed the card brought a player."""

    gift: dict[Stage, Gain]
    gift_by_sixth: list[Estimate | None]
    too_late: Stage | None


class Values(Purchases, Gifts):
    by_stage: dict[Stage, BuyersGains]
