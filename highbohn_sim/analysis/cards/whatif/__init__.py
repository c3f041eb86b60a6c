"""What a rule change does.

The rules given by --rules and --set are played against the printed ones, on the same deals.
"""

from typing import Annotated, TypedDict

from highbohn_sim.analysis.cards import Edit, JudgedCards, LimitOptions, StatedLimits
from highbohn_sim.analysis.results import Heading, TableFigures
from highbohn_sim.command.options import SEAT_TOLERANCE, Option, SeatTolerance, Strategies
from highbohn_sim.stats.estimates import Estimate


class Options(LimitOptions):
    command = "whatif"

    strategies: Strategies = []
    base: Annotated[
        str | None, Option("The rules to compare with.", "NAME|FILE", default="printed")
    ] = None
    sweep: Annotated[str | None, Option("Try each of these values.", "KEY=A,B,C")] = None
    retune: Annotated[
        bool, Option("Tune --strategy under each rule set first. An expert adapts anyway.")
    ] = False
    seat_tolerance: SeatTolerance = SEAT_TOLERANCE


class Change(TypedDict):
    measure: str
    subject: str
    unit: str
    before: float | None
    after: float | None
    change: Estimate | None
    clear: bool  # whether it stands out from luck, among all changes at once
    size: float  # in steps that a player would notice


class RuleSetFigures(TableFigures):
    games: int
    retuned: dict[str, float] | None  # the parameters that played
    kept_start: bool  # whether the player stayed as it was, since adapting made it worse


class Variant(RuleSetFigures):
    value: str | None  # the swept key's value
    differences: list[Edit]  # how its rules differ from the base
    changes: list[Change]
    cards: JudgedCards | None  # none for the base's own value in a sweep


class Figures(RuleSetFigures):
    """Its own figures are those of the base."""

    base: str
    strategy: str
    table: list[str]
    touched: list[str]  # the cards that the change affects
    sweep: str | None
    training_games: int  # of a learned player, under each rule set
    limits: StatedLimits | None
    variants: list[Variant]
    card_texts: dict[str, dict[str, str]]  # by rule set, then by card


class Result(Heading, Figures):
    pass
