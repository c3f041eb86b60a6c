"""A complete, valid set of rules."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self

from pydantic import ValidationInfo, field_validator, model_validator

from highbohn_sim.errors import InputError
from highbohn_sim.files import BadKey, Key, Model, dotted, match_name, validate
from highbohn_sim.game.rules import naming
from highbohn_sim.game.rules import parts as consistency
from highbohn_sim.game.rules.changes import (
    SECTIONS,
    TomlTable,
    apply_changes,
    check_new_entries,
    no_rules,
    split_removals,
)
from highbohn_sim.game.rules.figures import Bonus, Supply
from highbohn_sim.game.rules.parts import (
    Bean,
    Building,
    BuildingType,
    Game,
    Rulings,
    ThirdField,
    Trading,
)
from highbohn_sim.game.rules.settings import parse_setting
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
        order = naming.possible_cards(info.data.get("types", ()))
        return {card: cards[card] for card in order if card in cards} | cards

    @model_validator(mode="after")
    def _check_consistency(self) -> Self:
        consistency.check_beans(self.beans, self.game.hands)
        consistency.check_types(self.types, self.beans)
        consistency.check_buildings(self.buildings, self.types, self.beans)
        consistency.check_totals(self.buildings, self.game.turn_up)
        return self

    def check_seats(self, players: int) -> None:
        for key, figures in self.game.by_seat().items():
            if len(figures) < players:
                raise InputError(
                    f"game.{key} has figures for {len(figures)} seats, and the table has "
                    f"{players}. Give one for each seat."
                )

    def bean_name(self, text: str) -> str:
        return match_name(text, self.beans, "bean", naming.bean_aliases(self.beans))

    def type_name(self, text: str) -> str:
        return match_name(text, self.types, "building type", naming.TYPE_ALIASES)

    def card_name(self, text: str) -> str:
        return match_name(text, self.buildings, "card", naming.card_aliases())

    def rank_and_type(self, card: str) -> tuple[int, str]:
        card = self.card_name(card)
        return int(card[0]), naming.type_of(card)

    def describe(self, card: str) -> str:
        """The card's text, as it follows from its effects and points."""
        return self.buildings[self.card_name(card)].describe()

    def field_names(self) -> list[str]:
        """The three ordinary fields, then one for each type that has an extra field."""
        return [*naming.ORDINARY_FIELDS, *self._extra_fields().values()]

    def extra_field_of(self, building_type: str) -> str:
        fields = self._extra_fields()
        what = "building type with an extra field"
        return fields[match_name(building_type, fields, what, naming.TYPE_ALIASES)]

    def _extra_fields(self) -> dict[str, str]:
        cards = [card for card, b in self.buildings.items() if b.abilities("extra_field")]
        return naming.extra_field_names(dict.fromkeys(map(naming.type_of, cards)))

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON. Keep its keys unsorted: the order of the beans decides the deals."""
        # What stands at its default is left out, so a new key leaves old fingerprints alone.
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
            paid_in = rules.types[naming.type_of(card)].bean
            return building.price, paid_in, building.scores, building.effects

        return [
            card
            for card in self.buildings
            if card not in other.buildings or face(self, card) != face(other, card)
        ]

    def touched_cards(self, other: "RuleSet") -> list[str]:
        """The cards here that differ there, or whose bean does: one they cost or act on."""

        def context(rules: RuleSet, card: str) -> list[object]:
            building, paid_in = rules.buildings[card], rules.types[naming.type_of(card)].bean
            acts_on = [rules.beans.get(effect.bean or "") for effect in building.effects]
            return [building, paid_in, rules.beans[paid_in], acts_on]

        return [
            card
            for card in self.buildings
            if card not in other.buildings or context(self, card) != context(other, card)
        ]


def derive(parent: RuleSet | None, changes: Sequence[TomlTable], name: str, source: str) -> RuleSet:
    """The parent's rules after the changes. Errors name `source`."""
    rules = parent.to_dict() if parent else no_rules()
    try:
        if parent is None:
            changes = [step for change in changes for step in split_removals(change)]
        for change in changes:
            apply_changes(rules, change)
        check_new_entries(rules)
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
