"""What a result holds of an edition, which is a rule set seen as a change to another."""

from typing import Any, TypedDict

from highbohn_sim.commands.balance.result import Judgement
from highbohn_sim.commands.shared.figures import Seat, TableFigures


class Edit(TypedDict):
    key: str  # as --set takes it
    before: Any
    after: Any


class JudgedCard(Judgement):
    price: int
    points: int
    paid_in: str
    text: str
    has_ability: bool
    zone: float  # so near to a limit, its verdict may be either


class JudgedCards(TypedDict):
    before: list[JudgedCard]
    after: list[JudgedCard]


class Side(TableFigures):
    cards: list[JudgedCard]
    seats: list[Seat]
