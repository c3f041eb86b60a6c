"""Lays a rules file or a setting over its parent's rules.

Rules are plain tables here. Names are resolved and tables merged; `RuleSet` then judges the values.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from highbohn_sim.files import BadKey, Key, find_name, match_keys, whole_number_keys
from highbohn_sim.files.counts import both_readings
from highbohn_sim.files.model import respell
from highbohn_sim.files.names import suggest
from highbohn_sim.game.rules import limits, naming
from highbohn_sim.game.rules.effects import ABILITY_KINDS, Ability
from highbohn_sim.game.rules.figures import TABLE_SIZES
from highbohn_sim.game.rules.parts import Game, Rulings, ThirdField, Trading
from highbohn_sim.game.rules.triggers import Trigger

TomlTable = dict[str, Any]

_SETTINGS = {
    "game": Game.model_fields,
    "third_field": ThirdField.model_fields,
    "rulings": Rulings.model_fields,
    "trading": Trading.model_fields,
}
ENTRY_KEYS = {
    "beans": ["count", "beanometer"],
    "types": ["bean"],
    "buildings": ["price", "points", "ability", "effects"],
}
SECTIONS = (*_SETTINGS, "supply", "bonus", *ENTRY_KEYS)
_MOST_ENTRIES = 2 * limits.MAX_TYPES * limits.RANKS  # Every card removed, and as many added.
_NO_ABILITY = {"kind": "none"}


class Edit(dict[str, Any]):
    """Entries that join a beanometer, a bonus table or a list, and do not replace it."""


def no_rules() -> TomlTable:
    return {section: {} for section in SECTIONS}


def apply_changes(rules: TomlTable, changes: TomlTable) -> None:
    changes = match_keys(changes, SECTIONS)
    for section, known in _SETTINGS.items():
        given = _keys(changes.get(section, {}), known, (section,))
        if "exhaustions" in given:
            old = rules[section].get("exhaustions", {})
            given["exhaustions"] = _by_players(old, given["exhaustions"], (section, "exhaustions"))
        rules[section].update(given)
    if "supply" in changes:
        rules["supply"] = _by_players(rules["supply"], changes["supply"], ("supply",))
    if "bonus" in changes:
        rules["bonus"] = _steps(rules["bonus"], changes["bonus"], ("bonus",))
    removed_beans = _change_beans(rules, changes.get("beans", {}))
    removed_types = _change_types(rules, changes.get("types", {}), removed_beans)
    _change_buildings(rules, changes.get("buildings", {}), removed_types)


def split_removals(changes: TomlTable) -> list[TomlTable]:
    """For a file without a parent: first what it defines, then what it marks as removed."""
    defined = match_keys(changes, SECTIONS)
    removed: TomlTable = {}
    for section, known in ENTRY_KEYS.items():
        entries = _entries(defined.get(section, {}), section, str)
        defined[section], removed[section] = entries, {}
        for name, given in entries.items():
            if given.get("remove") is True or _has_no_cards(given):
                removed[section][name] = {"remove": True}
                entries[name] = {key: given[key] for key in known if given.get(key)}
    return [defined, removed]


def check_new_entries(rules: TomlTable) -> None:
    """An incomplete bean or type is more often a misspelt one than a new one."""
    for section, noun in [("beans", "bean"), ("types", "type")]:
        needs = ENTRY_KEYS[section]
        complete = [name for name, entry in rules[section].items() if entry.keys() >= set(needs)]
        for name in rules[section]:
            if name not in complete:
                raise BadKey(
                    (section, name),
                    f"unknown {noun}. {suggest(name, complete)} "
                    f"A new {noun} needs {' and '.join(needs)}.",
                )


def _change_beans(rules: TomlTable, changes: object) -> set[str]:
    beans, removed = rules["beans"], set()
    entries = _entries(changes, "beans", lambda name: _bean(name, beans))
    for name, given in entries.items():
        at = ("beans", name)
        if _has_no_cards(given):
            given = {"remove": True}
        if _removes(given, beans, at):
            removed.add(name)
            del beans[name]
            continue
        _update(beans.setdefault(name, {}), given, at)
    return removed


def _change_types(rules: TomlTable, changes: object, removed_beans: set[str]) -> set[str]:
    types, before = rules["types"], set(rules["types"])

    def spell(name: str) -> str:
        return find_name(name, types, naming.TYPE_ALIASES) or " ".join(name.split())

    entries = _entries(changes, "types", spell)
    for name, given in entries.items():
        if _removes(given, types, ("types", name)):
            del types[name]
        else:
            types.setdefault(name, {}).update(_with_bean_spelt(given, rules["beans"]))
    for name in before - entries.keys():
        if any(types[name].get("bean") == bean for bean in removed_beans):
            del types[name]
    return before.difference(types)


def _change_buildings(rules: TomlTable, changes: object, removed_types: set[str]) -> None:
    buildings = rules["buildings"]
    possible = naming.possible_cards([*rules["types"], *sorted(removed_types)])

    def spell(name: str) -> str:
        card = find_name(name, possible, naming.card_aliases())
        if card is None:
            raise BadKey(
                ("buildings", name),
                f"unknown card. {suggest(name, possible)} "
                f"A card's name is a rank from 1 to {limits.RANKS} and one of the types.",
            )
        return card

    for card, given in _entries(changes, "buildings", spell).items():
        at = ("buildings", card)
        if _removes(given, buildings, at):
            del buildings[card]
            continue
        if naming.type_of(card) in removed_types:
            raise BadKey(at, "this card leaves the game with its type or bean. Drop the change.")
        building = buildings.setdefault(card, {"price": int(card[0]), "ability": _NO_ABILITY})
        if "effects" in given:
            given["effects"] = _effects(
                building, given["effects"], rules["beans"], (*at, "effects")
            )
            building.pop("ability", None)
        if "ability" in given:
            building.pop("effects", None)
            old, new = building.get("ability", _NO_ABILITY), given["ability"]
            given["ability"] = _ability(old, new, rules["beans"], (*at, "ability"))
        building.update(given)
    for card in [card for card in buildings if naming.type_of(card) in removed_types]:
        del buildings[card]


def _effects(building: TomlTable, new: object, beans: TomlTable, at: Key) -> list[TomlTable]:
    """A list replaces all effects. A table changes those that it numbers, from 1."""
    if isinstance(new, list):
        return [_effect({}, each, beans, (*at, number)) for number, each in enumerate(new, 1)]
    if not isinstance(new, dict) or not all(str(key).strip().isdigit() for key in new):
        raise BadKey(at, 'must be a list in [ ], as in [{ kind = "peek" }].')
    effects = list(building.get("effects") or [building.get("ability", _NO_ABILITY)])
    for number, change in whole_number_keys(new, at).items():
        if not 1 <= number <= len(effects):
            raise BadKey((*at, number), f"the card's effects run from 1 to {len(effects)}.")
        effects[number - 1] = _effect(effects[number - 1], change, beans, (*at, number))
    return effects


def _effect(old: TomlTable, new: object, beans: TomlTable, at: Key) -> TomlTable:
    keys = [] if isinstance(new, str) else list(_table(new, at))
    has_kind, has_when = (find_name(key, keys) is not None for key in ("kind", "when"))
    if has_kind and has_when:
        raise BadKey(at, "has both kind and when. Make it two effects, or drop one key.")
    if isinstance(new, str) or has_kind or ("kind" in old and not has_when):
        return _ability(old if "kind" in old else _NO_ABILITY, new, beans, at)
    given = _with_bean_spelt(_keys(new, Trigger.model_fields, at), beans)
    return given if "kind" in old else old | given


def _ability(old: TomlTable, new: object, beans: TomlTable, at: Key) -> TomlTable:
    given = _keys({"kind": new} if isinstance(new, str) else new, Ability.model_fields, at)
    kind = given.pop("kind", old["kind"])
    if isinstance(kind, str):
        kind = find_name(kind, ABILITY_KINDS) or kind
    ability = dict(old) if kind == old["kind"] else {"kind": kind}
    _update(ability, _with_bean_spelt(given, beans), at)
    bean = ability.get("bean")
    if kind == "extra_field" and isinstance(bean, str) and bean not in beans:
        ability["bean"] = None if find_name(bean, ["any"]) else bean
    return ability


def _update(entry: TomlTable, given: TomlTable, at: Key) -> None:
    for key, value in given.items():
        entry[key] = _steps(entry.get(key), value, (*at, key)) if key == "beanometer" else value


def _steps(old: object, new: object, at: Key) -> object:
    if isinstance(new, Edit) and isinstance(old, dict):
        return whole_number_keys(old, at) | whole_number_keys(new, at)
    return new


def _by_players(old: TomlTable, new: object, at: Key) -> dict[int, Any]:
    if isinstance(new, dict):
        return whole_number_keys(old, at) | whole_number_keys(new, at)
    if type(new) is not int:
        problem = "must be a whole number, or a table by players such as { 5 = 4 }."
        raise BadKey(at, both_readings(new) or problem)
    return dict.fromkeys(TABLE_SIZES, new)


def _has_no_cards(bean: TomlTable) -> bool:
    return type(bean.get("count")) is int and bean["count"] == 0


def _removes(given: TomlTable, present: TomlTable, at: tuple[str, str]) -> bool:
    remove = given.pop("remove", False)
    if not isinstance(remove, bool):
        raise BadKey((*at, "remove"), "must be true or false, without quotes.")
    if remove and given:
        raise BadKey(at, f"is both removed and changed. Drop remove, or {' and '.join(given)}.")
    if remove and at[1] not in present:
        raise BadKey(at, f"cannot be removed, as it is not in the game. {suggest(at[1], present)}")
    return remove


def _entries(changes: object, section: str, spell: Callable[[str], str]) -> dict[str, TomlTable]:
    table = _table(changes, (section,))
    if len(table) > _MOST_ENTRIES:
        problem = f"{len(table)} entries are more than any game holds. Remove some."
        raise BadKey((section,), problem)
    return {
        name: _keys(given, [*ENTRY_KEYS[section], "remove"], (section, name))
        for name, given in respell(table, spell, (section,)).items()
    }


def _keys(value: object, known: Iterable[str], at: Key) -> TomlTable:
    known = list(known)
    return match_keys(_table(value, at, f" Its keys are {', '.join(known)}."), known, at)


def _table(value: object, at: Key, hint: str = "") -> TomlTable:
    if not isinstance(value, dict):
        raise BadKey(at, f"must be a table of keys and values.{hint}")
    return value


def _bean(name: str, beans: Mapping[str, Any]) -> str:
    return find_name(name, beans, naming.bean_aliases(beans)) or " ".join(name.split())


def _with_bean_spelt(given: TomlTable, beans: TomlTable) -> TomlTable:
    bean = given.get("bean")
    return given | {"bean": _bean(bean, beans)} if isinstance(bean, str) else given
