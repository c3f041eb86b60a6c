"""Reading TOML within limits, with errors that show the line."""

import re
import tomllib
from pathlib import Path
from typing import Any

from highbohn_sim.errors import InputError
from highbohn_sim.files.counts import both_readings, read_float, refuse_decimal_commas
from highbohn_sim.files.names import quoted
from highbohn_sim.files.text import read_text

MAX_NESTING = 16
MAX_NUMBER_BITS = 128

_TOO_DEEP = f"tables, lists or keys nest more than {MAX_NESTING} deep."
_TOO_LONG = "a number has too many digits."
_SYNTAX = (
    "Write each key once, as key = value. Text goes in straight quotes, as does a key with spaces "
    "or accents. Paths have / between folders, and decimals have a point."
)
# Text pasted from a web page or a word processor brings spaces that TOML does not know.
_ODD_SPACE = re.compile("[\u00a0\u2000-\u200b\u202f\ufeff]")
_STRING_OR_COMMENT = re.compile(
    r'"""(?:[^"\\]|\\.|"(?!""))*+"{0,5}'
    r"|'''(?:[^']|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]|\\.)*+"?'
    r"|'[^'\n]*'?"
    r"|#[^\n]*",
    re.DOTALL,
)


def read_toml(path: str | Path) -> dict[str, Any]:
    return parse_toml(read_text(path), str(path))


def parse_toml(text: str, source: str) -> dict[str, Any]:
    """The tables in `text`. `source` names it in errors."""
    text = _ODD_SPACE.sub(" ", text)
    code = _STRING_OR_COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text)
    # The parser's time grows with the square of a dotted key's length.
    if any(piece.count(".") > MAX_NESTING for piece in re.split(r"[=,\n]", code)):
        raise InputError(f"{source}: {_TOO_DEEP}")
    try:
        data = tomllib.loads(text, parse_float=read_float)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{source}, {_explain(error, text)}") from None
    except RecursionError:
        raise InputError(f"{source}: {_TOO_DEEP}") from None
    except ValueError:  # Python refuses to convert a number of thousands of digits.
        raise InputError(f"{source}: {_TOO_LONG}") from None
    _check_size(data, source, depth=0)
    refuse_decimal_commas(code, source, by_line=True)
    return data


def _check_size(value: object, source: str, depth: int) -> None:
    if isinstance(value, dict | list):
        if depth > MAX_NESTING:
            raise InputError(f"{source}: {_TOO_DEEP}")
        for item in value.values() if isinstance(value, dict) else value:
            _check_size(item, source, depth + 1)
    elif isinstance(value, int) and value.bit_length() > MAX_NUMBER_BITS:
        raise InputError(f"{source}: {_TOO_LONG}")


def _explain(error: tomllib.TOMLDecodeError, text: str) -> str:
    """The parser's message, with the line that it names, or else the last one."""
    problem, _, place = str(error).rpartition(" (at ")
    found = re.match(r"line (\d+)", place)
    lines = text.rstrip().split("\n")[: int(found[1]) if found else None]
    advice = both_readings(lines[-1].rpartition("=")[2]) or _SYNTAX
    return f"line {len(lines)}: not valid TOML ({problem}): {quoted(lines[-1].strip())}. {advice}"
