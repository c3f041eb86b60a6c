"""A complete set of rules, with the checks that span its tables and the ways to compare two."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, Self

from pydantic import ValidationInfo, field_validator, model_validator

from highbohn_sim.errors import InputError
from highbohn_sim.files import BadKey, Key, Model, dotted, fold, match_name, quoted, validate
from highbohn_sim.files.names import find_name, suggest
from highbohn_sim.game.rules import limits
from highbohn_sim.game.rules.changes import (
    SECTIONS,
    TomlTable,
    merged,
    parse_setting,
)
from highbohn_sim.game.rules.limits import Bonus, Supply
from highbohn_sim.game.rules.parts import (
    ORDINARY_FIELDS,
    TYPE_ALIASES,
    Bean,
    Building,
    BuildingType,
    Game,
    Rulings,
    ThirdField,
    Trading,
    bean_aliases,
    card_aliases,
    extra_field_names,
    possible_cards,
    type_of,
)
from highbohn_sim.game.rules.writing import write_rules


class RuleSet(Model):
    """Everything that decides how a game is played. Beans and types keep their written order."""

    name: str
    beans: dict[str, Bean]
    types: dict[str, BuildingType]
    buildings: dict[str, Building]
    bonus: Bonus
    supply: Supply
    game: Game
    third_field: ThirdField
    rulings: Rulings
    trading: Trading

    @field_validator("buildings")
    @classmethod
    def _order_cards(cls, cards: dict[str, Building], info: ValidationInfo) -> dict[str, Building]:
        order = possible_cards(info.data.get("types", ()))
        return {card: cards[card] for card in order if card in cards} | cards

    @model_validator(mode="after")
    def _check_consistency(self) -> Self:
        _check_beans(self.beans, self.game.hands)
        _check_names("types", self.types, limits.MAX_TYPES)
        for name, building_type in self.types.items():
            _check_bean(("types", name, "bean"), building_type.bean, self.beans)
        _check_buildings(self.buildings, self.types, self.beans)
        _check_totals(self.buildings, self.game.turn_up)
        return self

    def check_seats(self, players: int) -> None:
        for key, figures in self.game.by_seat().items():
            if len(figures) < players:
                raise InputError(
                    f"game.{key} has figures for {len(figures)} seats, and the table has "
                    f"{players}. Give one for each seat."
                )

    def bean_name(self, text: str) -> str:
        return match_name(text, self.beans, "bean", bean_aliases(self.beans))

    def type_name(self, text: str) -> str:
        return match_name(text, self.types, "building type", TYPE_ALIASES)

    def card_name(self, text: str) -> str:
        """The card's rank and type, as in "3 Bank", from any spelling or from its own name."""
        by_name = {name: card for card, name in self.own_names.items()}
        return match_name(text, self.buildings, "card", by_name | card_aliases())

    def cards_named(self, texts: Iterable[str]) -> list[str]:
        """In the order of the rules. A type stands for all of its cards."""
        types = {text: find_name(text, self.types, TYPE_ALIASES) for text in texts}
        named = {found or self.card_name(text) for text, found in types.items()}
        return [card for card in self.buildings if named & {card, type_of(card)}]

    @property
    def own_names(self) -> dict[str, str]:
        """Those of the cards that have one."""
        return {card: each.name for card, each in self.buildings.items() if each.name}

    def shown(self, card: str) -> str:
        return self.buildings[card].name or card

    def rank_and_type(self, card: str) -> tuple[int, str]:
        card = self.card_name(card)
        return int(card[0]), type_of(card)

    def describe(self, card: str) -> str:
        """The card's text, as it follows from its effects and points."""
        return self.buildings[self.card_name(card)].describe()

    def field_names(self) -> list[str]:
        """The three ordinary fields, then one for each type that has an extra field."""
        return [*ORDINARY_FIELDS, *self._extra_fields().values()]

    def extra_field_of(self, building_type: str) -> str:
        fields = self._extra_fields()
        what = "building type with an extra field"
        return fields[match_name(building_type, fields, what, TYPE_ALIASES)]

    def _extra_fields(self) -> dict[str, str]:
        cards = [card for card, b in self.buildings.items() if b.abilities("extra_field")]
        return extra_field_names(dict.fromkeys(map(type_of, cards)))

    def to_dict(self) -> dict[str, Any]:
        """Plain data without defaults. Keep it unsorted: the beans' order decides the deals."""
        return self.model_dump(mode="json", by_alias=True, exclude_defaults=True)

    def in_full(self) -> dict[str, Any]:
        """The same, with the game's settings that stand at their defaults."""
        return self.to_dict() | {"game": self.game.model_dump(mode="json")}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        return validate(cls, dict(data), "saved rules")

    def to_toml(self) -> str:
        """A rules file that states everything and loads as the same game."""
        return write_rules(self.in_full())

    def with_settings(self, settings: Sequence[str]) -> "RuleSet":
        """These rules after each KEY=VALUE in turn. Only the outcome has to be valid."""
        if not settings:
            return self
        return derive(self, [parse_setting(text) for text in settings], self.name, "--set")

    def is_same_game(self, other: "RuleSet") -> bool:
        return not self.differences(other)

    def differences(self, other: "RuleSet") -> list[tuple[str, Any, Any]]:
        """Each key that differs, with the value here and there. None means that it is absent."""
        own, theirs = self.in_full(), other.in_full()
        for card in self.buildings.keys() & other.buildings.keys():
            _write_alike(own["buildings"][card], theirs["buildings"][card])
        return [
            found
            for section in SECTIONS
            for found in _differences((section,), own[section], theirs[section])
        ]

    def changed_cards(self, other: "RuleSet") -> list[str]:
        """The cards here that are new, or that would be printed otherwise there."""

        def face(rules: RuleSet, card: str) -> tuple[object, ...]:
            building = rules.buildings[card]
            paid_in = rules.types[type_of(card)].bean
            return building.name, building.price, paid_in, building.scores, building.effects

        return self._cards_unlike(other, face)

    def touched_cards(self, other: "RuleSet") -> list[str]:
        """The cards here that differ there, or whose bean does: one they cost or act on."""

        def context(rules: RuleSet, card: str) -> list[object]:
            building, paid_in = rules.buildings[card], rules.types[type_of(card)].bean
            acts_on = [rules.beans[bean] for effect in building.effects for bean in effect.beans]
            unnamed = building.model_copy(update={"name": None})
            return [unnamed, paid_in, rules.beans[paid_in], acts_on]

        return self._cards_unlike(other, context)

    def _cards_unlike(self, other: "RuleSet", aspect: Callable[["RuleSet", str], Any]) -> list[str]:
        shared = self.buildings.keys() & other.buildings.keys()
        alike = {card for card in shared if aspect(self, card) == aspect(other, card)}
        return [card for card in self.buildings if card not in alike]


