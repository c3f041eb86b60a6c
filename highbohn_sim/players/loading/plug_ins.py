"""Importing a user's Python file afresh, apart from every other, with the files that it needs."""

import atexit
import contextlib
import importlib
import shutil
import sys
import tempfile
import threading
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path, PurePosixPath
from types import CodeType, ModuleType
from typing import Any

from numba.core.dispatcher import Dispatcher

from highbohn_sim.compiled.marks import PLUG_IN_MARK
from highbohn_sim.errors import StrategyError
from highbohn_sim.files import read_text
from highbohn_sim.players.loading.checks import is_users, refuse_mistakes, what, where
from highbohn_sim.players.loading.fingerprints import (
    choices_of,
    fingerprint_of,
    functions_of,
    names_in,
)
from highbohn_sim.players.loading.recipe import Layer
from highbohn_sim.players.loading.watching import DataFiles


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
def importing_from(folder: Path, own: dict[str, ModuleType]) -> Iterator[None]:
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
            if name in own or is_users(file_of(each)) or _lies_in(folder, name, each)
        ]
        own.update((name, sys.modules.pop(name)) for name in leaving)
        sys.modules.update(hidden)


def file_of(module: object) -> str:
    # Some libraries' lazy modules start importing if they are asked for an attribute.
    return str(getattr(module, "__dict__", {}).get("__file__") or "")


def _lies_in(folder: Path, name: str, module: object) -> bool:
    """Whether the module is what `import name` finds in this folder."""
    place, file = f"{folder}/{name.replace('.', '/')}", file_of(module)
    if file and folder.name not in file:  # quickly, since there are thousands
        return False
    if not file:  # a folder without __init__.py, or a module built into Python
        return any(Path(each) == Path(place) for each in _folders_of(module))
    return Path(file) in (Path(f"{place}.py"), Path(place, "__init__.py")) and is_users(file)


def _folders_of(module: object) -> list[str]:
    with contextlib.suppress(KeyError, TypeError):
        return list(vars(module)["__path__"])
    return []


MODULE_NAME = "plug_in"  # while the file runs, and so the __module__ of its own classes


@dataclass
class _Import:
    """One reading of a plug-in."""

    folder: Path
    modules: dict[str, ModuleType]  # the user's own, by name
    data: DataFiles = field(default_factory=DataFiles)
    copied_to: Path | None = None  # on a worker, what stands for the root of the user's disk


_lock = threading.RLock()
_imports: dict[str, _Import] = {}
_homes: dict[type, tuple[ModuleType, str]] = {}  # each user's class: its module and that source


def import_plug_in(path: Path) -> tuple[Layer, ModuleType]:
    with _lock:
        source, module = read_text(path), ModuleType(MODULE_NAME)
        module.__file__ = str(path)
        reading = _Import(path.parent, {MODULE_NAME: module})
        try:
            with _inside(reading):
                exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
        except (Exception, SystemExit) as error:
            message = f"{where(error, path)}: cannot be imported: {what(error)}."
            raise StrategyError(message) from error
        helpers = [each for each in reading.modules.values() if each is not module]
        own = {module: source} | {
            each: read_text(file) for each in helpers if (file := file_of(each))
        }
        for each in own:
            _make_compilable(each, list(own))
        refuse_mistakes(own)
        for each, text in own.items():
            _homes.update((cls, (each, text)) for cls in _classes_of(each))
            vars(each)[PLUG_IN_MARK] = True
            reading.data.contents.pop(Path(file_of(each)).as_posix(), None)
        files = {_file_name(each, path): text for each, text in own.items()}
        layer = Layer(
            path.name,
            str(path),
            files,
            fingerprint_of(files, list(own)),
            choices=choices_of(list(own)),
            reading=uuid.uuid4().hex,
            folder=path.parent.as_posix(),
        )
        _imports[layer.reading] = reading
        return with_data_files(layer), module


def module_of(layer: Layer) -> ModuleType:
    """The layer's module. On a cluster's worker it is first unpacked from the layer."""
    if not layer.path:
        return importlib.import_module(layer.module)
    return _import_of(layer).modules[MODULE_NAME]


@contextlib.contextmanager
def running(layer: Layer) -> Iterator[None]:
    """Let the plug-in's Python code find its files, as it did while it was imported."""
    with _lock:
        reading = _import_of(layer)
        with _working_folder(layer, reading.copied_to), _inside(reading):
            yield


def with_data_files(layer: Layer) -> Layer:
    """The layer with all that its code has read so far."""
    if not layer.path:
        return layer
    with _lock:
        reading = _import_of(layer)
        if reading.copied_to:
            return layer
        data = reading.data
        return replace(layer, data_files=dict(data.contents), working_folder=data.working_folder)


@contextlib.contextmanager
def _inside(reading: _Import) -> Iterator[None]:
    with reading.data.watching(reading.folder), importing_from(reading.folder, reading.modules):
        yield


def _import_of(layer: Layer) -> _Import:
    with _lock:
        if layer.reading not in _imports:
            _imports[layer.reading] = _unpack(layer)
        reading = _imports[layer.reading]
        if reading.copied_to:  # a later job may bring files that only its rules call for
            _copy_files(layer, reading.copied_to)
        return reading


def _unpack(layer: Layer) -> _Import:
    root = Path(tempfile.mkdtemp(prefix="highbohn-")).resolve()
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    _copy_files(layer, root)
    with _working_folder(layer, root):
        again = import_plug_in(_below(root, layer.folder) / layer.module)[0]
    if (again.fingerprint, again.choices) != (layer.fingerprint, layer.choices):
        raise StrategyError(
            f"{layer.path} gives other constants or functions when it is imported again."
        )
    return replace(_imports.pop(again.reading), copied_to=root)


def _copy_files(layer: Layer, root: Path) -> None:
    sources = {f"{layer.folder}/{name}": text.encode() for name, text in layer.files.items()}
    for name, content in (sources | layer.data_files).items():
        if not (file := _below(root, name)).exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)


def _working_folder(layer: Layer, root: Path | None) -> contextlib.AbstractContextManager[None]:
    if not (root and layer.working_folder):
        return contextlib.nullcontext()
    folder = _below(root, layer.working_folder)
    folder.mkdir(parents=True, exist_ok=True)
    return contextlib.chdir(folder)


def _below(root: Path, absolute: str) -> Path:
    """Copies lie as the originals do, so that every relative path between them holds."""
    return root.joinpath(*PurePosixPath(absolute).parts[1:])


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


def _make_compilable(module: ModuleType, own: list[ModuleType]) -> None:
    """Compiled code reads no global list, and would not check the indices under an @njit."""
    read = {name for each in own for f in functions_of(each) for name in names_in(f.__code__)}
    for name, value in list(vars(module).items()):
        if isinstance(value, Dispatcher):
            setattr(module, name, value.py_func)
        elif name in read and not name.startswith("__"):
            setattr(module, name, _frozen(value))


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if type(value) in (list, tuple) else value
