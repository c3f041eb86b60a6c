"""The base of every file's schema: tolerant about spelling, strict about all else."""

import re
from collections.abc import Callable, Iterable, Mapping
from types import UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from highbohn_sim.errors import InputError
from highbohn_sim.files.counts import both_readings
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
        if not any(other.startswith(f"{key}.") for other in by_key)
    ]
    if len(lines) > _MOST_PROBLEMS:
        lines[_MOST_PROBLEMS:] = [f"... and {len(lines) - _MOST_PROBLEMS} more."]
    return "\n".join(lines)


def _key(details: ErrorDetails, value: Any) -> str:
    """The error's place, without the type names that pydantic adds. Lists count from 1."""
    key = ""
    for part in details["loc"]:
        if isinstance(value, list | tuple) and isinstance(part, int) and part < len(value):
            key, value = f"{key}.{part + 1}", value[part]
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


class Model(BaseModel):
    """A table in a file. Keys and `Literal` choices may be in any case and spacing."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", strict=True, allow_inf_nan=False, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _respell(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        types = {field.alias or name: field.annotation for name, field in cls.model_fields.items()}
        table = match_keys(data, types)
        return {key: _adapt(value, types[key], (key,)) for key, value in table.items()}


AnyModel = TypeVar("AnyModel", bound=BaseModel)


def validate(model_cls: type[AnyModel], data: object, source: str) -> AnyModel:
    """The model that `data` describes, or an error that names `source`, the key and the mend."""
    try:
        return model_cls.model_validate(data)
    except ValidationError as error:
        raise InputError(explain(error, data, source)) from None


def _adapt(value: Any, annotation: Any, at: Key) -> Any:
    """Bridge what TOML cannot write (tuples, numeric keys) and respell choices."""
    origin, args = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _adapt(value, args[0], at)
    if origin in (Union, UnionType):
        for option in args:
            value = _adapt(value, option, at)
    elif origin is Literal and isinstance(value, str):
        return find_name(value, [arg for arg in args if isinstance(arg, str)]) or value
    elif origin is Literal and value in args and type(value) not in map(type, args):
        # Even in strict mode, pydantic would take true or 1.0 for 1.
        problem = f"must be {' or '.join(map(str, args))}, not {str(value).lower()}."
        raise BadKey(at, both_readings(value) or problem)
    elif origin in (list, tuple) and isinstance(value, list | tuple):
        alike = origin is list or args[-1] is Ellipsis
        return origin(_adapt(item, args[0], at) if alike else item for item in value)
    elif origin is dict and isinstance(value, dict):
        table = whole_number_keys(value, at) if _is_int(args[0]) else value
        return {key: _adapt(item, args[1], (*at, key)) for key, item in table.items()}
    return value


def _is_int(annotation: Any) -> bool:
    return (get_args(annotation)[0] if get_origin(annotation) is Annotated else annotation) is int
