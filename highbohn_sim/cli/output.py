"""Standard output and standard error: messages, JSON, and streams that are closed or full."""

import contextlib
import functools
import io
import json
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any, TextIO


def say(message: str) -> None:
    from highbohn_sim.files.names import printable  # which `highbohn --help` need not load

    with contextlib.suppress(OSError):  # a closed or full log must not stop the games
        print(printable(message, keep="\n"), file=sys.stderr, flush=True)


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


class FailSafeStream:
    """Stands in for a stream, and notes its first failure instead of raising it."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.failure: OSError | None = None

    def write(self, text: str) -> int:
        self._try(self._stream.write, text)
        return len(text)

    def flush(self) -> None:
        self._try(self._stream.flush)

    def _try(self, action: Callable[..., object], *args: str) -> None:
        try:
            action(*args)
        except OSError as error:
            self.failure = self.failure or error

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def prepare_streams() -> None:
    """A closed stream's number is taken, or the next file to be opened would get its text."""
    for number, name in (1, "stdout"), (2, "stderr"):
        if getattr(sys, name) is None:
            os.dup2(os.open(os.devnull, os.O_RDONLY), number)  # so that writing still fails
            setattr(sys, name, os.fdopen(number, "w", closefd=False))
    if isinstance(sys.stdout, io.TextIOWrapper):  # a user's text may not fit its encoding
        sys.stdout.reconfigure(errors="backslashreplace")
