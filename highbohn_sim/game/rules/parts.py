"""The tables of a rules file, and the names of their beans, types, cards and fields."""

from collections.abc import Collection, Iterable
from itertools import chain, count
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from highbohn_sim.files import BadKey, Model, fold
from highbohn_sim.game.rules import limits
from highbohn_sim.game.rules.effects import Ability, Effect, Trigger
from highbohn_sim.game.rules.limits import Beanometer, Exhaustions, HalfPoints, Points, Thalers
from highbohn_sim.words import counted

ORDINARY_FIELDS = ("first", "second", "third")
TYPE_ALIASES = {"Indian tipi": "Tipi"}  # As printed on the cards.
_RANKS = range(1, limits.RANKS + 1)

Hand = Annotated[int, Field(ge=0, le=limits.MAX_HAND)]


class Bean(Model):
    count: int = Field(ge=1, le=limits.MAX_DECK)
    beanometer: Beanometer


class BuildingType(Model):
    bean: str  # The kind of thaler that buys it.


class Building(Model):
    """A card. One named effect, or none, is kept as `ability`, and all else as a list."""

    name: str | None = None  # Shown in place of its rank and type.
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


def bean_aliases(beans: Iterable[str]) -> dict[str, str]:
    return {f"{bean} {word}": bean for bean in beans for word in ("bean", "beans")}


def card_aliases() -> dict[str, str]:
    return {f"{r} {alias}": f"{r} {name}" for alias, name in TYPE_ALIASES.items() for r in _RANKS}


def possible_cards(types: Iterable[str]) -> list[str]:
    """Every card that these types could have, by type and then by rank."""
    return [f"{rank} {name}" for name in types for rank in _RANKS]


def type_of(card: str) -> str:
    return card.partition(" ")[2]


def extra_field_names(types: Collection[str]) -> dict[str, str]:
    """A one-word name for each type's field: its last word, or more where that is taken."""
    taken = {*ORDINARY_FIELDS, "store"}
    names = {}
    for type_name in types:
        words = type_name.lower().split()
        whole = "-".join(words)
        options = chain([words[-1], whole], (f"{whole}-{number}" for number in count(2)))
        names[type_name] = next(name for name in options if fold(name) and fold(name) not in taken)
        taken.add(fold(names[type_name]))
    return names
