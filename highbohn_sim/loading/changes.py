"""A strategy with changed parameters, as one word: `balanced:rent=0.2,envy=0`."""

import re
from collections.abc import Mapping
from typing import Any

from highbohn_sim.errors import InputError
from highbohn_sim.files import parse_toml, quoted

# A path may hold a colon too, but it has a slash after it or ends like a strategy file.
_CHANGES = re.compile(r"(.+)(:[^:/\\]*=[^:/\\]*)(?<!\.toml)(?<!\.py)", re.IGNORECASE | re.DOTALL)


def split_changes(word: str) -> tuple[str, str]:
    """The strategy's name or path, and the rest from the colon on, which may be empty."""
    found = _CHANGES.fullmatch(word)
    return (found[1], found[2]) if found else (word, "")


def changes_in(word: str) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    listed = split_changes(word)[1][1:]
    for change in listed.split(",") if listed else ():
        name, _, text = (part.strip() for part in change.partition("="))
        if name in changes:
            raise InputError(f"{quoted(word)}: {name} is given twice.")
        number = re.sub(r"^(-?)\.", r"\g<1>0.", text.lower())
        try:
            (changes[name],) = parse_toml(f"value = [{number}]", word)["value"]
        except ValueError:
            raise InputError(
                f"{quoted(word)}: {quoted(change)} is not NAME=NUMBER. "
                "Write changes as in balanced:rent=0.2,envy=0."
            ) from None
    return changes


def with_changes(word: str, changes: Mapping[str, Any]) -> str:
    merged = changes_in(word) | dict(changes)
    listed = ",".join(f"{name}={str(value).lower()}" for name, value in merged.items())
    return f"{split_changes(word)[0]}:{listed}" if listed else word
