"""Naming files without their full paths, which would give away a login name to whoever reads on.

A file outside the working folder is named from `~`, the home folder, or from an alias such as
`~3fa2b1c0`. Only this user's machine knows which folder an alias stands for.
"""

import contextlib
import hashlib
import os
import re
from pathlib import Path

import platformdirs

_ALIAS = re.compile(r"~([0-9a-f]{8})(?=$|[/\\])")
_known: dict[str, Path] = {}  # in case the folder of aliases cannot be written


def expand(name: str | Path) -> Path:
    """The path that a user's name for a file means. An unknown `~word` stays as it is."""
    text = os.fspath(name)
    if alias := _ALIAS.match(text):
        with contextlib.suppress(OSError):
            folder = _known.get(alias[1]) or Path(os.fsdecode(_note_of(alias[1]).read_bytes()))
            return folder / text[alias.end() + 1 :]
    return Path(os.path.expanduser(text))  # noqa: PTH111 (pathlib raises for ~nobody)


def shareable(path: Path, start: Path | None = None) -> str:
    """A name for this absolute path. It is relative if the path lies in the folder `start`."""
    if start and path.is_relative_to(start):
        relative = path.relative_to(start).as_posix()
        return _as_path(relative) if path.is_file() else relative
    if (home := expand("~")).name and path.is_relative_to(home):
        return ("~" / path.relative_to(home)).as_posix()
    return f"{alias_of(path.parent)}/{path.name}"


def alias_of(folder: Path) -> str:
    alias = hashlib.sha256(bytes(folder)).hexdigest()[:8]
    _known[alias] = folder
    with contextlib.suppress(OSError):
        if not (note := _note_of(alias)).exists():
            note.parent.mkdir(parents=True, exist_ok=True)
            note.write_bytes(bytes(folder))
    return f"~{alias}"


def name_in(folder: Path, other: Path) -> str:
    """What a file in `folder` calls `other`: a relative path, unless that leaves the project."""
    folder, other, project = folder.resolve(), other.resolve(), Path.cwd()
    is_in_project = folder.is_relative_to(project) and other.is_relative_to(project)
    if is_in_project or folder.is_relative_to(other.parent):
        return _as_path(Path(os.path.relpath(other, folder)).as_posix())
    return shareable(other, folder)


def _note_of(alias: str) -> Path:
    return platformdirs.user_state_path("highbohn_sim") / "folders" / alias


def _as_path(relative: str) -> str:
    """So that it is taken neither for a built-in name, nor for a flag or an alias."""
    return relative if Path(relative).suffix and relative[0] not in "~-" else f"./{relative}"
