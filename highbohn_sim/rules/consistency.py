"""Checks that span several tables of a rule set."""

from collections.abc import Collection, Mapping, Sequence

from highbohn_sim.files import BadKey, Key, fold, quoted
from highbohn_sim.files.names import suggest
from highbohn_sim.rules import limits
from highbohn_sim.rules.naming import ORDINARY_FIELDS, possible_cards, type_of
from highbohn_sim.rules.parts import Bean, Building, BuildingType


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
