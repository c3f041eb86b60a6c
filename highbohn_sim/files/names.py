"""Names as people type them: in any case and spacing, and sometimes misspelt."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping

from highbohn_sim.errors import InputError

_SEPARATORS = re.compile(r"[\s_\-\u2010-\u2015\u2212]+")
_LONGEST_QUOTE = 80


def fold(name: str) -> str:
    """What all spellings of a name share: "Black Eyed" and "black-eyed" fold alike."""
    return _SEPARATORS.sub("", unicodedata.normalize("NFKC", name).casefold())


def printable(text: str) -> str:
    """Control characters in a user's text must not reach the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)


def quoted(text: str) -> str:
    """A user's text for a message: in quotes, short, and without control characters."""
    if len(text) > _LONGEST_QUOTE:
        text = text[:_LONGEST_QUOTE] + "..."
    return '"' + "".join(c if c.isprintable() else repr(c)[1:-1] for c in text) + '"'


def find_name(
    name: str, choices: Iterable[str], aliases: Mapping[str, str] | None = None
) -> str | None:
    """The choice that `name` spells, if any. `aliases` maps further names to choices."""
    choices = list(choices)
    return name if name in choices else _spellings(choices, aliases).get(fold(name))


def match_name(
    name: str, choices: Iterable[str], what: str, aliases: Mapping[str, str] | None = None
) -> str:
    """The choice that `name` spells. `what` is a noun for the error, such as "bean"."""
    choices = list(choices)
    found = find_name(name, choices, aliases)
    if found is None:
        raise InputError(f"unknown {what} {quoted(name)}. {suggest(name, choices, aliases)}")
    return found


def suggest(name: str, choices: Iterable[str], aliases: Mapping[str, str] | None = None) -> str:
    """A sentence that offers the nearest choice, or else lists them."""
    choices = list(choices)
    spellings = _spellings(choices, aliases)
    if nearest := difflib.get_close_matches(fold(name[:_LONGEST_QUOTE]), spellings, n=1):
        return f"Did you mean {quoted(spellings[nearest[0]])}?"
    if not choices:
        return "There are none to choose from."
    return f"Choose from: {', '.join(choices)}."


def _spellings(choices: list[str], aliases: Mapping[str, str] | None) -> dict[str, str]:
    by_alias = {fold(alias): name for alias, name in (aliases or {}).items() if name in choices}
    return by_alias | {fold(choice): choice for choice in choices}
