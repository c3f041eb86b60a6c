"""High Bohn as environments for learning agents. docs/rl.md is the guide."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from highbohn_sim.rl.environments import env, gym_env, vector_env

__all__ = ["env", "gym_env", "vector_env"]


def __getattr__(name: str) -> Any:
    """Imported on first use, since `simulate` keeps its decisions without these libraries."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    try:
        return getattr(importlib.import_module(f"{__name__}.environments"), name)
    except ModuleNotFoundError as error:
        raise ImportError(f'{error}. Install the extra: pip install ".[rl]"') from error
