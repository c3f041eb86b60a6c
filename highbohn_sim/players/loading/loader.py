"""From a strategy's name or path to its recipe."""

import inspect
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Annotated, Any, Literal

from pydantic import Field

from highbohn_sim.compiled.cache import PACKAGE, source_hash
from highbohn_sim.errors import InputError, StrategyError
from highbohn_sim.files import Model, find_name, fold, match_name, read_toml, validate
from highbohn_sim.files.paths import expand
from highbohn_sim.game.engine.player import MAX_ANCESTORS
from highbohn_sim.players.beginner.thumb_rules import RuleOfThumb
from highbohn_sim.players.loading.plug_ins import MODULE_NAME, import_plug_in, module_of
from highbohn_sim.players.loading.recipe import (
    Layer,
    Recipe,
    changes_in,
    split_changes,
    with_plan,
    with_values,
)
from highbohn_sim.strategy.params import Params

HEURISTICS = (
    "balanced", "collector", "investor", "hoarder", "stewer", "farmer", "shark", "giver", "loner",
    "basic", "random", "shrewd",
)  # fmt: skip
BUILT_IN = (*HEURISTICS, "beginner", "lookahead", "expert", "panel")
PREFIX = "built-in/"  # a user's file hides a built-in of its name, except after this
USER_FOLDER = Path("strategies")
SUFFIXES = (".toml", ".py")
MEASURED = PACKAGE / "players" / "strength.toml"
TUNED = PACKAGE / "players" / "tuned"
MAX_FILES = MAX_ANCESTORS - 4  # the guard and the built-in ancestors take the rest
MAX_WISHES = 64
USUAL_PARENT = f"{PREFIX}balanced"

Stage = Literal["early", "middle", "late"]


class Wish(Model):
    """A line of the list: a card, a type or "third field". It holds while all its conditions do."""

    buy: str | None = None
    avoid: str | None = None
    stage: Stage | Annotated[list[Stage], Field(min_length=1)] | None = None
    min_buildings: Annotated[int, Field(ge=0, le=99)] = 0
    max_buildings: Annotated[int, Field(ge=0, le=99)] = 99
    owning: str | None = None


class StrategyFile(Model):
    extends: str = USUAL_PARENT
    idea: str | None = None
    weights: str | None = None  # a path from this file
    params: dict[str, Any] = Field(default_factory=dict)  # checked against their declarations
    cards: Annotated[list[Wish], Field(max_length=MAX_WISHES)] = Field(default_factory=list)
    rules: list[RuleOfThumb] = Field(default_factory=list)


def load_strategy(name: str | Path, argument: str | None = None) -> Recipe:
    """A built-in strategy, one in ./strategies or one in a file, with any changes after a colon."""
    word = str(name)
    source, changes = split_changes(word)
    recipe = with_values(_load_named(source, _find(source, None), ()), changes_in(word), word)
    if source.startswith(PREFIX) and recipe.origin in BUILT_IN:
        # Results show the prefix only where it is needed.
        is_hidden = find_name(recipe.name, [file.stem for file in user_strategies()])
        recipe = replace(recipe, name=sure_name(recipe.name)) if is_hidden else recipe
        word = recipe.name + changes
    return replace(recipe, name=recipe.name + changes, argument=argument or word)


def strength_of(recipe: Recipe) -> float | None:
    """Its share of wins against three `balanced`. Any change to a built-in makes that unknown."""
    share = read_toml(MEASURED).get(recipe.origin)
    return share if share is not None and recipe.key == load_built_in(recipe.origin).key else None


def sure_name(origin: str) -> str:
    """What names this strategy whatever files the user has. Defaults and saved files use it."""
    return PREFIX + origin if origin in BUILT_IN else origin


def hiding_warnings(name: str, file: Path) -> tuple[str, ...]:
    """For a file that goes by this name."""
    built_in = find_name(name, BUILT_IN)
    warning = (
        f"{name} here means your {file.name}, and not the built-in strategy of that name. "
        f"For that one, write {PREFIX}{built_in} or rename the file."
    )
    return (warning,) if built_in else ()


