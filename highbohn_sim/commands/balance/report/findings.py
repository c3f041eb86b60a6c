"""What to buy and what to fix, in sentences."""

from collections.abc import Iterator

from highbohn_sim.commands.balance.report import faults, first_verdicts
from highbohn_sim.commands.balance.report.values import (
    grant_value,
    granted_in,
    has_limits,
    names_of,
    often_bought,
    often_granted,
    purchase_value,
)
from highbohn_sim.commands.balance.result import (
    STAGES,
    Card,
    PlayedTip,
    Result,
    Stage,
    ThirdField,
)
from highbohn_sim.commands.balance.tips import THIRD_FIELD
from highbohn_sim.commands.shared.reporting.claims import (
    NOTABLE_GAIN,
    NOTABLE_SHARE,
    Reading,
    above,
    among,
    below,
    differ,
    known,
)
from highbohn_sim.report.parts import Finding
from highbohn_sim.report.units import GAIN, POINTS
from highbohn_sim.report.words import agreeing, listed

MOST_NAMED = 4


def card_findings(data: Result) -> Iterator[Finding]:
    cards = data["cards"]
    yield from (faults if has_limits(data) else first_verdicts).verdict_findings(data)
    yield from buying_advice(cards)
    yield from timing(cards, data["tolerance"])
    if data["third_field"]:
        yield from third_field(data["third_field"], third_field_tip(data))
    yield from _misleading(data)
    if not has_limits(data):  # today's verdicts say more
        yield from _idle(cards, data["strategy"])


def with_values(cards: list[Card], read: Reading[Card]) -> str:
    return listed(f"{card['card']} ({GAIN.number(known(read(card))['value'])})" for card in cards)


def best_buys(cards: list[Card]) -> list[Card]:
    return above(often_bought(cards), purchase_value, NOTABLE_GAIN)[:MOST_NAMED]


def buying_advice(cards: list[Card]) -> Iterator[Finding]:
    if best := best_buys(cards):
        yield Finding(
            f"{names_of(best)} paid {agreeing(len(best), 'its', 'their')} buyers well.",
            "Of the clearly good purchases, these gained most thalers on the other players: "
            f"{with_values(best, purchase_value)}.",
        )
    if regrets := below(often_bought(cards), purchase_value, -NOTABLE_GAIN):
        yield Finding(
            f"Buying {names_of(regrets)} was a mistake, on average.",
            f"Next to going without, buyers lost thalers: {with_values(regrets, purchase_value)}.",
        )


def timing(cards: list[Card], tolerance: float) -> Iterator[Finding]:
    """Only cards that were clearly worth having early can come too late."""
    early = above(often_granted(cards, "early"), granted_in("early"), tolerance)
    stages = [
        f"by {when} for {names_of(faded, 8)}"
        for stage, when in (("middle", "mid-game"), ("late", "the last third"))
        if (faded := [card for card in early if card["too_late"] == stage])
    ]
    if stages:
        yield Finding(
            "Some abilities are worth having only if they come early.",
            f"Getting the card is worth under {tolerance:g} thalers {', and '.join(stages)}.",
        )
    if lasting := above(often_granted(cards, "late"), granted_in("late"), tolerance):
        yield Finding(
            f"{names_of(lasting, 6)} still {agreeing(len(lasting), 'pays', 'pay')} late on.",
            "In the last third of the game, getting one gains this many thalers: "
            f"{with_values(lasting[:6], granted_in('late'))}.",
        )


def third_field_pays(field: ThirdField, stage: Stage) -> bool | None:
    """Whether a gift of it is worth its price, which is lost. None if that is unclear."""
    worth = among(grant_value(field, stage), len(field["gift"]))
    return (
        True if worth["low"] > field["price"] else False if worth["high"] < field["price"] else None
    )


def third_field_tip(data: Result) -> PlayedTip | None:
    """The tip to buy it, if that was played."""
    tips = guide["tips"] if (guide := data.get("guide")) else []
    return next((t for t in tips if t["games"] and t["cards"][0].get("buy") == THIRD_FIELD), None)


def third_field(field: ThirdField, tip: PlayedTip | None = None) -> Iterator[Finding]:
    early, middle, late = (grant_value(field, stage) for stage in STAGES)
    if not (early and middle and late):
        return
    price = f"its price of {field['price']}"
    headline = f"It is unclear whether the third field earns {price}."
    if third_field_pays(field, "early") is False:
        headline = f"The third field does not earn {price}, even early."
    elif third_field_pays(field, "middle"):
        headline = f"The third field earns {price}, even in mid-game."
    elif third_field_pays(field, "early"):
        only = ", but not in mid-game" if third_field_pays(field, "middle") is False else ""
        headline = f"The third field earns {price} early in the game{only}."
    detail = (
        f"Getting it gains {GAIN.phrase(early)} early, {GAIN.phrase(middle)} in mid-game "
        f"and {GAIN.phrase(late)} late."
    )
    if tip and tip["outcome"] == "harmful":
        headline = "Rushing to buy the third field does harm, whatever it is worth as a gift."
        detail += f" Buying it as soon as one can gains {GAIN.phrase(tip['gain'])} a game."
    yield Finding(headline, detail)


def _misleading(data: Result) -> Iterator[Finding]:
    for row in data["misleading"][:1]:
        edge, caused = row["owners_edge"], row["purchase_win_share"]
        is_large = abs(edge["value"] - caused["value"]) > 3 * NOTABLE_SHARE
        if is_large and differ(edge, caused, len(data["cards"])):
            yield Finding(
                "Do not judge a card by how often its owners win.",
                f"Owners of {row['card']} are {POINTS.phrase(edge)} from a fair share, "
                f"yet buying it changes their win share by {POINTS.phrase(caused)}.",
            )


def _idle(cards: list[Card], strategy: str) -> Iterator[Finding]:
    idle = [
        card
        for card in often_granted(cards, "middle")
        if card["has_ability"]
        and known(grant_value(card))["low"] <= 0
        and known(grant_value(card))["high"] < 2 * NOTABLE_GAIN
    ]
    if idle:
        yield Finding(
            f"{names_of(idle)} {agreeing(len(idle), 'shows', 'show')} almost no gain in mid-game.",
            f"That may be the card, or it may be {strategy} playing it badly.",
        )
