"""Saving what `tune` found as a strategy file."""

import os
from pathlib import Path

from highbohn_sim.analysis.analysis import Analysis, Result
from highbohn_sim.analysis.tune import Tune
from highbohn_sim.errors import InputError
from highbohn_sim.files.atomic import write_atomically
from highbohn_sim.strategy.files import strategy_toml

TUNED_FILE = "tuned.toml"


def check_save_path(save: str | Path | None) -> str | None:
    if save is None:
        return None
    path = Path(save).expanduser().absolute()
    if path.suffix.lower() != ".toml":
        raise InputError(f"--save {save}: a strategy file's name must end in .toml.")
    if os.path.lexists(path):
        raise InputError(f"--save {save}: that file exists. Choose another name, or delete it.")
    folder = next(parent for parent in path.parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"--save {save}: cannot write to the folder {folder}.")
    return str(path)


def save_tuned(record: Result, analysis: Analysis, folder: Path) -> None:
    """The run folder always gets a copy, so nothing is lost if the chosen name is taken by now."""
    if not isinstance(analysis, Tune):
        return
    targets = [folder.absolute() / TUNED_FILE]
    if record["run"]["save"] and not os.path.lexists(record["run"]["save"]):
        targets.append(Path(record["run"]["save"]))
    for path in targets:
        parent = analysis.start.origin
        if Path(parent).is_absolute():
            parent = Path(os.path.relpath(parent, path.parent.resolve())).as_posix()
        path.parent.mkdir(parents=True, exist_ok=True)
        text = strategy_toml(parent, record["params"], f"Made by: {record['reproduce']}")
        write_atomically(path, text.encode())
    record["run"]["saved"] = str(targets[-1])