def user_strategies(folder: Path = USER_FOLDER) -> list[Path]:
    """The files in the folder, less those whose leading underscore marks them as helpers."""
    try:
        files = sorted(folder.iterdir())
    except OSError:
        return []
    return [file for file in files if file.suffix.lower() in SUFFIXES and file.name[0] not in "._"]


def _find(name: str, child: Path | None) -> str | Path:
    """A built-in name, or a file. A parent is first looked for beside its `child`."""
    beside = child.parent if child else Path()
    if Path(name).suffix.lower() in SUFFIXES:
        path = beside / expand(name)
        if not os.path.lexists(path) and os.path.lexists(USER_FOLDER / name):
            path = USER_FOLDER / name
        return _real(path)
    if name.startswith(PREFIX):
        return match_name(name.removeprefix(PREFIX), BUILT_IN, "built-in strategy")
    files = [file for file in user_strategies(beside) if _real(file) != child] if child else []
    files += [file for file in user_strategies() if _real(file) not in (child, *files)]
    chosen = match_name(
        name, list(dict.fromkeys([*BUILT_IN, *(f.stem for f in files)])), "strategy"
    )
    namesakes = [file for file in files if fold(file.stem) == fold(chosen)]
    if not namesakes:
        return chosen
    if rivals := [file for file in namesakes[1:] if file.parent == namesakes[0].parent]:
        raise InputError(
            f"Both {namesakes[0]} and {rivals[0]} are called {name}; give the path of one."
        )
    return _real(namesakes[0])


def _real(path: Path) -> Path:
    """An impossible path stays as it is, for the reader to refuse."""
    try:
        return path.resolve()
    except (OSError, RuntimeError, ValueError):
        return path


def _load_named(name: str, origin: str | Path, children: tuple[str | Path, ...]) -> Recipe:
    recipe = _load(origin, children)
    hiding = hiding_warnings(name, origin) if isinstance(origin, Path) else ()
    return replace(recipe, warnings=(*recipe.warnings, *hiding))


def _load(origin: str | Path, children: tuple[str | Path, ...]) -> Recipe:
    if origin in children:
        loop = " extends ".join(Path(each).name for each in (*children, origin))
        raise InputError(
            f"{children[-1]}: extends: {loop}. Let one of them extend a built-in strategy."
        )
    if isinstance(origin, str):
        return load_built_in(origin)
    if len(children) >= MAX_FILES:
        raise InputError(f"{children[0]}: extends: a chain holds at most {MAX_FILES} files.")
    children = (*children, origin)
    if origin.suffix.lower() == ".toml":
        return _from_toml(origin, children)
    layer, module = import_plug_in(origin)
    parent = _parent(getattr(module, "EXTENDS", USUAL_PARENT), origin, children)
    _refuse_namesakes(module, parent, origin)
    return _extend(parent, layer, module, origin.stem, str(origin))


def _parent(name: str, child: Path, children: tuple[str | Path, ...]) -> Recipe:
    try:
        origin = _find(name, child)
        if isinstance(origin, Path) and not os.path.lexists(origin):
            raise InputError(f"there is no file {origin}.")
    except InputError as error:
        raise InputError(f"{child}: extends: {error}") from error
    return _load_named(name, origin, children)


def built_in_layer(name: str, data: Any = None) -> Layer:
    patterns = f"players/{name}.py", f"players/{name}/*.py"
    return Layer(f"highbohn_sim.players.{name}", fingerprint=source_hash(*patterns), data=data)


def load_built_in(name: str) -> Recipe:
    layer = built_in_layer(name)
    module = module_of(layer)
    parent = Recipe("", "", "", (), {}, {})
    if name != "defaults":
        parent = load_built_in(getattr(module, "EXTENDS", "defaults"))
    recipe = _extend(parent, layer, module, name, name)
    tuned = TUNED / f"{name}.toml"
    return with_values(recipe, read_toml(tuned)["params"], str(tuned)) if tuned.exists() else recipe


