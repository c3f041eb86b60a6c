"""The tables of a rules file, and the checks that span several of them."""

from collections.abc import Collection, Mapping, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from highbohn_sim.files import BadKey, Key, Model, fold, quoted
from highbohn_sim.files.names import suggest
from highbohn_sim.game.rules import limits
from highbohn_sim.game.rules.effects import Ability, Effect
from highbohn_sim.game.rules.figures import (
    Beanometer,
    Exhaustions,
    HalfPoints,
    Points,
    Thalers,
    counted,
)
from highbohn_sim.game.rules.naming import ORDINARY_FIELDS, possible_cards, type_of
from highbohn_sim.game.rules.triggers import Trigger

Hand = Annotated[int, Field(ge=0, le=limits.MAX_HAND)]


class Bean(Model):
    count: int = Field(ge=1, le=limits.MAX_DECK)
    beanometer: Beanometer


class BuildingType(Model):
    bean: str  # The kind of thaler that buys it.


class Building(Model):
    """A card with at most one named effect keeps it as `ability`, as stored rules have it."""

    price: Thalers
    points: Points | None = None  # Its price, unless given.
    ability: Ability | None = None
    listed: tuple[Effect, ...] | None = Field(None, alias="effects")

    @model_validator(mode="after")
    def _settle_form(self) -> Self:
        if (self.ability is None) == (self.listed is None):
            raise BadKey((), "give either ability or effects. A list of effects holds them all.")
        effects = self.effects
        if len(effects) > limits.MAX_EFFECTS:
            problem = f"there are {len(effects)}, and a card holds at most {limits.MAX_EFFECTS}."
            raise BadKey(("effects",), problem)
        for kind in "extra_field", "close_type":
            if len(self.abilities(kind)) > 1:
                raise BadKey(("effects",), f'a card has at most one "{kind}".')
        form: dict[str, Any] = {"ability": None, "listed": effects}
        if len(effects) <= 1 and not any(isinstance(each, Trigger) for each in effects):
            form = {"ability": effects[0] if effects else Ability(kind="none"), "listed": None}
        return self.model_copy(update=form)

    @property
    def effects(self) -> tuple[Ability | Trigger, ...]:
        written = (self.ability,) if self.ability else self.listed or ()
        return tuple(each for each in written if getattr(each, "kind", "") != "none")

    @property
    def scores(self) -> int:
        return self.price if self.points is None else self.points

    @property
    def is_blank(self) -> bool:
        """Whether it has no effects, and scores just its price."""
        return not self.effects and self.scores == self.price

    def abilities(self, kind: str) -> list[Ability]:
        return [each for each in self.effects if isinstance(each, Ability) and each.kind == kind]

    def describe(self) -> str:
        sentences = [effect.describe() for effect in self.effects]
        if self.scores != self.price:
            minus = "minus " * (self.scores < 0)
            sentences.append(f"Worth {minus}{counted(abs(self.scores), 'point')}.")
        return " ".join(sentences) or Ability(kind="none").describe()


class Game(Model):
    hand: Hand | tuple[Hand, ...]  # For all, or by seat.
    plant: int = Field(ge=1, le=limits.MAX_PLANT)
    turn_up: int = Field(ge=1, le=limits.MAX_TURN_UP)
    draw: int = Field(ge=1, le=limits.MAX_DRAW)
    exhaustions: Exhaustions  # By number of players.
    handicap: tuple[HalfPoints, ...] = ()  # By seat.
    equal_turns: bool = False
    draw_by: Literal["active", "everyone"] = "active"

    @model_validator(mode="after")
    def _check_seats(self) -> Self:
        for key, figures in self.by_seat().items():
            if not limits.MIN_PLAYERS <= len(figures) <= limits.MAX_PLAYERS:
                seats = f"{limits.MIN_PLAYERS} to {limits.MAX_PLAYERS} seats"
                raise BadKey((key,), f"give a figure for each of {seats}, not {len(figures)}.")
        return self

    def by_seat(self) -> dict[str, tuple[float, ...]]:
        """The settings that are given as a list."""
        hands = {} if isinstance(self.hand, int) else {"hand": self.hand}
        return {**hands, **({"handicap": self.handicap} if self.handicap else {})}

    @property
    def hands(self) -> tuple[int, ...]:
        return (self.hand,) * limits.MAX_PLAYERS if isinstance(self.hand, int) else self.hand


class ThirdField(Model):
    price: Thalers
    from_start: bool


