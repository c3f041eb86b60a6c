"""Compiles a plain function together with every function of ours that it calls.

Functions carry no decorator, so the same source also runs uncompiled, in the same process.
"""

import inspect
import sys
from collections.abc import Sequence
from types import FunctionType, ModuleType
from typing import Any

from numba import types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.extending import typeof_impl

from highbohn_sim.compiled.digests import Digests
from highbohn_sim.compiled.linking import PART, PROGRAM, USERS_PART, USERS_PROGRAM
from highbohn_sim.compiled.marks import (
    INLINED,
    OUTLINED,
    PRIMITIVES,
    is_in_package,
    is_plug_ins,
    numba_type,
)
from highbohn_sim.compiled.record_types import ClassType
from highbohn_sim.compiled.records import Record
from highbohn_sim.compiled.settings import numba_defaults

# numba imports a function's module as it loads cached code, so users' functions all claim this one.
_PLUG_INS = sys.modules.setdefault("highbohn_plug_ins", ModuleType("highbohn_plug_ins"))

_kernels: dict[tuple[Any, bool, str], "_Kernel"] = {}
_checked, _digests = False, Digests()  # of the compilation under way


class _Kernel(CPUDispatcher):
    """Compiles once for the annotated types, not once for each constant or child record."""

    def get_call_template(self, args: Any, keywords: Any) -> Any:
        signature, args = self._compiler.fold_argument_types(args, keywords)
        trusted = is_in_package(self.py_func)
        wanted = [
            (trusted and numba_type(parameter.annotation)) or types.unliteral(given)
            for parameter, given in zip(signature.parameters.values(), args, strict=True)
        ]
        template = super().get_call_template(wanted, {})
        if self.py_func in OUTLINED:
            result = self.overloads[tuple(wanted)]
            linked = result.library._get_module_for_linking()
            function = linked.get_function(result.fndesc.llvm_func_name)
            function.add_function_attribute("noinline")
            function.add_function_attribute("cold")  # the branch to its call leaves the main path
        return template


def _options(function: Any, checked: bool) -> dict[str, Any]:
    return {
        "nopython": True,
        "boundscheck": checked,
        "error_model": "python" if checked else "numpy",
        "forceinline": function in INLINED,
        "no_cfunc_wrapper": True,
    }


_typeof_other = typeof_impl.dispatch(FunctionType)
_typeof_class = typeof_impl.dispatch(type)


@typeof_impl.register(FunctionType)
def _typeof_function(function: Any, context: Any) -> Any:
    ours = is_in_package(function) or is_plug_ins(function)
    if not ours or function in PRIMITIVES:
        return _typeof_other(function, context)
    key = function, _checked, _digests.of(function)
    if key not in _kernels:
        options = {**_options(function, _checked), "no_cpython_wrapper": True}
        compiler = PART if is_in_package(function) else USERS_PART
        _kernels[key] = _Kernel(_housed(function), targetoptions=options, pipeline_class=compiler)
    return types.Dispatcher(_kernels[key])


def _housed(function: Any) -> Any:
    if is_plug_ins(function):
        function.__module__ = _PLUG_INS.__name__
    return function


@typeof_impl.register(type)
def _typeof_record_class(cls: type, context: Any) -> Any:
    return ClassType(cls) if issubclass(cls, Record) else _typeof_class(cls, context)


def translate(function: Any, arguments: Sequence[Any] | None, checked: bool) -> Any:
    """Compile `function` for these argument classes, or else for those that it is annotated with.

    In `checked` code and all that it calls, a bad index raises and sealed records are read-only.
    """
    global _checked, _digests
    if arguments is None:
        arguments = [p.annotation for p in inspect.signature(function).parameters.values()]
    signature = tuple(numba_type(argument) for argument in arguments)
    with global_compiler_lock, numba_defaults():
        _checked, _digests = checked, Digests()
        dispatcher = CPUDispatcher(
            _housed(function),
            targetoptions={**_options(function, checked), "nogil": True},
            pipeline_class=USERS_PROGRAM if checked else PROGRAM,
        )
        dispatcher.compile(signature)
        return dispatcher.overloads[signature]
