"""Writing a tuned or trained player as a strategy file, which keeps all that it builds on."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import tomli_w

from highbohn_sim.files import match_name
from highbohn_sim.files.names import printable
from highbohn_sim.files.paths import name_in
from highbohn_sim.players.expert.weights_file import SUFFIX, pack
from highbohn_sim.players.loading.loader import sure_name
from highbohn_sim.players.loading.recipe import LARGEST, Layer, Recipe, changes_in

PARENTS_FOLDER = "tuned-from"

Files = dict[Path, bytes]


def strategy_files(
    start: Recipe,
    saved: Recipe,
    path: Path,
    run_folder: Path | None,
    command: str,
    comment: str,
    stated: Collection[str] = (),
) -> Files:
    """The files for `saved`: `start` with other `stated` parameters, or else with other weights.

    The copy in the run folder needs nothing outside it, and so does a trained player that fits
    into one file. Any other extends the start where that lies, and so follows later edits to it.
    """
    is_trained = not stated
    content, files = _standalone(saved, path)
    is_in_run = run_folder is not None and path.parent == run_folder.absolute()
    is_alone = Path(start.origin).is_absolute() and (is_in_run or (is_trained and not files))
    if not is_alone:
        given = (match_name(name, start.params, "parameter") for name in changes_in(start.argument))
        params = {name: saved.params[name] for name in (*given, *stated)}
        content, files = {"extends": _link(start, path), "params": params}, {}
    if is_alone or is_trained:
        content["idea"] = printable(saved.idea)
        if saved.weights:
            content["weights"] = path.with_suffix(SUFFIX).name
            files[path.with_suffix(SUFFIX)] = pack(saved.weights)
    text = f"# Made by: {printable(command)}\n# {printable(comment)}\n"
    text += tomli_w.dumps({key: value for key, value in content.items() if value})
    return files | {path: text.encode()}


def _link(start: Recipe, path: Path) -> str:
    parent = sure_name(start.origin)
    return name_in(path.parent, Path(parent)) if Path(parent).is_absolute() else parent


def _standalone(recipe: Recipe, path: Path) -> tuple[dict[str, Any], Files]:
    """The file's content, and copies of the user's files that it builds on."""
    own = [layer for layer in recipe.layers if layer.path or layer.data]
    base = sure_name(recipe.layers[-len(own) - 1].module.rpartition(".")[2])
    cards = _cards(own.pop()) if own and not own[-1].path else []
    files: Files = {}
    parent = ""
    for number, layer in enumerate(own, 1):
        copies = _copies(layer, f"../{parent}" if parent else base)
        folder = path.parent / PARENTS_FOLDER / str(number)
        files |= {folder / name: content for name, content in copies.items()}
        parent = f"{number}/{next(iter(copies))}"
    extends = f"{PARENTS_FOLDER}/{parent}" if parent else base
    params = {name: value for name, value in recipe.params.items() if abs(value) <= LARGEST}
    return {"extends": extends, "params": params, "cards": cards}, files


def _copies(layer: Layer, parent: str) -> dict[str, bytes]:
    """The layer's files by name, its own first."""
    if not layer.path:
        return {"cards.toml": tomli_w.dumps({"extends": parent, "cards": _cards(layer)}).encode()}
    source = f"{layer.files[layer.module]}\n\nEXTENDS = {parent!r}  # its parent, from here\n"
    texts = {layer.module: source} | {n: t for n, t in layer.files.items() if n != layer.module}
    copies = {name: text.encode() for name, text in texts.items()}
    return copies | {name: data for name, data in layer.data_files.items() if name not in copies}


def _cards(layer: Layer) -> list[dict[str, Any]]:
    wishes = layer.data["cards"]
    return [{key: value for key, value in wish.items() if value is not None} for wish in wishes]
