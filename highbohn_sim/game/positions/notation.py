"""The keys of a position file, and beans, fields and cards as people write them."""

import contextlib
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import pydantic

from highbohn_sim.compiled import bits
from highbohn_sim.errors import InputError
from highbohn_sim.files import Model, find_name, match_name, quoted
from highbohn_sim.game.engine.answers import RULES_BROKEN, STORE, Fault
from highbohn_sim.game.engine.table import Field, Seat, Table, card_of_trigger, trigger_at
from highbohn_sim.game.rules import RuleSet, limits
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.effects import LATER
from highbohn_sim.game.rules.parts import extra_field_names
from highbohn_sim.game.rules.tables import Ability
from highbohn_sim.game.rules.warnings import overlaps_of
from highbohn_sim.words import counted

MAX_EXTRA = MAX_TURN = 1_000_000
Cards = Annotated[int, pydantic.Field(ge=0, le=limits.MAX_DECK)]
FROM_STORE = " from store"
_SOURCE = re.compile(r"(.+?) from (?:the )?(hand|store|place ([0-9]{1,3}))", re.IGNORECASE)


class _WithPiles(Model):
    @pydantic.model_validator(mode="before")
    @classmethod
    def _read_sizes(cls, data: Any) -> Any:
        """`hand = 5` is short for `hand_size = 5`, and likewise for the deck and thalers."""
        if not isinstance(data, dict):
            return data
        piles = [pile for pile in ("hand", "deck", "thalers") if pile in cls.model_fields]
        return {
            f"{key}_size"
            if type(value) is int and find_name(key, piles) and f"{key}_size" not in data
            else key: value
            for key, value in data.items()
        }


class SeatFile(_WithPiles):
    hand: list[str] = []
    hand_size: Cards | None = None
    fields: dict[str, str] = {}
    buildings: list[str] = []
    thalers: dict[str, Cards] = {}
    thalers_size: Cards = 0  # of unknown kinds
    locked: Cards = 0
    store: list[str] = []
    aside: list[str] = []
    extra: int = pydantic.Field(0, ge=-MAX_EXTRA, le=MAX_EXTRA)
    used: dict[str, int | list[int]] = {}
    used_this_turn: dict[str, int | list[int]] = {}
    # These follow from the rest. They are accepted, and checked, because `--json` prints them.
    cash: int | None = None
    handicap: float | None = None
    score: float | None = None


class PositionFile(_WithPiles):
    """What a position file may hold."""

    rules: str = "highbohn"
    set: list[str] = []
    players: int | None = pydantic.Field(None, ge=limits.MIN_PLAYERS, le=limits.MAX_PLAYERS)
    active: int = pydantic.Field(1, ge=1)
    turn: int | None = pydantic.Field(None, ge=1, le=MAX_TURN)
    phase: int = pydantic.Field(1, ge=0, le=4)
    exhausted: int = pydantic.Field(0, ge=0, le=limits.MAX_DECK)
    final_round: bool | None = None
    planted: int = pydantic.Field(0, ge=0)
    turned_up: list[str] = []
    deck: list[str] | None = None
    deck_size: Cards | None = None
    full_deck: Cards | None = None
    discard: dict[str, Cards] | None = None
    closed: list[str] = []
    for_sale: list[str] | None = None
    # What is under way.
    banks_done: list[str] = []
    drawer: int | None = None
    drawn: Cards | None = None
    closing: list[str] = []
    last_chance: list[int] = []
    last_call: list[int] | None = None
    last_round: list[int] | None = None
    moves: list[str] = []
    seats: list[SeatFile] = []


@dataclass(frozen=True)
class Crop:
    """The cards on a field."""

    beans: list[int]
    is_stew: bool


@dataclass(frozen=True)
class Pick:
    """A card, and where it is to come from if that was said."""

    bean: int
    pile: str | None = None  # "hand" or "store"
    place: int | None = None  # in the hand, from 0


