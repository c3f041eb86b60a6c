"""From a strategy's name or path to its recipe."""

import inspect
import math
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any

from highbohn_sim.compiled.cache import source_hash
from highbohn_sim.engine.player import MAX_ANCESTORS, Memory
from highbohn_sim.engine.table import Decision
from highbohn_sim.errors import InputError, StrategyError
from highbohn_sim.files import fold, match_name, read_toml, validate
from highbohn_sim.strategy.files import StrategyFile
from highbohn_sim.strategy.params import Param, Params
from highbohn_sim.strategy.plug_ins import functions_of, import_plug_in, module_of, names_in
from highbohn_sim.strategy.recipe import Layer, Recipe

HEURISTICS = (
    "balanced", "collector", "investor", "hoarder", "stewer", "farmer", "shark", "giver", "loner",
    "basic", "random",
)  # fmt: skip
BUILT_IN = (*HEURISTICS, "lookahead")
HOOKS = tuple(decision.name.lower() for decision in Decision)
USER_FOLDER = Path("strategies")
SUFFIXES = (".toml", ".py")
TUNED = Path(__file__).parent / "builtin" / "tuned"


def load_strategy(name: str | Path, argument: str | None = None) -> Recipe:
    """A built-in strategy, one in ./strategies, or the one in a .toml or .py file."""
    return replace(_load(_find(str(name), None), ()), argument=argument or str(name))


def user_strategies(folder: Path = USER_FOLDER) -> list[Path]:
    """The files in the folder, less those whose leading underscore marks them as helpers."""
    files = sorted(folder.iterdir()) if folder.is_dir() else []
    return [file for file in files if file.suffix.lower() in SUFFIXES and file.name[0] not in "._"]


def _find(name: str, child: Path | None) -> str | Path:
    """A built-in name, or a file. A parent is first looked for beside its `child`."""
    beside = child.parent if child else Path()
    if Path(name).suffix.lower() in SUFFIXES:
        path = beside / Path(name).expanduser()
        if not path.exists() and (USER_FOLDER / name).exists():
            path = USER_FOLDER / name
        return path.resolve()
    files = [file for file in user_strategies(beside) if file != child] if child else []
    files += [file for file in user_strategies() if file.resolve() not in (child, *files)]
    chosen = match_name(
        name, list(dict.fromkeys([*BUILT_IN, *(f.stem for f in files)])), "strategy"
    )
    if chosen in BUILT_IN:
        return chosen
    namesakes = [file for file in files if fold(file.stem) == fold(chosen)]
    if rivals := [file for file in namesakes[1:] if file.parent == namesakes[0].parent]:
        raise InputError(
            f"Both {namesakes[0]} and {rivals[0]} are called {name}; give the path of one."
        )
    return namesakes[0].resolve()


def _load(origin: str | Path, children: tuple[str | Path, ...]) -> Recipe:
    if origin in children:
        loop = " extends ".join(str(each) for each in (*children, origin))
        raise InputError(
            f"{children[-1]}: extends: {loop}. Let one of them extend a built-in strategy."
        )
    if len(children) > MAX_ANCESTORS - 4:
        raise InputError(f"{children[0]}: extends: more than {MAX_ANCESTORS - 4} ancestors.")
    children = (*children, origin)
    if isinstance(origin, str):
        return _built_in(origin, children)
    if origin.suffix.lower() == ".toml":
        return _from_toml(origin, children)
    layer, module = import_plug_in(origin)
    _check_plug_in(module, origin)
    parent = _parent(getattr(module, "EXTENDS", "balanced"), origin, children)
    return _extend(parent, layer, module, origin.stem, str(origin))


def _parent(name: Any, child: Path, children: tuple[str | Path, ...]) -> Recipe:
    try:
        origin = _find(str(name), child)
    except InputError as error:
        raise InputError(f"{child}: extends: {error}") from error
    return _load(origin, children)


def built_in_layer(name: str, data: Any = None) -> Layer:
    patterns = f"strategy/builtin/{name}.py", f"strategy/builtin/{name}/*.py"
    return Layer(
        f"highbohn_sim.strategy.builtin.{name}", fingerprint=source_hash(*patterns), data=data
    )


