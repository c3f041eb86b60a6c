"""Keeping a second process from writing to a run folder."""

import contextlib
import os
import socket
import sys
from collections.abc import Iterator
from pathlib import Path

from highbohn_sim.errors import InputError

LOCK_FILE = ".lock"
OWNER_FILE = ".owner"  # only where the file system has no locks

if sys.platform == "win32":
    import msvcrt

    def _lock(file: int) -> None:
        msvcrt.locking(file, msvcrt.LK_NBLCK, 1)

    def _has_ended(process: int) -> bool:
        return False  # here a signal of 0 would not only ask

else:
    import fcntl

    def _lock(file: int) -> None:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)

    def _has_ended(process: int) -> bool:
        try:
            os.kill(process, 0)
        except OSError as error:
            return isinstance(error, ProcessLookupError)
        return False


@contextlib.contextmanager
def lock_on(folder: Path) -> Iterator[None]:
    """The system lets go of its lock however the process ends."""
    with contextlib.ExitStack() as stack:
        file = stack.enter_context((folder / LOCK_FILE).open("ab"))
        try:
            _lock(file.fileno())
        except (BlockingIOError, PermissionError) as error:
            raise _busy(folder) from error
        except OSError:
            stack.enter_context(_owning(folder))
        yield


@contextlib.contextmanager
def _owning(folder: Path) -> Iterator[None]:
    """A file that names this process stands in for the lock."""
    path, here = folder / OWNER_FILE, socket.gethostname()
    with contextlib.suppress(FileNotFoundError, ValueError):
        process, _, machine = path.read_text("utf-8").partition(" ")
        if machine == here and _has_ended(int(process)):
            path.unlink()
    try:
        file = path.open("x", encoding="utf-8")
    except FileExistsError as error:
        raise _busy(folder, f" If there is none, delete {path}.") from error
    try:
        with file:
            file.write(f"{os.getpid()} {here}")
        yield
    finally:
        path.unlink(missing_ok=True)


def _busy(folder: Path, more: str = "") -> InputError:
    return InputError(f"Another process is writing to {folder}. Let it finish, or stop it.{more}")
