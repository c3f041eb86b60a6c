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
BUILT_IN_LABEL = "highbohn_sim.strategy.builtin."

# How a strategy decides, which a built-in one states as KIND. Its children inherit that.
Kind = Literal["heuristic", "learned", "lookahead"]


@dataclass(frozen=True)
class Layer:
    """One Python module of hooks: built in, or a user's file with the files that it imports."""

    module: str  # a built-in module's full name, or the file's name
    path: str = ""  # where a user's file was found, for messages
    files: dict[str, str] = field(default_factory=dict)  # by path from that file's folder
    fingerprint: str = ""
    data: Any = None  # for the module's `prepare`, such as a file's list of cards
    # The rest is for a user's file. Stored runs know it by `fingerprint`, which holds none of this.
    choices: str = ""  # a digest of which function each name stands for
    reading: str = field(default="", compare=False)  # new each time that the file is imported
    folder: str = ""  # the file's. These three are absolute paths with forward slashes.
    data_files: dict[str, bytes] = field(default_factory=dict, repr=False)
    working_folder: str = ""  # if it opened a data file by a relative path

    @property
    def identity(self) -> str:
        """Stored runs know a built-in layer by this label, wherever its module lies."""
        return self.fingerprint if self.path else BUILT_IN_LABEL + self.module.rpartition(".")[2]


@dataclass(frozen=True)
class Recipe:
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
        parts = [(layer.identity, layer.data) for layer in self.layers]
        parts += [("weights", self.weights.digest)] if self.weights else []
        return hashlib.sha256(repr((parts, sorted(self.params.items()))).encode()).hexdigest()
