"""Reading a card's values. A grant is what the reports call a gift: a card handed to a player."""

from collections.abc import Iterable

from highbohn_sim.commands.balance.result import Card, Result, Stage, Values
from highbohn_sim.commands.shared.reporting.claims import ENOUGH, Reading
from highbohn_sim.stats.estimates import Estimate


def purchase_value(item: Values) -> Estimate | None:
    return item["purchase"]["margin"]


def grant_value(item: Values, stage: Stage = "middle") -> Estimate | None:
    return item["gift"][stage]["margin"]


def granted_in(stage: Stage) -> Reading[Values]:
    return lambda item: grant_value(item, stage)


def often_bought(cards: Iterable[Card]) -> list[Card]:
    return [card for card in cards if card["purchase"]["samples"] >= ENOUGH]


def often_granted(cards: Iterable[Card], stage: Stage) -> list[Card]:
    return [card for card in cards if card["gift"][stage]["samples"] >= ENOUGH]


def items_of(data: Result) -> dict[str, Values]:
    """The cards by name, and then the third field."""
    cards: dict[str, Values] = {card["card"]: card for card in data["cards"]}
    return cards | {"Third field": data["third_field"]} if data["third_field"] else cards
