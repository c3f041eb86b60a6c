"""TOML, with limits and with errors that show the line and the likely mend."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from highbohn_sim.errors import InputError
from highbohn_sim.files.counts import both_readings, read_float
from highbohn_sim.files.names import quoted
from highbohn_sim.files.text import read_text

MAX_NESTING = 16
MAX_NUMBER_BITS = 128

_STRING_OR_COMMENT = re.compile(
    r'"""(?:[^"\\]|\\.|"(?!""))*+"{0,5}'
    r"|'''(?:[^']|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]|\\.)*+"?'
    r"|'[^'\n]*'?"
    r"|#[^\n]*",
    re.DOTALL,
)
# Text pasted from a web page or a word processor brings spaces that TOML does not know.
_ODD_SPACE = re.compile(
    rf"({_STRING_OR_COMMENT.pattern})|[\u00a0\u2000-\u200b\u202f\u3000\ufeff]", re.DOTALL
)
_COMMA_NUMBER = re.compile(r"=\s*(\d+,\d{3})(?![\d,.])")
_BARE_KEY = re.compile(r"[\w-]+(?: +[\w-]+)*(?=\s*[=.\]])")
# A pattern in the line that failed, and its mend. The first that matches is shown.
_MENDS = {
    r"[“”‘’„]": "Use straight quotes.",
    r"^```": "Delete this line, which belongs to the page that the text was copied from.",
    r'"[^"]*\\': "Write a path with / or put it in single quotes.",
    r"=\s*(True|False|TRUE|FALSE)\b": "Write true and false in lower case.",
    r"^\s*\[[^\]\"']*\w +\w": 'Put a name with spaces in quotes, as in [buildings."4 Tipi"].',
    r"=\s*\d+([.,']\d{3}){2,}": "Write a whole number with digits only.",
    r"=\s*(?!true\b|false\b)[^\W\d]": "Put text in quotes.",
    r"=\s*\d+,\d+\s*$": "Write a number with a decimal point and without commas.",
    r"^[^=\"']*:": "Write = between a key and its value.",
}


def read_toml(path: str | Path) -> dict[str, Any]:
    return parse_toml(read_text(path), str(path))


def parse_toml(text: str, source: str) -> dict[str, Any]:
    """The tables in `text`. `source` names it in errors."""
    text = _ODD_SPACE.sub(lambda found: found[1] or " ", text)
    if _has_overlong_key(text):
        raise _too_deep(source)
    try:
        data = tomllib.loads(text, parse_float=read_float)
    except tomllib.TOMLDecodeError as error:
        raise InputError(_explain(str(error), text, source)) from None
    except RecursionError:
        raise _too_deep(source) from None
    except ValueError:  # Python refuses to convert a number of thousands of digits.
        raise _too_long(source) from None
    _check_size(data, source, depth=0)
    return data


def _has_overlong_key(text: str) -> bool:
    """Checked before parsing, whose time grows with the square of a dotted key's length."""
    pieces = re.split(r"[=,\n]", _STRING_OR_COMMENT.sub("", text))
    return any(piece.count(".") > MAX_NESTING for piece in pieces)


def _check_size(value: object, source: str, depth: int) -> None:
    if isinstance(value, dict | list):
        if depth > MAX_NESTING:
            raise _too_deep(source)
        for item in value.values() if isinstance(value, dict) else value:
            _check_size(item, source, depth + 1)
    elif isinstance(value, int) and value.bit_length() > MAX_NUMBER_BITS:
        raise _too_long(source)


def _too_deep(source: str) -> InputError:
    return InputError(f"{source}: tables, lists or keys nest more than {MAX_NESTING} deep.")


def _too_long(source: str) -> InputError:
    return InputError(f"{source}: a number has too many digits.")


def _explain(error: str, text: str, source: str) -> str:
    problem, _, place = error.rpartition(" (at ")
    lines = text.rstrip().split("\n")
    found = re.match(r"line (\d+)", place)
    number = min(int(found[1]), len(lines)) if found else len(lines)
    line = lines[number - 1].strip(" \t")
    code = unicodedata.normalize("NFC", _STRING_OR_COMMENT.sub('""', line[:200]))
    if re.search("twice|overwrite|Duplicate", problem):
        mend = "Give each key and table once."
    elif not found and re.search("Unclosed|Unterminated|Expected [\"']{3}", problem):
        mend = "Close the bracket or quote that is still open."
    elif key := _key_to_quote(code):
        mend = f"A key with such letters goes in quotes, as in {quoted(key)}."
    elif (figure := _COMMA_NUMBER.search(code)) and (readings := both_readings(figure[1])):
        mend = readings
    else:
        mend = next((mend for sign, mend in _MENDS.items() if re.search(sign, line[:200])), "")
    return f"{source}, line {number}: not valid TOML ({problem}): {quoted(line)}. {mend}".rstrip()


def _key_to_quote(code: str) -> str | None:
    """Without quotes, TOML allows no letters in a key beyond A to Z."""
    for key in _BARE_KEY.finditer(code):
        is_value = re.search(r"=\s*\[?[^,{=]*$", code[: key.start()])
        if not key[0].isascii() and not is_value:
            return key[0]
    return None
