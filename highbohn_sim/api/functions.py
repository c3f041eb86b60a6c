"""The commands as Python functions, made from their options. docs/python.md describes them."""

import functools
import inspect
import os
import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from highbohn_sim.api import launch
from highbohn_sim.api.launch import Execution
from highbohn_sim.api.parameters import Kind, Parameter, parameters_of
from highbohn_sim.api.run import Run
from highbohn_sim.command.answer import Answer, Say
from highbohn_sim.command.registry import COMMANDS, TOOLS, help_of, tool_of, tool_options_of
from highbohn_sim.errors import OptionError
from highbohn_sim.players.loading.recipe import with_changes

Name = str | os.PathLike[str]
Settings = str | Sequence[str] | Mapping[str, Any]

_TYPES: dict[Kind, Any] = {
    Kind.SWITCH: bool,
    Kind.WHOLE: int,
    Kind.NUMBER: float,
    Kind.TEXT: Name,
    Kind.TEXTS: Name | Sequence[Name],
    Kind.COUNT: int | float | str,
}


def _in_python(parameter: Parameter) -> inspect.Parameter:
    name, kinds = parameter.name, inspect.Parameter
    annotation = Settings if name == "set" else _TYPES[parameter.kind]
    if parameter.is_argument and parameter.kind is Kind.TEXTS:
        return kinds(name, kinds.VAR_POSITIONAL, annotation=annotation)
    kind = kinds.POSITIONAL_OR_KEYWORD if parameter.is_argument else kinds.KEYWORD_ONLY
    if parameter.is_required:
        return kinds(name, kind, annotation=annotation)
    annotation = annotation if parameter.kind is Kind.SWITCH else annotation | None
    return kinds(name, kind, default=parameter.default, annotation=annotation)


def _docstring_of(about: str, parameters: Sequence[Parameter]) -> str:
    """The command's help, with keywords in place of flags."""
    keywords = {each.flag: f"`{each.name}`" for each in parameters}

    def wrapped(text: str, first: str = "", rest: str = "") -> str:
        text = re.sub(r"--[a-z-]+", lambda flag: keywords.get(flag[0], flag[0]), text)
        text = " ".join(
            text.replace("Repeatable.", "Or several.").replace("Repeatable;", "Or a list;").split()
        )
        return textwrap.fill(text, 92, initial_indent=first, subsequent_indent=rest)

    listed = (wrapped(f"{each.name}: {each.help}", " " * 4, " " * 8) for each in parameters)
    return "\n\n".join([*map(wrapped, about.split("\n\n")), "\n".join(["Args:", *listed])])


def _given_in(
    signature: inspect.Signature,
    parameters: Sequence[Parameter],
    args: Sequence[Any],
    keywords: Mapping[str, Any],
) -> dict[str, Any]:
    """A call's values by name. An unknown keyword passes, for the options to suggest another."""
    known = {name: keywords[name] for name in keywords if name in signature.parameters}
    bound = signature.bind(*args, **known).arguments
    given = {name: plain(value) for name, value in {**keywords, **bound}.items()}
    for each in parameters:
        value = bound.get(each.name)
        if each.is_argument and each.kind is Kind.TEXTS and value:
            lists = (item if isinstance(item, list) else [item] for item in given[each.name])
            given[each.name] = [name for item in lists for name in item]
        elif each.kind in (Kind.COUNT, Kind.WHOLE):
            given[each.name] = whole(value)
    return {name: value for name, value in given.items() if value is not None}


def whole(count: Any) -> Any:
    """A float such as 500.0 or `total / 2` as an int. Arithmetic gives those, so it is no slip."""
    count = plain(count)
    return int(count) if isinstance(count, float) and count.is_integer() else count


def plain(value: Any) -> Any:
    """Paths as text, and NumPy's numbers as Python's."""
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, Mapping):
        return {key: whole(item) for key, item in value.items()}
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.tolist() if hasattr(value, "tolist") else value


@functools.cache
def function_of(command: str) -> Callable[..., Run | Answer]:
    parameters, plays = parameters_of(command), command in COMMANDS
    signature = inspect.Signature(
        [_in_python(each) for each in parameters], return_annotation=Run if plays else Answer
    )

    def function(*args: Any, **keywords: Any) -> Run | Answer:
        given = _given_in(signature, parameters, args, keywords)
        if plays:
            return _play(command, given)
        answer = tool_of(command)(tool_options_of(command).parse(given), Say())
        answer.raise_if_cut_short()
        return answer

    function.__module__ = "highbohn_sim"
    function.__name__ = function.__qualname__ = TOOLS.get(command, command)
    function.__doc__ = _docstring_of(help_of(command), parameters)
    function.__signature__ = signature  # type: ignore[attr-defined]
    return function


def resume(
    run: str | os.PathLike[str],
    *,
    games: int | float | str | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
) -> Run:
    """Finish an interrupted run, or raise its total to `games`. `run` is a `Run` or its folder."""
    return _finished(launch.resume(plain(run), whole(games), Execution(whole(jobs), cluster)))


def with_params(strategy: str | os.PathLike[str], /, **params: float) -> str:
    """The strategy with these parameters changed, as a name that every command takes."""
    return with_changes(os.fspath(strategy), params)


def _play(command: str, given: dict[str, Any]) -> Run:
    execution = Execution.taken_from(given)
    saves = any(each.name == "save" for each in parameters_of(command))
    out, save = given.pop("out", None), given.pop("save", None) if saves else None
    for name, path in ("out", out), ("save", save):
        if not isinstance(path, str | None):
            raise OptionError(f"{name}: must be a path, not {path!r}.")
    return _finished(launch.start(command, given, execution, out, save))


def _finished(run: Run) -> Run:
    if run.data["partial"]:
        raise KeyboardInterrupt(f"The games so far are saved. To finish: {run.resume_command}")
    return Run(run.data, run.folder.absolute())  # a notebook may change its working folder
