"""Checks that span several tables of a rule set."""

from collections.abc import Collection, Mapping

from highbohn_sim.files import BadKey, Key, fold, quoted
from highbohn_sim.files.names import suggest
from highbohn_sim.rules import limits
from highbohn_sim.rules.naming import ORDINARY_FIELDS, possible_cards, type_of
from highbohn_sim.rules.parts import Bean, Building, BuildingType


def check_beans(beans: Mapping[str, Bean], hand: int) -> None:
    _check_names("beans", beans, limits.MAX_KINDS)
    for name in beans:
        if name[0].isdigit() or set(name) & set(",:+"):
            raise BadKey(
                ("beans", name),
                "a bean's name cannot start with a digit or hold a comma, colon or plus, "
                "which positions use. Rename it.",
            )
    deck = sum(bean.count for bean in beans.values())
    dealt = limits.MAX_PLAYERS * hand
    if deck > limits.MAX_DECK:
        raise BadKey(
            ("beans",), f"the deck has {deck} cards. Lower the counts to {limits.MAX_DECK} in all."
        )
    if deck <= dealt:
        raise BadKey(
            ("beans",),
            f"a deck of {deck} cards is too small to deal {limits.MAX_PLAYERS} hands of {hand}. "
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
    with_field = set()
    largest_store = dict.fromkeys(types, 0)
    for card, building in buildings.items():
        if card not in possible:
            raise BadKey(("buildings", card), f"unknown card. {suggest(card, possible)}")
        ability, name = building.ability, type_of(card)
        if ability.bean is not None:
            _check_bean(("buildings", card, "ability", "bean"), ability.bean, beans)
        if ability.kind == "extra_field":
            with_field.add(name)
        if ability.kind == "store":
            largest_store[name] = max(largest_store[name], ability.cards or 0)
    fields = len(ORDINARY_FIELDS) + len(with_field)
    _check_total(fields, limits.MAX_FIELDS, "fields", "Give fewer types an extra_field.")
    stored = sum(largest_store.values())
    _check_total(stored, limits.MAX_STORE, "stored beans", "Make the stores smaller.")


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
