"""A hash of all that goes into a function's machine code, found by following what it names."""

import dis
import enum
import functools
import hashlib
import inspect
import pkgutil
import sys
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, FunctionType, ModuleType, NoneType, UnionType
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from highbohn_sim.compiled import marks
from highbohn_sim.compiled.records import LinkTo, Record, RowOf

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


# Their versions are in the key, so a name stands for any function or class of theirs.
LIBRARIES = frozenset({"numba", "llvmlite", "numpy", *sys.stdlib_module_names})
_LITERALS = {NoneType, bool, int, float, complex, str, bytes, range, slice, UnionType}

_strangers: dict[int, tuple[object, str]] = {}


def _hash(parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _compiler_digest() -> str:
    """Of this folder's code, which steers every compilation without being named in it."""
    folder, digests = Path(__file__).parent, []
    for name in sorted(each.name for each in pkgutil.iter_modules([str(folder)])):
        code = SourceFileLoader(name, str(folder / f"{name}.py")).get_code(name)
        digests.append(code and read(code).digest)
    return _hash(digests)


COMPILER = _compiler_digest()  # now, while the files are still those that were imported


class Digests:
    """Digests of values as they are at this moment. Globals can change, so do not keep one."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[object, str]] = {}

    def of(self, value: Any) -> str:
        if type(value) in _LITERALS:
            return repr(value)
        if id(value) not in self._known:
            self._known[id(value)] = value, f"recursion {getattr(value, '__name__', '')}"
            self._known[id(value)] = value, _hash(self._parts(value))
        return self._known[id(value)][1]

    def _parts(self, value: Any) -> object:
        match value:
            case FunctionType():
                return self._function(value)
            case type():
                return self._class(value)
            case ModuleType():
                return self._module(value)
            case enum.Enum():
                return self.of(type(value)), value.name
            case np.ndarray() | np.generic() if not value.dtype.hasobject:
                data = hashlib.sha256(value.tobytes()).hexdigest()
                return type(value), value.dtype, value.shape, value.flags.f_contiguous, data
            case tuple() | list():
                return self.of(type(value)), [self.of(each) for each in value]
            case dict():
                return {self.of(key): self.of(each) for key, each in value.items()}
            case set() | frozenset():
                return sorted(map(self.of, value))
            case RowOf():
                return self.of(value.item), value.length
            case LinkTo():
                return "link", self.of(value.record)
            case np.dtype() | types.Type() | ir.Type() | ir.Constant():
                return type(value), str(value)
        return self._other(value)

    def _function(self, function: FunctionType) -> object:
        name = function.__module__, function.__qualname__
        if function in marks.PRIMITIVES:
            lowerings = marks.PRIMITIVES[function]
            return name, [(str(signature), self.of(emit)) for signature, emit in lowerings]
        code = read(function.__code__)
        if marks.is_plug_ins(function):
            # A compiled `raise` carries its file and line, for the message.
            lines = code.raises and (function.__code__.co_filename, *function.__code__.co_lines())
            about: object = function.__qualname__, lines, self.of(marks.PLUG_IN_CHECKS)
        elif _is_known(function):
            return name
        else:
            annotations = function.__annotations__.items()
            typed = {key: self.of(each) for key, each in annotations if marks.numba_type(each)}
            about = name, typed
        captured = {key: self.of(each) for key, each in captured_by(function).items()}
        return about, code.digest, captured, function in marks.INLINED, function in marks.OUTLINED

    def _class(self, cls: type) -> object:
        if _is_known(cls):
            return cls.__module__, cls.__qualname__
        name = marks.is_in_package(cls) and cls.__module__, cls.__qualname__
        if issubclass(cls, Record):
            own = cls.sealed, cls.offsets, {key: self.of(each) for key, each in cls.layouts.items()}
            return name, [self.of(base) for base in cls.__bases__], own
        if issubclass(cls, enum.Enum):
            members = {key: self.of(each.value) for key, each in cls.__members__.items()}
            return name, self.of(cls.__bases__), members
        # An exception's class is stored with the code that raises it.
        attributes = {
            key: self.of(each)
            for key, each in vars(cls).items()
            if isinstance(each, FunctionType)
            or (type(each) in (*_LITERALS, tuple) and not key.startswith("__"))
        }
        return name, self.of(cls.__bases__), attributes

    def _module(self, module: ModuleType) -> object:
        """One that is handed on as a value, so that any of its attributes may be read."""
        if marks.PLUG_IN_MARK not in vars(module) and _is_known_module(module.__name__):
            return module.__name__
        return {key: self.of(each) for key, each in vars(module).items() if key[:2] != "__"}

    def _other(self, value: Any) -> object:
        if hasattr(value, "py_func"):  # under numba's own @njit
            return self.of(value.py_func), self.of(value.targetoptions)
        if hasattr(value, "_dispatcher"):  # or its @vectorize
            return self.of(value._dispatcher), value.types
        if isinstance(value, int | float | str):
            return self.of(type(value)), repr(value)
        if isinstance(value, np.ufunc) and getattr(np, value.__name__, None) is value:
            return repr(value)
        if hasattr(value, "__qualname__") and _is_known(value):
            return value.__module__, value.__qualname__
        # Nothing is known of it, so its code is never found in the cache by another process.
        return _strangers.setdefault(id(value), (value, uuid.uuid4().hex))[1]


def _is_known(value: Any) -> bool:
    return _is_known_module(str(getattr(value, "__module__", "")))


def _is_known_module(name: str) -> bool:
    """Whether it is in one of the libraries or in this folder, and no user's file of that name."""
    is_known = name.partition(".")[0] in LIBRARIES or name.startswith(f"{__package__}.")
    return is_known and name in sys.modules
