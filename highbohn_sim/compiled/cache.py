"""Machine code, kept on disk under a hash of all that went into it.

numba's own cache misses an edit to a function in another file, and trusts a damaged one.
"""

import contextlib
import functools
import getpass
import hashlib
import os
import pickle
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import filelock
import llvmlite
import numba
import numpy as np
import platformdirs
from numba.core import config, serialize
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from highbohn_sim.compiled.calls import CALLABLES
from highbohn_sim.compiled.digests import COMPILER, Digests
from highbohn_sim.compiled.linking import placed_side_by_side
from highbohn_sim.compiled.marks import is_in_package
from highbohn_sim.compiled.settings import numba_defaults
from highbohn_sim.compiled.translate import translate
from highbohn_sim.files.text import write_atomically

PACKAGE = Path(__file__).parent.parent
WAIT_SECONDS = 120
UNUSED_SECONDS = 30 * 24 * 3600
DIGEST_SIZE = 32

# Called before each compilation, so that a front end can say why nothing is happening yet.
on_compile: list[Callable[[], None]] = []


@dataclass(frozen=True)
class Native:
    """A compiled function. `run` calls it from Python without the GIL, and checks no types."""

    run: Callable[..., Any]
    address: int
    returns: Any


_loaded: dict[str, tuple[Native, Any]] = {}


@functools.cache
def source_hash(*patterns: str) -> str:
    """A hash of the package's files that match these patterns, whatever their line endings."""
    digest = hashlib.sha256()
    for path in sorted(path for pattern in patterns for path in PACKAGE.glob(pattern)):
        digest.update(path.name.encode() + path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


@functools.cache
def cache_folder() -> Path | None:
    """The user's cache folder, else a private temporary one, else none."""
    with contextlib.suppress(OSError):
        chosen = os.environ.get("HIGHBOHN_CACHE")
        return _writable(Path(chosen) if chosen else platformdirs.user_cache_path("highbohn_sim"))
    with contextlib.suppress(OSError, KeyError):
        folder = _writable(Path(tempfile.gettempdir()) / f"highbohn_sim-{getpass.getuser()}")
        # Cached code is run, so a folder that others can write to is worse than none.
        status = folder.lstat()
        if sys.platform == "win32" or (status.st_uid == os.getuid() and not status.st_mode & 0o077):
            return folder
    return None


@functools.cache
def _machine() -> Any:
    """numba fixes the processor and the effort once for the process, by the caller's settings."""
    target = cpu_target.target_context.codegen().magic_tuple(), int(config.OPT), config.USING_SVML
    return target, sys.version, numba.__version__, llvmlite.__version__, np.__version__


def _writable(folder: Path) -> Path:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=folder).close()
    return folder


def key_of(
    function: Callable[..., Any], arguments: tuple[type, ...] | None = None, checked: bool = False
) -> str:
    """Changes whenever the machine code would."""
    parts = Digests().of((function, arguments)), checked, COMPILER, _machine()
    return hashlib.sha256(repr(parts).encode()).hexdigest()


# The package's own code stays as it is while it runs, and every job asks for dozens of keys.
_lasting_key_of = functools.cache(key_of)


def native(
    function: Callable[..., Any], arguments: tuple[type, ...] | None = None, checked: bool = False
) -> Native:
    """Load or compile `function`, with all that it calls and reads as that is now."""
    with global_compiler_lock:
        lasts = is_in_package(function) and not checked
        key = (_lasting_key_of if lasts else key_of)(function, arguments, checked)
        if key not in _loaded:
            folder = cache_folder()
            path = folder and folder / f"{key[:40]}.code"
            with _one_process_at_a_time(path):
                result = _read(path, checked) if path else None
                if result is None:
                    for announce in on_compile:
                        announce()
                    result = translate(function, arguments, checked)
                    if path:
                        _write(path, result)
            address = result.library.get_pointer_to_function(result.fndesc.llvm_func_name)
            CALLABLES[address] = result.entry_point
            _loaded[key] = Native(result.entry_point, address, result.signature.return_type), result
        return _loaded[key][0]


@contextlib.contextmanager
def _one_process_at_a_time(path: Path | None) -> Iterator[None]:
    """A second process waits for the first one's code, though not for ever."""
    with contextlib.ExitStack() as stack:
        if path and not path.exists():
            with contextlib.suppress(OSError):  # which a timeout is too
                stack.enter_context(filelock.FileLock(path.with_suffix(".lock"), WAIT_SECONDS))
        yield


def _read(path: Path, checked: bool) -> Any:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    with contextlib.suppress(OSError):
        path.touch()
    digest, payload = stored[:DIGEST_SIZE], stored[DIGEST_SIZE:]
    if hashlib.sha256(payload).digest() != digest:
        return None
    with numba_defaults():
        context = cpu_target.target_context
        rtsys.initialize(context)
        context = context if checked else placed_side_by_side(context)
        return CompileResult._rebuild(context, *pickle.loads(payload))


def _write(path: Path, result: Any) -> None:
    if result.library.has_dynamic_globals:  # it holds addresses that the next process won't share
        return
    payload = serialize.dumps(result._reduce())
    with contextlib.suppress(OSError):  # a full disk costs the next run time, and nothing else
        write_atomically(path, hashlib.sha256(payload).digest() + payload)
        for other in path.parent.iterdir():
            if (
                other.suffix in (".code", ".lock", ".weights")
                and time.time() - other.stat().st_mtime > UNUSED_SECONDS
            ):
                other.unlink()
