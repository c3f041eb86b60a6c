"""What the source says about how a function is to be compiled."""

from collections.abc import Callable
from typing import Any, TypeVar

from numba import types
from numba.core.imputils import lower_builtin
from numba.core.typing.templates import AbstractTemplate, ConcreteTemplate, infer_global

from highbohn_sim.compiled.record_types import RecordType
from highbohn_sim.compiled.records import Record

F = TypeVar("F", bound=Callable[..., Any])

# The global name that marks a user's module as ours to compile.
PLUG_IN_MARK = "__highbohn_plug_in__"

ANNOTATED: dict[Any, Any] = {int: types.int64, float: types.float64, bool: types.boolean}

INLINED: set[Any] = set()
OUTLINED: set[Any] = set()
PRIMITIVES: dict[Any, list[tuple[Any, Callable[..., Any]]]] = {}  # with what `lowers` gave them
PLUG_IN_CHECKS: list[Callable[..., Any]] = []


def inline(function: F) -> F:
    """Have the compiler paste this function into its callers."""
    INLINED.add(function)
    return function


def rarely(function: F) -> F:
    """Keep this seldom-run function out of its callers, which compile and run faster for it."""
    OUTLINED.add(function)
    return function


def primitive(function: F) -> F:
    """Mark a function whose compiled form is given apart, as instructions."""
    PRIMITIVES.setdefault(function, [])
    return function


def lowers(function: Any, signature: Any) -> Callable[[F], F]:
    """Give the instructions for `function`, as `emit(builder, *arguments)`."""

    def register(emit: F) -> F:
        PRIMITIVES.setdefault(function, []).append((signature, emit))
        infer_global(function)(type("Typing", (ConcreteTemplate,), {"cases": [signature]}))
        lower_builtin(function, *signature.args)(lambda _, builder, __, args: emit(builder, *args))
        return emit

    return register


def lowers_for(function: Any, result: Any, *kinds: Any) -> Callable[[F], F]:
    """As `lowers`, where a class such as `RowType` stands for an argument of any such type."""

    def generic(self: Any, args: Any, _: Any) -> Any:
        pairs = zip(args, kinds, strict=True)
        return result(*(given if isinstance(kind, type) else kind for given, kind in pairs))

    def register(emit: F) -> F:
        PRIMITIVES.setdefault(function, []).append(((result, kinds), emit))
        infer_global(function)(type("Typing", (AbstractTemplate,), {"generic": generic}))
        lower_builtin(function, *kinds)(lambda _, builder, __, args: emit(builder, *args))
        return emit

    return register


def checks_plug_ins(check: F) -> F:
    """Mark a check that runs while users' code compiles. An edit to it compiles that anew."""
    PLUG_IN_CHECKS.append(check)
    return check


def numba_type(annotation: Any) -> Any:
    if isinstance(annotation, type) and issubclass(annotation, Record):
        return RecordType(annotation)
    return ANNOTATED.get(annotation) if isinstance(annotation, type) else None


def is_in_package(function: Any) -> bool:
    return str(function.__module__).startswith("highbohn_sim.")


def is_plug_ins(function: Any) -> bool:
    return PLUG_IN_MARK in function.__globals__
