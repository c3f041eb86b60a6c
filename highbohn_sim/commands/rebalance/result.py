"""What `highbohn rebalance --json` prints."""

from typing import TypedDict

from highbohn_sim.commands.balance.result import StatedLimits
from highbohn_sim.commands.editions.result import Edit, Side
from highbohn_sim.commands.shared.results import Heading


class Problem(TypedDict):
    subject: str  # a card, "seats", "turns", "trades" or "score"
    strategy: str
    problem: str


class Check(TypedDict):
    """One player's measurement of both editions, on deals that the search never saw."""

    strategy: str
    training_games: int  # for each edition
    before: Side
    after: Side


class Figures(Check):
    games: int
    limits: StatedLimits
    editable: list[str]  # cards
    levers: list[str]
    candidates: int
    edits: list[Edit]
    confirmation: Check | None
    confirmed: bool
    unsolved: list[str]
    problems: list[Problem]
    card_texts: dict[str, dict[str, str]]  # by edition, then by card


class Result(Heading, Figures):
    pass
