"""What `highbohn compare --json` prints."""

from typing import TypedDict

from highbohn_sim.commands.shared.results import Heading, JudgedDuel
from highbohn_sim.stats.estimates import Estimate


class Look(TypedDict):
    games: int
    difference: Estimate | None


class Figures(JudgedDuel):
    games: int
    tolerance: float
    course: list[Look]


class Result(Heading, Figures):
    pass