@contextlib.contextmanager
def at(place: str) -> Iterator[None]:
    """Says where in the file an error arose."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def obey(fault: int) -> None:
    """Raise the rule that an engine function returned, if it did."""
    if fault:
        raise InputError(f"{RULES_BROKEN[Fault(fault)]}.")


def require(condition: object, rule: str) -> None:
    if not condition:
        raise InputError(f"{rule}.")


def tidy(text: str) -> str:
    return " ".join(text.split())


class Notation:
    """Reads names as the engine's numbers under one rule set, and writes them back."""

    def __init__(self, rule_set: RuleSet) -> None:
        self.rule_set, self.names = rule_set, Names.of(rule_set)
        fields = self.names.fields
        self._field_aliases = {f"{name} field": name for name in fields}
        self._field_aliases |= extra_field_names(rule_set.types) | {"General Store": "store"}

    def bean(self, text: str) -> int:
        return self.names.beans.index(self.rule_set.bean_name(text.strip()))

    def card(self, text: str) -> int:
        return self.names.card(self.rule_set.card_name(text))

    def building_type(self, text: str) -> int:
        return self.names.types.index(self.rule_set.type_name(text))

    def field(self, text: str) -> int:
        fields = self.names.fields
        return fields.index(match_name(text, fields, "field", self._field_aliases))

    def is_place(self, text: str) -> bool:
        return find_name(text, [*self.names.fields, "store"], self._field_aliases) is not None

    def place(self, text: str) -> int:
        """A field, or the store."""
        name = match_name(text, [*self.names.fields, "store"], "field", self._field_aliases)
        return STORE if name == "store" else self.names.fields.index(name)

    def beans(self, text: str, separator: str = ",") -> list[int]:
        """From "2 red, blue"."""
        beans: list[int] = []
        for part in text.split(separator):
            found = re.fullmatch(r"([0-9]{1,9}) ?(\D.*)", tidy(part))
            count, name = (int(found[1]), found[2]) if found else (1, part)
            require(count, f"{quoted(part.strip())} counts no cards")
            require(len(beans) + count <= limits.MAX_DECK, "that is more cards than any game has")
            beans += [self.bean(name)] * count
        return beans

    def picks(self, text: str) -> list[Pick]:
        """From "2 red, blue from store, soy from place 4"."""
        picks = []
        for part in text.split(","):
            if found := _SOURCE.fullmatch(tidy(part)):
                pile = "store" if found[2].lower() == "store" else "hand"
                place = int(found[3]) - 1 if found[3] else None
                picks += [Pick(bean, pile, place) for bean in self.beans(found[1])]
            else:
                picks += map(Pick, self.beans(part))
        return picks

    def crop(self, text: str) -> Crop:
        """From "", "3 green + 1 soy" or "stew: blue, red"."""
        if stew := re.fullmatch(r"stew ?:(.*)", tidy(text), re.IGNORECASE):
            beans = self.beans(stew[1])
            require(len(beans) > 1, "a stew has at least two beans")
            return Crop(beans, is_stew=True)
        return Crop(self.beans(text, "+") if text.strip() else [], is_stew=False)

    def write_crop(self, field: Field) -> str:
        beans = self.names.beans
        if field.stew:
            return "stew: " + ", ".join(self.write_beans(bits(field.stew)))
        hosts = f"{field.size - field.guests} {beans[field.bean]}" if field.size else ""
        return f"{hosts} + {field.guests} {beans[field.guest]}" if field.guests else hosts

    def write_beans(self, beans: Iterable[int]) -> list[str]:
        return [self.names.beans[bean] for bean in beans]

    def write_counts(self, counts: Iterable[int]) -> dict[str, int]:
        return {name: n for name, n in zip(self.names.beans, counts, strict=False) if n}


Uses = int | list[int]  # a list where a card has several effects with a limit


# By the key that counts them: the limit on an effect's uses, and the seat's row of those.
USES = {"used": ("limit", "fired"), "used_this_turn": ("per_turn", "fired_this_turn")}


def _limited(table: Table, seat: Seat, key: str) -> dict[int, list[int]]:
    """By card: the places of its effects that have such a limit, in the order listed."""
    places: dict[int, list[int]] = {}
    for place in sorted(range(seat.trigger_count), key=lambda place: seat.triggers[place]):
        if getattr(trigger_at(table, seat, place), USES[key][0]):
            places.setdefault(card_of_trigger(seat, place), []).append(place)
    return places


def write_uses(table: Table, seat: Seat, notation: Notation, key: str) -> dict[str, Uses]:
    uses: dict[str, Uses] = {}
    for card, places in _limited(table, seat, key).items():
        counts = [getattr(seat, USES[key][1])[place] for place in places]
        uses[notation.names.cards[card]] = counts if counts[1:] else counts[0]
    return uses


def read_uses(
    table: Table, seat: Seat, notation: Notation, key: str, uses: Mapping[str, Uses]
) -> None:
    limited, cards = _limited(table, seat, key), [notation.card(name) for name in uses]
    require(len(set(cards)) == len(cards), "a card is given twice. Keep one")
    for card, given in zip(cards, uses.values(), strict=True):
        name, counts = notation.names.cards[card], [given] if isinstance(given, int) else given
        require(card in limited, f"this seat has no {name} whose effect has a {USES[key][0]}")
        effects = counted(len(limited[card]), "effect")
        require(
            len(counts) == len(limited[card]),
            f"the {name} has {effects} with a {USES[key][0]}. Give one count for each",
        )
        for place, count in zip(limited[card], counts, strict=True):
            limit = getattr(trigger_at(table, seat, place), USES[key][0])
            require(0 <= count <= limit, f"the {name} is used 0 to {limit} times, not {count}")
            getattr(seat, USES[key][1])[place] = count
            table.has_turn_counts |= key == "used_this_turn"


def write_buildings(seat: Seat, notation: Notation) -> list[str]:
    """In the order of purchase where that can matter, and else as the rules list them."""
    bought, names = list(seat.bought)[: seat.building_count], notation.names.cards
    overlaps = overlaps_of(notation.rule_set, (names[card] for card in bought))
    is_ordered = seat.abilities >> Ability.TRIGGERED & 1 or any(
        overlap.outcome == LATER for overlap in overlaps
    )
    return [names[card] for card in (bought if is_ordered else sorted(bought))]
