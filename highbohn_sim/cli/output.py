"""Messages for the user, and JSON for scripts."""

import contextlib
import functools
import json
import sys
from collections.abc import Iterator


def say(message: str) -> None:
    from highbohn_sim.files.names import printable  # which `highbohn --help` need not load

    with contextlib.suppress(OSError):  # a closed or full log must not stop the games
        print(printable(message), file=sys.stderr, flush=True)


def print_json(data: object) -> None:
    print(json.dumps(data, allow_nan=False), flush=True)


def print_text(text: str) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    if not encoding.lower().startswith("utf"):
        text = text.replace("→", "=").encode(encoding, "backslashreplace").decode(encoding)
    print(text, flush=True)


@contextlib.contextmanager
def announcing_compiles() -> Iterator[None]:
    """Say so the first time that anything has to be compiled."""
    from highbohn_sim.compiled.cache import on_compile

    @functools.cache
    def announce() -> None:
        say("Compiling. This takes under a minute the first time, and is remembered.")

    on_compile.append(announce)
    try:
        yield
    finally:
        on_compile.remove(announce)
