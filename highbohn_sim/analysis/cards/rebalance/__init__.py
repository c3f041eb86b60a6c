"""Which few edits make the cards and the seats fair?

The edition is confirmed on fresh deals, and saved as a rules file. --games is the most that any one
measurement plays.
"""

from typing import Annotated, TypedDict

from pydantic import Field

from highbohn_sim.analysis.cards import Edit, JudgingOptions, Side, StatedLimits
from highbohn_sim.analysis.results import Heading
from highbohn_sim.command.options import SEAT_TOLERANCE, Option, Saves, SeatTolerance, Texts
from highbohn_sim.stats.estimates import Estimate


class Options(JudgingOptions):
    command = "rebalance"
    saves = Saves("rules file", "edition.toml")

    cards: Annotated[
        Texts, Option("Edit only this card or type. Repeatable.", "CARD", flag="--card")
    ] = []
    levers: Annotated[
        Texts,
        Option(
            "What may change, of price,points,figures,seats. By default all, "
            "but with --card not the seats.",
            "LEVERS",
            flag="--lever",
        ),
    ] = []
    max_edits: Annotated[
        int | None, Option("The most edits to make.", "N", default="no limit"), Field(ge=0, le=1000)
    ] = None
    max_drift: Annotated[
        float,
        Option("How far the game's length, trades and mean score may move.", "SHARE"),
        Field(ge=0, le=100),
    ] = 0.1
    seat_tolerance: SeatTolerance = SEAT_TOLERANCE


class Problem(TypedDict):
    subject: str  # a card, "seats", "turns", "trades" or "score"
    strategy: str
    problem: str


class Alternative(TypedDict):
    """One way to mend a card, with its figures in the search."""

    card: str
    edits: list[Edit]
    stake: Estimate | None
    reach: Estimate | None
    uses: Estimate | None  # how often its effects act for an owner


class Check(TypedDict):
    """One player's measurement of both editions, on deals that the search never saw."""

    strategy: str
    training_games: int  # a learned player's, for each edition
    kept_start: bool  # whether it stayed as it was on an edition, since training made it worse
    before: Side
    after: Side


class Figures(Check):
    games: int  # those of the search, without playouts and training
    limits: StatedLimits
    editable: list[str]  # the cards that it could edit
    levers: list[str]
    candidates: int  # how many editions it tried
    edits: list[Edit]
    alternatives: list[Alternative]  # up to three for each card that was mended
    confirmation: Check | None  # the same for the player of --confirm
    confirmed: bool  # whether the run finished with nothing unsolved
    unsolved: list[str]  # the subjects of the problems that are left
    problems: list[Problem]
    card_texts: dict[str, dict[str, str]]  # by edition, then by card


class Result(Heading, Figures):
    pass
