"""Reading text files as editors save them, and writing files so that a crash leaves the old one."""

import codecs
import contextlib
import os
import stat
import sys
import threading
import time
from pathlib import Path

from highbohn_sim.errors import InputError

MAX_BYTES = 1_000_000

# UTF-32 comes first, because its little-endian mark begins with UTF-16's.
_WIDE_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_BYTE_ORDER_MARK = "\ufeff"
_DOS_END_OF_FILE = "\x1a"


def read_text(path: str | Path) -> str:
    """The file's text, with plain newlines and no byte-order mark."""
    raw = _read_bytes(Path(path))
    not_text = InputError(f"{path}: this is not a text file. Save it as plain text in UTF-8.")
    try:
        text = _decode(raw)
    except UnicodeDecodeError:
        raise not_text from None
    if "\0" in text:
        raise not_text
    text = text.lstrip(_BYTE_ORDER_MARK).removesuffix(_DOS_END_OF_FILE)
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _read_bytes(path: Path) -> bytes:
    if "\0" in str(path):
        raise InputError(f"{str(path)!r} is not a possible file name.")
    try:
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            raise InputError(f"{path}: this is a folder. Name a file in it.")
        if not stat.S_ISREG(mode):
            raise InputError(f"{path}: a device or pipe may never end. Name an ordinary file.")
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"{path}: no such file.") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from None
    if len(raw) > MAX_BYTES:
        raise InputError(f"{path}: the file is larger than the limit of {MAX_BYTES:,} bytes.")
    return raw


def _decode(raw: bytes) -> str:
    for mark, encoding in _WIDE_MARKS.items():
        if raw.startswith(mark):
            return raw.decode(encoding)
    # Unmarked UTF-16 shows by the zero in every other byte of its ASCII characters.
    even, odd = raw[0::2].count(0), raw[1::2].count(0)
    if max(even, odd) * 8 > len(raw):
        return raw.decode("utf-16-be" if even > odd else "utf-16-le")
    lines = raw.replace(codecs.BOM_UTF8, b"").splitlines(keepends=True)
    return "".join(map(_decode_line, lines))


def _decode_line(line: bytes) -> str:
    """Line by line, so that one comment in a code page does not garble UTF-8 names elsewhere."""
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError:
        return line.decode("cp1252", errors="replace")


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
