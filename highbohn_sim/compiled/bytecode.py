"""Reading a function's bytecode: what it does and what it names, but not where it stands."""

import dis
import functools
import hashlib
import inspect
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType, FunctionType, ModuleType
from typing import Any

_GLOBAL, _RAISE, _STORE = (dis.opmap[n] for n in ("LOAD_GLOBAL", "RAISE_VARARGS", "STORE_NAME"))
_ATTRIBUTES = {dis.opmap[name] for name in ("LOAD_ATTR", "LOAD_METHOD") if name in dis.opmap}
_CONSTANTS = frozenset(dis.hasconst)
# From Python 3.12 the lowest bit of an attribute's number says whether it is a method.
_ATTRIBUTE_SHIFT = int(sys.version_info >= (3, 12))

Name = tuple[str, ...]  # a global, and then the attributes taken of it


@dataclass(frozen=True)
class Reading:
    """Of a piece of code together with the functions and comprehensions inside it."""

    digest: str  # the same whatever its file, lines, comments and docstrings
    names: tuple[Name, ...]
    raises: bool


@functools.lru_cache(maxsize=8192)
def read(code: CodeType) -> Reading:
    steps = list(_steps(code))
    names: list[list[str]] = []
    constants, raises, in_name = [], False, False
    for place, (operation, number) in enumerate(steps):
        if operation == _GLOBAL:
            names.append([code.co_names[number >> 1]])
        elif in_name and operation in _ATTRIBUTES:
            names[-1].append(code.co_names[number >> _ATTRIBUTE_SHIFT])
        elif operation in _CONSTANTS:
            constant = code.co_consts[number]
            if isinstance(constant, CodeType):
                inner = read(constant)
                names += map(list, inner.names)
                constant, raises = inner.digest, raises or inner.raises
            elif isinstance(constant, frozenset):  # its order differs from process to process
                constant = sorted(map(repr, constant))
            is_docstring = any(
                then == _STORE and code.co_names[target] == "__doc__"
                for then, target in steps[place + 1 : place + 2]
            )
            constants.append("" if is_docstring else constant)
            steps[place] = operation, 0
        raises = raises or operation == _RAISE
        in_name = operation == _GLOBAL or (in_name and operation in _ATTRIBUTES)
    kind = code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS | inspect.CO_GENERATOR)
    arguments = code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, kind
    variables = code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars
    text = repr((steps, constants, arguments, variables, code.co_exceptiontable))
    distinct = tuple(dict.fromkeys(map(tuple, names)))
    return Reading(hashlib.sha256(text.encode()).hexdigest(), distinct, raises)


def _steps(code: CodeType) -> Iterator[tuple[int, int]]:
    """Each operation with its number. `dis` would take a tenth of a second over the engine."""
    high, raw = 0, code.co_code
    for operation, number in zip(raw[::2], raw[1::2], strict=True):
        if operation == dis.EXTENDED_ARG:
            high = (high | number) << 8
        elif operation:  # and not the room that Python leaves for its own caches
            yield operation, high | number
            high = 0


def captured_by(function: FunctionType) -> dict[str, Any]:
    """The values that compiling freezes: globals, modules' attributes, closures and defaults."""
    values = {}
    for name in read(function.__code__).names:
        if name[0] in function.__globals__:
            value, length = function.__globals__[name[0]], 1
            while isinstance(value, ModuleType) and length < len(name):
                value, length = getattr(value, name[length], None), length + 1
            values[".".join(name[:length])] = value
    for variable, cell in zip(
        function.__code__.co_freevars, function.__closure__ or (), strict=True
    ):
        try:
            values[f"enclosed {variable}"] = cell.cell_contents
        except ValueError:  # never assigned
            continue
    defaults = [*enumerate(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).items()]
    return values | {f"default {place}": value for place, value in defaults}
