"""Users' words: names in any case and spacing, and command lines to paste into a shell."""

import difflib
import os
import re
import shlex
import sys
import unicodedata
from collections.abc import Iterable, Mapping

from highbohn_sim.errors import InputError

_SEPARATORS = re.compile(r"[\s_\-\u2010-\u2015\u2212]+")
_LONGEST_QUOTE = 80


def fold(name: str) -> str:
    """What all spellings of a name share: "Black Eyed" and "black-eyed" fold alike."""
    return _SEPARATORS.sub("", unicodedata.normalize("NFKC", name).casefold())


def printable(text: str, keep: str = "") -> str:
    """The text with its control characters spelt out, so that they can neither act nor hide."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in keep else repr(c)[1:-1] for c in text)


def quoted(text: str) -> str:
    """A user's text for a message: in quotes, short, and without control characters."""
    if len(text) > _LONGEST_QUOTE:
        text = text[:_LONGEST_QUOTE] + "..."
    return f'"{printable(text)}"'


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


def is_posix_shell() -> bool:
    """Git Bash and its kin say on Windows that they are there."""
    return sys.platform != "win32" or "MSYSTEM" in os.environ


def shell_command(*words: object) -> str:
    """`highbohn` with these arguments."""
    texts = ["highbohn", *map(str, words)]
    return shlex.join(texts) if is_posix_shell() else " ".join(map(_for_windows, texts))


def _for_windows(word: str) -> str:
    """cmd and PowerShell both take double quotes. Backslashes count only before a quote."""
    if re.fullmatch(r"[\w/\\:][\w/\\:.=+-]*|--[\w-]+|\.[\w/\\.-]*", word):
        return word
    return '"' + re.sub(r'(\\*)("|\Z)', lambda end: 2 * end[1] + 2 * end[2], word) + '"'


def flags_for(players: int, rules: str, settings: Iterable[str]) -> list[str]:
    """Those that give a command these players and rules, without what is the default."""
    flags = [] if players == 4 else ["--players", str(players)]
    flags += [] if rules == "highbohn" else ["--rules", rules]
    return flags + [word for setting in settings for word in ("--set", setting)]
