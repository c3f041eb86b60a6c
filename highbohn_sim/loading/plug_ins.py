"""Importing a user's Python file afresh, with the files that it imports and reads."""

import atexit
import contextlib
import importlib
import shutil
import tempfile
import threading
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from types import ModuleType
from typing import Any

from numba.core.dispatcher import Dispatcher

from highbohn_sim.compiled.marks import PLUG_IN_MARK
from highbohn_sim.errors import StrategyError
from highbohn_sim.files import read_text
from highbohn_sim.loading.fingerprints import choices_of, fingerprint_of, functions_of, names_in
from highbohn_sim.loading.importing import file_of, importing_from
from highbohn_sim.loading.mistakes import refuse_mistakes
from highbohn_sim.loading.recipe import Layer
from highbohn_sim.loading.tracing import what, where
from highbohn_sim.loading.watching import DataFiles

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
