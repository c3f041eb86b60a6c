"""Refusing, in a user's code, what numba would quietly convert and Python would not."""

import inspect
from collections.abc import Iterator
from typing import Any

from numba import types
from numba.core import errors, ir
from numba.core.rewrites import Rewrite, register_rewrite

from highbohn_sim.compiled import Record
from highbohn_sim.compiled.marks import checks_plug_ins, is_plug_ins
from highbohn_sim.compiled.record_types import RecordType, RowType

NUMBER = types.Integer | types.Boolean | types.Float


def describe(given: Any) -> str:
    """A numba type in plain words."""
    if isinstance(given, RecordType):
        return f"a {given.name}"
    words = {
        types.Boolean: "True or False",
        types.Integer: "a whole number",
        types.Float: "a fraction",
        types.UnicodeType: "text",
        types.BaseTuple: "a tuple",
        types.List: "a list",
        types.Generator: "a generator",
        RowType: "a row",
    }
    plain = types.unliteral(given)
    return next((word for kind, word in words.items() if isinstance(plain, kind)), str(plain))


@register_rewrite("after-inference")
class _Strictness(Rewrite):  # type: ignore[misc]
    """Rewrites nothing. This is numba's way to look at a function once its types are known."""

    def match(self, function: Any, block: Any, type_of: Any, calls: Any) -> bool:
        if is_plug_ins(function.func_id.func):
            for statement in block.body:
                for problem in _problems(statement, type_of):
                    raise errors.TypingError(problem, loc=statement.loc)
        return False


@checks_plug_ins
def _problems(statement: Any, type_of: Any) -> Iterator[str]:
    if isinstance(statement, ir.SetAttr):
        yield from _assignment(statement, type_of)
    elif isinstance(statement, ir.Print):
        for given in (type_of[each.name] for each in statement.args):
            if isinstance(given, RecordType | RowType):
                yield f"print takes numbers and text, not {describe(given)}, except under --debug"
    elif isinstance(statement, ir.Assign) and getattr(statement.value, "op", "") == "call":
        yield from _call(statement.value, type_of)


def _assignment(statement: Any, type_of: Any) -> Iterator[str]:
    record, given = type_of[statement.target.name], type_of[statement.value.name]
    if isinstance(record, RecordType) and not record.record.sealed:
        kind = getattr(record.record.layouts[statement.attr], "kind", None)
        if kind is None:
            yield f"{statement.attr} cannot be assigned as a whole; set its items"
        elif not isinstance(given, NUMBER) or (kind != "f" and isinstance(given, types.Float)):
            yield f"{statement.attr} cannot hold {describe(given)}"


def _call(call: Any, type_of: Any) -> Iterator[str]:
    callee, arguments = type_of[call.func.name], [type_of[each.name] for each in call.args]
    if isinstance(callee, types.Dispatcher):
        function = callee.dispatcher.py_func
    else:
        function = getattr(callee, "typing_key", None)
    if function is str and any(isinstance(each, types.Float) for each in arguments):
        yield 'a fraction cannot go into text, except under --debug; write print("x", x)'
    if inspect.isfunction(function) and function.__module__.startswith("highbohn_sim."):
        signature = inspect.signature(function)
        keywords = {name: type_of[each.name] for name, each in call.kws}
        for name, given in signature.bind_partial(*arguments, **keywords).arguments.items():
            if wanted := _misfit(given, signature.parameters[name].annotation):
                usage = f"{function.__name__}({', '.join(signature.parameters)})"
                hint = "; yours is my_seat(table, me)" if wanted == "a Seat" else ""
                yield f"{usage} needs {wanted} as {name}, not {describe(given)}{hint}"


def _misfit(given: Any, annotation: Any) -> str:
    """What is needed instead, if the argument does not fit."""
    if annotation is int and not isinstance(given, types.Integer | types.Boolean):
        return "a whole number"
    is_record = isinstance(annotation, type) and issubclass(annotation, Record)
    fits = is_record and isinstance(given, RecordType) and issubclass(given.record, annotation)
    return "" if fits or not is_record else f"a {annotation.__name__}"
