"""Search for better parameters.

Without --against, it plays against a pool of itself and its earlier champions.
"""

from typing import Annotated, TypedDict

from pydantic import Field

from highbohn_sim.adapt import Generation
from highbohn_sim.analysis.results import Heading, JudgedDuel
from highbohn_sim.command.options import Against, Argument, Option, PlayOptions, Saves, Texts
from highbohn_sim.stats.estimates import Estimate


class Options(PlayOptions):
    command = "tune"
    saves = Saves("strategy file", "tuned.toml")

    strategy: Annotated[str, Argument("The strategy to start from.", "STRATEGY")]
    against: Against = []
    champions: Annotated[bool, Option("Add earlier champions to the named opponents.")] = False
    only: Annotated[Texts, Option("Tune only these parameters, as in rent,envy.", "NAMES")] = []
    spread: Annotated[
        float, Option("The first steps, as a share of each range.", "SHARE"), Field(ge=1e-6, le=1)
    ] = 0.12
    generations: Annotated[int, Option("Rounds of the search.", "N"), Field(ge=1, le=10_000)] = 24


class Change(TypedDict):
    parameter: str
    meaning: str
    before: float
    after: float
    effect: Estimate | None  # the win share that is lost by setting this one parameter back
    mattered: bool  # whether that effect is clear


class Figures(JudgedDuel):
    games: int
    strategy: str
    champions: bool
    kept_start: bool  # whether the start was saved, since the search ended worse
    params: dict[str, float]  # as saved
    changes: list[Change]
    course: list[Generation]


class Result(Heading, Figures):
    pass
