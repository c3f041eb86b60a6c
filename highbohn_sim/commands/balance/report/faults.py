"""What is wrong with each faulty card, and how much rides on it, in sentences."""

from collections import Counter
from collections.abc import Iterator, Sequence

from highbohn_sim.commands.balance.report.limits import in_order, verdict_of
from highbohn_sim.commands.balance.report.values import gain_of, names_of, stake_of, text_of
from highbohn_sim.commands.balance.result import Card, Confirmation, Result, StatedLimits, TypeStake
from highbohn_sim.commands.balance.verdicts import BAD, FAIR, OUT_OF_REACH, STRONG, UNCLEAR
from highbohn_sim.commands.shared.reporting.claims import ENOUGH, known, ranked
from highbohn_sim.report.parts import Finding
from highbohn_sim.report.units import GAIN, PERCENT, POINTS
from highbohn_sim.report.words import agreeing, counted, listed

FEW = 2  # faulty cards; with more, what to try is left to its table
_THALERS = GAIN.unsigned

MEANINGS = {
    "Stake": "A card's gain times its purchases in a game: how much of a game rides on who gets "
    "it. Even a card without an ability has some, since every building counts towards the bonus.",
    "Gain, text": "Short for the purchase value and the ability value. Points beyond a card's "
    "price count as text.",
    "Reach, pick rate": "The share of games in which someone has a chance to buy the card, and "
    "the share of those in which it is bought.",
    "Verdict": "The first that applies. Out of reach: its reach is under the limit. Too strong: "
    "its stake or its gain is over the limit. Too weak: its text earns less than the limit, or "
    "hardly anyone buys it and rightly so. Beaten: a cheaper card of its type is a better gift. "
    "Otherwise it is fair. The limits are a choice, which --max-stake, --max-gain, --min-text and "
    "--min-reach change.",
    "Borderline": "The card is so near a limit that either verdict would be right.",
}


def verdict_findings(data: Result) -> Iterator[Finding]:
    cards, second = in_order(data["cards"]), data["confirmation"]
    if not cards:
        return
    faulty = [card for card in cards if card["verdict"] in BAD]
    if cards[1:] or not faulty:
        yield _tally(cards, data)
    if second:
        yield _skill(data["cards"], second, data["strategy"])
    for card in faulty:
        sentences = _fault(card, data["limits"]), _weight(card), _doubts(card, data)
        yield Finding(
            f"{card['card']} is {card['verdict']}.",
            " ".join(filter(None, sentences)),
            card["try"] if len(faulty) <= FEW else None,
        )
    if skipped := [card for card in cards if card["misplayed"]]:
        yield Finding(
            f"{data['strategy']} misplays {names_of(skipped)}.",
            f"It hardly ever buys {skipped[0]['card']}, though doing so at the first chance gains "
            f"{_THALERS.phrase(skipped[0]['chance']['gain'])}. The verdict goes by that chance.",
        )
    yield from _types(data["types"])


def _tally(cards: Sequence[Card], data: Result) -> Finding:
    verdicts = Counter(card["verdict"] for card in cards)
    bad, unclear = sum(verdicts[each] for each in BAD), verdicts[UNCLEAR]
    of_all, strategy = counted(len(cards), "card"), data["strategy"]
    more = "Leave out --games to decide every card." if data["options"]["games"] else ""
    if unclear == len(cards):
        return Finding("There is too little data for a verdict on any card.", more)
    if bad:
        headline = f"{bad} of {of_all} {agreeing(bad, 'is', 'are')} out of balance."
    elif unclear:
        headline = f"{unclear} of {of_all} {agreeing(unclear, 'is', 'are')} still undecided."
    else:
        headline = f"All {of_all} are fair." if cards[1:] else f"{cards[0]['card']} is fair."
    counts = listed(f"{verdicts[each]} {each}" for each in (*BAD, FAIR) if verdicts[each])
    detail = f"With {strategy} in every seat: {counts}. " if cards[1:] else ""
    detail += "The limits are a choice."
    if near := [card for card in cards if card["borderline"]]:
        detail += f" {names_of(near)} {agreeing(len(near), 'is', 'are')} borderline."
    if unclear:
        detail += f" For {unclear}, there is too little data. {more}"
    return Finding(headline, detail.rstrip())


