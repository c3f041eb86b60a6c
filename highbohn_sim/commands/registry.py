"""The commands by name. Their modules load only when they are asked for."""

import importlib
import inspect
from collections.abc import Callable
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from highbohn_sim.commands.shared.analysis import Analysis
    from highbohn_sim.commands.shared.answer import Answer, Say
    from highbohn_sim.commands.shared.inputs import Inputs
    from highbohn_sim.commands.shared.options import BaseOptions, PlayOptions

COMMANDS = {
    "simulate": "highbohn_sim.commands.simulate",
    "compare": "highbohn_sim.commands.compare",
    "review": "highbohn_sim.commands.review",
    "tournament": "highbohn_sim.commands.tournament",
    "tune": "highbohn_sim.commands.tune",
    "train": "highbohn_sim.commands.train",
    "balance": "highbohn_sim.commands.balance",
    "seats": "highbohn_sim.commands.seats",
    "whatif": "highbohn_sim.commands.whatif",
    "rebalance": "highbohn_sim.commands.rebalance",
    "study": "highbohn_sim.commands.study",
}
"""The package of each command that plays a run."""

TOOLS = {
    "replay": "replay",
    "position": "position",
    "strategies list": "list_strategies",
    "strategies show": "show_strategy",
    "strategies new": "new_strategy",
    "strategies check": "check_strategy",
    "rules show": "show_rules",
    "rules check": "check_rules",
}
"""The function of each command that plays no run. The first word names its folder."""


def _package_of(command: str) -> str:
    return COMMANDS.get(command) or f"highbohn_sim.commands.{command.split()[0]}"


def module_of(command: str, name: str) -> ModuleType:
    """A module in the command's folder, such as "report"."""
    return importlib.import_module(f"{_package_of(command)}.{name}")


def help_of(command: str) -> str:
    """The package's docstring, or for a command of two words, that of its options."""
    home = (
        tool_options_of(command)
        if " " in command
        else importlib.import_module(_package_of(command))
    )
    return inspect.cleandoc(home.__doc__ or "")


def options_of(command: str) -> "type[PlayOptions]":
    if command not in COMMANDS:
        raise KeyError(command)
    options: type[PlayOptions] = module_of(command, "options").Options
    return options


def analysis_of(command: str) -> "Callable[[Any, Inputs], Analysis]":
    """The subclass of `Analysis` that the command's `run.py` defines."""
    from highbohn_sim.commands.shared.analysis import Analysis

    module = module_of(command, "run")
    classes = (each for each in vars(module).values() if isinstance(each, type))
    (own,) = (c for c in classes if c.__module__ == module.__name__ and Analysis in c.__mro__)
    return own


def tool_options_of(command: str) -> "type[BaseOptions]":
    defined = vars(module_of(command, "options")).values()
    options: type[BaseOptions] = next(c for c in defined if getattr(c, "command", "") == command)
    return options


def tool_of(command: str) -> "Callable[[Any, Say], Answer]":
    tool: Callable[[Any, Say], Answer] = getattr(module_of(command, "run"), TOOLS[command])
    return tool
