"""From a recipe to the hook set, the record that the engine plays a seat with."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from types import ModuleType
from typing import Any

import numpy as np

from highbohn_sim.compiled import Record, copy, same, scratch
from highbohn_sim.compiled.cache import native
from highbohn_sim.compiled.calls import plain_address
from highbohn_sim.errors import StrategyError
from highbohn_sim.game.engine.player import (
    PAGE_BYTES,
    PAGES,
    Hand,
    HookSet,
    Memory,
    Player,
    ask_parent,
)
from highbohn_sim.game.engine.table import YES_OR_NO, Decision, Table
from highbohn_sim.game.rules import RuleSet
from highbohn_sim.game.rules.tables import Rules
from highbohn_sim.players.loading.checks import what, where
from highbohn_sim.players.loading.compiler import compile_hook
from highbohn_sim.players.loading.plug_ins import home_of, identity, module_of, running
from highbohn_sim.players.loading.recipe import Layer, Recipe, index_of
from highbohn_sim.strategy.params import Params


def guard(table: Table, me: Player, params: Params, memory: Memory) -> int:
    table_before, hand_before = scratch(Table), scratch(Hand)
    copy(table_before, table)
    copy(hand_before, me.hand)
    answer = ask_parent(table, me)
    untouched = same(table, table_before) and same(me.hand, hand_before)
    if not untouched:
        copy(table, table_before)  # so that the error can say who was asked what
        raise PermissionError("it changed the table or the hand, which hooks may only read")
    return answer


@dataclass(frozen=True)
class Context:
    """What a built-in `prepare` may ask for beyond the tables."""

    recipe: Recipe
    layer: Layer
    rule_set: RuleSet


@dataclass
class _Part:
    """A layer with the records that its hooks get. It shares those it lacks with its parent."""

    layer: Layer
    module: ModuleType
    params: Params
    memory: type[Memory]
    page: int = 0


def build_hook_set(
    recipe: Recipe, rule_set: RuleSet, rules: Rules, plain: bool = False, guarded: bool = False
) -> HookSet:
    """Compile or load the hooks and prepare the parameters. `plain` leaves the hooks as Python."""
    parts, hook_set = list[_Part](), HookSet()
    for layer in recipe.layers:
        parts.append(_part(Context(recipe, layer, rule_set), rules, parts))
    _lay_out_memories(parts, recipe)
    for decision in Decision:
        name = decision.name.lower()
        owners = [part for part in reversed(parts) if hasattr(part.module, name)]
        if owners[0] is parts[0]:
            hook_set.passive |= 1 << decision
        if decision == Decision.PLACE:
            hook_set.takes_obvious = getattr(owners[0].module, "_TAKES_OBVIOUS_FIELDS", False)
        if guarded:
            front = hook_set.hooks[0][decision]
            front.params = parts[0].params
            front.code = plain_address(guard) if plain else native(guard).address
        for depth, part in enumerate(owners, int(guarded)):
            function = getattr(part.module, name)
            hook = hook_set.hooks[depth][decision]
            hook.params, hook.page = part.params, part.page
            if plain:
                hook.code = plain_address(_plain_hook(function, decision, part.memory))
            else:
                hook.code = compile_hook(
                    function, decision, part.layer, type(part.params), part.memory
                )
            if not part.layer.path and not _asks_parent(function):
                break  # nothing can reach the older hooks, so they need no compiling
    return hook_set


def _asks_parent(function: Callable[..., Any]) -> bool:
    return any(name.startswith("as_parent") for name in function.__code__.co_names)


def owner_of(recipe: Recipe, decision: Decision) -> Layer:
    """The layer whose hook is asked, passing over lists of cards, which give no bad answer."""
    layers = (layer for layer in reversed(recipe.layers) if layer.data is None)
    return next(layer for layer in layers if hasattr(module_of(layer), decision.name.lower()))


def _part(context: Context, rules: Rules, elders: list[_Part]) -> _Part:
    module = module_of(context.layer)
    # The bare base classes are imported only to annotate hooks, so they stand for "inherited".
    own_params, memory = getattr(module, "Params", Params), getattr(module, "Memory", Memory)
    if memory is Memory and elders:
        memory = elders[-1].memory
    elders = [each for each in elders if each.layer.data is None]  # a list of cards lends nothing
    if elders and own_params is Params:
        own_params = type(elders[-1].params)
    if elders and own_params is type(elders[-1].params) and not hasattr(module, "prepare"):
        return _Part(context.layer, module, elders[-1].params, memory)
    params = own_params()
    for name in params.declared:
        setattr(params, name, context.recipe.params[name])
    for name, named in params.named.items():
        source = f"{context.layer.path or context.layer.module}: {name}"
        setattr(params, name, index_of(named.what, named.name, context.rule_set, source))
    part = _Part(context.layer, module, params, memory)
    for each in _preparers(part, elders):
        if hasattr(each.module, "prepare"):
            _prepare(each, params, rules, context)
    return part


def _preparers(part: _Part, elders: list[_Part]) -> Iterator[_Part]:
    """The ancestors and imported files whose `Params` this part's extends, and then itself."""
    bases = {identity(cls): cls for cls in reversed(type(part.params).__mro__)}
    kin = [each for each in elders if identity(type(each.params)) in bases]
    yield from kin
    covered = {identity(cls) for each in kin for cls in type(each.params).__mro__}
    own = getattr(part.module, "prepare", None)
    for home in dict.fromkeys(home_of(cls) for key, cls in bases.items() if key not in covered):
        if home and getattr(home, "prepare", own) is not own:
            yield replace(part, module=home)
    yield part


