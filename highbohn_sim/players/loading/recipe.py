"""A strategy as plain data, complete enough to be sent to another machine."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from highbohn_sim.game.engine.table import Decision
from highbohn_sim.strategy.params import Param

if TYPE_CHECKING:  # the expert is loaded like any other strategy, so it imports this
    from highbohn_sim.players.expert.weights import Weights

HOOKS = tuple(decision.name.lower() for decision in Decision)

# How a strategy decides, which a built-in one states as KIND. Its children inherit that.
Kind = Literal["heuristic", "learned", "lookahead"]


@dataclass(frozen=True)
class Layer:
    """One Python module of hooks: built in, or a user's file with the files that it needs."""

    module: str  # a built-in module's full name, or the file's name
    path: str = ""  # where a user's file was found, for messages
    # The sources and the DATA_FILES of a user's file, by their paths from its folder.
    files: dict[str, str] = field(default_factory=dict)
    data_files: dict[str, bytes] = field(default_factory=dict, repr=False)
    fingerprint: str = ""
    reading: str = field(default="", compare=False)  # new each time that the file is imported
    data: Any = None  # for the module's `prepare`, such as a file's list of cards


@dataclass(frozen=True)
class Recipe:
    """A strategy: its layers of hooks and the values of its parameters."""

    name: str
    idea: str
    origin: str  # a built-in name, or the absolute path of the file
    layers: tuple[Layer, ...]  # the oldest ancestor first
    params: dict[str, float]
    declared: dict[str, Param]
    argument: str = field(default="", compare=False)  # what names it on a command line
    kind: Kind = "heuristic"
    weights: "Weights | None" = None  # a learned player's, in place of the shipped ones
    warnings: tuple[str, ...] = field(default=(), compare=False)

    def with_params(self, params: dict[str, float], name: str | None = None) -> "Recipe":
        return replace(self, name=name or self.name, params={**self.params, **params})

    @cached_property
    def is_plug_in(self) -> bool:
        return any(layer.path for layer in self.layers)

    @property
    def readings(self) -> tuple[str, ...]:
        """Hooks that were prepared before a file was read anew may hold its old data."""
        return tuple(layer.reading for layer in self.layers if layer.path)

    @property
    def source_hash(self) -> str:
        parts = [(layer.module, layer.fingerprint, layer.data) for layer in self.layers]
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    @cached_property
    def key(self) -> str:
        """Equal for two recipes that play alike, whatever they are called."""
        # A built-in's source may change without its play changing, so the run's probe checks that.
        parts = [
            (each.fingerprint if each.path else each.module, each.data) for each in self.layers
        ]
        parts += [("weights", self.weights.digest)] if self.weights else []
        return hashlib.sha256(repr((parts, sorted(self.params.items()))).encode()).hexdigest()