def _fault(card: Card, limits: StatedLimits) -> str:
    """Which test it failed."""
    reason, when = card["reason"], " at the first chance" if card["seldom_bought"] else ""
    if reason == "reach":
        reach, least = PERCENT.phrase(card["reach"]), PERCENT.tick(limits["min_reach"])
        return f"Someone can buy it in only {reach} of games, and the limit is {least}."
    if reason == "cheaper card":
        return f"As a gift in mid-game, it is worth less than {listed(card['beaten_by'])}."
    if reason in ("stake", "stake at a chance"):
        rides = "ride" if reason == "stake" else "would ride"
        stake = _THALERS.phrase(stake_of(card))
        return f"In a game, {stake} {rides} on who gets it. The limit is {limits['max_stake']:g}."
    if reason in ("text", "text at a chance"):
        text = f"Its text earns {_THALERS.phrase(text_of(card))}{when}"
        return f"{text}, and should earn {limits['min_text']:g}."
    when = {"last round": " in the last round", "gain": ""}.get(reason or "", when)
    gains = f"Buying it{when} gains {_THALERS.phrase(gain_of(card))}"
    if reason == "pick rate":
        return f"Hardly anyone wants it. {gains}, and should gain {limits['min_text']:g}."
    return f"{gains}, and the limit is {limits['max_gain']:g}."


def _weight(card: Card) -> str:
    """How much the fault matters."""
    if card["verdict"] == OUT_OF_REACH or not (card["buy_rate"] and card["stake"]):
        return ""
    if not card["buy_rate"]["value"]:
        return "Nobody bought it."
    parts = [f"It is bought in {PERCENT.number(card['buy_rate']['value'])} of games"]
    if card["reason"] != "stake":
        parts.append(f"has a stake of {_THALERS.phrase(card['stake']['value'])}")
    wins = card["purchase"]["win_share"]
    if card["verdict"] == STRONG and card["purchase"]["samples"] >= ENOUGH:
        points = POINTS.unsigned.phrase(known(wins)["value"])
        parts.append(f"adds {points} to its buyer's win share")
    return f"{listed(parts)}."


def _doubts(card: Card, data: Result) -> str:
    doubts = ["That is borderline."] if card["borderline"] else []
    if (second := data["confirmation"]) and card["agreement"]:
        again = next(each for each in second["cards"] if each["card"] == card["card"])
        verdict = "the same" if card["agreement"] == "agreed" else verdict_of(again)
        doubts.append(f"With {second['strategy']} it is {verdict}.")
    return " ".join(doubts)


def _skill(cards: Sequence[Card], second: Confirmation, first: str) -> Finding:
    other, outcomes = second["strategy"], Counter(card["agreement"] for card in cards)
    changes = [
        f"{card['card']} is {verdict_of(again)} (with {first}: {verdict_of(card)})"
        for card, again in zip(cards, second["cards"], strict=True)
        if card["agreement"] == "depends on skill"
    ]
    details = [f"With {other}, {'; '.join(changes)}."] if changes else []
    if outcomes[None]:
        details.append(f"For {outcomes[None]}, there is too little data to compare.")
    headline = f"{other} agrees on {outcomes['agreed']} of {counted(len(cards), 'verdict')}"
    if changes:
        headline += f", and {len(changes)} {agreeing(len(changes), 'depends', 'depend')} on skill"
    return Finding(f"{headline}.", " ".join(details))


def _types(types: Sequence[TypeStake]) -> Iterator[Finding]:
    rows = ranked([row for row in types if row["stake"]], lambda row: row["stake"])
    for row in rows:
        if row["stands_out"]:
            usual = _THALERS.number(known(rows[len(rows) // 2]["stake"])["value"])
            yield Finding(
                f"The {row['type']} stands out among the types.",
                f"{_THALERS.phrase(row['stake'])} a game ride on its cards together, against "
                f"{usual} for a typical type. Its cards may hide each other's strength.",
            )
