"""The commands as functions. docs/python.md describes them."""

import functools
import os
from collections.abc import Callable
from typing import Any

from highbohn_sim.api import launch
from highbohn_sim.api.machines import Machines
from highbohn_sim.api.parameters import parameters_of
from highbohn_sim.api.run import Run
from highbohn_sim.api.signatures import docstring_of, given_in, plain, signature_of, whole
from highbohn_sim.commands.registry import COMMANDS, TOOLS, help_of, tool_of, tool_options_of
from highbohn_sim.commands.shared.answer import Answer
from highbohn_sim.errors import OptionError
from highbohn_sim.loading.changes import with_changes


@functools.cache
def function_of(command: str) -> Callable[..., Run | Answer]:
    parameters, plays = parameters_of(command), command in COMMANDS
    signature = signature_of(parameters, Run if plays else Answer)

    def function(*args: Any, **keywords: Any) -> Run | Answer:
        given = given_in(signature, parameters, args, keywords)
        return _play(command, given) if plays else _answer(command, given)

    function.__module__ = "highbohn_sim"
    function.__name__ = function.__qualname__ = TOOLS.get(command, command)
    function.__doc__ = docstring_of(help_of(command), parameters)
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
    return _finished(launch.resume(plain(run), whole(games), Machines(whole(jobs), cluster)))


def with_params(strategy: str | os.PathLike[str], /, **params: float) -> str:
    """The strategy with these parameters changed, as a name that every command takes."""
    return with_changes(os.fspath(strategy), params)


def _play(command: str, given: dict[str, Any]) -> Run:
    machines = Machines(*(given.pop(name, None) for name in ("jobs", "cluster", "debug")))
    saves = any(each.name == "save" for each in parameters_of(command))
    out, save = given.pop("out", None), given.pop("save", None) if saves else None
    for name, path in ("out", out), ("save", save):
        if not isinstance(path, str | None):
            raise OptionError(f"{name}: must be a path, not {path!r}.")
    return _finished(launch.start(command, given, machines, out, save))


def _finished(run: Run) -> Run:
    if run.data["partial"]:
        raise KeyboardInterrupt(f"The games so far are saved. To finish: {run.resume_command}")
    return Run(run.data, run.folder.absolute())  # a notebook may change its working folder


def _answer(command: str, given: dict[str, Any]) -> Answer:
    answer = tool_of(command)(tool_options_of(command).parse(given), lambda message: None)
    answer.raise_if_cut_short()
    return answer
