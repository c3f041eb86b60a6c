"""Writing a file so that a crash or a full disk leaves the old one whole."""

import contextlib
import os
import sys
import threading
import time
from pathlib import Path

# Windows refuses to replace a file while a virus scanner or an indexer has it open.
RETRY_SECONDS = (0.01, 0.03, 0.1, 0.3, 1.0, 2.0) if sys.platform == "win32" else ()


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
