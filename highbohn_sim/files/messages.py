"""pydantic's errors in the words of someone who edits a file."""

import re
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from highbohn_sim.files.counts import both_readings
from highbohn_sim.files.keys import BadKey, dotted
from highbohn_sim.files.names import find_name, quoted, suggest

_MOST_PROBLEMS = 8
_MUST_BE = {
    "int_type": "a whole number",
    "float_type": "a number",
    "finite_number": "a finite number",
    "bool_type": "true or false",
    "string_type": "text in quotes",
    "list_type": "a list in [ ]",
    "tuple_type": "a list in [ ]",
    "dict_type": "a table of keys and values",
    "model_type": "a table of keys and values",
    "literal_error": "{expected}",
    "greater_than": "above {gt}",
    "greater_than_equal": "at least {ge}",
    "less_than": "below {lt}",
    "less_than_equal": "at most {le}",
}


def explain(error: ValidationError, data: object, source: str) -> str:
    """One line for each key that is wrong."""
    by_key: dict[str, list[ErrorDetails]] = {}
    for details in error.errors(include_url=False):
        by_key.setdefault(_key(details, data), []).append(details)
    lines = [
        ": ".join(filter(None, [source, key, _problem(found)]))
        for key, found in by_key.items()
        # Of a union's complaints, those that reach further into the value are the relevant ones.
        if not any(other.startswith((f"{key}.", f"{key}[")) for other in by_key)
    ]
    if len(lines) > _MOST_PROBLEMS:
        lines[_MOST_PROBLEMS:] = [f"... and {len(lines) - _MOST_PROBLEMS} more."]
    return "\n".join(lines)


def _key(details: ErrorDetails, value: Any) -> str:
    """The error's place, without the type names that pydantic adds. Lists count from 1."""
    key = ""
    for part in details["loc"]:
        if isinstance(value, list | tuple) and isinstance(part, int) and part < len(value):
            key, value = f"{key}[{part + 1}]", value[part]
        elif isinstance(value, dict):
            table = {str(name): item for name, item in value.items()}
            if (name := find_name(str(part), table)) is not None:
                key, value = f"{key}.{dotted((part,))}", table[name]
    cause = details.get("ctx", {}).get("error")
    if details["type"] == "missing":
        key += "." + dotted(details["loc"][-1:])
    elif isinstance(cause, BadKey) and cause.key:
        key += "." + dotted(cause.key)
    return key.removeprefix(".")


def _problem(found: list[ErrorDetails]) -> str:
    for details in found:
        if cause := details.get("ctx", {}).get("error"):
            return cause.problem if isinstance(cause, BadKey) else str(cause)
    first = found[0]
    if first["type"] == "missing":
        return "missing. Add this key."
    for details in found:
        if details["type"] == "int_type" and (readings := both_readings(details["input"])):
            return readings
    wanted = [
        _MUST_BE[d["type"]].format(**d.get("ctx", {})) for d in found if d["type"] in _MUST_BE
    ]
    if not wanted:
        return first["msg"] + "."
    options = " or ".join(dict.fromkeys(wanted)).replace("'", '"')
    return f"must be {options}, not {_shown(first['input'])}.{_mend(first)}"


def _mend(details: ErrorDetails) -> str:
    given = details["input"]
    if not isinstance(given, str):
        return ""
    if details["type"] == "literal_error":
        advice = suggest(given, re.findall(r"'([^']*)'", details["ctx"]["expected"]))
        return f" {advice}" if advice.endswith("?") else ""
    bare = {"int_type": r"-?\d+", "float_type": r"-?\d+(\.\d+)?", "bool_type": "true|false"}
    if details["type"] in bare and re.fullmatch(bare[details["type"]], given):
        return " Leave out the quotes."
    return ""


def _shown(value: object) -> str:
    if isinstance(value, str):
        return quoted(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, dict):
        return "a table"
    return "a list" if isinstance(value, list | tuple) else str(value)
