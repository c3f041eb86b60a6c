"""The commands that judge the cards and the seats. Here are the options and results they share."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypedDict, cast, get_args

from pydantic import Field

from highbohn_sim.analysis.results import Seat, TableFigures
from highbohn_sim.command.options import Option, Player, PlayOptions
from highbohn_sim.errors import InputError
from highbohn_sim.files import read_toml
from highbohn_sim.game.rules.loading import nearest_printed
from highbohn_sim.stats.estimates import Estimate

if TYPE_CHECKING:  # which loads numba
    from highbohn_sim.players.loading.recipe import Recipe
    from highbohn_sim.simulation.job import TableRules

STAKE_LIMITS = Path(__file__).with_name("stake_limits.toml")
COARSE = 3  # times the zones, which takes about a ninth of the games


@dataclass(frozen=True)
class Limits:
    max_stake: float = 1.2  # thalers
    max_gain: float = 2.5
    min_text: float = 0.3
    min_reach: float = 0.05  # shares
    min_pick_rate: float = 0.05
    # So near to a limit, both answers are right.
    zone: float = 0.1
    reach_zone: float = 0.01

    def coarse(self) -> "Limits":
        return replace(self, zone=COARSE * self.zone, reach_zone=COARSE * self.reach_zone)

    def stated(self) -> "StatedLimits":
        return cast(StatedLimits, asdict(self))


_THALERS = Field(ge=0, le=1000)


class LimitOptions(PlayOptions):
    """The options of any command that judges cards."""

    strategy: Player = "built-in/panel"
    max_stake: Annotated[
        float | None,
        Option("The most that may ride on a card in a game.", "THALERS", default="by the table"),
        _THALERS,
    ] = None
    max_gain: Annotated[
        float, Option("The most that buying a card may gain.", "THALERS"), _THALERS
    ] = Limits.max_gain
    min_text: Annotated[
        float, Option("The least that a card's ability must earn.", "THALERS"), _THALERS
    ] = Limits.min_text
    min_reach: Annotated[
        float,
        Option("The least share of games in which someone can buy a card.", "SHARE"),
        Field(ge=0, le=1),
    ] = Limits.min_reach

    def limits_at(self, table_rules: "TableRules") -> Limits:
        """The usual stake is the printed game's, so that no edition can move its own limit."""
        by_table = read_toml(STAKE_LIMITS)[nearest_printed(table_rules.rule_set).name]
        stake = by_table[str(table_rules.players)] if self.max_stake is None else self.max_stake
        return Limits(stake, self.max_gain, self.min_text, self.min_reach)


class JudgingOptions(LimitOptions):
    confirm: Annotated[
        str | None, Option("Judge the cards with this second player too.", "STRATEGY")
    ] = None

    def judges(self, load: "Callable[[str], Recipe]") -> "list[Recipe]":
        """The player that judges the cards, and the one that confirms, if there is one."""
        first, *second = map(load, [self.strategy, *filter(None, [self.confirm])])
        if second and second[0].key == first.key:
            raise InputError(
                f"--confirm needs a second player, and {first.name} is the first. "
                "Name another strategy."
            )
        return [first, *second]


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


class MembersFigures(TypedDict):
    """The figures that a card was judged by, from the deals that one member of a panel played."""

    stake: Estimate | None
    text: Estimate | None  # the ability value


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
    by_member: list[MembersFigures]
    depends_on_style: bool  # whether members lie clearly on both sides of a limit
    habit: str | None  # of its owner, by which it was judged, since that plays it better
    acts: Estimate | None  # the share of its owners for whom its effects ever act
    uses: Estimate | None  # how often they act for an owner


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
