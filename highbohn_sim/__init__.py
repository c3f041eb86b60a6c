"""An unofficial Monte Carlo strategy simulator for High Bohn. docs/python.md is the guide.

The names below and `highbohn_sim.strategy` are public. Every other module may change.
"""

import importlib
from typing import TYPE_CHECKING, Any

from highbohn_sim.errors import HighBohnError, InputError, StrategyError
from highbohn_sim.version import __version__

if TYPE_CHECKING:
    from highbohn_sim.api.functions import balance, compare, simulate, tournament
    from highbohn_sim.api.game import Game
    from highbohn_sim.api.run import Run, load_run

__all__ = [
    "Game",
    "HighBohnError",
    "InputError",
    "Run",
    "StrategyError",
    "__version__",
    "balance",
    "compare",
    "load_run",
    "simulate",
    "tournament",
]


def __getattr__(name: str) -> Any:
    """Imported on first use, so that `highbohn --help` loads neither numba nor pandas."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = {"Run": "run", "load_run": "run", "Game": "game"}.get(name, "functions")
    return getattr(importlib.import_module(f"highbohn_sim.api.{module}"), name)


def __dir__() -> list[str]:
    return __all__
