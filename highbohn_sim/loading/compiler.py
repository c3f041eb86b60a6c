"""Compiling one hook, and checking the type of its answer."""

import dis
from collections.abc import Callable
from typing import Any

from numba import types

from highbohn_sim.compiled import Record
from highbohn_sim.compiled.cache import native
from highbohn_sim.engine.player import Hand, Offer, Player, Quote
from highbohn_sim.engine.table import YES_OR_NO, Decision, Ending, Field, Seat, Table
from highbohn_sim.errors import StrategyError
from highbohn_sim.loading.causes import cause_of, place_of
from highbohn_sim.loading.recipe import Layer
from highbohn_sim.loading.strictness import describe
from highbohn_sim.rules.tables import Ability, Card, Rules
from highbohn_sim.strategy.helpers import Stage

RECORDS = Table, Seat, Field, Player, Hand, Quote, Offer, Rules, Card


def compile_hook(
    hook: Callable[..., Any],
    decision: Decision,
    layer: Layer,
    params: type,
    memory: type,
) -> int:
    """The address of the hook's machine code. A user's hook gets every index checked."""
    arguments, name = (Table, Player, params, memory), decision.name.lower()
    if not layer.path:
        return native(hook, arguments).address
    try:
        code = native(hook, arguments, checked=True)
    except Exception as error:
        place = place_of(error, layer, hook.__code__.co_firstlineno)
        cause = cause_of(error, _fields(params, memory))
        raise StrategyError(f"{place}: hook {name} does not compile: {cause}") from error
    if problem := _wrong_answer(hook, decision, types.unliteral(code.returns)):
        line = hook.__code__.co_firstlineno
        raise StrategyError(f"{layer.path}, line {line}: hook {name} {problem}.")
    return code.address


def _fields(params: type[Record], memory: type[Record]) -> dict[str, list[str]]:
    codes = {each.__name__: list(each.__members__) for each in (Ability, Ending, Stage)}
    return codes | {each.__name__: list(each.layouts) for each in (*RECORDS, params, memory)}


def _wrong_answer(hook: Callable[..., Any], decision: Decision, returns: Any) -> str:
    if decision == Decision.QUOTE:  # `return as_parent(table, me)` gives a whole number
        fits = returns in (types.none, types.int64, types.Optional(types.int64))
        return "" if fits else "must fill in me.quote, and return nothing"
    always_raises = not any("RETURN" in each.opname for each in dis.get_instructions(hook))
    is_yes_or_no = decision in YES_OR_NO
    if returns == types.int64 or (is_yes_or_no and returns == types.boolean) or always_raises:
        return ""
    if returns == types.none or isinstance(returns, types.Optional):
        return "gives no answer on some path; end it with `return as_parent(table, me)`"
    if isinstance(returns, types.Integer):
        return f"answers with a NumPy {returns}; put int(...) around it"
    wanted = "True or False" if is_yes_or_no else "a whole number"
    return f"answers with {describe(returns)}, not {wanted}"
