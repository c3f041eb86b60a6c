"""All that a command takes, in the one form that its flags and its keywords are made from."""

import enum
from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from highbohn_sim.command.options import Argument, BaseOptions, Count, Option, PlayOptions
from highbohn_sim.command.registry import COMMANDS, options_of, tool_options_of


class Kind(enum.Enum):
    SWITCH = bool
    WHOLE = int
    NUMBER = float
    TEXT = str
    TEXTS = list
    COUNT = "count"  # a whole number that may be written like 50k


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: Kind
    option: Option
    default: Any = None
    is_required: bool = False

    @property
    def is_argument(self) -> bool:
        return isinstance(self.option, Argument)

    @property
    def flag(self) -> str:
        return self.option.flag_for(self.name)

    @property
    def help(self) -> str:
        is_told = self.kind is not Kind.SWITCH and self.default is not None
        default = self.option.default or (is_told and str(self.default))
        return self.option.help + (f"  [default: {default}]" if default else "")


JOBS = Parameter("jobs", Kind.WHOLE, Option("Threads to play on.", "N", default="all cores"))
CLUSTER = Parameter(
    "cluster", Kind.TEXT, Option("Play on this Dask scheduler's workers.", "ADDRESS")
)
OUT = Parameter("out", Kind.TEXT, Option("The run folder.", "DIR", default="new, in reports/"))
DEBUG = Parameter(
    "debug",
    Kind.SWITCH,
    Option("Play a few games as plain Python, for print and breakpoints."),
    False,
)
RUN = Parameter("run", Kind.TEXT, Argument("A run folder.", "RUN"), is_required=True)
RESUME = [
    RUN,
    Parameter("games", Kind.COUNT, Option("A new, higher total of games.", "N")),
    JOBS,
    CLUSTER,
]


def parameters_of(command: str) -> list[Parameter]:
    """The command's own come first. The last, such as `jobs`, never change a result."""
    if command not in COMMANDS:
        return _fields(tool_options_of(command))
    model = options_of(command)
    arguments, shared = model.arguments(), PlayOptions.model_fields
    parameters = sorted(_fields(model), key=lambda p: (p.name not in arguments, p.name in shared))
    if model.saves:
        suffix = model.saves.name.rpartition(".")[2]
        save = Option(f"A new .{suffix} file for the result.", "FILE")
        parameters.append(Parameter("save", Kind.TEXT, save))
    return [*parameters, JOBS, CLUSTER, OUT, DEBUG]


def _fields(model: type[BaseOptions]) -> list[Parameter]:
    parameters = []
    for name, option in model.declared().items():
        field = model.model_fields[name]
        kind = Kind.COUNT if get_args(Count)[1] in field.metadata else _kind(field.annotation)
        is_open = field.is_required() or option.default or field.default == []
        default = None if is_open else field.default
        parameters.append(Parameter(name, kind, option, default, field.is_required()))
    return parameters


def _kind(annotation: Any) -> Kind:
    origin, args = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        return _kind(next(arg for arg in args if arg is not NoneType))
    if origin is Annotated:
        return Kind.COUNT if get_args(Count)[1] in args else _kind(args[0])
    plain = origin or annotation
    return Kind(plain) if plain in (bool, int, float, list) else Kind.TEXT
