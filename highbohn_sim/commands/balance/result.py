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
    """A verdict, and what it rests on. Runs of 0.1.0 have only `verdict` and `beaten_by`."""

    verdict: str
    reason: NotRequired[Reason | None]
    borderline: NotRequired[bool]
    misplayed: NotRequired[bool]  # the player skips it, and should not
    seldom_bought: NotRequired[bool]  # so that it is judged at a chance
    beaten_by: list[str]
    reach: NotRequired[Estimate | None]
    pick_rate: NotRequired[Estimate | None]
    stake: NotRequired[Estimate | None]
    chance: NotRequired[AtAChance]


class Judgement(Judged, BuyersGains):
    card: str
    last_round: BuyersGains


class Card(Building, Values, Judged, _Advice):
    lead: Estimate | None  # over the median of its peers
    agreement: NotRequired[Agreement | None]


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


class Confirmation(TypedDict):
    strategy: str
    games: int
    playouts: int
    cards: list[Judgement]
    types: list[TypeStake]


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
    stake: NotRequired[Estimate | None]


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


Outcome = Literal["harmless", "harmful", "unproven", "clashes"]


class Entry(TypedDict, total=False):
    """One of a strategy file's `[[cards]]`."""

    buy: str
    avoid: str
    stage: list[Stage]
    owning: str


class Followed(TypedDict):
    """What following some advice brought one player, in a game."""

    outcome: Outcome
    gain: Estimate | None  # in margin
    win_share_gain: Estimate | None
    changes_play: bool | None
    games: int


class PlayedTip(Followed):
    tip: str
    why: str
    cards: list[Entry]


class BuyingGuide(TypedDict):
    tips: list[PlayedTip]
    together: Followed | None  # the harmless ones
    harmless_loss: float
    games: int
    extends: str  # this and `params` name the measuring player in a strategy file
    params: dict[str, float]


class Figures(TableFigures):
    games: int
    playouts: int
    strategy: str
    precision: float | None
    tolerance: float
    limits: NotRequired[StatedLimits]  # without them, the verdicts are those of 0.1.0
    lineup: NotRequired[list[Entrant]]
    cards: list[Card]
    types: NotRequired[list[TypeStake]]
    confirmation: NotRequired[Confirmation | None]
    third_field: ThirdField | None
    misleading: list[Misleading]
    variance_saved: float | None
    pairs: Pairs | None
    robustness: Robustness | None
    guide: NotRequired[BuyingGuide | None]


class Result(Heading, Figures):
    pass
