"""Messages for the user, and JSON for scripts."""

import contextlib
import json
import sys


def printable(text: str) -> str:
    """Control characters in a user's text must not reach the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)


def say(message: str) -> None:
    with contextlib.suppress(OSError):  # a closed or full log must not stop the games
        print(printable(message), file=sys.stderr, flush=True)


def print_json(data: object) -> None:
    print(json.dumps(data, allow_nan=False), flush=True)


def announce_compiling() -> None:
    """Say so the first time that anything has to be compiled."""
    from highbohn_sim.compiled.cache import on_compile

    def announce() -> None:
        on_compile.clear()
        say("Compiling. This takes under a minute the first time, and is remembered.")

    on_compile[:] = [announce]
