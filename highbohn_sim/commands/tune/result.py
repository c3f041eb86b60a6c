"""What `highbohn tune --json` prints."""

from typing import TypedDict

from highbohn_sim.commands.shared.results import Heading, JudgedDuel
from highbohn_sim.stats.estimates import Estimate


class Generation(TypedDict):
    generation: int
    games: int
    opponents: int
    win_share: float
    best_win_share: float
    margin: float  # the candidates' lead over the mean of the others


class Change(TypedDict):
    parameter: str
    meaning: str
    before: float
    after: float
    effect: Estimate | None  # the win share that is lost by setting this one parameter back
    mattered: bool


class Figures(JudgedDuel):
    games: int
    strategy: str
    champions: bool
    params: dict[str, float]
    changes: list[Change]
    course: list[Generation]


class Result(Heading, Figures):
    pass
