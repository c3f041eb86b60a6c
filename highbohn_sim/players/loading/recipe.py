"""A strategy as plain data that can be sent to another machine, and changes to its parameters."""

import contextlib
import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from highbohn_sim.errors import InputError
from highbohn_sim.files import match_name, parse_toml, quoted
from highbohn_sim.files.counts import both_readings
from highbohn_sim.game.engine.table import Decision
from highbohn_sim.game.rules import RuleSet, load_rules
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.tables import NONE
from highbohn_sim.strategy.params import Param

if TYPE_CHECKING:  # the expert is loaded like any other strategy, so it imports this
    from highbohn_sim.players.expert.weights import Weights

HOOKS = tuple(decision.name.lower() for decision in Decision)
LARGEST = 1e15  # for a parameter that is declared without a range

# How a strategy decides, which a built-in one states as KIND. Its children inherit that.
Kind = Literal["heuristic", "learned", "lookahead"]

# A path may hold a colon too, but it has a slash after it or ends like a strategy file.
_CHANGES = re.compile(r"(.+)(:[^:/\\]*=[^:/\\]*)(?<!\.toml)(?<!\.py)", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class Layer:
    """One Python module of hooks: built in, or a user's file with the files that it needs."""

    module: str  # a built-in module's full name, or the file's name
    path: str = ""  # where a user's file was found, for messages
    # The sources and the DATA_FILES of a user's file, by their paths from its folder.
    files: dict[str, str] = field(default_factory=dict)
    data_files: dict[str, bytes] = field(default_factory=dict, repr=False)
    fingerprint: str = ""
    reading: str = field(default="", compare=False)  # new each time that the file is imported
    data: Any = None  # for the module's `prepare`, such as a file's list of cards


@dataclass(frozen=True)
class Recipe:
    """A strategy: its layers of hooks and the values of its parameters."""

    name: str
    idea: str
    origin: str  # a built-in name, or the absolute path of the file
    layers: tuple[Layer, ...]  # the oldest ancestor first
    params: dict[str, float]
    declared: dict[str, Param]
    argument: str = field(default="", compare=False)  # what names it on a command line
    kind: Kind = "heuristic"
    weights: "Weights | None" = None  # a learned player's, in place of the shipped ones
    warnings: tuple[str, ...] = field(default=(), compare=False)

    def with_params(self, params: dict[str, float], name: str | None = None) -> "Recipe":
        return replace(self, name=name or self.name, params={**self.params, **params})

    @cached_property
    def is_plug_in(self) -> bool:
        return any(layer.path for layer in self.layers)

    @property
    def readings(self) -> tuple[str, ...]:
        """Hooks that were prepared before a file was read anew may hold its old data."""
        return tuple(layer.reading for layer in self.layers if layer.path)

    @property
    def source_hash(self) -> str:
        parts = [(layer.module, layer.fingerprint, layer.data) for layer in self.layers]
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    @cached_property
    def key(self) -> str:
        """Equal for two recipes that play alike, whatever they are called."""
        # A built-in's source may change without its play changing, so the run's probe checks that.
        parts = [
            (each.fingerprint if each.path else each.module, each.data) for each in self.layers
        ]
        parts += [("weights", self.weights.digest)] if self.weights else []
        return hashlib.sha256(repr((parts, sorted(self.params.items()))).encode()).hexdigest()


def split_changes(word: str) -> tuple[str, str]:
    """The strategy's name or path, and the rest from the colon on, which may be empty."""
    found = _CHANGES.fullmatch(word)
    return (found[1], found[2]) if found else (word, "")


def changes_in(word: str) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    listed = split_changes(word)[1][1:]
    for change in listed.split(",") if listed else ():
        name, _, text = (part.strip() for part in change.partition("="))
        if name in changes:
            raise InputError(f"{quoted(word)}: {name} is given twice.")
        number = re.sub(r"^(-?)\.", r"\g<1>0.", text.lower())
        try:
            (changes[name],) = parse_toml(f"value = [{number}]", word)["value"]
        except ValueError:
            raise InputError(
                f"{quoted(word)}: {quoted(change)} is not NAME=NUMBER. "
                "Write changes as in balanced:rent=0.2,envy=0."
            ) from None
    return changes


def with_changes(word: str, changes: Mapping[str, Any]) -> str:
    merged = changes_in(word) | dict(changes)
    listed = ",".join(f"{name}={str(value).lower()}" for name, value in merged.items())
    return f"{split_changes(word)[0]}:{listed}" if listed else word


def with_values(recipe: Recipe, values: Any, source: str) -> Recipe:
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


def with_plan(recipe: Recipe, plan: Any, source: str) -> Recipe:
    """Hold parameters within the ranges that make a plan what it is, even when it is tuned."""
    declared, params = dict(recipe.declared), dict(recipe.params)
    try:
        for given, (low, high) in plan.items():
            key = match_name(str(given), list(declared), "parameter")
            if not low <= high:
                raise InputError(f"the range of {key} runs backwards.")
            declared[key] = replace(declared[key], low=low, high=high, tuned=low < high)
            params[key] = _checked(min(max(params[key], low), high), declared[key])
    except InputError as error:
        raise InputError(f"{source}: PLAN: {error}") from error
    except (AttributeError, TypeError, ValueError) as error:
        raise InputError(f'{source}: write PLAN as {{"name": (low, high)}}.') from error
    return replace(recipe, declared=declared, params=params)


def _checked(value: Any, spec: Param) -> float:
    is_switch = isinstance(spec.default, bool)
    if spec.whole and (readings := both_readings(value)):
        raise InputError(readings)
    if isinstance(value, bool) != is_switch or not isinstance(value, int | float):
        raise InputError("write true or false." if is_switch else "write a number.")
    low, high = max(spec.low, -LARGEST), min(spec.high, LARGEST)
    if not low <= value <= high:
        raise InputError(f"{value} is out of range; choose from {low:g} to {high:g}.")
    if spec.whole and value != int(value):
        raise InputError("write a whole number.")
    return value if is_switch else int(value) if spec.whole else float(value)


def index_of(
    what: Literal["bean", "card", "type"], name: str, rule_set: RuleSet, source: str
) -> int:
    """NONE for a printed name that these rules lack, so that one strategy can play any rule set."""
    with contextlib.suppress(InputError):
        names, known = Names.of(rule_set), getattr(rule_set, f"{what}_name")(name)
        return names.card(known) if what == "card" else int(getattr(names, f"{what}s").index(known))
    try:
        getattr(load_rules("cognac"), f"{what}_name")(name)
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    return NONE
