"""Reading text files as editors save them, and writing files so that a crash leaves the old one."""

import contextlib
import json
import os
import re
import stat
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from highbohn_sim.errors import InputError

MAX_BYTES = 1_000_000

# What editors save, with the order in which to prefer those that fit. Left to its own ranking,
# the library reads a UTF-8 file with one "→" in a code page.
_ENCODINGS = {"utf_8": 0, "cp1252": 1, "latin_1": 2, "cp932": 3} | dict.fromkeys(
    ["utf_16", "utf_16_le", "utf_16_be", "utf_32"], 4
)
_MESS = 2.0  # the most noise that still passes for text; UTF-16 read as UTF-8 has 4
# Windows refuses to replace a file while a virus scanner or an indexer has it open.
RETRY_SECONDS = (0.01, 0.03, 0.1, 0.3, 1.0, 2.0) if sys.platform == "win32" else ()


def read_text(path: str | Path) -> str:
    """The file's text, with plain newlines and no byte-order mark."""
    fitting = from_bytes(
        read_bytes(Path(path), MAX_BYTES), cp_isolation=list(_ENCODINGS), threshold=_MESS
    )
    found = min(fitting, key=lambda each: _ENCODINGS[each.encoding], default=None)
    if found is None or "\0" in str(found):
        raise InputError(f"{path}: this is not a text file. Save it as plain text in UTF-8.")
    return re.sub(r"\r*\n|\r", "\n", str(found).strip("\ufeff\x1a"))


def read_bytes(path: Path, most: int) -> bytes:
    """The bytes of an ordinary file that has at most so many."""
    if "\0" in str(path):
        raise InputError(f"{str(path)!r} is not a possible file name.")
    try:
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            raise InputError(f"{path}: this is a folder. Name a file in it.")
        if not stat.S_ISREG(mode):
            raise InputError(f"{path}: a device or pipe may never end. Name an ordinary file.")
        with path.open("rb") as file:
            raw = file.read(most + 1)
    except FileNotFoundError:
        raise InputError(f"{path}: no such file.") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from None
    if len(raw) > most:
        raise InputError(f"{path}: the file is larger than the limit of {most:,} bytes.")
    return raw


def check_writable(path: Path, label: str) -> None:
    """Refuse a target that could not be written, before any long work is done for it."""
    folder = next(parent for parent in path.absolute().parents if os.path.lexists(parent))
    try:
        with tempfile.NamedTemporaryFile(dir=folder, suffix=f".{path.name}"):
            is_locked = path.exists() and not os.access(path, os.W_OK)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{label}: cannot write to the folder {folder}: {cause}.") from error
    if is_locked:
        raise InputError(f"{label}: that file is read-only.")


def write_atomically(path: Path, content: bytes, durably: bool = True) -> None:
    """Only `durably` waits for the disk, and so survives a power cut too."""
    draft = path.with_name(f".{path.name}.{os.getpid()}-{threading.get_native_id()}.draft")
    try:
        with draft.open("wb") as file:
            file.write(content)
            if durably:
                file.flush()
                os.fsync(file.fileno())
        _replace(draft, path)
    finally:
        with contextlib.suppress(PermissionError):
            draft.unlink(missing_ok=True)


def _replace(draft: Path, path: Path) -> None:
    for pause in RETRY_SECONDS:
        with contextlib.suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(pause)
    draft.replace(path)


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid JSON ({error}).") from None
