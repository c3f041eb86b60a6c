"""Changing rules: a file or a `--set KEY=VALUE` is laid over its parent's tables.

Rules are plain tables here. Names are resolved and tables merged; `RuleSet` then judges the values.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

from highbohn_sim.errors import InputError
from highbohn_sim.files import (
    BadKey,
    Key,
    dotted,
    find_name,
    match_keys,
    parse_toml,
    quoted,
    whole_number_keys,
)
from highbohn_sim.files.counts import both_readings, refuse_decimal_commas
from highbohn_sim.files.model import respell
from highbohn_sim.files.names import suggest
from highbohn_sim.files.toml import MAX_NESTING
from highbohn_sim.game.rules import limits
from highbohn_sim.game.rules.effects import KINDS, Ability, Trigger, unknown_part
from highbohn_sim.game.rules.limits import TABLE_SIZES
from highbohn_sim.game.rules.parts import (
    TYPE_ALIASES,
    Game,
    Rulings,
    ThirdField,
    Trading,
    bean_aliases,
    card_aliases,
    possible_cards,
    type_of,
)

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
    "buildings": ["name", "price", "points", "ability", "effects"],
}
SECTIONS = (*_SETTINGS, "supply", "bonus", *ENTRY_KEYS)
_MOST_ENTRIES = 2 * limits.MAX_TYPES * limits.RANKS  # Every card removed, and as many added.
_NO_ABILITY = {"kind": "none"}

MAX_SWEEP = 24
_PART = re.compile(r"""\s*+(?:"([^"]*)"\s*|'([^']*)'\s*|([^.=]+))([.=])""")
# A shell takes the quotes out of {kind="store",cards=2}, so a bare word that is no key is text.
_BARE_WORD = re.compile(r"""("[^"]*"|'[^']*')|(?<=[=,\[])\s*+([^\W\d][^,{}\[\]="']*+)(?!=)""")


class Edit(dict[str, Any]):
    """Entries that join a beanometer, a bonus table or a list, and do not replace it."""


def merged(parent: TomlTable | None, changes: Sequence[TomlTable]) -> TomlTable:
    """The parent's tables after each of the changes, which may leave them invalid."""
    rules = parent or {section: {} for section in SECTIONS}
    for change in changes:
        for step in [change] if parent else _definitions_then_removals(change):
            _apply(rules, step)
    # An incomplete bean or type is more often a misspelt one than a new one.
    for section, noun in [("beans", "bean"), ("types", "type")]:
        needs = ENTRY_KEYS[section]
        complete = [name for name, entry in rules[section].items() if entry.keys() >= set(needs)]
        for name in rules[section]:
            if name not in complete:
                advice = f"{suggest(name, complete)} A new {noun} needs {' and '.join(needs)}."
                raise BadKey((section, name), f"unknown {noun}. {advice}")
    return rules


def parse_setting(setting: str) -> TomlTable:
    """A `--set KEY=VALUE`, as the rules file that would make the same change."""
    source, key, position = f"--set {quoted(setting)}", list[str](), 0
    while len(key) < MAX_NESTING and (part := _PART.match(setting, position)):
        key.append((part[1] or part[2] or part[3] or "").strip())
        position = part.end()
        if part[4] == "=":
            break
    text = setting[position:].strip()
    if not text or not setting.endswith("=", 0, position):
        raise InputError(f"{source}: write a setting as KEY=VALUE, such as beans.blue.count=18.")
    changes = _value(text, source)
    for name in reversed(key[1:]):
        changes = Edit({name: changes})
    return {key[0]: changes}


def parse_sweep(text: str) -> tuple[str, list[str]]:
    """The key and the distinct values of a `--sweep KEY=A,B,C`."""
    key, _, listed = text.partition("=")
    refuse_decimal_commas(listed, f"--sweep {quoted(text)}")
    values, depth = [""], 0
    for part in re.split(r"([,{}\[\]])", listed):
        depth += (part in ("{", "[")) - (part in ("}", "]"))
        if part == "," and not depth:  # one inside brackets belongs to a table or a list
            values.append("")
        else:
            values[-1] += part
    values = list(dict.fromkeys(value.strip() for value in values))
    if not key.strip() or not all(values):
        raise InputError(
            f"--sweep {quoted(text)}: write it as KEY=A,B,C, such as third_field.price=2,3,4."
        )
    if len(values) > MAX_SWEEP:
        raise InputError(f"--sweep takes at most {MAX_SWEEP} values.")
    return key.strip(), values


def _value(text: str, source: str) -> Any:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if text.startswith(("{", "[")):
        refuse_decimal_commas(text, source)
        text = _BARE_WORD.sub(_quote_word, text)
    try:
        # Inside a list, a comment or a second line after the value cannot pass unnoticed.
        (values,) = parse_toml(f"value = [{text}]", source).values()
        (value,) = values
    except ValueError:
        if text.startswith("{"):
            raise InputError(f"{source}: write a table like {{4=1,6=2}}, each key once.") from None
        return text
    return value


def _quote_word(found: re.Match[str]) -> str:
    if found[1]:
        return found[1]
    word = found[2].strip()
    return word.lower() if word.lower() in ("true", "false") else f"'{word}'"


def _apply(rules: TomlTable, changes: TomlTable) -> None:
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


def _definitions_then_removals(changes: TomlTable) -> list[TomlTable]:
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


def _change_beans(rules: TomlTable, changes: object) -> set[str]:
    """Return the beans that have left the game."""
    beans, before = rules["beans"], set(rules["beans"])
    for name, given in _entries(changes, "beans", lambda name: _bean(name, beans)).items():
        if _removes({"remove": True} if _has_no_cards(given) else given, beans, ("beans", name)):
            del beans[name]
        else:
            _update(beans.setdefault(name, {}), given, ("beans", name))
    return before.difference(beans)


