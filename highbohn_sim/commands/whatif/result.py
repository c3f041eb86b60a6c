"""What `highbohn whatif --json` prints."""

from typing import NotRequired, TypedDict

from highbohn_sim.commands.balance.result import StatedLimits
from highbohn_sim.commands.editions.result import Edit, JudgedCards
from highbohn_sim.commands.shared.figures import TableFigures
from highbohn_sim.commands.shared.results import Heading
from highbohn_sim.stats.estimates import Estimate


class Change(TypedDict):
    measure: str
    subject: str
    unit: str
    before: float | None
    after: float | None
    change: Estimate | None
    clear: bool
    size: float  # from 1 on, a player would notice it


class Variant(TableFigures):
    value: str | None  # of a sweep
    differences: list[Edit]
    retuned: dict[str, float] | None
    games: int
    changes: list[Change]
    cards: NotRequired[JudgedCards]


class Figures(TableFigures):
    games: int
    base: str
    strategy: str
    table: list[str]
    touched: list[str]
    sweep: str | None
    retuned: NotRequired[dict[str, float] | None]  # under the base
    training_games: NotRequired[int]  # of a learned player, under each rule set
    limits: NotRequired[StatedLimits]
    variants: list[Variant]
    card_texts: NotRequired[dict[str, dict[str, str]]]  # by rule set, then by card


class Result(Heading, Figures):
    pass
