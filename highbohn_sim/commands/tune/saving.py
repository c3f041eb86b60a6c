"""What `tune` found, as a strategy file."""

import contextlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import tomli_w

from highbohn_sim.commands.tune.result import Result
from highbohn_sim.learn.weights_file import SUFFIX, pack
from highbohn_sim.loading.loader import sure_name
from highbohn_sim.loading.plug_ins import with_data_files
from highbohn_sim.loading.recipe import Layer, Recipe
from highbohn_sim.loading.values import LARGEST
from highbohn_sim.report.units import POINTS
from highbohn_sim.report.words import printable

PARENTS_FOLDER = "tuned-from"

_VERDICTS = {
    "better": "On fresh deals this played better than {}",
    "worse": "WARNING: on fresh deals this played WORSE than {}",
}
_NO_GAIN = "On fresh deals this was not shown to play better than {}"


def linked_file(
    start: Recipe, result: Result, path: Path, changed: Sequence[str] = ()
) -> dict[Path, bytes]:
    """It extends the start where that lies, and so follows later edits to it."""
    parent = sure_name(start.origin)
    if Path(parent).is_absolute():
        with contextlib.suppress(ValueError):  # no relative path leads to another drive
            parent = Path(os.path.relpath(parent, path.parent.resolve())).as_posix()
    params = {name: start.params[name] for name in changed} | result["params"]
    return {path: _strategy_file({"extends": parent, "params": params}, result)}


def standalone_files(start: Recipe, result: Result, path: Path) -> dict[Path, bytes]:
    """It needs nothing outside its folder: the user's files that it builds on are copied."""
    own = [layer for layer in start.layers if layer.path or layer.data]
    base = sure_name(start.layers[-len(own) - 1].module.rpartition(".")[2])
    cards = _cards(own.pop()) if own and not own[-1].path else []
    files: dict[Path, bytes] = {}
    parent = ""
    for number, layer in enumerate(own, 1):
        copies = _copies(layer, f"../{parent}" if parent else base)
        folder = path.parent / PARENTS_FOLDER / str(number)
        files |= {folder / name: content for name, content in copies.items()}
        parent = f"{number}/{next(iter(copies))}"
    content = {
        "extends": f"{PARENTS_FOLDER}/{parent}" if parent else base,
        "idea": printable(start.idea),
        "params": {k: v for k, v in (start.params | result["params"]).items() if abs(v) <= LARGEST},
    }
    if start.weights:
        content["weights"] = path.with_suffix(SUFFIX).name
        files[path.with_suffix(SUFFIX)] = pack(start.weights)
    return files | {path: _strategy_file(content | ({"cards": cards} if cards else {}), result)}


def _copies(layer: Layer, parent: str) -> dict[str, bytes]:
    """The layer's files by name, its own first."""
    if not layer.path:
        return {"cards.toml": tomli_w.dumps({"extends": parent, "cards": _cards(layer)}).encode()}
    source = f"{layer.files[layer.module]}\n\nEXTENDS = {parent!r}  # its parent, from here\n"
    texts = {layer.module: source} | {n: t for n, t in layer.files.items() if n != layer.module}
    copies = {name: text.encode() for name, text in texts.items()}
    for path, content in with_data_files(layer).data_files.items():
        if Path(path).is_relative_to(layer.folder):
            copies.setdefault(Path(path).relative_to(layer.folder).as_posix(), content)
    return copies


def _cards(layer: Layer) -> list[dict[str, Any]]:
    wishes = layer.data["cards"]
    return [{key: value for key, value in wish.items() if value is not None} for wish in wishes]


def _strategy_file(content: dict[str, Any], result: Result) -> bytes:
    verdict = _VERDICTS.get(result["verdict"], _NO_GAIN).format(result["strategy"])
    comments = (
        f"Made by: {result['reproduce']}",
        f"{verdict}: its win share differed by {POINTS.phrase(result['difference'])}.",
    )
    return (
        "".join(f"# {printable(line)}\n" for line in comments) + tomli_w.dumps(content)
    ).encode()
