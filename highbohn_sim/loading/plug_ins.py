"""Importing a user's Python file afresh, with the files that it imports."""

import atexit
import contextlib
import hashlib
import importlib
import shutil
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.core.dispatcher import Dispatcher

from highbohn_sim.compiled.marks import PLUG_IN_MARK
from highbohn_sim.errors import StrategyError
from highbohn_sim.files import read_text
from highbohn_sim.loading.mistakes import refuse_mistakes
from highbohn_sim.loading.recipe import Layer
from highbohn_sim.loading.tracing import is_users, what, where

MODULE_NAME = "plug_in"  # while the file runs, and so the __module__ of its own classes

_lock = threading.RLock()
_modules: dict[str, ModuleType] = {}
_homes: dict[type, tuple[ModuleType, str]] = {}  # each user's class: its module and that source


def import_plug_in(path: Path) -> tuple[Layer, ModuleType]:
    with _lock:
        source = read_text(path)
        module, helpers = _run(path, source)
        own = {module: source} | {each: read_text(str(each.__file__)) for each in helpers}
        for each in own:
            _make_compilable(each, list(own))
        refuse_mistakes(own)
        files = {_file_name(each, path): text for each, text in own.items()}
        constants = sorted({text for text in map(_constant, _reach(list(own))) if text})
        fingerprint = hashlib.sha256(repr((sorted(files.items()), constants)).encode()).hexdigest()
        for each, text in own.items():
            _homes.update((cls, (each, text)) for cls in _classes_of(each))
            vars(each)[PLUG_IN_MARK] = True
        _modules[fingerprint] = module
        return Layer(path.name, str(path), files, fingerprint), module


def module_of(layer: Layer) -> ModuleType:
    """The layer's module. On a cluster's worker it is first unpacked from the layer."""
    if not layer.path:
        return importlib.import_module(layer.module)
    with _lock:
        if layer.fingerprint not in _modules:
            folder = Path(tempfile.mkdtemp(prefix="highbohn-"))
            atexit.register(shutil.rmtree, folder, ignore_errors=True)
            for name, source in layer.files.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_text(source, encoding="utf-8")
            if import_plug_in(folder / layer.module)[0].fingerprint != layer.fingerprint:
                raise StrategyError(
                    f"{layer.path} gives other constants when it is imported again."
                )
        return _modules[layer.fingerprint]


def identity(cls: type) -> object:
    """Equal for all copies of a class. A file runs once as a parent and again when imported."""
    return (_homes[cls][1], cls.__qualname__) if cls in _homes else cls


def home_of(cls: type) -> ModuleType | None:
    """The user's file that defines the class."""
    return _homes[cls][0] if cls in _homes else None


def _classes_of(module: ModuleType) -> list[type]:
    classes = (each for each in vars(module).values() if isinstance(each, type))
    return [cls for cls in classes if cls.__module__ == module.__name__]


def _file_name(module: ModuleType, plug_in: Path) -> str:
    """Where the module's file must lie, from the plug-in's folder, to be imported by its name."""
    if module.__file__ == str(plug_in):
        return plug_in.name
    stem = module.__name__.replace(".", "/")
    return f"{stem}/__init__.py" if hasattr(module, "__path__") else f"{stem}.py"


def _run(path: Path, source: str) -> tuple[ModuleType, list[ModuleType]]:
    module = ModuleType(MODULE_NAME)
    module.__file__ = str(path)
    helpers: list[ModuleType] = []
    try:
        with _own_modules(module, path.parent, helpers), _importing_from(path.parent):
            exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise StrategyError(f"{where(error, path)}: cannot be imported: {what(error)}.") from error
    return module, helpers


@contextlib.contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    # Python trusts a .pyc whose source has the same size and second, which would hide a quick edit.
    before = sys.dont_write_bytecode, sys.pycache_prefix
    sys.dont_write_bytecode, sys.pycache_prefix = True, str(folder / ".no-bytecode")
    sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.dont_write_bytecode, sys.pycache_prefix = before
        with contextlib.suppress(ValueError):
            sys.path.remove(str(folder))


@contextlib.contextmanager
def _own_modules(module: ModuleType, folder: Path, helpers: list[ModuleType]) -> Iterator[None]:
    """Have the user's files read anew, even those that a notebook has imported, and list them.

    They are forgotten again afterwards, so that two folders' names never clash.
    """
    stale = [name for name, each in list(sys.modules.items()) if _lies_in(folder, name, each)]
    hidden = {name: sys.modules.pop(name) for name in stale}
    known = {*sys.modules, module.__name__}
    sys.modules[module.__name__] = module
    try:
        yield
    finally:
        del sys.modules[module.__name__]
        for name in sorted(set(sys.modules) - known):
            if is_users(_file_of(sys.modules[name])):
                helpers.append(sys.modules.pop(name))
            elif _lies_in(folder, name, sys.modules[name]):
                del sys.modules[name]
        sys.modules.update(hidden)


def _file_of(module: object) -> str:
    # Some libraries' lazy modules start importing if they are asked for an attribute.
    return str(getattr(module, "__dict__", {}).get("__file__") or "")


def _lies_in(folder: Path, name: str, module: object) -> bool:
    """Whether the module is what `import name` finds in this folder."""
    place, file = f"{folder}/{name.replace('.', '/')}", _file_of(module)
    if not file:  # a folder without __init__.py, or a module built into Python
        return any(Path(each) == Path(place) for each in _folders_of(module))
    return Path(file) in (Path(f"{place}.py"), Path(place, "__init__.py")) and is_users(file)


def _folders_of(module: object) -> list[str]:
    with contextlib.suppress(KeyError, TypeError):
        return list(vars(module)["__path__"])
    return []


def _make_compilable(module: ModuleType, own: list[ModuleType]) -> None:
    """Compiled code reads no global list, and would not check the indices under an @njit."""
    read = {name for each in own for f in _functions_of(each) for name in _names_in(f.__code__)}
    for name, value in list(vars(module).items()):
        if isinstance(value, Dispatcher):
            setattr(module, name, value.py_func)
        elif name in read and not name.startswith("__"):
            setattr(module, name, _frozen(value))


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if type(value) in (list, tuple) else value


def _names_in(code: CodeType) -> set[str]:
    inner = (_names_in(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)


def _functions_of(module: ModuleType) -> list[FunctionType]:
    """The functions that the module defines itself."""
    values = (
        each.py_func if isinstance(each, Dispatcher) else each for each in vars(module).values()
    )
    return [f for f in values if isinstance(f, FunctionType) and f.__globals__ is vars(module)]


def _reach(own: list[ModuleType]) -> Iterator[tuple[str, Any]]:
    """The values that compiled code would freeze, wherever they came from."""
    functions = [function for each in own for function in _functions_of(each)]
    names = {name for function in functions for name in _names_in(function.__code__)}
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
