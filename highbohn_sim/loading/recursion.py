"""Refusing hooks that recurse: machine code that did so without end would crash without a word."""

import dis
import graphlib
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

from highbohn_sim.errors import StrategyError
from highbohn_sim.loading.recipe import HOOKS
from highbohn_sim.loading.tracing import is_users


def refuse_recursion(plug_in: ModuleType) -> None:
    for name in HOOKS:
        try:
            graphlib.TopologicalSorter(_calls_from(vars(plug_in).get(name))).prepare()
        except graphlib.CycleError as error:
            code = error.args[1][0].__code__
            raise StrategyError(
                f"{code.co_filename}, line {code.co_firstlineno}: hook {name} does not compile: "
                f"{code.co_name} calls itself, and hooks cannot use recursion. "
                "Write a loop, or as_parent(table, me) for the parent's answer."
            ) from None


def _calls_from(hook: FunctionType | None) -> dict[FunctionType, list[FunctionType]]:
    """The user's functions that the hook can reach, each with those that it names."""
    calls: dict[FunctionType, list[FunctionType]] = {}
    waiting = [hook] if hook else []
    while waiting:
        function = waiting.pop()
        if function not in calls:
            values = _globals_read(function.__code__, function.__globals__)
            functions = (each for each in values if isinstance(each, FunctionType))
            calls[function] = [each for each in functions if is_users(each.__code__.co_filename)]
            waiting += calls[function]
    return calls


def _globals_read(code: CodeType, namespace: dict[str, Any]) -> Iterator[Any]:
    value = None
    for step in dis.get_instructions(code):
        if step.opname == "LOAD_GLOBAL":
            value = namespace.get(step.argval)
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(value, ModuleType):
            value = vars(value).get(step.argval)
        elif step.opname != "EXTENDED_ARG":
            value = None
        yield value
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _globals_read(inner, namespace)