def _extend(parent: Recipe, layer: Layer, module: ModuleType, name: str, origin: str) -> Recipe:
    own = getattr(module, "Params", Params).declared
    fresh = {key: spec for key, spec in own.items() if parent.declared.get(key) != spec}
    recipe = Recipe(
        name=name,
        idea=" ".join((inspect.getdoc(module) or parent.idea).split("\n\n")[0].split()),
        origin=origin,
        layers=(*parent.layers, layer),
        params={**parent.params, **{key: spec.default for key, spec in fresh.items()}},
        declared={**parent.declared, **fresh},
        kind=parent.kind if layer.path else getattr(module, "KIND", parent.kind),
        weights=parent.weights,
        warnings=parent.warnings,
    )
    recipe = with_values(recipe, getattr(module, "PARAMS", {}), origin)
    return with_plan(recipe, getattr(module, "PLAN", {}), origin)


def _refuse_namesakes(module: ModuleType, parent: Recipe, path: Path) -> None:
    """A new parameter under a name of the parent's would set the parent's as well."""
    own = getattr(module, "Params", Params)
    if own.__module__ != MODULE_NAME:
        return
    inherited = {name for base in own.__bases__ for name in getattr(base, "declared", ())}
    for name in own.declared:
        if name not in inherited and name in parent.declared:
            raise StrategyError(
                f"{path}: its parent {parent.name} has a parameter called {name}. "
                f'Choose another name, or set that one with PARAMS = {{"{name}": ...}}.'
            )


def with_layer(parent: Recipe, name: str) -> Recipe:
    """The same player, with the hooks of a built-in module on top."""
    layer = built_in_layer(name)
    recipe = _extend(parent, layer, module_of(layer), parent.name, parent.origin)
    return replace(recipe, argument=parent.argument)


def with_cards(parent: Recipe, cards: Sequence[Wish], file: str) -> Recipe:
    """As if a file of this name extended the parent with these entries."""
    layer = built_in_layer("wishes", {"file": file, "cards": [wish.model_dump() for wish in cards]})
    return replace(parent, layers=(*parent.layers, layer)) if cards else parent


def with_rules(parent: Recipe, rules: Sequence[RuleOfThumb]) -> Recipe:
    """With these rules of thumb too. One that it already follows gets the new figures."""
    if not rules:
        return parent
    layers, module = list(parent.layers), built_in_layer("beginner").module
    place = next((n for n, layer in enumerate(layers) if layer.module == module), None)
    if place is None:
        raise InputError(f'{parent.name} follows none. Write extends = "{sure_name("beginner")}".')
    lines = *(layers[place].data or ()), *(rule.model_dump() for rule in rules)
    layers[place] = replace(layers[place], data=[*{each["rule"]: each for each in lines}.values()])
    return replace(parent, layers=tuple(layers))


def _checked_rules(file: StrategyFile, path: Path) -> Iterator[RuleOfThumb]:
    seen = set()
    for number, given in enumerate(file.rules, 1):
        try:
            if (rule := given.checked()).rule in seen:
                raise InputError(f'"{rule.rule}" is listed twice.')
        except InputError as error:
            raise InputError(f"{path}: rules.{number}: {error}") from error
        seen.add(rule.rule)
        yield rule


def _from_toml(path: Path, children: tuple[str | Path, ...]) -> Recipe:
    file = validate(StrategyFile, read_toml(path), str(path))
    if not file.model_fields_set:
        raise InputError(f'{path}: the file is empty. Start it with extends = "balanced".')
    is_guide = file.rules and "extends" not in file.model_fields_set
    parent = _parent(sure_name("beginner") if is_guide else file.extends, path, children)
    rules = list(_checked_rules(file, path))
    try:
        parent = with_rules(parent, rules)
    except InputError as error:
        raise InputError(f"{path}: rules: {error}") from error
    for number, wish in enumerate(file.cards, 1):
        if (wish.buy is None) == (wish.avoid is None):
            raise InputError(f"{path}: cards.{number}: give either buy or avoid.")
    recipe = with_cards(parent, file.cards, path.name)
    recipe = replace(recipe, name=path.stem, idea=file.idea or parent.idea, origin=str(path))
    if file.weights is not None:
        from highbohn_sim.players.expert.weights_file import read_weights

        if recipe.kind != "learned":
            advice = f'Write extends = "{sure_name("expert")}".'
            raise InputError(f"{path}: weights: {parent.name} uses none. {advice}")
        recipe = replace(
            recipe, weights=read_weights(path.parent / file.weights.replace("\\", "/"))
        )
    return with_values(recipe, file.params, str(path))
