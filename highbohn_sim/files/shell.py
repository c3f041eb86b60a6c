"""Command lines for the user to paste into their own shell."""

import os
import re
import shlex
import sys
from collections.abc import Iterable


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
