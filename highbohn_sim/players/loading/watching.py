"""Noting which files a user's code opens, so that they count as part of the strategy."""

import contextlib
import functools
import os
import sys
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from highbohn_sim.players.loading.checks import is_installed

_opened: ContextVar[list[tuple[Any, int]] | None] = ContextVar("opened", default=None)


@dataclass
class DataFiles:
    """What a plug-in read in or below its folder, or by a relative path, and never wrote to."""

    contents: dict[str, bytes] = field(default_factory=dict)  # by absolute path
    working_folder: str = ""  # if any was opened by a relative path
    written: set[str] = field(default_factory=set)

    @contextlib.contextmanager
    def watching(self, folder: Path) -> Iterator[None]:
        _listen()
        opened: list[tuple[Any, int]] = []
        token = _opened.set(opened)
        try:
            yield
        finally:
            _opened.reset(token)
            for given, flags in opened:
                with contextlib.suppress(OSError, ValueError):  # it looked for one that is missing
                    self._note(os.fsdecode(given), flags, folder)

    def _note(self, given: str, flags: int, folder: Path) -> None:
        path = Path(os.path.abspath(given))  # noqa: PTH100 (a link must stay under its own name)
        name, is_relative = path.as_posix(), not Path(given).is_absolute()
        if is_installed(path) or not (is_relative or _is_beside(path, folder)):
            return
        if flags & (os.O_WRONLY | os.O_RDWR):  # such as a log, which differs in every run
            self.written.add(name)
            self.contents.pop(name, None)
        elif name not in self.written and path.is_file():
            if name not in self.contents:
                self.contents[name] = path.read_bytes()
            if is_relative:
                self.working_folder = Path.cwd().as_posix()


def _is_beside(path: Path, folder: Path) -> bool:
    """Hidden folders are where libraries keep their own files, if the plug-in lies in ~."""
    return path.is_relative_to(folder) and not any(
        part.startswith(".") for part in path.relative_to(folder).parts[:-1]
    )


@functools.cache
def _listen() -> None:
    """Python cannot take this listener off again. It does nothing outside `watching`."""

    def listener(event: str, details: tuple[Any, ...]) -> None:
        if event == "open" and (opened := _opened.get()) is not None:
            file, _, flags = details
            if not isinstance(file, int):
                opened.append((file, flags))

    sys.addaudithook(listener)
