"""What `highbohn tournament --json` prints."""

from typing import NotRequired, TypedDict

from highbohn_sim.commands.shared.figures import TableFigures
from highbohn_sim.commands.shared.results import Entrant, Heading
from highbohn_sim.stats.estimates import Estimate


class Ranked(Entrant):
    group: int  # no two of a group can be told apart
    below_gap: bool  # all above it are clearly ahead of it and of all below


class Invasion(TypedDict):
    strategy: str
    verdict: str
    invaded_by: list[str]


class Contrast(TypedDict):
    """The share of decisions that two strategies would answer differently."""

    strategies: list[str]
    difference: Estimate | None
    by_kind: dict[str, Estimate | None]


class Figures(TableFigures):
    games: int
    mixed_games: int
    ranking: list[Ranked]
    matrix: dict[str, dict[str, Estimate | None]]  # by the lone strategy, then by the table's
    invasion_margin: float
    invasions: list[Invasion]
    cycles: list[list[str]]
    styles: NotRequired[list[Contrast]]
    near_copy: NotRequired[float]


class Result(Heading, Figures):
    pass
