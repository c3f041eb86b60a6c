"""What each command can be asked: on a command line, from Python or in a study file."""

import shlex
from typing import Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator, Field

from highbohn_sim.errors import InputError, OptionError
from highbohn_sim.files import BadKey, Model, parse_count, validate
from highbohn_sim.files.counts import MAX_COUNT

MAX_SEED = 2**63 - 1


def flag_of(name: str) -> str:
    return "--card" if name == "cards" else "--" + name.replace("_", "-")


def _count(value: Any) -> Any:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    try:
        return parse_count(value) if isinstance(value, str) else value
    except InputError as error:
        raise BadKey((), str(error)) from None


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


Count = Annotated[int, BeforeValidator(_count), Field(ge=1, le=MAX_COUNT)]
Seed = Annotated[int, Field(ge=0, le=MAX_SEED)]
Texts = Annotated[list[str], BeforeValidator(_listed), Field(max_length=100)]
Numbers = Annotated[list[int], BeforeValidator(_listed), Field(max_length=3)]


class Options(Model):
    command: ClassVar[str]
    arguments: ClassVar[tuple[str, ...]] = ()  # the fields that take no flag

    players: int = 4
    rules: str = "highbohn"
    set: Texts = []
    games: Count | None = None
    seed: Seed = 0

    @classmethod
    def parse(cls, given: dict[str, Any]) -> Self:
        try:
            return validate(cls, given, "")
        except InputError as error:
            raise OptionError(str(error)) from None

    def command_line(self) -> str:
        given = self.model_dump(exclude_defaults=True) | {"seed": self.seed}
        words = [word for name in self.arguments for word in _listed(given.pop(name, []))]
        for name, value in given.items():
            flag = flag_of(name)
            words += (
                [flag] if value is True else [w for each in _listed(value) for w in (flag, each)]
            )
        return shlex.join(["highbohn", self.command, *map(str, words)])


class SimulateOptions(Options):
    command = "simulate"
    arguments = ("strategies",)

    strategies: Texts = []
    keep_games: bool = False


class CompareOptions(Options):
    command = "compare"
    arguments = ("a", "b")

    a: str
    b: str
    against: Texts = []
    tolerance: float = Field(0.01, ge=0, lt=1)


class TournamentOptions(Options):
    command = "tournament"
    arguments = ("strategies",)

    strategies: Texts = []


class TuneOptions(Options):
    command = "tune"
    arguments = ("strategy",)

    strategy: str
    against: Texts = []
    champions: bool = False
    only: Texts = []
    spread: float = Field(0.12, gt=0, le=1)
    generations: int = Field(24, ge=1, le=10_000)


class BalanceOptions(Options):
    command = "balance"

    strategy: str = "balanced"
    cards: Texts = []
    precision: float | None = Field(None, ge=0.001, le=100)
    tolerance: float = Field(0.5, ge=0)
    pairs: bool = False
    robustness: bool = False


class WhatifOptions(Options):
    command = "whatif"
    arguments = ("strategies",)

    strategies: Texts = []
    strategy: str = "balanced"
    base: str | None = None
    sweep: str | None = None
    retune: bool = False


class StudyOptions(Options):
    """The shared options override the file's, where they are given."""

    command = "study"
    arguments = ("file",)

    file: str | None = None
    players: int | None = None  # type: ignore[assignment]
    rules: str | None = None  # type: ignore[assignment]
