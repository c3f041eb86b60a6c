"""What `highbohn compare --json` prints."""

from typing import NotRequired, TypedDict

from highbohn_sim.commands.shared.results import Heading, JudgedDuel
from highbohn_sim.stats.estimates import Estimate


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
    course: list[Look]
    habit_games: NotRequired[int]
    habits: NotRequired[list[Contrast]]  # the clear ones first, and then by size


class Result(Heading, Figures):
    pass
