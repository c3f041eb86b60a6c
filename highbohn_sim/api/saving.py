"""Saving what `tune` found as a strategy file."""

import contextlib
import os
from pathlib import Path

from highbohn_sim.commands.shared.analysis import Analysis, Result
from highbohn_sim.commands.tune.run import Tune
from highbohn_sim.errors import InputError
from highbohn_sim.files.atomic import write_atomically
from highbohn_sim.loading.files import strategy_toml

TUNED_FILE = "tuned.toml"


def check_save_path(save: str | Path | None) -> str | None:
    if save is None:
        return None
    path = Path(os.path.expanduser(save)).absolute()  # noqa: PTH111
    if path.suffix.lower() != ".toml":
        raise InputError(f"--save {save}: a strategy file's name must end in .toml.")
    if os.path.lexists(path):
        raise InputError(f"--save {save}: that file exists. Choose another name, or delete it.")
    folder = next(parent for parent in path.parents if os.path.lexists(parent))
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"--save {save}: cannot write to the folder {folder}.")
    return str(path)


def save_tuned(record: Result, analysis: Analysis, folder: Path) -> None:
    """The run folder always gets a copy, so nothing is lost if the chosen name is taken by now."""
    if not isinstance(analysis, Tune):
        return
    saved = folder.absolute() / TUNED_FILE
    write_atomically(saved, _strategy_file(record, analysis, saved))
    if wanted := record["run"].get("save"):
        path, content = Path(wanted), _strategy_file(record, analysis, Path(wanted))
        with contextlib.suppress(OSError):
            if not os.path.lexists(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(path, content)
            saved = path if path.read_bytes() == content else saved
    record["run"]["saved"] = str(saved)


def _strategy_file(record: Result, analysis: Tune, path: Path) -> bytes:
    parent = analysis.start.origin
    if Path(parent).is_absolute():
        parent = Path(os.path.relpath(parent, path.parent.resolve())).as_posix()
    return strategy_toml(parent, record["params"], f"Made by: {record['reproduce']}").encode()
