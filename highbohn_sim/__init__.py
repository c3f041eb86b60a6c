"""An unofficial Monte Carlo strategy simulator for High Bohn. docs/python.md is the guide.

The names below and `highbohn_sim.strategy` are public. Every other module may change.
"""

import importlib
from typing import Any

from highbohn_sim.command.registry import COMMANDS, TOOLS

# After a change here or to a command's options, `make stub` tells editors of it.
_HOMES = {
    "Answer": "command.answer",
    "Game": "api.game",
    "HighBohnError": "errors",
    "InputError": "errors",
    "Run": "api.run",
    "StrategyError": "errors",
    "__version__": "version",
    "load_run": "api.run",
    "resume": "api.functions",
    "with_params": "api.functions",
}
_TOOLS = "play", "replay", "position", "strategies check", "rules check"


def _functions() -> dict[str, str]:
    return {TOOLS.get(command, command): command for command in (*COMMANDS, *_TOOLS)}


def __dir__() -> list[str]:
    return sorted([*_HOMES, *_functions()])


__all__ = __dir__()


def __getattr__(name: str) -> Any:
    """Imported on first use, so that `highbohn --help` loads neither numba nor pandas."""
    if name in _HOMES:
        return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
    if command := _functions().get(name):
        return importlib.import_module(f"{__name__}.api.functions").function_of(command)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
