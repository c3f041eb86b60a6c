"""The commands by name. Their modules load only when they are asked for."""

import importlib
from collections.abc import Callable
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from highbohn_sim.commands.shared.analysis import Analysis
    from highbohn_sim.commands.shared.inputs import Inputs
    from highbohn_sim.commands.shared.options import PlayOptions

COMMANDS = {
    "simulate": "highbohn_sim.commands.simulate",
    "compare": "highbohn_sim.commands.compare",
    "tournament": "highbohn_sim.commands.tournament",
    "tune": "highbohn_sim.commands.tune",
    "balance": "highbohn_sim.commands.balance",
    "whatif": "highbohn_sim.commands.whatif",
    "study": "highbohn_sim.commands.study",
}
"""The package of each command that plays a run."""


def module_of(command: str, name: str) -> ModuleType:
    """A module in the command's folder, such as "report"."""
    return importlib.import_module(f"{COMMANDS[command]}.{name}")


def help_of(command: str) -> str:
    return importlib.import_module(COMMANDS[command]).__doc__ or ""


def options_of(command: str) -> "type[PlayOptions]":
    options: type[PlayOptions] = module_of(command, "options").Options
    return options


def analysis_of(command: str) -> "Callable[[Any, Inputs], Analysis]":
    """The subclass of `Analysis` that the command's `run.py` defines."""
    from highbohn_sim.commands.shared.analysis import Analysis

    module = module_of(command, "run")
    classes = (each for each in vars(module).values() if isinstance(each, type))
    (own,) = (c for c in classes if c.__module__ == module.__name__ and Analysis in c.__mro__)
    return own
