"""Judging each card against its peers, with intervals that hold for the whole table at once."""

import math
import statistics
from collections.abc import Mapping
from dataclasses import dataclass

from highbohn_sim.stats.estimates import Estimate

STRONG, WEAK, BEATEN = "too strong", "too weak", "beaten by a cheaper card"
OUT_OF_REACH, FAIR, UNCLEAR = "out of reach", "fair", "too little data"
BAD = (STRONG, WEAK, BEATEN, OUT_OF_REACH)
RARE = 0.01  # of the games

UNKNOWN: Estimate = {"value": 0.0, "low": -math.inf, "high": math.inf}


@dataclass(frozen=True)
class Evidence:
    type: str
    price: int
    has_ability: bool
    worth: Estimate | None  # the lead from a grant in mid-game, or without an ability, a purchase
    afforded: Estimate | None


@dataclass(frozen=True)
class Judgement:
    verdict: str
    lead: Estimate | None  # over the median of its peers
    beaten_by: list[str]


def peers_of(card: Evidence, cards: Mapping[str, Evidence]) -> list[str]:
    """The ability cards at its price, itself included, or all cards without an ability."""
    return [
        name
        for name, other in cards.items()
        if other.has_ability == card.has_ability
        and (other.price == card.price or not card.has_ability)
    ]


def judge(name: str, cards: Mapping[str, Evidence], tolerance: float) -> Judgement:
    card, lead = cards[name], _lead(name, cards)
    beaten_by = [other for other in cards if _beats(cards[other], card)]
    low, high = (lead["low"], lead["high"]) if lead else (-math.inf, math.inf)
    if card.afforded and card.afforded["high"] < RARE:
        verdict = OUT_OF_REACH
    elif low > tolerance:
        verdict = STRONG
    elif high < -tolerance:
        verdict = WEAK
    elif beaten_by:
        verdict = BEATEN
    elif -tolerance <= low and high <= tolerance and card.afforded and card.afforded["low"] >= RARE:
        verdict = FAIR
    else:
        verdict = UNCLEAR
    return Judgement(verdict, lead, beaten_by)


def _lead(name: str, cards: Mapping[str, Evidence]) -> Estimate | None:
    """The lead rises with the card's own worth and falls with each peer's, hence its bounds."""
    own = cards[name].worth
    peers = [cards[peer].worth or UNKNOWN for peer in peers_of(cards[name], cards) if peer != name]
    if own is None:
        return None
    known = [peer["value"] for peer in peers if peer is not UNKNOWN]
    lead: Estimate = {
        "value": own["value"] - statistics.median([own["value"], *known]),
        "low": own["low"] - statistics.median([own["low"], *(peer["high"] for peer in peers)]),
        "high": own["high"] - statistics.median([own["high"], *(peer["low"] for peer in peers)]),
    }
    return lead if math.isfinite(lead["high"] - lead["low"]) else None


def _beats(cheaper: Evidence, card: Evidence) -> bool:
    if not (
        card.has_ability and card.worth and cheaper.type == card.type and cheaper.price < card.price
    ):
        return False
    least = (cheaper.worth or UNKNOWN)["low"] if cheaper.has_ability else 0.0
    return least > card.worth["high"]
