"""Importing a user's Python file afresh, apart from every other, with the files that it needs."""

import atexit
import contextlib
import glob
import hashlib
import importlib
import shutil
import sys
import tempfile
import threading
import uuid
from collections.abc import Iterable, Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np
from numba.core.dispatcher import Dispatcher

from highbohn_sim.compiled.digests import captured_by
from highbohn_sim.compiled.marks import PLUG_IN_MARK, is_plug_ins
from highbohn_sim.errors import StrategyError
from highbohn_sim.files import quoted, read_text
from highbohn_sim.players.loading.checks import is_users, refuse_mistakes, what, where
from highbohn_sim.players.loading.recipe import HOOKS, Layer

MODULE_NAME = "plug_in"  # while the file runs, and so the __module__ of its own classes


class _Import(NamedTuple):
    """One reading of a plug-in."""

    folder: Path
    modules: dict[str, ModuleType]  # the user's own, by name


_lock = threading.RLock()
_imports: dict[str, _Import] = {}  # by `Layer.reading`
_homes: dict[type, tuple[ModuleType, str]] = {}  # each user's class: its module and that source


def import_plug_in(path: Path) -> tuple[Layer, ModuleType]:
    """Run the file, refuse its mistakes, and note all that it consists of."""
    with _lock:
        source, module = read_text(path), ModuleType(MODULE_NAME)
        module.__file__ = str(path)
        reading = _Import(path.parent, {MODULE_NAME: module})
        try:
            with _importing_from(*reading):
                exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
        except (Exception, SystemExit) as error:
            message = f"{where(error, path)}: cannot be imported: {what(error)}."
            raise StrategyError(message) from error
        helpers = [each for each in reading.modules.values() if each is not module]
        own = {module: source} | {
            each: read_text(file) for each in helpers if (file := _file_of(each))
        }
        for each in own:
            _make_compilable(each, list(own))
        refuse_mistakes(own)
        for each, text in own.items():
            _homes.update((cls, (each, text)) for cls in _classes_of(each))
            vars(each)[PLUG_IN_MARK] = True
        files = {_file_name(each, path): text for each, text in own.items()}
        data_files = _read_data_files(path, own)
        fingerprint = _fingerprint(files, data_files, list(own))
        layer = Layer(path.name, str(path), files, data_files, fingerprint, uuid.uuid4().hex)
        _imports[layer.reading] = reading
        return layer, module


def module_of(layer: Layer) -> ModuleType:
    """The layer's module. On a cluster's worker it is first unpacked from the layer."""
    if not layer.path:
        return importlib.import_module(layer.module)
    return _import_of(layer).modules[MODULE_NAME]


@contextlib.contextmanager
def running(layer: Layer) -> Iterator[None]:
    """Let the plug-in's Python code import its files, as it could while it was imported."""
    with _lock, _importing_from(*_import_of(layer)):
        yield


def identity(cls: type) -> object:
    """Equal for all copies of a class. A file runs once as a parent and again when imported."""
    return (_homes[cls][1], cls.__qualname__) if cls in _homes else cls


def home_of(cls: type) -> ModuleType | None:
    """The user's file that defines the class."""
    return _homes[cls][0] if cls in _homes else None


def _import_of(layer: Layer) -> _Import:
    with _lock:
        if layer.reading not in _imports:
            _imports[layer.reading] = _unpack(layer)
        return _imports[layer.reading]


def _unpack(layer: Layer) -> _Import:
    folder = Path(tempfile.mkdtemp(prefix="highbohn-")).resolve()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    sources = {name: text.encode() for name, text in layer.files.items()}
    for name, content in (sources | layer.data_files).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    again = import_plug_in(folder / layer.module)[0]
    if again.fingerprint != layer.fingerprint:
        raise StrategyError(
            f"{layer.path} gives other constants or functions when it is imported again."
        )
    return _imports.pop(again.reading)


def _read_data_files(plug_in: Path, own: Iterable[ModuleType]) -> dict[str, bytes]:
    """The files that any DATA_FILES names, by their paths from the plug-in's folder."""
    contents: dict[str, bytes] = {}
    for pattern in (name for module in own for name in vars(module).get("DATA_FILES", ())):
        source, path = f"{plug_in}: DATA_FILES: {quoted(pattern)}", Path(pattern)
        if path.anchor or ".." in path.parts:
            raise StrategyError(f"{source} must be a path in the strategy's folder, from there.")
        names = [pattern, *sorted(glob.glob(pattern, root_dir=plug_in.parent, recursive=True))]  # noqa: PTH207
        try:
            files = {name: file for name in names if (file := plug_in.parent / name).is_file()}
            contents |= {Path(name).as_posix(): file.read_bytes() for name, file in files.items()}
        except OSError as error:
            raise StrategyError(f"{source} cannot be read ({error.strerror}).") from None
        if not files:
            raise StrategyError(f"{source} names no file in the strategy's folder.")
    return contents


