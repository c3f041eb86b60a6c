"""Reads a `--set KEY=VALUE` as the rules file that would make the same change."""

import re
from typing import Any

from highbohn_sim.errors import InputError
from highbohn_sim.files import parse_toml, quoted
from highbohn_sim.files.toml import MAX_NESTING
from highbohn_sim.game.rules.changes import Edit, TomlTable

_PART = re.compile(r"""\s*+(?:"([^"]*)"\s*|'([^']*)'\s*|([^.=]+))([.=])""")
# A shell takes the quotes out of {kind="store",cards=2}, so a bare word in a table is text.
_BARE_WORD = re.compile(r"""("[^"]*"|'[^']*')|(?<==)\s*+([^\W\d][^,{}="']*)""")


def parse_setting(setting: str) -> TomlTable:
    source = f"--set {quoted(setting)}"
    key, text = _split(setting, source)
    changes = _value(text, source)
    for part in reversed(key[1:]):
        changes = Edit({part: changes})
    return {key[0]: changes}


def _split(setting: str, source: str) -> tuple[list[str], str]:
    key: list[str] = []
    position = 0
    while len(key) < MAX_NESTING and (part := _PART.match(setting, position)):
        key.append((part[1] or part[2] or part[3] or "").strip())
        position = part.end()
        if part[4] == "=":
            if text := setting[position:].strip():
                return key, text
            break
    raise InputError(f"{source}: write a setting as KEY=VALUE, such as beans.blue.count=18.")


def _value(text: str, source: str) -> Any:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if text.startswith(("{", "[")):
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


MAX_VALUES = 24


def parse_sweep(text: str) -> tuple[str, list[str]]:
    key, _, listed = text.partition("=")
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
    if len(values) > MAX_VALUES:
        raise InputError(f"--sweep takes at most {MAX_VALUES} values.")
    return key.strip(), values
