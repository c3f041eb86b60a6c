"""Writes rules as a file to edit, with each beanometer and ability on one line."""

from typing import Any

import tomli_w

from highbohn_sim.game.rules.changes import ENTRY_KEYS, SECTIONS, TomlTable

NO_PARENT = "nothing"

_NOTES = {
    "supply": "Players = cards of a type that are sold before the rest leave the game.",
    "bonus": "Buildings owned = thalers at the end.",
    "beans": "A beanometer reads beans in the field = thalers.",
    "types": "Each type is bought with thalers of its bean.",
}


def write_rules(rules: TomlTable) -> str:
    blocks = [
        "# These rules are complete. Add remove = true to a bean, type or card to take it out.\n"
        f'extends = "{NO_PARENT}"'
    ]
    for section in SECTIONS:
        if section in ENTRY_KEYS:
            tables = [_table(f"{section}.{_key(name)}", t) for name, t in rules[section].items()]
        else:
            tables = [_table(section, rules[section])]
        if tables and section in _NOTES:
            tables[0] = f"# {_NOTES[section]}\n{tables[0]}"
        blocks += tables
    return "\n\n".join(blocks) + "\n"


def write_changes(parent: str, old: TomlTable, new: TomlTable) -> str:
    """A file that extends the parent, whose rules are `old`, with what differs in `new`."""
    tables = {}
    for section in SECTIONS:
        before, after = old[section], new[section]
        if section in ENTRY_KEYS:
            for name in before | after:
                entry = after.get(name, {"remove": True})
                tables[f"{section}.{_key(name)}"] = _changed(before.get(name, {}), entry)
        elif before != after:  # a bonus table is replaced whole
            tables[section] = after if section == "bonus" else _changed(before, after)
    blocks = (_table(header, table) for header, table in tables.items() if table)
    return "\n\n".join([f"extends = {write_value(parent)}", *blocks]) + "\n"


def _changed(old: TomlTable, new: TomlTable) -> TomlTable:
    return {key: value for key, value in new.items() if old.get(key) != value}


def _table(header: str, table: TomlTable) -> str:
    return "\n".join([f"[{header}]", *_pairs(table)])


def _pairs(table: TomlTable) -> list[str]:
    return [f"{_key(key)} = {write_value(value)}" for key, value in table.items()]


def _key(key: str) -> str:
    return tomli_w.dumps({key: 0}).removesuffix(" = 0\n")


def write_value(value: Any) -> str:
    if isinstance(value, list):
        if any(isinstance(item, dict) for item in value):
            lines = "".join(f"  {{ {', '.join(_pairs(item))} }},\n" for item in value)
            return f"[\n{lines}]"
        return f"[{', '.join(map(write_value, value))}]"
    if not isinstance(value, dict):
        return tomli_w.dumps({"v": value}).removeprefix("v = ").removesuffix("\n")
    if not value:
        return "{}"
    if list(value) == ["kind"] and isinstance(value["kind"], str):
        return write_value(value["kind"])
    return "{ " + ", ".join(_pairs(value)) + " }"
