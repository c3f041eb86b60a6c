"""Optimising a function and all that it calls as one program, and placing it in memory.

numba lets a function's code and constants lie anywhere, so each call and each constant needs a
register. Keeping them side by side makes a game some 4% faster.

numba optimises and assembles every function alone, and again inside each of its callers. Doing it
once, at the top, compiles in half the time and lets LLVM drop the error checks between functions.
"""

import functools
import platform
import secrets
import sys
from typing import Any

import llvmlite.binding as llvm
from numba.core import config
from numba.core.base import BaseContext
from numba.core.codegen import JITCodeLibrary, JITCPUCodegen
from numba.core.compiler import Compiler

from highbohn_sim.compiled.settings import numba_defaults, preferring_selects


class _SideBySide(JITCPUCodegen):
    def __init__(self, usual: Any) -> None:
        self._usual = usual
        with numba_defaults():
            config.USE_LLVMLITE_MEMORY_MANAGER = True  # it reserves one block for all sections
            super().__init__("highbohn_sim")

    def _get_host_cpu_name(self) -> Any:
        return self._usual.magic_tuple()[1]

    def _get_host_cpu_features(self) -> Any:
        return self._usual.magic_tuple()[2]

    def _customize_tm_options(self, options: dict[str, Any]) -> None:
        super()._customize_tm_options(options)
        options.update(codemodel="small", reloc="pic")


@functools.cache
def _side_by_side(usual: Any) -> Any:
    return _SideBySide(usual)


def placed_side_by_side(context: Any) -> Any:
    """Only for the package's own code: a user's may share symbols with numba's functions."""
    if sys.platform != "linux" or platform.machine() != "x86_64":
        return context
    return context.subtarget(_internal_codegen=_side_by_side(context.codegen()))


OWN_OR_BUILT_IN = "_ZN12highbohn_sim", "_ZN5numba7cpython"  # as numba spells their names


class _NoEnvironments:
    def set_env(self, name: str, environment: Any) -> None:
        """The package's functions touch no Python object, so they need none."""


class _Part(JITCodeLibrary):
    """A function that only ever runs as part of a program."""

    _linking_libraries: list[Any]

    @property
    def codegen(self) -> Any:
        return _NoEnvironments() if self._finalized else self._codegen

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class _Whole(JITCodeLibrary):
    """A function that takes in the parts that it needs, however deep."""

    _linking_libraries: list[Any]

    def finalize(self) -> None:
        self._exported = {function.name for function in self.get_defined_functions()}
        # Callers first: the linker drops a part that nothing has asked for yet.
        self._linking_libraries = _callers_first(self._linking_libraries)
        super().finalize()


class _Program(_Whole):
    def finalize(self) -> None:
        with preferring_selects():
            super().finalize()

    def _optimize_final_module(self) -> None:
        for function in self.get_defined_functions():
            # Once all callers of a function are known, so is whether it can fail.
            if function.name not in self._exported and function.name.startswith(OWN_OR_BUILT_IN):
                function.linkage = llvm.Linkage.internal
        # Loops here run a few times, so unrolling them only adds branches to mispredict.
        options = llvm.create_pipeline_tuning_options(speed_level=3)
        options.loop_unrolling = options.loop_vectorization = False
        options.slp_vectorization = True
        builder = llvm.create_pass_builder(self._codegen._tm, options)
        builder.getModulePassManager().run(self._final_module, builder)


def _callers_first(libraries: list[Any]) -> list[Any]:
    finished: dict[Any, None] = {}

    def visit(library: Any) -> None:
        if library not in finished:
            for callee in library._linking_libraries if isinstance(library, _Part) else ():
                visit(callee)
            finished[library] = None

    for library in libraries:
        visit(library)
    return list(reversed(finished))


def _embedded_array(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    """numba would point at a large or strided array where it lies, which no cache can keep."""
    whole = array if kind.layout in "CF" else array.copy()
    embedding = context.subtarget(allow_dynamic_globals=False)
    return BaseContext.make_constant_array(embedding, builder, kind, whole)


def _compiler_into(library_class: type, side_by_side: bool = False) -> type:
    class IntoLibrary(Compiler):
        def compile_extra(self, function: Any) -> Any:
            if side_by_side:
                self.state.targetctx = placed_side_by_side(self.state.targetctx)
            self.state.library = library_class(self.state.targetctx.codegen(), function.__name__)
            self.state.library.enable_object_caching()
            context = self.state.targetctx  # a copy that is this compilation's own
            context.make_constant_array = functools.partial(_embedded_array, context)
            return super().compile_extra(function)

        def _compile_bytecode(self) -> Any:
            # numba counts from 1 in each process, so two cached functions could share a symbol.
            self.state.func_id.unique_id = secrets.randbits(60)
            return super()._compile_bytecode()

    return IntoLibrary


PART, USERS_PART, USERS_PROGRAM = map(_compiler_into, (_Part, _Whole, _Program))
PROGRAM = _compiler_into(_Program, side_by_side=True)
