"""Reading a card's values. A grant is what the reports call a gift: a card handed to a player."""

from collections.abc import Iterable, Sequence

from highbohn_sim.commands.balance.result import (
    Card,
    CardRobustness,
    Judgement,
    Result,
    Stage,
    Values,
)
from highbohn_sim.commands.shared.reporting.claims import ENOUGH, Reading
from highbohn_sim.report.words import listed
from highbohn_sim.stats.estimates import Estimate


def has_limits(data: Result) -> bool:
    """Runs of 0.1.0 have none. They judged a card by its peers, and keep that wording."""
    return "limits" in data


def names_of(cards: Sequence[Card | CardRobustness], most: int = 12) -> str:
    return listed((card["card"] for card in cards), most)


def stake_of(card: Judgement) -> Estimate | None:
    """This and the next two give the figure that the card was judged by."""
    return card["chance"]["stake"] if card["reason"] == "stake at a chance" else card["stake"]


def gain_of(card: Judgement) -> Estimate | None:
    if card["reason"] == "last round":
        return card["last_round"]["purchase"]["margin"]
    is_real = card["reason"] == "gain" or not card["seldom_bought"]
    return card["purchase"]["margin"] if is_real else card["chance"]["gain"]


def text_of(card: Judgement) -> Estimate | None:
    return card["chance"]["text"] if card["seldom_bought"] else card["ability"]["margin"]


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
