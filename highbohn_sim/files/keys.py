"""The keys of a table, and errors that point at one."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from highbohn_sim.errors import InputError
from highbohn_sim.files.names import find_name, quoted, suggest

Key = tuple[str | int, ...]
"""The way to a value. A whole number is a table's numeric key."""

Name = TypeVar("Name", str, int)


class BadKey(ValueError):
    """A problem at a key. Raise it in a model's validator, with the key from that model on."""

    def __init__(self, key: Key, problem: str) -> None:
        super().__init__(key, problem)
        self.key = key
        self.problem = problem

    def found_in(self, source: str) -> InputError:
        return InputError(": ".join(filter(None, [source, dotted(self.key), self.problem])))


def dotted(key: Key) -> str:
    """A key as TOML writes it: buildings."4 Tipi".price."""
    parts = map(str, key)
    return ".".join(p if re.fullmatch(r"[\w-]{1,80}", p) else quoted(p) for p in parts)


def match_keys(table: Mapping[Any, Any], known: Iterable[str], at: Key = ()) -> dict[str, Any]:
    """The table with each key spelt as in `known`."""
    known = list(known)

    def spell(key: str) -> str:
        found = find_name(key, known)
        if found is None:
            raise BadKey((*at, key), f"unknown key. {suggest(key, known)}")
        return found

    return respell(table, spell, at)


def whole_number_keys(table: Mapping[Any, Any], at: Key = ()) -> dict[int, Any]:
    """The table with its keys as numbers, which TOML and JSON can only hold as text."""

    def spell(key: str) -> int:
        if not re.fullmatch(r"\s*[0-9]{1,18}\s*", key):
            raise BadKey((*at, key), "this key must be a whole number, as in { 4 = 1 }.")
        return int(key)

    return respell(table, spell, at)


def respell(table: Mapping[Any, Any], spell: Callable[[str], Name], at: Key) -> dict[Name, Any]:
    """The table with each key passed through `spell`. Two spellings of one key are refused."""
    written: dict[Name, Any] = {}
    for key in table:
        name = spell(str(key))
        if name in written:
            both = f"{quoted(str(written[name]))} and {quoted(str(key))}"
            raise BadKey((*at, name), f"given twice, as {both}. Keep one.")
        written[name] = key
    return {name: table[key] for name, key in written.items()}
