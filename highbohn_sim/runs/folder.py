"""Run folders: making a new one, locking it, and reading and writing run.json."""

import contextlib
import hashlib
import itertools
import json
import os
import shutil
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import filelock

from highbohn_sim.errors import InputError
from highbohn_sim.files.names import shell_command
from highbohn_sim.files.paths import expand, shareable
from highbohn_sim.files.text import write_atomically
from highbohn_sim.runs.migrate import migrate
from highbohn_sim.version import FORMAT, __version__

CLAIM_FILE = ".claimed"  # made first, so that two new runs never choose the same folder
LOCK_FILE = ".writing"
REPORTS = Path("reports")
RUN_FILE = "run.json"
PROGRESS_FILE = "progress.jsonl.gz"
GAMES_FOLDER = "games.parquet"
EVENTS_FOLDER = "events.parquet"
DECISIONS_FOLDER = "decisions.parquet"
REPLAYS_FOLDER = "replays"
EXAMPLES_FOLDER = "examples"
AFRESH_FOLDER = "afresh"  # where a run is played again when its checkpoint no longer fits
EARLIER_FOLDER = "earlier"  # what a resumed run has replaced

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
                (folder / CLAIM_FILE).touch(exist_ok=False)
                break
    return folder


def _clear_if_unplayed(folder: Path) -> None:
    """Only our own files go: the user may have put others there meanwhile."""
    with contextlib.suppress(OSError):
        if not (folder / PROGRESS_FILE).exists():
            kept = [each for name in (GAMES_FOLDER, EVENTS_FOLDER) for each in folder.glob(name)]
            files = [file for each in kept for file in game_files(each)]
            for path in folder / RUN_FILE, folder / CLAIM_FILE, folder / LOCK_FILE, *files:
                path.unlink(missing_ok=True)
            for each in kept:
                each.rmdir()


def game_files(folder: Path) -> list[Path]:
    """The files of kept games in order. Each is named by its first game."""
    return sorted(folder.glob("[0-9]" * 13 + ".parquet"))


def take_results(folder: Path, source: Path) -> None:
    """Move a finished run out of `source`. What it would replace goes to `earlier`, as a run."""
    earlier = _claim(folder / EARLIER_FOLDER, [])
    shutil.copy(folder / RUN_FILE, earlier)
    # run.json goes last, and is never missing, so the folder can be resumed after any crash.
    for path in sorted(source.iterdir(), key=lambda path: path.name == RUN_FILE):
        if path.name != RUN_FILE and (folder / path.name).exists():
            (folder / path.name).replace(earlier / path.name)
        path.replace(folder / path.name)
    source.rmdir()


def set_aside(folder: Path, names: Iterable[str]) -> None:
    """Move those of these files that exist to `earlier`, before new ones take their places."""
    if found := [name for name in names if (folder / name).exists()]:
        earlier = _claim(folder / EARLIER_FOLDER, [])
        for name in found:
            (folder / name).replace(earlier / name)


def remove_drafts(folder: Path) -> None:
    """A killed process leaves the file that it was writing. Call this under the lock."""
    for place in "", GAMES_FOLDER, EVENTS_FOLDER, DECISIONS_FOLDER, REPLAYS_FOLDER:
        for draft in (folder / place).glob(".*.[0-9]*.draft"):
            draft.unlink()


def _sibling(folder: Path, number: int) -> Path:
    folder = folder if folder.name not in ("", "..") else folder.resolve()
    return folder.with_name(f"{folder.name}-{number}")


def _cause(error: Exception) -> str:
    if isinstance(error, FileExistsError | NotADirectoryError):
        return "a file is in the way"
    return str(getattr(error, "strerror", None) or error).lower()


def _holds_run(folder: Path) -> bool:
    return (folder / RUN_FILE).exists() or (folder / CLAIM_FILE).exists()


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other processes from writing. The system lets go however this one ends."""
    try:
        lock = filelock.FileLock(folder / LOCK_FILE).acquire(blocking=False)
    except filelock.Timeout as error:
        busy = f"Another process is writing to {folder}. Let it finish, or stop it."
        raise InputError(busy) from error
    except OSError as error:
        raise InputError(f"Cannot write to the folder {folder}: {_cause(error)}.") from error
    with lock:
        yield


def find_folder(run: str | Path) -> Path:
    """A run folder from its path, its run.json or report.html, or its name under reports/."""
    path = expand(run)
    path = path.parent if path.name in (RUN_FILE, "report.html") else path
    for folder in path, REPORTS / path:
        if os.path.isfile(folder / RUN_FILE):  # noqa: PTH113
            read_run(folder)  # before a lock file is put into a folder that is not ours
            return folder
    raise InputError(f"{run} is not a run folder: it has no {RUN_FILE}.")


def resume_command(folder: Path) -> str:
    name = shareable(folder, Path.cwd()) if folder.is_absolute() else str(folder)
    return shell_command("resume", f"./{name}" if name.startswith("-") else name)


def write_run(folder: Path, run: dict[str, Any]) -> None:
    """The file gets no full path. The checksum goes into `run` too, as `--json` prints that."""
    paths = {key: Path(run["run"][key]) for key in ("folder", "saved") if key in run["run"]}
    shared = {key: shareable(path, Path.cwd()) for key, path in paths.items() if path.is_absolute()}
    written = run | {"run": run["run"] | shared}
    run["run"]["checksum"] = written["run"]["checksum"] = _checksum(written)
    write_atomically(folder / RUN_FILE, json.dumps(written, allow_nan=False).encode() + b"\n")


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
