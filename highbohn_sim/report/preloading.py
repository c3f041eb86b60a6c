"""Importing the report's libraries while the games are played."""

import atexit
import contextlib
import importlib
import threading

from highbohn_sim.report.matplotlib_setup import import_matplotlib

# What an interrupted run needs comes first.
_LIBRARIES = "scipy.special", "rich.console", "jinja2"

_unwanted = threading.Event()


def _import_all() -> None:
    for name in _LIBRARIES:
        if not _unwanted.is_set():
            with contextlib.suppress(Exception):  # the real import will report it
                importlib.import_module(name)
    if not _unwanted.is_set():
        with contextlib.suppress(Exception):
            import_matplotlib(in_background=True)


_thread = threading.Thread(target=_import_all, name="preload", daemon=True)


def preload() -> None:
    with contextlib.suppress(RuntimeError):  # it has run already
        _thread.start()
        # Python can crash if it shuts down under a thread that is loading an extension.
        atexit.register(finish_preloading)


def finish_preloading() -> None:
    """Two threads that enter one package by different modules can find it half imported."""
    _unwanted.set()
    if _thread.is_alive():
        _thread.join()