def _fingerprint(files: dict[str, str], data_files: dict[str, bytes], own: list[ModuleType]) -> str:
    """A digest of the user's files, and of the values that compiling would freeze.

    A file may work those out as it is imported. Run folders store the digest, so it must not depend
    on this package's version, or on Python's.
    """
    names = {*HOOKS, "prepare"} | _names_read(own)
    imported = [
        value for each in own for value in vars(each).values() if isinstance(value, ModuleType)
    ]
    values = {
        (name, _as_text(vars(each)[name], name, ()))
        for each in own + imported
        for name in names & vars(each).keys()
        if not name.startswith("__")
    }
    data = {name: hashlib.sha256(content).hexdigest() for name, content in data_files.items()}
    parts = sorted(files.items()), sorted(data.items()), sorted(each for each in values if each[1])
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _as_text(value: Any, name: str, within: tuple[object, ...]) -> str:
    """Empty for a library's function under its own name, and for what may show its address."""
    if isinstance(value, np.ndarray):
        return repr(value.tolist())
    if isinstance(value, tuple | list):
        return repr([_as_text(each, "", within) for each in value])
    if isinstance(value, FunctionType) and is_plug_ins(value) and value not in within:
        code, captured = value.__code__, captured_by(value).items()
        enclosed = [each for key, each in captured if key.startswith(("enclosed ", "default "))]
        place = Path(code.co_filename).name, code.co_name, code.co_firstlineno
        return f"{place}{_as_text(enclosed, '', (*within, value))}"
    if isinstance(value, ModuleType):
        return value.__name__ if PLUG_IN_MARK in vars(value) else ""
    if callable(value):
        return "" if (called := str(getattr(value, "__name__", name))) == name else called
    return repr(value) if isinstance(value, int | float | str | np.generic) else ""


def _names_read(own: list[ModuleType]) -> set[str]:
    """The globals and attributes that the user's functions mention."""
    functions: list[Any] = [
        getattr(value, "py_func", value)
        for module in own
        for value in vars(module).values()
        if isinstance(value, FunctionType | Dispatcher)
    ]
    codes = [each.__code__ for each in functions if any(each.__globals__ is vars(m) for m in own)]
    for code in codes:
        codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
    return {name for code in codes for name in code.co_names}


def _classes_of(module: ModuleType) -> list[type]:
    classes = (each for each in vars(module).values() if isinstance(each, type))
    return [cls for cls in classes if cls.__module__ == module.__name__]


def _file_name(module: ModuleType, plug_in: Path) -> str:
    """Where the module's file must lie, from the plug-in's folder, to be imported by its name."""
    if module.__file__ == str(plug_in):
        return plug_in.name
    stem = module.__name__.replace(".", "/")
    return f"{stem}/__init__.py" if hasattr(module, "__path__") else f"{stem}.py"


def _make_compilable(module: ModuleType, own: list[ModuleType]) -> None:
    """Compiled code reads no global list, and would not check the indices under an @njit."""
    read = _names_read(own)
    for name, value in list(vars(module).items()):
        if isinstance(value, Dispatcher):
            setattr(module, name, value.py_func)
        elif name in read and not name.startswith("__"):
            setattr(module, name, _frozen(value))


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if type(value) in (list, tuple) else value


class _FromSource(SourceFileLoader):
    """Python trusts a .pyc whose source has the same size and second, which hides a quick edit."""

    def get_code(self, name: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


class _Finder:
    """Looks in the folder first, but only for this thread: others may be importing libraries."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._thread = folder, threading.current_thread()

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if threading.current_thread() is not self._thread:
            return None
        spec = PathFinder.find_spec(name, path or [str(self._folder), *sys.path], target)
        if spec and spec.origin and is_users(spec.origin):
            spec.loader = _FromSource(name, spec.origin)
        return spec


@contextlib.contextmanager
def _importing_from(folder: Path, own: dict[str, ModuleType]) -> Iterator[None]:
    """`own` holds the user's modules by name, and gains those that are imported meanwhile.

    Those are read anew, even if a notebook has imported them. All are forgotten again afterwards,
    so that two folders' names never clash.
    """
    modules = list(sys.modules.items())
    stale = [name for name, each in modules if name in own or _lies_in(folder, name, each)]
    hidden = {name: sys.modules.pop(name) for name in stale}
    known, finder = set(sys.modules), _Finder(folder)
    sys.modules.update(own)
    importlib.invalidate_caches()
    # Each change makes a new list, since another thread may be halfway through the old one.
    place = sys.meta_path.index(PathFinder)
    sys.meta_path = [*sys.meta_path[:place], finder, *sys.meta_path[place:]]
    try:
        yield
    finally:
        sys.meta_path = [each for each in sys.meta_path if each is not finder]
        fresh = {name: sys.modules.get(name) for name in sorted(set(sys.modules) - known)}
        leaving = [
            name
            for name, each in fresh.items()
            if name in own or is_users(_file_of(each)) or _lies_in(folder, name, each)
        ]
        own.update((name, sys.modules.pop(name)) for name in leaving)
        sys.modules.update(hidden)


def _file_of(module: object) -> str:
    # Some libraries' lazy modules start importing if they are asked for an attribute.
    return str(getattr(module, "__dict__", {}).get("__file__") or "")


def _lies_in(folder: Path, name: str, module: object) -> bool:
    """Whether the module is what `import name` finds in this folder."""
    place, file = f"{folder}/{name.replace('.', '/')}", _file_of(module)
    if file and folder.name not in file:  # quickly, since there are thousands
        return False
    if not file:  # a folder without __init__.py, or a module built into Python
        return any(Path(each) == Path(place) for each in _folders_of(module))
    return Path(file) in (Path(f"{place}.py"), Path(place, "__init__.py")) and is_users(file)


def _folders_of(module: object) -> list[str]:
    with contextlib.suppress(KeyError, TypeError):
        return list(vars(module)["__path__"])
    return []
