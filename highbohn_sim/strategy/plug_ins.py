"""Importing a user's Python file afresh, with the files that it imports."""

import atexit
import contextlib
import hashlib
import importlib
import shutil
import sys
import sysconfig
import tempfile
import threading
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from highbohn_sim.compiled.translate import PLUG_IN_MARK
from highbohn_sim.errors import StrategyError
from highbohn_sim.files import read_text
from highbohn_sim.strategy.recipe import Layer

LIBRARIES = [Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")]

_lock = threading.RLock()
_modules: dict[str, ModuleType] = {}


def import_plug_in(path: Path) -> tuple[Layer, ModuleType]:
    with _lock:
        source = read_text(path)
        module, helpers = _run(path, source)
        files = {path.name: source}
        for helper in helpers:
            file = Path(str(helper.__file__))
            name = file.relative_to(path.parent) if file.is_relative_to(path.parent) else None
            files[str(name or _path_for(helper))] = read_text(file)
        reached = _reach(module, helpers)
        constants = sorted({text for text in map(_constant, reached) if text})
        fingerprint = hashlib.sha256(repr((sorted(files.items()), constants)).encode()).hexdigest()
        _adopt(module, helpers, f"plug_in_{fingerprint[:16]}")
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


def _path_for(helper: ModuleType) -> str:
    return helper.__name__.replace(".", "/") + (
        "/__init__.py" if hasattr(helper, "__path__") else ".py"
    )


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
        sys.path.remove(str(folder))


def _run(path: Path, source: str) -> tuple[ModuleType, list[ModuleType]]:
    module = ModuleType("plug_in")
    module.__file__ = str(path)
    known = set(sys.modules)
    sys.modules[module.__name__] = module
    try:
        with _importing_from(path.parent):
            exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise StrategyError(f"{where(error, path)}: cannot be imported: {what(error)}") from error
    finally:
        # Forgotten again, so that the next run reads them anew and two folders' names never clash.
        del sys.modules[module.__name__]
        fresh = [
            name for name in set(sys.modules) - known if _is_users(sys.modules[name], path.parent)
        ]
        helpers = [sys.modules.pop(name) for name in sorted(fresh)]
    return module, [helper for helper in helpers if getattr(helper, "__file__", None)]


def _is_users(module: ModuleType, folder: Path) -> bool:
    if module.__name__.split(".")[0] == "highbohn_sim":
        return False
    file = getattr(module, "__file__", None)
    if file is None:  # a folder without __init__.py, or a module built into Python
        return hasattr(module, "__path__") and (folder / module.__name__.replace(".", "/")).is_dir()
    return file.endswith(".py") and not any(Path(file).is_relative_to(home) for home in LIBRARIES)


def where(error: BaseException, path: Path | str) -> str:
    """The file and line of the user's code at which the error arose."""
    if isinstance(error, SyntaxError):
        return f"{error.filename}, line {error.lineno}"
    folder = Path(path).parent
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if Path(frame.filename).is_relative_to(folder)
        and "highbohn_sim" not in Path(frame.filename).relative_to(folder).parts
        and not any(Path(frame.filename).is_relative_to(home) for home in LIBRARIES)
    ]
    return f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else str(path)


def what(error: BaseException) -> str:
    detail = error.msg if isinstance(error, SyntaxError) else str(error)
    return f"{type(error).__name__}: {detail}" if detail else type(error).__name__


def names_in(code: CodeType) -> set[str]:
    inner = (names_in(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)


def functions_of(module: ModuleType) -> list[FunctionType]:
    """The functions that the module defines itself."""
    functions = (value for value in vars(module).values() if isinstance(value, FunctionType))
    return [function for function in functions if function.__globals__ is vars(module)]


def _reach(module: ModuleType, helpers: list[ModuleType]) -> list[tuple[str, Any]]:
    """The global values that compiled code would freeze, wherever they came from."""
    own = [module, *helpers]
    names = {name for each in own for f in functions_of(each) for name in names_in(f.__code__)}
    imported = [
        value for each in own for value in vars(each).values() if isinstance(value, ModuleType)
    ]
    return [
        (name, vars(each)[name]) for each in own + imported for name in names & vars(each).keys()
    ]


def _constant(item: tuple[str, Any]) -> str:
    name, value = item
    if isinstance(value, np.ndarray):
        value = value.tolist()
    is_data = isinstance(value, int | float | str | tuple | list | np.generic)
    return f"{name}={value!r}" if is_data and not name.startswith("__") else ""


def _adopt(module: ModuleType, helpers: list[ModuleType], unique: str) -> None:
    """Mark the functions for compiling, under names that no other version of them has."""
    for number, each in enumerate([module, *helpers]):
        name = f"{unique}_{number}"
        sys.modules[name] = each
        vars(each)[PLUG_IN_MARK] = True
        for function in functions_of(each):
            function.__module__ = name
