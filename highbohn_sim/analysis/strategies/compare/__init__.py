"""Is A better than B?

Each takes the same seat on the same deals, against balanced unless told otherwise. It stops
once the answer is clear and both win shares are known to 2 points, or after --games (a million).
"""

from typing import Annotated, TypedDict

from pydantic import Field

from highbohn_sim.analysis.results import Heading, JudgedDuel
from highbohn_sim.command.options import Against, Argument, Option, PlayOptions
from highbohn_sim.stats.estimates import Estimate


class Options(PlayOptions):
    command = "compare"

    a: Annotated[str, Argument("The strategy in question.", "A")]
    b: Annotated[str, Argument("The one to measure it by.", "B")]
    against: Against = []
    tolerance: Annotated[
        float, Option("The gap in win share that counts as none.", "SHARE"), Field(ge=0, lt=1)
    ] = 0.01


class Look(TypedDict):
    games: int
    difference: Estimate | None


class Contrast(TypedDict):
    """One habit of A and of B. The intervals of all the differences hold at once."""

    habit: str
    about: str | None  # the card or the bean, for a habit that has one
    a: Estimate | None
    b: Estimate | None
    difference: Estimate | None
    size: Estimate | None  # the difference, in standard deviations from deal to deal
    clear: bool


class Figures(JudgedDuel):
    games: int
    tolerance: float
    course: list[Look]  # the difference at each look along the way
    habit_games: int  # the first of the games, in which the habits were counted
    habits: list[Contrast]  # the clear ones first, and then by size


class Result(Heading, Figures):
    pass
