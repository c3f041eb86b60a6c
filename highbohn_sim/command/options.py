"""Declaring an option once, for its flag, its Python keyword and its key in a study file."""

import json
import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator, Field

from highbohn_sim.errors import InputError, OptionError
from highbohn_sim.files import BadKey, Model, parse_count, validate
from highbohn_sim.files.counts import MAX_COUNT, Doubtful
from highbohn_sim.files.names import shell_command

MAX_JOBS = 1024
MAX_SEED = 2**63 - 1
NEW_SEEDS = 10**9  # few enough digits to type


@dataclass(frozen=True)
class Option:
    """Goes into a field's `Annotated`. The field gives the name, the type and the default."""

    help: str
    metavar: str | None = None
    flag: str | None = None  # if it is not the field's name
    default: str | None = None  # what leaving it out means, where the field's default is None
    in_study: bool = True
    with_json: bool = True

    def flag_for(self, name: str) -> str:
        return self.flag or "--" + name.replace("_", "-")


class Argument(Option):
    """An option that is given by its place, without a flag."""


@dataclass(frozen=True)
class Saves:
    """The file that a command makes, which `--save` copies out of the run folder."""

    what: str  # as in "strategy file"
    name: str  # in the run folder; the user's name for it must end alike
    beside: str = ""  # the ending of a second file, which gets the same name

    @property
    def names(self) -> list[str]:
        return [self.name] + [Path(self.name).stem + self.beside] * bool(self.beside)


def new_seed() -> int:
    return secrets.randbelow(NEW_SEEDS)


def _count(value: Any) -> Any:
    if isinstance(value, float) and value.is_integer() and not isinstance(value, Doubtful):
        return int(value)
    try:
        return parse_count(value) if isinstance(value, str) else value
    except InputError as error:
        raise BadKey((), str(error)) from None


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _settings(value: Any) -> Any:
    """A table of keys and values stands for the settings that `--set` would take."""
    settings = []
    for each in _listed(value):
        is_table = isinstance(each, dict)
        settings += [f"{key}={inline(each[key])}" for key in each] if is_table else [each]
    return settings


def inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{inline(str(key))}={inline(value[key])}" for key in value) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(inline, value)) + "]"
    if not isinstance(value, str | int | float):
        raise BadKey((), f"a rule cannot be set to {value!r}.")
    return value.text if isinstance(value, Doubtful) else json.dumps(value, ensure_ascii=False)


Count = Annotated[int, BeforeValidator(_count), Field(ge=1, le=MAX_COUNT)]
Seed = Annotated[int, Field(ge=0, le=MAX_SEED)]
Texts = Annotated[list[str], BeforeValidator(_listed), Field(max_length=100)]
Numbers = Annotated[list[int], BeforeValidator(_listed), Field(max_length=3)]

Settings = Annotated[
    Texts,
    BeforeValidator(_settings),
    Option("Change one rule, as in third_field.price=2. Repeatable.", "KEY=VALUE"),
]
Strategies = Annotated[
    Texts, Argument("Built-in names, names in ./strategies, or .toml or .py files.", "STRATEGY")
]
Against = Annotated[
    Texts, Option("An opponent. Repeatable; the last fills the remaining seats.", "STRATEGY")
]
Player = Annotated[str, Option("Plays every seat while cards are measured.", "STRATEGY")]
SeatTolerance = Annotated[
    float,
    Option("How many points of win share a fair seat may be off a fair share.", "POINTS"),
    Field(ge=0, le=100),
]
SEAT_TOLERANCE = 1.5


class BaseOptions(Model):
    """What a command can be asked. Every field carries an `Option` or an `Argument`."""

    command: ClassVar[str]

    @classmethod
    def parse(cls, given: dict[str, Any]) -> Self:
        try:
            return validate(cls, given, "")
        except InputError as error:
            raise OptionError(str(error)) from None

    @classmethod
    def declared(cls) -> dict[str, Option]:
        return {
            name: [each for each in field.metadata if isinstance(each, Option)][-1]
            for name, field in cls.model_fields.items()
        }

    @classmethod
    def arguments(cls) -> list[str]:
        return [name for name, option in cls.declared().items() if isinstance(option, Argument)]


class PlayOptions(BaseOptions):
    """Those of a command that plays a run. They decide its results, and are stored with them."""

    saves: ClassVar[Saves | None] = None

    players: Annotated[int, Option("From 3 to 5.", "N")] = 4
    rules: Annotated[str, Option("highbohn, cognac, bohnanza or a rules file.", "NAME|FILE")] = (
        "highbohn"
    )
    set: Settings = []
    games: Annotated[Count | None, Option("How many games, as in 50000, 50k or 1M.", "N")] = None
    seed: Annotated[
        Seed, Option("The same seed gives the same results.", "S", default="a new one")
    ] = 0

    @classmethod
    def usual_seed(cls, given: dict[str, Any]) -> int | None:
        """The seed to use if none is given. None draws a new one."""
        return None

    def command_line(self) -> str:
        given = self.model_dump(exclude_defaults=True) | {"seed": self.seed}
        words = [word for name in self.arguments() for word in _listed(given.pop(name, []))]
        for name, value in given.items():
            flag = self.declared()[name].flag_for(name)
            words += (
                [flag] if value is True else [w for each in _listed(value) for w in (flag, each)]
            )
        return shell_command(self.command, *words)
