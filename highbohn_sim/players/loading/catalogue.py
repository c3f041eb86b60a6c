"""Listing the strategies at hand, describing one, and starting a new one."""

import math
import os
import re
from pathlib import Path
from typing import Any

from highbohn_sim.compiled.cache import PACKAGE
from highbohn_sim.errors import InputError
from highbohn_sim.files import fold, quoted, read_toml
from highbohn_sim.players.loading.loader import (
    BUILT_IN,
    SUFFIXES,
    USER_FOLDER,
    load_built_in,
    load_strategy,
    user_strategies,
)
from highbohn_sim.players.loading.recipe import Recipe

MEASURED = PACKAGE / "players" / "strength.toml"
TEMPLATES = Path(__file__).parent / "templates"
NAME = re.compile(r"[^\W_][\w-]{0,39}")


def strength_of(recipe: Recipe) -> float | None:
    """Its share of wins against three `balanced`. Any change to a built-in makes that unknown."""
    share = read_toml(MEASURED).get(recipe.origin)
    return share if share is not None and recipe.key == load_built_in(recipe.origin).key else None


def catalogue() -> list[dict[str, Any]]:
    """The built-in strategies and those in ./strategies. One that fails to load has an `error`."""
    built_in = [
        {"name": name, "idea": load_built_in(name).idea, "file": None, "error": None}
        for name in BUILT_IN
    ]
    return built_in + [_entry(file) for file in user_strategies()]


def _entry(file: Path) -> dict[str, Any]:
    entry = {"name": file.stem, "idea": None, "file": str(file), "error": None}
    try:
        return entry | {"idea": load_strategy(file.stem).idea}
    except InputError as error:
        return entry | {"error": str(error)}


def describe(recipe: Recipe) -> dict[str, Any]:
    params = [
        {
            "name": name,
            "value": recipe.params[name],
            "low": spec.low if math.isfinite(spec.low) else None,
            "high": spec.high if math.isfinite(spec.high) else None,
            "tuned": spec.tuned,
            "meaning": spec.meaning,
        }
        for name, spec in recipe.declared.items()
    ]
    file = None if recipe.origin in BUILT_IN else recipe.origin
    return {"name": recipe.name, "idea": recipe.idea, "file": file, "params": params}


def write_new(name: str, as_toml: bool) -> Path:
    """Copy a template into ./strategies. The name may end in .py or .toml."""
    stem, suffix = os.path.splitext(name)  # noqa: PTH122 (pathlib would drop the folders)
    if suffix.lower() not in SUFFIXES:
        stem, suffix = name, ".toml" if as_toml else ".py"
    if as_toml and suffix.lower() != ".toml":
        raise InputError(f"{quoted(name)} is a Python file's name. Leave out .py or --toml.")
    _check_name(stem)
    path = USER_FOLDER / f"{stem}{suffix.lower()}"
    try:
        USER_FOLDER.mkdir(exist_ok=True)
        with path.open("xb") as file:
            file.write((TEMPLATES / f"strategy{path.suffix}").read_bytes())
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.filename}: {error.strerror}.") from error
    return path


def _check_name(name: str) -> None:
    if not NAME.fullmatch(name):
        raise InputError(
            f"{quoted(name)} cannot name a strategy. Use up to 40 letters, digits, - and _, "
            f"starting with a letter or digit. The file goes to {USER_FOLDER}/."
        )
    for file in user_strategies():
        if fold(file.stem) == fold(name):
            raise InputError(f"{file} exists already. Choose another name.")
