"""The wording for runs of 0.1.0, whose verdicts set a card against the others at its price."""

from collections import Counter
from collections.abc import Iterator

from highbohn_sim.analysis.cards.balance import Card, Result
from highbohn_sim.analysis.cards.sections import grant_value, names_of, purchase_value
from highbohn_sim.analysis.cards.verdicts import (
    BAD,
    BEATEN,
    FAIR,
    OUT_OF_REACH,
    STRONG,
    UNCLEAR,
    WEAK,
)
from highbohn_sim.analysis.sections.claims import ENOUGH, known, ranked
from highbohn_sim.report.parts import Finding
from highbohn_sim.report.words import GAIN, PERCENT
from highbohn_sim.words import agreeing, counted, listed

MOST_NAMED = 4

MEANINGS = {
    "Verdict": "A card is too strong or too weak if its gift value in mid-game is further than "
    "the tolerance from that of the middle card at its price, and fair if it is nearer. Cards "
    "without an ability are compared by purchase value. Out of reach means affordable in under "
    "1% of games. The verdicts are made to hold all at once, so a card near a boundary has "
    "“too little data” for a long time.",
}


def verdict_findings(data: Result) -> Iterator[Finding]:
    cards = data["cards"]
    if cards:
        yield _tally(cards, data["tolerance"])
    for verdict in BAD:
        if judged := [
            card for card in ranked(cards, lambda row: row["lead"]) if card["verdict"] == verdict
        ]:
            yield _bad_cards(verdict, judged if verdict == STRONG else judged[::-1])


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
    gap = GAIN.unsigned.phrase(abs(known(card["lead"]).value))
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
