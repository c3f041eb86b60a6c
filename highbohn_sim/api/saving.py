"""Saving the file that a command makes, in the run folder and where `--save` says."""

import contextlib
import os
from pathlib import Path

from highbohn_sim.commands.shared.analysis import Analysis, Result
from highbohn_sim.commands.shared.options import Saves
from highbohn_sim.errors import InputError
from highbohn_sim.files.atomic import write_atomically


def check_save_path(save: str | Path | None, saves: Saves | None) -> str | None:
    if save is None or saves is None:
        return None
    path = Path(os.path.expanduser(save)).absolute()  # noqa: PTH111
    if path.suffix.lower() != (suffix := Path(saves.name).suffix):
        raise InputError(f"--save {save}: a {saves.what}'s name must end in {suffix}.")
    if os.path.lexists(path):
        raise InputError(f"--save {save}: that file exists. Choose another name, or delete it.")
    if saves.beside and os.path.lexists(other := path.with_suffix(saves.beside)):
        raise InputError(f"--save {save}: {other.name} exists. Choose another name, or delete it.")
    folder = next(parent for parent in path.parents if os.path.lexists(parent))
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"--save {save}: cannot write to the folder {folder}.")
    return str(path)


def save_files(record: Result, analysis: Analysis, saves: Saves | None, folder: Path) -> None:
    """The run folder always gets a copy, so nothing is lost if the chosen name is taken by now."""
    if saves is None:
        return
    saved = folder.absolute() / saves.name
    for path, content in analysis.saved_files(record, saved).items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content)
    wanted = record["run"].get("save")
    if wanted and _write_if_free(analysis.saved_files(record, Path(wanted))):
        saved = Path(wanted)
    record["run"]["saved"] = str(saved)


def _write_if_free(files: dict[Path, bytes]) -> bool:
    """Files that belong together are written only if none would replace other content."""
    with contextlib.suppress(OSError):
        new = {path: content for path, content in files.items() if not os.path.lexists(path)}
        if all(path in new or path.read_bytes() == files[path] for path in files):
            for path, content in new.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(path, content)
            return True
    return False