def derive(parent: RuleSet | None, changes: Sequence[TomlTable], name: str, source: str) -> RuleSet:
    """The parent's rules after the changes. Errors name `source`."""
    try:
        rules = merged(parent.to_dict() if parent else None, changes)
    except BadKey as problem:
        raise problem.found_in(source) from None
    return validate(RuleSet, rules | {"name": name}, source)


def _write_alike(one: TomlTable, other: TomlTable) -> None:
    """Two versions of a card use the same keys, so that each change has a before and an after."""
    for card, counterpart in (one, other), (other, one):
        if "points" in counterpart:
            card.setdefault("points", card["price"])
        if "effects" in counterpart and "ability" in card:
            ability = card.pop("ability")
            card["effects"] = [] if ability["kind"] == "none" else [ability]


def _differences(key: Key, own: Any, theirs: Any) -> Iterator[tuple[str, Any, Any]]:
    if own == theirs:
        return
    if isinstance(own, dict) and isinstance(theirs, dict) and not _reads_whole(key, own, theirs):
        for name in own | theirs:
            yield from _differences((*key, name), own.get(name), theirs.get(name))
    else:
        yield dotted(key), own, theirs


def _reads_whole(key: Key, own: TomlTable, theirs: TomlTable) -> bool:
    """Steps mean little one by one, and so do the figures of two different abilities."""
    if len(key) > 2 and key[-1] == "ability":
        return bool(own["kind"] != theirs["kind"])
    return key == ("bonus",) or (len(key) > 2 and key[-1] == "beanometer")


