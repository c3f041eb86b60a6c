"""Using matplotlib whatever the user has set for it, and leaving those settings as they were."""

import contextlib
import importlib
import logging
import os
import sys
import tempfile
import threading
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_MODULES = "figure", "backends.backend_agg", "backends.backend_svg"

_lock = threading.RLock()  # its settings are the whole process's


def import_matplotlib(in_background: bool = False) -> None:
    """Its import fails on a backend that is not installed, although our charts need none."""
    with _quietly():
        if "matplotlib" not in sys.modules:
            # It also sets MPLCONFIGDIR if it cannot write there.
            with _environment(MPLBACKEND=None, MPLCONFIGDIR=os.environ.get("MPLCONFIGDIR")):
                try:
                    _import_modules()
                except (UnicodeDecodeError, OSError):
                    if in_background:  # where changing folder would mislead the run
                        raise
                    _import_without_rc_file()
            with contextlib.suppress(KeyError, ValueError):  # for the caller's own plots
                sys.modules["matplotlib"].rcParams["backend"] = os.environ["MPLBACKEND"]
        _import_modules()


def _import_modules() -> None:
    for name in _MODULES:
        importlib.import_module(f"matplotlib.{name}")


def _import_without_rc_file() -> None:
    for name, module in list(sys.modules.items()):  # what the failed import left behind
        if name.startswith("matplotlib.") and str(module.__file__).endswith(".py"):
            del sys.modules[name]
    with tempfile.TemporaryDirectory() as empty, contextlib.chdir(empty):
        Path("matplotlibrc").touch()  # the first place that it looks
        _import_modules()


@contextlib.contextmanager
def own_settings(ours: dict[str, Any]) -> Iterator[None]:
    """matplotlib's defaults and then ours. Its `rc_context` would undo other threads' changes."""
    import matplotlib as mpl

    live: Any = mpl.rcParams
    with _quietly(), warnings.catch_warnings():
        # The SVG leaves such a letter to the reader's fonts.
        warnings.filterwarnings("ignore", message=".*(missing from|does not support)")
        wanted = dict(dict.items(mpl.rcParamsDefault)) | ours
        del wanted["backend"]
        theirs = {key: live._get(key) for key in wanted if live._get(key) != wanted[key]}
        try:
            for key in theirs:
                live._set(key, wanted[key])
            yield
        finally:
            for key, value in theirs.items():
                live._set(key, value)


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    """It logs each bad line of a matplotlibrc, and each font that has no bold."""
    with _lock:
        log = logging.getLogger("matplotlib")
        level = log.level
        log.setLevel(logging.ERROR)
        try:
            yield
        finally:
            log.setLevel(level)


@contextlib.contextmanager
def _environment(**meanwhile: str | None) -> Iterator[None]:
    before = {name: os.environ.get(name) for name in meanwhile}
    _set_variables(meanwhile)
    try:
        yield
    finally:
        _set_variables(before)


def _set_variables(values: dict[str, str | None]) -> None:
    for name, value in values.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value
