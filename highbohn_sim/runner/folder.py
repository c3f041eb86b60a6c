"""Run folders: making a new one, locking it, and reading and writing run.json."""

import contextlib
import itertools
import json
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import filelock

from highbohn_sim.errors import InputError
from highbohn_sim.files.atomic import write_atomically
from highbohn_sim.version import FORMAT

REPORTS = Path("reports")
RUN_FILE = "run.json"
PROGRESS_FILE = "progress.jsonl.gz"
GAMES_FOLDER = "games.parquet"
LOCK_FILE = ".lock"


def new_folder(command: str, out: Path | None) -> Path:
    """Claim `out` if it is new or empty, a sibling if it holds a run, else a folder in it."""
    stamped = f"{command}-{time.strftime('%Y%m%d-%H%M%S')}"
    wanted = out or REPORTS / stamped
    try:
        if out and out.is_dir() and any(out.iterdir()) and not _holds_run(out):
            wanted = out / stamped
        for number in itertools.count(1):
            folder = wanted if number == 1 else _sibling(wanted, number)
            folder.mkdir(parents=True, exist_ok=True)
            if not any(folder.iterdir()):
                with contextlib.suppress(FileExistsError):  # another process was quicker
                    (folder / LOCK_FILE).touch(exist_ok=False)
                    break
    except (OSError, ValueError) as error:
        cause = "a file is in the way" if isinstance(error, FileExistsError) else _cause(error)
        raise InputError(
            f"Cannot write to the folder {wanted}: {cause}. Choose another with --out."
        ) from error
    return folder


def _sibling(folder: Path, number: int) -> Path:
    folder = folder if folder.name not in ("", "..") else folder.resolve()
    return folder.with_name(f"{folder.name}-{number}")


def _cause(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()


def _holds_run(folder: Path) -> bool:
    return (folder / RUN_FILE).exists() or (folder / LOCK_FILE).exists()


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system lets go of the lock however the process ends."""
    lock = filelock.FileLock(folder / LOCK_FILE)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout as error:
        raise InputError(
            f"Another process is writing to {folder}. Let it finish, or stop it."
        ) from error
    except OSError as error:
        raise InputError(f"Cannot write to the folder {folder}: {_cause(error)}.") from error
    try:
        yield
    finally:
        lock.release()


def find_folder(run: str | Path) -> Path:
    """A run folder from its path, its run.json, or its name under reports/."""
    path = Path(run).parent if Path(run).name == RUN_FILE else Path(run)
    for folder in path, REPORTS / path:
        with contextlib.suppress(OSError, ValueError):
            if (folder / RUN_FILE).is_file():
                return folder
    raise InputError(f"{run} is not a run folder: it has no {RUN_FILE}.")


def write_run(folder: Path, run: dict[str, Any]) -> None:
    write_atomically(folder / RUN_FILE, json.dumps(run, allow_nan=False).encode() + b"\n")


def read_run(folder: Path) -> dict[str, Any]:
    path = folder / RUN_FILE
    try:
        run: dict[str, Any] = json.loads(path.read_bytes())
        is_newer = run["format"] > FORMAT
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged, or is not from this program: {error!r}") from error
    if is_newer:
        raise InputError(
            f"{path} has format {run['format']}, from a newer highbohn_sim; "
            f"this one reads up to format {FORMAT}. Upgrade to open it."
        )
    if missing := [key for key in ("command", "options", "run", "rules", "seed") if key not in run]:
        raise InputError(f"{path} is damaged: it lacks the key {missing[0]}.")
    return run