def _prepare(part: _Part, params: Params, rules: Rules, context: Context) -> None:
    prepare = part.module.prepare
    if not part.layer.path:
        wants_context = "context" in inspect.signature(prepare).parameters
        extra = [Context(context.recipe, part.layer, context.rule_set)] if wants_context else []
        prepare(rules, params, *extra)
        return
    try:
        with running(part.layer):
            prepare(rules, params)
    except (Exception, SystemExit) as error:
        raise StrategyError(
            f"{where(error, part.layer.path)}: prepare raised {what(error)}."
        ) from error


def _lay_out_memories(parts: list[_Part], recipe: Recipe) -> None:
    """Give each memory its pages. One that extends another shares that one's fields."""
    families: dict[object, list[_Part]] = {}
    for part in parts:
        ancestors = [
            cls for cls in part.memory.__mro__ if issubclass(cls, Memory) and cls is not Memory
        ]
        if ancestors:
            families.setdefault(identity(ancestors[-1]), []).append(part)
    pages = 0
    for family in families.values():
        for part in family:
            part.page = pages
        pages += -(-max(part.memory.dtype.itemsize for part in family) // PAGE_BYTES)
    if pages >= PAGES:
        limit = (PAGES - 1) * PAGE_BYTES
        raise StrategyError(f"{recipe.origin}: its Memory and its parents' exceed {limit} bytes.")


def _plain_hook(function: Callable[..., Any], decision: Decision, memory: type[Memory]) -> Any:
    def hook(table: Record, me: Record, params: Record, page: Record) -> int:
        views = vars(page).setdefault("views", {})
        if memory not in views:
            views[memory] = memory.at(page.address)
        try:
            answer = function(table, me, params, views[memory])
        except SystemExit as error:  # it would pass for a run that went well
            raise RuntimeError("a hook may not exit the program") from error
        if decision == Decision.QUOTE:
            return 0
        is_bool = isinstance(answer, bool | np.bool_)
        if not (decision in YES_OR_NO if is_bool else hasattr(answer, "__index__")):
            wanted = "True or False" if decision in YES_OR_NO else "a whole number"
            raise TypeError(f"its answer is {answer!r}, not {wanted}")
        return int(answer)

    return hook
