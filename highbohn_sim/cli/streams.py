"""A standard output that is closed or full must cost neither the games nor the report."""

import io
import os
import sys
from collections.abc import Callable
from typing import Any, TextIO


class Patient:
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
