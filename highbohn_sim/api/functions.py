"""The commands as functions. docs/python.md describes them."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypedDict, Unpack

from highbohn_sim.api.launch import start
from highbohn_sim.api.machines import Machines
from highbohn_sim.api.run import Run
from highbohn_sim.errors import OptionError

Strategy = str | Path  # a built-in name, a name in ./strategies, or a file


class Shared(TypedDict, total=False):
    players: int
    rules: str | Path
    set: Sequence[str]
    games: int | str
    seed: int
    jobs: int
    cluster: str
    out: str | Path
    debug: bool


def simulate(
    *strategies: Strategy | Sequence[Strategy], keep_games: bool = False, **shared: Unpack[Shared]
) -> Run:
    """Win shares, scores, seats and buildings at one table. The last name fills the other seats."""
    return _run("simulate", strategies=_flat(strategies), keep_games=keep_games, **shared)


def compare(
    a: Strategy,
    b: Strategy,
    *,
    against: Strategy | Sequence[Strategy] | None = None,
    tolerance: float | None = None,
    **shared: Unpack[Shared],
) -> Run:
    """Whether A wins more than B from the same seats on the same deals."""
    return _run("compare", a=a, b=b, against=against, tolerance=tolerance, **shared)


def tournament(*strategies: Strategy | Sequence[Strategy], **shared: Unpack[Shared]) -> Run:
    """Who beats whom. With no names, all the built-in heuristics play."""
    return _run("tournament", strategies=_flat(strategies), **shared)


def balance(
    *,
    strategy: Strategy | None = None,
    cards: str | Sequence[str] | None = None,
    precision: float | None = None,
    tolerance: float | None = None,
    pairs: bool = False,
    robustness: bool = False,
    **shared: Unpack[Shared],
) -> Run:
    """What each building is worth."""
    own = {"strategy": strategy, "cards": cards, "precision": precision, "tolerance": tolerance}
    return _run("balance", pairs=pairs, robustness=robustness, **own, **shared)


def _flat(names: Sequence[Any]) -> list[Any]:
    lists = (each if isinstance(each, list) else [each] for each in _plain(names))
    return [name for each in lists for name in each]


def _plain(value: Any) -> Any:
    """Paths as text, and NumPy's numbers as Python's."""
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.tolist() if hasattr(value, "tolist") else value


def _run(command: str, **options: Any) -> Run:
    options = {name: _plain(value) for name, value in options.items()}
    machines = Machines(*(options.pop(name, None) for name in ("jobs", "cluster", "debug")))
    out = options.pop("out", None)
    if not isinstance(out, str | None):
        raise OptionError(f"out: must be the path of a folder, not {out!r}.")
    run = start(command, options, machines, out)
    if run.data["partial"]:
        raise KeyboardInterrupt(f"The games so far are saved. To finish: {run.resume_command}")
    return Run(run.data, run.folder.absolute())  # a notebook may change its working folder
