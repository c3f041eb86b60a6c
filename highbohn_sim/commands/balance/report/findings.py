"""What to buy and what to fix, in sentences."""

from collections import Counter
from collections.abc import Iterator, Sequence

from highbohn_sim.commands.balance.report.values import (
    grant_value,
    granted_in,
    often_bought,
    often_granted,
    purchase_value,
)
from highbohn_sim.commands.balance.result import (
    STAGES,
    Card,
    CardRobustness,
    Result,
    Stage,
    ThirdField,
)
from highbohn_sim.commands.balance.verdicts import (
    BAD,
    BEATEN,
    FAIR,
    OUT_OF_REACH,
    STRONG,
    UNCLEAR,
    WEAK,
)
from highbohn_sim.commands.shared.reporting.claims import (
    ENOUGH,
    NOTABLE_GAIN,
    NOTABLE_SHARE,
    Reading,
    above,
    among,
    below,
    differ,
    known,
    ranked,
)
from highbohn_sim.report.parts import Finding
from highbohn_sim.report.units import GAIN, PERCENT, POINTS
from highbohn_sim.report.words import agreeing, counted, listed

MOST_NAMED = 4


def card_findings(data: Result) -> Iterator[Finding]:
    cards = data["cards"]
    if cards:
        yield _tally(cards, data["tolerance"])
    for verdict in BAD:
        if judged := [
            card for card in ranked(cards, lambda row: row["lead"]) if card["verdict"] == verdict
        ]:
            yield _bad_cards(verdict, judged if verdict == STRONG else judged[::-1])
    yield from buying_advice(cards)
    yield from timing(cards, data["tolerance"])
    if data["third_field"]:
        yield from third_field(data["third_field"])
    yield from _misleading(data)
    yield from _idle(cards, data["strategy"])


def names_of(cards: Sequence[Card | CardRobustness], most: int = 12) -> str:
    return listed((card["card"] for card in cards), most)


def with_values(cards: list[Card], read: Reading[Card]) -> str:
    return listed(f"{card['card']} ({GAIN.number(known(read(card))['value'])})" for card in cards)


def _tally(cards: list[Card], tolerance: float) -> Finding:
    verdicts = Counter(card["verdict"] for card in cards)
    bad, fair, unclear = sum(verdicts[v] for v in BAD), verdicts[FAIR], verdicts[UNCLEAR]
    if unclear == len(cards):
        return Finding(f"There is too little data for a verdict on {_them(cards)}.")
    detail = f"{fair or 'None'} {agreeing(max(fair, 1), 'is', 'are')} shown to be fair"
    detail += f", within {tolerance:g} thalers of a typical card of the same price."
    if unclear:
        detail += f" For {unclear}, there is too little data to say."
    if not bad:
        return Finding("No card is clearly out of balance.", detail)
    verb = agreeing(bad, "is", "are")
    return Finding(f"{bad} of {counted(len(cards), 'card')} {verb} clearly out of balance.", detail)


def _them(cards: list[Card]) -> str:
    return names_of(cards) if len(cards) <= MOST_NAMED else "any card"


def _reason_for(card: Card) -> str:
    """Why a card has its bad verdict."""
    name = card["card"]
    if card["verdict"] == OUT_OF_REACH:
        return f"Somebody can afford {name} in {PERCENT.phrase(card['afford_rate'])} of games."
    if card["verdict"] == BEATEN:
        return f"As a gift in mid-game, {name} is worth less than {listed(card['beaten_by'])}."
    gap = GAIN.unsigned.phrase(abs(known(card["lead"])["value"]))
    gap += " more" if card["verdict"] == STRONG else " less"
    if not card["has_ability"]:
        return f"Buying {name} gains about {gap} than buying a typical card without an ability."
    return (
        f"As a gift in mid-game, {name} is worth {GAIN.phrase(grant_value(card))}, "
        f"about {gap} than a typical card of its price."
    )


def _bad_cards(verdict: str, cards: list[Card]) -> Finding:
    first, purchase = cards[0], purchase_value(cards[0])
    detail = _reason_for(first)
    if purchase:
        samples = first["purchase"]["samples"]
        doubt = f", from only {counted(samples, 'purchase')}" if samples < ENOUGH else ""
        detail += f" Its purchase value is {GAIN.phrase(purchase)}{doubt}."
    else:
        detail += " Nobody bought it during play."
    verdict += " for the price" if verdict in (STRONG, WEAK) else ""
    verb = agreeing(len(cards), "is", "are")
    return Finding(f"{names_of(cards)} {verb} {verdict}.", detail, first["try"])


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


def third_field(field: ThirdField) -> Iterator[Finding]:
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
    yield Finding(
        headline,
        f"Getting it gains {GAIN.phrase(early)} early, {GAIN.phrase(middle)} in mid-game "
        f"and {GAIN.phrase(late)} late.",
    )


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