def _built_in(name: str, children: tuple[str | Path, ...]) -> Recipe:
    layer = built_in_layer(name)
    module = module_of(layer)
    parent = Recipe("", "", "", (), {}, {})
    if name != "defaults":
        parent = _load(getattr(module, "EXTENDS", "defaults"), children)
    recipe = _extend(parent, layer, module, name, name)
    tuned = TUNED / f"{name}.toml"
    return _set(recipe, read_toml(tuned)["params"], str(tuned)) if tuned.exists() else recipe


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
    )
    return _narrow(_set(recipe, getattr(module, "PARAMS", {}), origin), getattr(module, "PLAN", {}))


def _narrow(recipe: Recipe, plan: dict[str, tuple[float, float]]) -> Recipe:
    """Hold parameters within the ranges that make a plan what it is, even when it is tuned."""
    declared, params = dict(recipe.declared), dict(recipe.params)
    for key, (low, high) in plan.items():
        key = match_name(key, list(declared), "parameter")
        declared[key] = replace(declared[key], low=low, high=high, tuned=low < high)
        params[key] = min(max(params[key], low), high)
    return replace(recipe, declared=declared, params=params)


def _from_toml(path: Path, children: tuple[str | Path, ...]) -> Recipe:
    file = validate(StrategyFile, read_toml(path), str(path))
    parent = _parent(file.extends, path, children)
    layers = parent.layers
    for number, wish in enumerate(file.cards, 1):
        if (wish.buy is None) == (wish.avoid is None):
            raise InputError(f"{path}: cards, entry {number}: give either buy or avoid.")
    if file.cards:
        wishes = {"file": path.name, "cards": [wish.model_dump() for wish in file.cards]}
        layers = (*layers, built_in_layer("wishes", wishes))
    recipe = replace(
        parent, name=path.stem, idea=file.idea or parent.idea, origin=str(path), layers=layers
    )
    return _set(recipe, file.params, str(path))


def _set(recipe: Recipe, values: Any, source: str) -> Recipe:
    if not isinstance(values, dict):
        raise InputError(f"{source}: PARAMS must be a dict of names and numbers.")
    params = {}
    for given, value in values.items():
        try:
            key = match_name(str(given), list(recipe.declared), "parameter")
            if key in params:
                raise InputError(f"{key} is given twice.")
            params[key] = _checked(value, recipe.declared[key])
        except InputError as error:
            raise InputError(f"{source}: params.{given}: {error}") from error
    return recipe.with_params(params)


def _checked(value: Any, spec: Param) -> float:
    if isinstance(value, bool) != isinstance(spec.default, bool) or not isinstance(
        value, int | float
    ):
        raise InputError(
            "write true or false." if isinstance(spec.default, bool) else "write a number."
        )
    if not math.isfinite(value) or not spec.low <= value <= spec.high:
        raise InputError(f"{value} is out of range; choose from {spec.low:g} to {spec.high:g}.")
    if spec.whole and value != int(value):
        raise InputError("write a whole number.")
    return int(value) if spec.whole else float(value)


def _check_plug_in(module: ModuleType, path: Path) -> None:
    functions = functions_of(module)
    called = {name for function in functions for name in names_in(function.__code__)}
    in_use = {id(getattr(module, name, None)) for name in (*HOOKS, "prepare")}
    for function in functions:
        name = function.__name__
        if id(function) not in in_use and name not in called and not name.startswith("_"):
            try:
                advice = f"Write it as {match_name(name, [*HOOKS, 'prepare'], 'hook')}."
            except InputError as error:
                advice = str(error)
            line = function.__code__.co_firstlineno
            raise StrategyError(
                f"{path}, line {line}: {name} is no hook, and nothing calls it. {advice}"
            )
    for name in HOOKS:
        hook = getattr(module, name, None)
        hook = getattr(hook, "py_func", hook)
        if hook is not None and not (inspect.isfunction(hook) and hook.__code__.co_argcount == 4):
            raise StrategyError(f"{path}: write the hook as def {name}(table, me, params, memory).")
    for name, base in ("Params", Params), ("Memory", Memory):
        record = getattr(module, name, base)
        if not (isinstance(record, type) and issubclass(record, base)):
            raise StrategyError(
                f"{path}: {name} must be a subclass of highbohn_sim.strategy.{name}."
            )
    for name in vars(module):
        if name.upper() in ("EXTENDS", "EXTEND", "PARENT") and name != "EXTENDS":
            raise StrategyError(f"{path}: write {name} as EXTENDS.")