def _change_types(rules: TomlTable, changes: object, removed_beans: set[str]) -> set[str]:
    """Return the types that have left the game, by themselves or with their bean."""
    types, before = rules["types"], set(rules["types"])

    def spell(name: str) -> str:
        return find_name(name, types, TYPE_ALIASES) or " ".join(name.split())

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
    possible = possible_cards([*rules["types"], *sorted(removed_types)])

    def spell(name: str) -> str:
        own_names = {str(each["name"]): card for card, each in buildings.items() if "name" in each}
        card = find_name(name, possible, own_names | card_aliases())
        if card is None:
            raise BadKey(
                ("buildings", name),
                f"unknown card. {suggest(name, possible)} "
                f"A card goes by a rank from 1 to {limits.RANKS} and one of the types.",
            )
        return card

    for card, given in _entries(changes, "buildings", spell).items():
        at = ("buildings", card)
        if _removes(given, buildings, at):
            del buildings[card]
            continue
        if type_of(card) in removed_types:
            raise BadKey(at, "this card leaves the game with its type or bean. Drop the change.")
        building = buildings.setdefault(card, {"price": int(card[0]), "ability": _NO_ABILITY})
        if "effects" in given:
            given["effects"] = _effects(
                building, given["effects"], rules["beans"], (*at, "effects")
            )
            building.pop("ability", None)
        if "ability" in given:
            given["ability"] = _sole_ability(
                building, given["ability"], rules["beans"], (*at, "ability")
            )
            building.pop("effects", None)
        building.update(given)
    for card in [card for card in buildings if type_of(card) in removed_types]:
        del buildings[card]


def _sole_ability(building: TomlTable, new: object, beans: TomlTable, at: Key) -> TomlTable:
    first, *others = _effects_of(building)
    if "kind" in first and not others:
        return _ability(first, new, beans, at)
    if isinstance(new, dict) and not find_name("kind", map(str, new)):
        key = dotted(("effects", 1, next(iter(new), "limit")))
        problem = "this card has a list of effects, and no single ability."
        raise BadKey(at, f"{problem} Change an effect by its number, as in {key}.")
    return _ability(_NO_ABILITY, new, beans, at)


def _effects_of(building: TomlTable) -> list[TomlTable]:
    return list(building.get("effects") or [building.get("ability", _NO_ABILITY)])


def _effects(building: TomlTable, new: object, beans: TomlTable, at: Key) -> list[TomlTable]:
    """A list replaces all effects. A table changes those that it numbers, from 1."""
    if isinstance(new, list):
        return [_effect({}, each, beans, (*at, number)) for number, each in enumerate(new, 1)]
    if not isinstance(new, dict) or not all(str(key).strip().isdigit() for key in new):
        raise BadKey(at, 'must be a list in [ ], as in [{ kind = "peek" }].')
    effects = _effects_of(building)
    for number, change in whole_number_keys(new, at).items():
        if not 1 <= number <= len(effects):
            raise BadKey((*at, number), f"the card's effects run from 1 to {len(effects)}.")
        effects[number - 1] = _effect(effects[number - 1], change, beans, (*at, number))
    return effects


def _effect(old: TomlTable, new: object, beans: TomlTable, at: Key) -> TomlTable:
    """A whole effect replaces the old one. Keys that are too few for that are changes to it."""
    keys = [] if isinstance(new, str) else list(_table(new, at))
    has_kind, has_when = (find_name(key, keys) is not None for key in ("kind", "when"))
    if has_kind and has_when:
        raise BadKey(at, "has both kind and when. Make it two effects, or drop one key.")
    if isinstance(new, str) or has_kind or ("kind" in old and not has_when):
        alone = _ability(_NO_ABILITY, new, beans, at)
        kind = KINDS.get(str(alone["kind"]))
        is_whole = kind and (has_kind or isinstance(new, str)) and alone.keys() >= set(kind.needs)
        keeps_figures = "kind" in old and (isinstance(new, Edit) or not is_whole)
        return _ability(old, new, beans, at) if keeps_figures else alone
    given = _with_bean_spelt(_effect_keys(new, Trigger.model_fields, at), beans)
    return given if "kind" in old or given.keys() >= {"when", "do"} else old | given


def _ability(old: TomlTable, new: object, beans: TomlTable, at: Key) -> TomlTable:
    given = _effect_keys({"kind": new} if isinstance(new, str) else new, Ability.model_fields, at)
    kind = given.pop("kind", old["kind"])
    if isinstance(kind, str):
        kind = find_name(kind, KINDS) or kind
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


def _effect_keys(effect: object, known: Collection[str], at: Key) -> TomlTable:
    for key in _table(effect, at):
        if not find_name(key, known):
            raise BadKey((*at, key), unknown_part("key", key, known))
    return _keys(effect, known, at)


def _keys(value: object, known: Iterable[str], at: Key) -> TomlTable:
    known = list(known)
    return match_keys(_table(value, at, f" Its keys are {', '.join(known)}."), known, at)


def _table(value: object, at: Key, hint: str = "") -> TomlTable:
    if not isinstance(value, dict):
        raise BadKey(at, f"must be a table of keys and values.{hint}")
    return value


def _bean(name: str, beans: Mapping[str, Any]) -> str:
    return find_name(name, beans, bean_aliases(beans)) or " ".join(name.split())


def _with_bean_spelt(given: TomlTable, beans: TomlTable) -> TomlTable:
    bean = given.get("bean")
    if isinstance(bean, list) and all(isinstance(each, str) for each in bean):
        return given | {"bean": list(dict.fromkeys(_bean(each, beans) for each in bean))}
    return given | {"bean": _bean(bean, beans)} if isinstance(bean, str) else given
