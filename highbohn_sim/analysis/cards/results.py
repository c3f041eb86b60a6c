"""The parts that results on cards are made of."""

from typing import Any, Literal, TypedDict, get_args

from highbohn_sim.analysis.results import Seat, TableFigures
from highbohn_sim.stats.estimates import Estimate

Stage = Literal["early", "middle", "late"]
STAGES: tuple[Stage, ...] = get_args(Stage)


class Gain(TypedDict):
    """What one change to a game brought the player."""

    score: Estimate | None
    margin: Estimate | None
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
    text: Estimate | None  # the ability value
    stake: Estimate | None


class Judged(TypedDict):
    """A verdict, and what it rests on."""

    verdict: str
    reason: Reason | None  # the test that it failed
    borderline: bool
    misplayed: bool  # whether the player skips it, and should not
    seldom_bought: bool  # if so, it is judged at its chance
    beaten_by: list[str]  # the cheaper cards that beat it
    reach: Estimate | None
    pick_rate: Estimate | None
    stake: Estimate | None
    chance: AtAChance


class Judgement(Judged, Purchases):
    card: str
    name: str  # its own name, or else `card`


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
    zone: float  # in thalers; so near to a limit, either verdict is right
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
    paid_in: str  # the bean whose thalers buy it
    text: str
    zone: float  # the zone that it was judged with, in thalers


class JudgedCards(TypedDict):
    before: list[JudgedCard]
    after: list[JudgedCard]


class Side(TableFigures):
    cards: list[JudgedCard]
    seats: list[Seat]


class Gifts(TypedDict):
    """What being handed the card brought a player."""

    gift: dict[Stage, Gain]  # its gift value, by stage
    gift_by_sixth: list[Estimate | None]  # the margin of a gift, by sixth of the game
    too_late: Stage | None  # the stage from which a gift is clearly worth less than the tolerance


class Values(Purchases, Gifts):
    by_stage: dict[Stage, BuyersGains]  # the purchases in each third of the game
