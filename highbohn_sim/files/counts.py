"""Numbers as people type them, and those whose point or comma could mean two things."""

import re
from decimal import Decimal

from highbohn_sim.errors import InputError
from highbohn_sim.files.names import quoted

MAX_COUNT = 10**12

_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[, '\u00a0\u202f]\d{3})+(?!\d)|\d+(?:_\d+)+")
# A point needs a multiplier after it: "1.000" is one to some people and a thousand to others.
_COUNT = re.compile(r"(\d+)|(\d+(?:\.\d+)?) ?(?:([km])|e\+?(\d{1,15}))")
_POWERS = {"k": 3, "m": 6}
_TWO_READINGS = re.compile(r"\+?([1-9]\d{0,2})[.,](\d{3})")
_NUMBER = r"[-+]?\d[\d._]*+"
_LISTED = re.compile(rf"(?<![\w.]){_NUMBER}(?:\s*+,\s*+{_NUMBER})++")
_COMMA_NUMBER = re.compile(r"(?<![\w.])[-+]?\d++,\d++(?!\.)")


class Doubtful(float):
    """A number that was written like 20.000. As a count it could be 20 or 20000."""

    text: str


def read_float(text: str) -> float:
    if not _TWO_READINGS.fullmatch(text):
        return float(text)
    number = Doubtful(text)
    number.text = text
    return number


def both_readings(value: object) -> str | None:
    """Why this cannot pass for a whole number, if its point or comma could mean two things."""
    text = value.text if isinstance(value, Doubtful) else value
    found = _TWO_READINGS.fullmatch(text.strip()) if isinstance(text, str) else None
    if found is None:
        return None
    small, large = f"{found[1]}.{found[2]}".rstrip("0").rstrip("."), found[1] + found[2]
    return f"{found[0]} could mean {small} or {large}. Write a whole number with digits only."


def refuse_decimal_commas(text: str, source: str, by_line: bool = False) -> None:
    """In a list whose other commas have a space beside them, 1,5 may be one number or two."""
    for listed in _LISTED.finditer(text):
        if re.search(r"\s", listed[0]) and (found := _COMMA_NUMBER.search(listed[0])):
            line = text.count("\n", 0, listed.start() + found.start()) + 1
            one, two = found[0].replace(",", "."), found[0].replace(",", ", ")
            raise InputError(
                f"{source}{f', line {line}' if by_line else ''}: {found[0]} could mean one number "
                f"or two. Write {one} for a decimal, or {two} with a space for two numbers."
            )


def parse_count(text: str) -> int:
    """A whole number from 1 up, written as 1000000, 1,000,000, 1_000_000, 1e6, 1000k or 1M."""
    plain = text.strip().lower()
    if grouped := _GROUPED.match(plain):
        plain = re.sub(r"\D", "", grouped[0]) + plain[grouped.end() :]
    found = _COUNT.fullmatch(plain)
    if found:
        whole, factor, suffix, exponent = found.groups()
        count = Decimal(f"{whole or factor}e{_POWERS.get(suffix) or exponent or 0}")
        if count > MAX_COUNT:
            raise InputError(f"{quoted(text)} is above the limit of {MAX_COUNT:,}.")
        if count >= 1 and count == int(count):
            return int(count)
    if readings := both_readings(text):
        raise InputError(readings)
    raise InputError(
        f"{quoted(text)} is not a whole number of at least 1. Write it like 20000, 20,000 or 20k."
    )
