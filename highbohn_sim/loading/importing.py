"""Letting a user's code import the files beside it, apart from every other folder's."""

import contextlib
import importlib
import sys
import threading
from collections.abc import Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

from highbohn_sim.loading.tracing import is_users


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
