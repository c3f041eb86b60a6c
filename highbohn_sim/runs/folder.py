"""Run folders: making a new one, locking it, and reading and writing run.json."""

import contextlib
import hashlib
import itertools
import json
import os
import socket
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from highbohn_sim.errors import InputError
from highbohn_sim.files.names import shell_command
from highbohn_sim.files.text import write_atomically
from highbohn_sim.runs.migrate import migrate
from highbohn_sim.version import FORMAT, __version__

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


REPORTS = Path("reports")
RUN_FILE = "run.json"
PROGRESS_FILE = "progress.jsonl.gz"
GAMES_FOLDER = "games.parquet"
EVENTS_FOLDER = "events.parquet"
REPLAYS_FOLDER = "replays"
EXAMPLES_FOLDER = "examples"

# What run.json holds from the moment that a run starts.
HEADING = {
    "command": str, "version": str, "rules_version": int, "seed": int, "games": int,
    "partial": bool, "options": dict, "rules": dict, "run": dict,
}  # fmt: skip


@contextlib.contextmanager
def new_folder(command: str, out: Path | None) -> Iterator[Path]:
    """Claim `out` if it is new or empty, a sibling if it holds a run, else a folder in it.

    A run that fails before it has saved a game leaves nothing behind.
    """
    stamped = f"{command}-{time.strftime('%Y%m%d-%H%M%S')}"
    wanted = out or REPORTS / stamped
    made: list[Path] = []
    try:
        try:
            if out and out.is_dir() and any(out.iterdir()) and not _holds_run(out):
                wanted = out / stamped
            folder = _claim(wanted, made)
        except (OSError, ValueError) as error:
            raise InputError(
                f"Cannot write to the folder {wanted}: {_cause(error)}. Choose another with --out."
            ) from error
        try:
            yield folder
        except BaseException:
            _clear_if_unplayed(folder)
            raise
    except BaseException:
        for each in made:
            with contextlib.suppress(OSError, ValueError):
                each.rmdir()  # which spares a folder with anything in it
        raise


def _claim(wanted: Path, made: list[Path]) -> Path:
    siblings = (_sibling(wanted, number) for number in itertools.count(2))
    for folder in itertools.chain([wanted], siblings):
        if folder is not wanted and os.path.lexists(folder):
            continue
        made[:0] = [each for each in (folder, *folder.parents) if not os.path.lexists(each)]
        folder.mkdir(parents=True, exist_ok=True)
        if not any(folder.iterdir()):
            with contextlib.suppress(FileExistsError):  # another process was quicker
                (folder / LOCK_FILE).touch(exist_ok=False)
                break
    return folder


def _clear_if_unplayed(folder: Path) -> None:
    """Only our own files go: the user may have put others there meanwhile."""
    with contextlib.suppress(OSError):
        if not (folder / PROGRESS_FILE).exists():
            kept = [each for name in (GAMES_FOLDER, EVENTS_FOLDER) for each in folder.glob(name)]
            files = [file for each in kept for file in game_files(each)]
            for path in folder / RUN_FILE, folder / LOCK_FILE, *files:
                path.unlink(missing_ok=True)
            for each in kept:
                each.rmdir()


def game_files(folder: Path) -> list[Path]:
    """The files of kept games in order. Each is named by its first game."""
    return sorted(folder.glob("[0-9]" * 13 + ".parquet"))


def remove_drafts(folder: Path) -> None:
    """A killed process leaves the file that it was writing. Call this under the lock."""
    for place in folder, folder / GAMES_FOLDER, folder / EVENTS_FOLDER, folder / REPLAYS_FOLDER:
        for draft in place.glob(".*.[0-9]*.draft"):
            draft.unlink()


def _sibling(folder: Path, number: int) -> Path:
    folder = folder if folder.name not in ("", "..") else folder.resolve()
    return folder.with_name(f"{folder.name}-{number}")


def _cause(error: Exception) -> str:
    if isinstance(error, FileExistsError | NotADirectoryError):
        return "a file is in the way"
    return str(getattr(error, "strerror", None) or error).lower()


def _holds_run(folder: Path) -> bool:
    return (folder / RUN_FILE).exists() or (folder / LOCK_FILE).exists()


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        try:
            stack.enter_context(lock_on(folder))
        except OSError as error:
            raise InputError(f"Cannot write to the folder {folder}: {_cause(error)}.") from error
        yield


def find_folder(run: str | Path) -> Path:
    """A run folder from its path, its run.json or report.html, or its name under reports/."""
    path = Path(os.path.expanduser(run))  # noqa: PTH111
    path = path.parent if path.name in (RUN_FILE, "report.html") else path
    for folder in path, REPORTS / path:
        if os.path.isfile(folder / RUN_FILE):  # noqa: PTH113
            read_run(folder)  # before a lock file is put into a folder that is not ours
            return folder
    raise InputError(f"{run} is not a run folder: it has no {RUN_FILE}.")


def resume_command(folder: Path) -> str:
    name = str(folder)
    return shell_command("resume", f"./{name}" if name.startswith("-") else name)


def write_run(folder: Path, run: dict[str, Any]) -> None:
    """This also puts the checksum into `run`, so that what is printed equals the file."""
    run["run"]["checksum"] = _checksum(run)
    write_atomically(folder / RUN_FILE, json.dumps(run, allow_nan=False).encode() + b"\n")


def read_run(folder: Path) -> dict[str, Any]:
    path = folder / RUN_FILE
    try:
        run: dict[str, Any] = json.loads(path.read_bytes())
        is_newer = run["format"] > FORMAT
    except OSError as error:
        raise InputError(f"Cannot read {path}: {_cause(error)}.") from error
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(folder, error) from error
    if is_newer:
        raise InputError(
            f"{path} has format {run['format']}, from a newer highbohn_sim; "
            f"this one reads up to format {FORMAT}. Upgrade to open it."
        )
    for key, kind in HEADING.items():
        if not isinstance(run.get(key), kind):
            raise damaged(folder, KeyError(key))
    if "checksum" in run["run"] and run["run"]["checksum"] != _checksum(run):
        raise InputError(
            f"{path} is damaged: it has changed since it was written. Restore it, "
            'or if you edited it, delete its "checksum".'
        )
    if run["version"] != __version__:
        try:
            migrate(run)
        except (KeyError, TypeError) as error:
            raise damaged(folder, error) from error
    return run


def _checksum(run: dict[str, Any]) -> str:
    """Of the data as it reads back, whatever an editor or git does to the layout."""
    data = json.loads(json.dumps(run | {"run": run["run"] | {"checksum": None}}))
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:24]


def read_results(folder: Path) -> dict[str, Any]:
    """Like `read_run`, for those who need more than the heading."""
    run = read_run(folder)
    if run["run"].get("heading_only"):
        raise InputError(
            f"The run in {folder} has no results yet. "
            f"If it is no longer playing, finish it: {resume_command(folder)}"
        )
    return run


def damaged(folder: Path, error: Exception) -> InputError:
    cause = f"the key {error} is missing or wrong" if isinstance(error, KeyError) else error
    return InputError(f"{folder / RUN_FILE} is damaged, or is not from this program: {cause}.")
