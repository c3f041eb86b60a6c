"""A command's parameters as the flags and arguments that Typer reads."""

import contextlib
import functools
import inspect
import re
import sys
from collections.abc import Callable, Sequence
from typing import Annotated, Any

import typer

from highbohn_sim.api.parameters import RESUME, RUN, Kind, Parameter, parameters_of
from highbohn_sim.cli.output import announcing_compiles, print_json, print_text, say
from highbohn_sim.command.answer import Say
from highbohn_sim.command.options import Option
from highbohn_sim.command.registry import TOOLS, tool_of, tool_options_of
from highbohn_sim.errors import InputError, OptionError

JSON = Parameter("json", Kind.SWITCH, Option("Print one JSON object."), False)
VERBOSE = Parameter("verbose", Kind.SWITCH, Option("Print every table and finding."), False)
# Whole numbers arrive as text, so that one like 20.000 gets the same message as in a file.
_TYPES: dict[Kind, Any] = {Kind.SWITCH: bool, Kind.NUMBER: float, Kind.TEXTS: list[str]}


def callback_of(command: str) -> Callable[..., None]:
    parameters = {"report": [RUN], "resume": RESUME}.get(command) or parameters_of(command)

    def callback(**typed: Any) -> None:
        json = bool(typed["json"])
        given = {each.name: _value(each, typed[each.name]) for each in parameters}
        given = {name: value for name, value in given.items() if value is not None}
        for each in parameters:
            if json and given.get(each.name) and not each.option.with_json:
                raise InputError(f"Choose one of {each.flag} and --json.")
        try:
            if command in TOOLS:
                _answer(command, given, json)
            else:
                from highbohn_sim.cli.running import carry_out  # which loads numba

                carry_out(command, given, json, bool(typed["verbose"]))
        except OptionError as error:
            raise InputError(_with_flags(str(error), parameters)) from error

    shown = [*parameters, JSON] + [VERBOSE] * (command not in TOOLS)
    callback.__signature__ = inspect.Signature(list(map(_for_typer, shown)))  # type: ignore[attr-defined]
    return callback


def _for_typer(parameter: Parameter) -> inspect.Parameter:
    shown: dict[str, Any] = {
        "metavar": parameter.option.metavar,
        "help": parameter.help,
        "show_default": False,
    }
    info = (
        typer.Argument(**shown) if parameter.is_argument else typer.Option(parameter.flag, **shown)
    )
    kind = _TYPES.get(parameter.kind, str)
    default = inspect.Parameter.empty if parameter.is_required else parameter.default
    if parameter.kind is Kind.COUNT and parameter.default:
        default = str(default)
    kind = kind if parameter.is_required else kind | None
    annotation: Any = Annotated[kind, info]
    return inspect.Parameter(
        parameter.name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation
    )


def _value(parameter: Parameter, typed: Any) -> Any:
    if parameter.kind is Kind.WHOLE and typed is not None:
        with contextlib.suppress(ValueError):
            return int(typed)
    return None if typed in ([], ()) else typed


def _with_flags(message: str, parameters: Sequence[Parameter]) -> str:
    flags = {each.name: each.flag for each in parameters if not each.is_argument}
    named = re.compile(r"^(\w+)(?:\[\d+\])?(?=: )", re.MULTILINE)
    return named.sub(lambda match: flags.get(match[1], match[0]), message)


def _answer(command: str, given: dict[str, Any], as_json: bool) -> None:
    model = tool_options_of(command)
    options, tool = model.parse(given), tool_of(command)
    can_compile = "highbohn_sim.compiled.cache" in sys.modules  # the others need not load numba
    # What a user's file prints belongs to the output only where a game is being debugged.
    shows_prints = "debug" in model.model_fields and not as_json
    stdout = sys.stdout
    with (
        announcing_compiles() if can_compile else contextlib.nullcontext(),
        contextlib.redirect_stdout(sys.stdout if shows_prints else sys.stderr),
        contextlib.ExitStack() as at_the_end,
    ):

        @functools.cache
        def bar() -> Callable[[str, float], None]:
            from highbohn_sim.cli.progress import ProgressBar  # which loads numba

            return at_the_end.enter_context(contextlib.closing(ProgressBar()))

        def early(line: str) -> None:
            at_the_end.close()  # which takes any bar off the screen
            print(line, file=stdout, flush=True)

        result = tool(options, Say(say, lambda *progress: bar()(*progress), early))
    print_json(result.data) if as_json else print_text(result.text)
    result.raise_if_cut_short()