class Rulings(Model):
    one_field_per_kind: bool
    tie_break: Literal["cards_in_hand", "shared", "later_seat"]
    mixed_field_pays: Literal["host", "guest"]


class Trading(Model):
    favours: Literal["active", "partner", "both"]
    gifts: bool
    deal_size: int = Field(ge=1, le=2)  # 2 allows two for one.
    max_deals: int = Field(ge=0, le=limits.MAX_DEALS)  # In one turn.


def check_beans(beans: Mapping[str, Bean], hands: Sequence[int]) -> None:
    _check_names("beans", beans, limits.MAX_KINDS)
    for name in beans:
        if name[0].isdigit() or set(name) & set(",:+"):
            raise BadKey(
                ("beans", name),
                "a bean's name cannot start with a digit or hold a comma, colon or plus, "
                "which positions use. Rename it.",
            )
    deck = sum(bean.count for bean in beans.values())
    dealt = sum(hands)
    if deck > limits.MAX_DECK:
        raise BadKey(
            ("beans",), f"the deck has {deck} cards. Lower the counts to {limits.MAX_DECK} in all."
        )
    if deck <= dealt:
        raise BadKey(
            ("beans",),
            f"a deck of {deck} cards is too small to deal {len(hands)} hands of {dealt} in all. "
            f"Raise the counts to at least {dealt + 1} in all, or lower game.hand.",
        )


def check_types(types: Mapping[str, BuildingType], beans: Collection[str]) -> None:
    _check_names("types", types, limits.MAX_TYPES)
    for name, building_type in types.items():
        _check_bean(("types", name, "bean"), building_type.bean, beans)


def check_buildings(
    buildings: Mapping[str, Building], types: Collection[str], beans: Collection[str]
) -> None:
    possible = possible_cards(types)
    for card, building in buildings.items():
        if card not in possible:
            raise BadKey(("buildings", card), f"unknown card. {suggest(card, possible)}")
        for number, effect in enumerate(building.effects, 1):
            if effect.bean is not None:
                place: Key = ("ability",) if building.ability else ("effects", number)
                _check_bean(("buildings", card, *place, "bean"), effect.bean, beans)


def check_totals(buildings: Mapping[str, Building], turn_up: int) -> None:
    """What adds up must fit the engine's buffers, whichever card of each type a player buys."""

    def most(kind: str) -> int:
        by_type: dict[str, int] = {}
        for card, building in buildings.items():
            own = sum(ability.cards or 1 for ability in building.abilities(kind))
            by_type[type_of(card)] = max(by_type.get(type_of(card), 0), own)
        return sum(by_type.values())

    fields = len(ORDINARY_FIELDS) + most("extra_field")
    _check_total(fields, limits.MAX_FIELDS, "fields", "Give fewer types an extra_field.")
    _check_total(most("store"), limits.MAX_STORE, "stored beans", "Make the stores smaller.")
    turned_up = turn_up + most("extra_turn_up")
    _check_total(turned_up, limits.MAX_TURNED_UP, "cards turned up", "Lower an extra_turn_up.")
    meters = sum(
        len(each.abilities(k)) for each in buildings.values() for k in ("beanometer", "stew")
    )
    if meters > limits.MAX_CARD_METERS:
        problem = f"the cards have {meters} beanometers, and the limit is {limits.MAX_CARD_METERS}."
        raise BadKey(("buildings",), problem)


def _check_total(total: int, limit: int, what: str, mend: str) -> None:
    if total > limit:
        problem = f"one player could have {total} {what}, and the limit is {limit}. {mend}"
        raise BadKey(("buildings",), problem)


def _check_bean(key: Key, bean: str, beans: Collection[str]) -> None:
    if bean not in beans:
        raise BadKey(key, f"these rules have no bean {quoted(bean)}. {suggest(bean, beans)}")


def _check_names(section: str, names: Collection[str], limit: int) -> None:
    if len(names) > limit:
        raise BadKey((section,), f"there are {len(names)}, and the limit is {limit}. Remove some.")
    seen: dict[str, str] = {}
    for name in names:
        if not (name.isprintable() and fold(name) and len(name) <= limits.MAX_NAME):
            raise BadKey(
                (section, name),
                f"a name needs 1 to {limits.MAX_NAME} printable characters. Rename it.",
            )
        if (other := seen.setdefault(fold(name), name)) != name:
            raise BadKey((section, name), f"this is the same name as {quoted(other)}. Keep one.")
