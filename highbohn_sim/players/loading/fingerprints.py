"""Telling whether a plug-in is still the one that a run began with.

Run folders store these, so they must not depend on this package's version, or on Python's.
"""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.core.dispatcher import Dispatcher

from highbohn_sim.compiled.digests import captured_by
from highbohn_sim.compiled.marks import PLUG_IN_MARK, is_plug_ins


def fingerprint_of(files: dict[str, str], own: list[ModuleType]) -> str:
    """Of the text of the user's files, and of the constants that their functions read."""
    constants = sorted({text for text in map(_constant, _reach(own)) if text})
    return hashlib.sha256(repr((sorted(files.items()), constants)).encode()).hexdigest()


def choices_of(own: list[ModuleType]) -> str:
    """Of which function each name stands for, since a file may choose that as it is imported."""
    bound = (
        (name, _choice(value, name, ()))
        for module in own
        for name, value in vars(module).items()
        if not name.startswith("__")
    )
    return hashlib.sha256(repr(sorted(each for each in bound if each[1])).encode()).hexdigest()[:24]


def _choice(value: Any, name: str, within: tuple[object, ...]) -> str:
    """Empty for data, and for what a library offers under its own name."""
    if isinstance(value, tuple):
        members = [_choice(each, "", within) for each in value]
        return repr(members) if any(members) else ""
    if isinstance(value, FunctionType) and is_plug_ins(value) and value not in within:
        code, inside = value.__code__, (*within, value)
        enclosed = [
            _choice(each, "", inside) or _as_text(each)
            for key, each in captured_by(value).items()
            if key.startswith(("enclosed ", "default "))
        ]
        return repr((Path(code.co_filename).name, code.co_name, code.co_firstlineno, enclosed))
    if isinstance(value, ModuleType):
        return value.__name__ if PLUG_IN_MARK in vars(value) else ""
    called = str(getattr(value, "__name__", name)) if callable(value) else name
    return "" if called == name else called


def names_in(code: CodeType) -> set[str]:
    inner = (names_in(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)


def functions_of(module: ModuleType) -> list[FunctionType]:
    """The functions that the module defines itself."""
    values = (
        each.py_func if isinstance(each, Dispatcher) else each for each in vars(module).values()
    )
    return [f for f in values if isinstance(f, FunctionType) and f.__globals__ is vars(module)]


def _reach(own: list[ModuleType]) -> Iterator[tuple[str, Any]]:
    """The values that compiled code would freeze, wherever they came from."""
    functions = [function for each in own for function in functions_of(each)]
    names = {name for function in functions for name in names_in(function.__code__)}
    imported = [
        value for each in own for value in vars(each).values() if isinstance(value, ModuleType)
    ]
    for each in own + imported:
        yield from ((name, vars(each)[name]) for name in names & vars(each).keys())
    for function in functions:
        enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
        for place, value in enumerate([*(function.__defaults__ or ()), *enclosed]):
            yield f"{function.__qualname__} {place}", value


def _constant(item: tuple[str, Any]) -> str:
    name, value = item
    text = _as_text(value)
    return f"{name}={text}" if text and not name.startswith("__") else ""


def _as_text(value: Any) -> str:
    """Data alone, since the text of anything else may hold its address."""
    if isinstance(value, np.ndarray):
        return repr(value.tolist())
    if isinstance(value, tuple | list):
        return f"({','.join(map(_as_text, value))})"
    return repr(value) if isinstance(value, int | float | str | np.generic) else ""
