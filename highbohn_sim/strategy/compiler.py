"""Compiling one hook, and saying in a line what is wrong with one that will not compile."""

import functools
import re
from collections.abc import Callable
from typing import Any

from numba import types

from highbohn_sim.compiled.cache import native, source_hash
from highbohn_sim.engine.play import engine_sources
from highbohn_sim.engine.player import Player
from highbohn_sim.engine.table import Decision, Table
from highbohn_sim.errors import StrategyError
from highbohn_sim.strategy.recipe import Layer

LINE = re.compile(r'File "([^"]+)", line (\d+)')
NOISE = re.compile(
    r"Failed in nopython|^No implementation of|^There are \d+ cand|^-? ?Of which|^Overload"
    r"|^With arg|^No match|^During:|^Internal error|^Enable logging|^Rejected as|^raised from"
    r"|^File \"|^Pass "
)
ANSI = re.compile(r"\x1b\[[0-9;]*m")


def toolkit_sources() -> str:
    """A hash of all in the package that any hook can call."""
    modules = "questions", "pretence", "guard", "playouts", "builtin/balanced/*"
    return engine_sources() + source_hash(*(f"strategy/{module}.py" for module in modules))


@functools.cache
def _layout(record: Any) -> str:
    return str(record.dtype)


def compile_hook(
    hook: Callable[..., Any], decision: Decision, layer: Layer, params: type, memory: type
) -> int:
    """The address of the hook's machine code. A user's hook gets every index checked."""
    sources = toolkit_sources() + layer.fingerprint
    sources += _layout(params) + _layout(memory)
    name = decision.name.lower()
    try:
        code = native(hook, sources, (Table, Player, params, memory), checked=bool(layer.path))
    except Exception as error:
        if not layer.path:
            raise
        raise StrategyError(_explain(error, hook, name, layer)) from error
    returns = types.unliteral(code.returns)
    if returns not in (types.int64, types.boolean) and decision != Decision.QUOTE:
        problem = "an answer that is not a whole number"
        if returns == types.none or isinstance(returns, types.Optional):
            problem = "no answer on some path; end it with `return as_parent(table, me)`"
        if (
            returns != types.none
            or "return" in _source(hook, layer)
            or "raise" not in _source(hook, layer)
        ):
            raise StrategyError(
                f"{layer.path}, line {hook.__code__.co_firstlineno}: hook {name} gives {problem}."
            )
    if decision == Decision.QUOTE and returns not in (
        types.none,
        types.int64,
        types.Optional(types.int64),
    ):
        raise StrategyError(f"{layer.path}: hook quote must fill in me.quote, and return nothing.")
    return code.address


def _source(hook: Callable[..., Any], layer: Layer) -> str:
    lines = layer.files.get(layer.module, "").splitlines()
    numbers = {line for _, _, line in hook.__code__.co_lines() if line}
    return "\n".join(lines[number - 1] for number in numbers if number <= len(lines))


def _explain(error: Exception, hook: Callable[..., Any], name: str, layer: Layer) -> str:
    text = ANSI.sub("", str(error))
    own = [
        match
        for match in LINE.finditer(text)
        if any(match[1].endswith(file) for file in layer.files)
    ]
    place = f"{layer.path}, line {hook.__code__.co_firstlineno}"
    if own:
        file = layer.path if own[0][1].endswith(layer.module) else own[0][1]
        place = f"{file}, line {own[0][2]}"
    elif located := getattr(error, "loc", None):
        place = f"{located.filename}, line {located.line}"
    lines = (line.strip() for line in text.splitlines())
    cause = next((line for line in lines if line and not NOISE.search(line)), type(error).__name__)
    if cause.startswith(">>>"):
        cause = f"these types do not go together: {cause[3:].strip()}"
    return f"{place}: hook {name} does not compile: {cause}"
