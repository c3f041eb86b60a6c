"""The commands by name. Their modules load only when they are asked for.

A command is a folder. Its `__init__.py` says what it takes and gives: its help as the docstring,
its `Options` and its `Result`. `run.py` does the work. A command that plays a run has an `Analysis`
there, and a `report.py`. A tool plays no run, and has a function that returns an `Answer`.
"""

import ast
import importlib
import inspect
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from highbohn_sim.command.answer import Answer, Say
    from highbohn_sim.command.options import BaseOptions, PlayOptions

COMMANDS = {
    "simulate": "analysis.strategies.simulate",
    "compare": "analysis.strategies.compare",
    "review": "analysis.strategies.review",
    "tournament": "analysis.strategies.tournament",
    "tune": "analysis.strategies.tune",
    "train": "analysis.strategies.train",
    "balance": "analysis.cards.balance",
    "seats": "analysis.cards.seats",
    "whatif": "analysis.cards.whatif",
    "rebalance": "analysis.cards.rebalance",
    "guide": "analysis.strategies.guide",
    "study": "analysis.study",
}
"""The package of each command that plays a run."""

TOOLS = {
    "play": "play",
    "replay": "replay",
    "position": "position",
    "strategies list": "list_strategies",
    "strategies show": "show_strategy",
    "strategies new": "new_strategy",
    "strategies check": "check_strategy",
    "rules show": "show_rules",
    "rules check": "check_rules",
}
"""The function of each tool."""

_TOOL_PACKAGES = {
    "play": "table.play",
    "replay": "table.replay",
    "position": "table.position",
    "strategies": "analysis.strategies.catalogue",
    "rules": "analysis.cards.rules",
}


def _package_of(command: str) -> str:
    return "highbohn_sim." + (COMMANDS | _TOOL_PACKAGES)[command.split()[0]]


def module_of(command: str, name: str = "") -> ModuleType:
    """The command's package, or a module in it, such as "report"."""
    return importlib.import_module(f"{_package_of(command)}.{name}".rstrip("."))


def help_of(command: str) -> str:
    if " " in command:
        return inspect.cleandoc(tool_options_of(command).__doc__ or "")
    # Read and not imported, so that `highbohn --help` loads no library.
    file = Path(__file__).parents[2].joinpath(*_package_of(command).split("."), "__init__.py")
    return ast.get_docstring(ast.parse(file.read_bytes())) or ""


def options_of(command: str) -> "type[PlayOptions]":
    if command not in COMMANDS:
        raise KeyError(command)
    options: type[PlayOptions] = module_of(command).Options
    return options


def tool_options_of(command: str) -> "type[BaseOptions]":
    defined = vars(module_of(command)).values()
    options: type[BaseOptions] = next(c for c in defined if getattr(c, "command", "") == command)
    return options


def tool_of(command: str) -> "Callable[[Any, Say], Answer]":
    tool: Callable[[Any, Say], Answer] = getattr(module_of(command, "run"), TOOLS[command])
    return tool
