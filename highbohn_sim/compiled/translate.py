"""Compiles a plain function together with every function of ours that it calls.

Functions carry no decorator, so the same source also runs uncompiled, in the same process.
"""

import inspect
from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any, TypeVar

from numba import types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.imputils import lower_builtin
from numba.core.registry import CPUDispatcher
from numba.core.typing.templates import ConcreteTemplate, infer_global
from numba.extending import typeof_impl

from highbohn_sim.compiled.linking import PART, PROGRAM, USERS_PART
from highbohn_sim.compiled.record_types import ClassType, RecordType
from highbohn_sim.compiled.records import Record

F = TypeVar("F", bound=Callable[..., Any])

# The global name that marks a user's module as ours to compile.
PLUG_IN_MARK = "__highbohn_plug_in__"

ANNOTATED: dict[Any, Any] = {int: types.int64, float: types.float64, bool: types.boolean}

_primitives: set[Any] = set()
_inlined: set[Any] = set()
_outlined: set[Any] = set()
_kernels: dict[tuple[Any, bool], "_Kernel"] = {}
_checked = False


def inline(function: F) -> F:
    """Have the compiler paste this function into its callers."""
    _inlined.add(function)
    return function


def rarely(function: F) -> F:
    """Keep this seldom-run function out of its callers, which compile and run faster for it."""
    _outlined.add(function)
    return function


def primitive(function: F) -> F:
    """Mark a function whose compiled form is given apart, as instructions."""
    _primitives.add(function)
    return function


def lowers(function: Any, signature: Any) -> Callable[[F], F]:
    """Give the instructions for `function`, as `emit(builder, *arguments)`."""

    def register(emit: F) -> F:
        primitive(function)
        infer_global(function)(type("Typing", (ConcreteTemplate,), {"cases": [signature]}))
        lower_builtin(function, *signature.args)(lambda _, builder, __, args: emit(builder, *args))
        return emit

    return register


def numba_type(annotation: Any) -> Any:
    if isinstance(annotation, type) and issubclass(annotation, Record):
        return RecordType(annotation)
    return ANNOTATED.get(annotation)


def _is_in_package(function: Any) -> bool:
    return str(function.__module__).startswith("highbohn_sim.")


class _Kernel(CPUDispatcher):
    """Compiles once for the annotated types, not once for each constant or child record."""

    def get_call_template(self, args: Any, keywords: Any) -> Any:
        signature, args = self._compiler.fold_argument_types(args, keywords)
        trusted = _is_in_package(self.py_func)
        wanted = [
            (trusted and numba_type(parameter.annotation)) or types.unliteral(given)
            for parameter, given in zip(signature.parameters.values(), args, strict=True)
        ]
        template = super().get_call_template(wanted, {})
        if self.py_func in _outlined:
            result = self.overloads[tuple(wanted)]
            linked = result.library._get_module_for_linking()
            linked.get_function(result.fndesc.llvm_func_name).add_function_attribute("noinline")
        return template


def _options(function: Any, checked: bool) -> dict[str, Any]:
    return {
        "nopython": True,
        "boundscheck": checked,
        "error_model": "python" if checked else "numpy",
        "forceinline": function in _inlined,
        "no_cfunc_wrapper": True,
    }


_typeof_other = typeof_impl.dispatch(FunctionType)
_typeof_class = typeof_impl.dispatch(type)


@typeof_impl.register(FunctionType)
def _typeof_function(function: Any, context: Any) -> Any:
    ours = _is_in_package(function) or PLUG_IN_MARK in function.__globals__
    if not ours or function in _primitives:
        return _typeof_other(function, context)
    if (function, _checked) not in _kernels:
        options = {**_options(function, _checked), "no_cpython_wrapper": True}
        compiler = PART if _is_in_package(function) else USERS_PART
        _kernels[function, _checked] = _Kernel(
            function, targetoptions=options, pipeline_class=compiler
        )
    return types.Dispatcher(_kernels[function, _checked])


@typeof_impl.register(type)
def _typeof_record_class(cls: type, context: Any) -> Any:
    return ClassType(cls) if issubclass(cls, Record) else _typeof_class(cls, context)


def translate(function: Any, arguments: Sequence[Any] | None, checked: bool) -> Any:
    """Compile `function` for these argument classes, or else for those that it is annotated with.

    In `checked` code and all that it calls, a bad index raises and sealed records are read-only.
    """
    global _checked
    if arguments is None:
        arguments = [p.annotation for p in inspect.signature(function).parameters.values()]
    signature = tuple(numba_type(argument) for argument in arguments)
    with global_compiler_lock:
        _checked = checked
        dispatcher = CPUDispatcher(
            function,
            targetoptions={**_options(function, checked), "nogil": True},
            pipeline_class=PROGRAM,
        )
        dispatcher.compile(signature)
        return dispatcher.overloads[signature]
