"""Compiling under our own settings, and leaving the caller's as they were.

numba and LLVM keep theirs for the whole process. Both are changed only under numba's compiler lock.
"""

import contextlib
import functools
from collections.abc import Iterator
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
from numba.core import config

# Branches on the cards are coin flips, so working out both sides beats guessing.
# Each has our value and then LLVM's own, since LLVM cannot be asked what is set.
_SELECTS = {"phi-node-folding-threshold": (8, 2), "two-entry-phi-node-folding-threshold": (16, 4)}
_X86_SELECTS = {"x86-cmov-converter": ("false", "true")}


@functools.cache
def _numba_defaults() -> dict[str, Any]:
    """What numba would work out with no variable and no file. It writes that to its globals."""
    names = {name: value for name, value in vars(config).items() if name != "NUMBA_NUM_THREADS"}
    FunctionType(config._EnvReloader.process_environ.__code__, names)(None, {})
    return {name: value for name, value in names.items() if name.isupper() and "THREAD" not in name}


@contextlib.contextmanager
def numba_defaults() -> Iterator[None]:
    """Set aside NUMBA_* variables, .numba_config.yaml and assignments to `numba.config`."""
    ours = _numba_defaults() | {"reload_config": lambda: None}
    theirs = {name: vars(config)[name] for name in ours}
    vars(config).update(ours)
    try:
        yield
    finally:
        vars(config).update(theirs)


@contextlib.contextmanager
def preferring_selects() -> Iterator[None]:
    options = {**_SELECTS, **(_X86_SELECTS if llvm.get_process_triple().startswith("x86") else {})}
    try:
        for name, (ours, _) in options.items():
            llvm.set_option("", f"-{name}={ours}")
        yield
    finally:
        for name, (_, usual) in options.items():
            llvm.set_option("", f"-{name}={usual}")