def _check_beans(beans: Mapping[str, Bean], hands: Sequence[int]) -> None:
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


def _check_buildings(
    buildings: Mapping[str, Building], types: Collection[str], beans: Collection[str]
) -> None:
    possible = possible_cards(types)
    taken = {fold(each): each for each in (*possible, *types, "third field")}
    for card, building in buildings.items():
        if card not in possible:
            raise BadKey(("buildings", card), f"unknown card. {suggest(card, possible)}")
        if building.name is not None:
            key = "buildings", card, "name"
            _check_name(key, building.name)
            if (other := taken.setdefault(fold(building.name), card)) != card:
                raise BadKey(key, f"that already names the {other}. Choose another name.")
        for number, effect in enumerate(building.listed or building.effects, 1):
            for bean in effect.beans:
                place: Key = ("ability",) if building.ability else ("effects", number)
                _check_bean(("buildings", card, *place, "bean"), bean, beans)


def _check_totals(buildings: Mapping[str, Building], turn_up: int) -> None:
    """What adds up must fit the engine's buffers, whichever card of each type a player buys."""

    def most(kind: str) -> int:
        by_type: dict[str, int] = {}
        for card, building in buildings.items():
            own = sum(ability.cards or 1 for ability in building.abilities(kind))
            by_type[type_of(card)] = max(by_type.get(type_of(card), 0), own)
        return sum(by_type.values())

    fields, turned_up = len(ORDINARY_FIELDS) + most("extra_field"), turn_up + most("extra_turn_up")
    for total, limit, what, mend in (
        (fields, limits.MAX_FIELDS, "fields", "Give fewer types an extra_field."),
        (most("store"), limits.MAX_STORE, "stored beans", "Make the stores smaller."),
        (turned_up, limits.MAX_TURNED_UP, "cards turned up", "Lower an extra_turn_up."),
    ):
        if total > limit:
            problem = f"one player could have {total} {what}, and the limit is {limit}. {mend}"
            raise BadKey(("buildings",), problem)
    meters = sum(
        len(each.abilities(k)) for each in buildings.values() for k in ("beanometer", "stew")
    )
    if meters > limits.MAX_CARD_METERS:
        problem = f"the cards have {meters} beanometers, and the limit is {limits.MAX_CARD_METERS}."
        raise BadKey(("buildings",), problem)


def _check_bean(key: Key, bean: str, beans: Collection[str]) -> None:
    if bean not in beans:
        raise BadKey(key, f"these rules have no bean {quoted(bean)}. {suggest(bean, beans)}")


def _check_names(section: str, names: Collection[str], limit: int) -> None:
    if len(names) > limit:
        raise BadKey((section,), f"there are {len(names)}, and the limit is {limit}. Remove some.")
    seen: dict[str, str] = {}
    for name in names:
        _check_name((section, name), name)
        if (other := seen.setdefault(fold(name), name)) != name:
            raise BadKey((section, name), f"this is the same name as {quoted(other)}. Keep one.")


def _check_name(key: Key, name: str) -> None:
    if not (name.isprintable() and fold(name) and len(name) <= limits.MAX_NAME):
        needs = f"1 to {limits.MAX_NAME} printable characters"
        raise BadKey(key, f"a name needs {needs}, unlike {quoted(name)}. Rename it.")
