"""Where machine code lies in memory.

numba lets a function's code and constants lie anywhere, so each call and each constant needs a
register. Keeping them side by side makes a game some 4% faster.
"""

import functools
import platform
import sys
from typing import Any

from numba.core import config
from numba.core.codegen import JITCPUCodegen

from highbohn_sim.compiled.settings import numba_defaults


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
