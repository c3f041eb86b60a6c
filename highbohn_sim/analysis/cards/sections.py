"""The cards against the limits, as sentences, a chart and tables, for any report on cards."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from highbohn_sim.analysis.cards.results import (
    Card,
    CardVerdicts,
    Confirmation,
    Judged,
    JudgedCard,
    Judgement,
    Stage,
    StatedLimits,
    TypeStake,
    Values,
)
from highbohn_sim.analysis.cards.verdicts import (
    BAD,
    BEATEN,
    FAIR,
    OUT_OF_REACH,
    STRONG,
    UNCLEAR,
    WEAK,
)
from highbohn_sim.analysis.sections.claims import ENOUGH, ValueOf, known, ranked
from highbohn_sim.report.charts import Dot, Dots, Gauge, Gauges, Reading
from highbohn_sim.report.parts import Column, DataTable, Finding
from highbohn_sim.report.words import FINE_MEAN, GAIN, PERCENT, POINTS, WHOLE_PERCENT
from highbohn_sim.stats.estimates import Estimate
from highbohn_sim.words import agreeing, counted, listed

FEW = 2  # faulty cards; with more, what to try is left to its table
_THALERS = GAIN.unsigned
MEANINGS = {
    "Stake": "A card's gain times its purchases in a game: how much of a game rides on who gets "
    "it. Even a card without an ability has some, since every building counts towards the bonus.",
    "Gain, ability": "Short for the purchase value and the ability value. Points beyond a card's "
    "price count as part of its ability.",
    "Reach, pick rate": "The share of games in which someone has a chance to buy the card, and "
    "the share of those in which it is bought.",
    "Verdict": "The first that applies. Out of reach: its reach is under the limit. Too strong: "
    "its stake or its gain is over the limit. Too weak: its ability earns its owner less than the "
    "limit, or hardly anyone buys it and rightly so. Beaten: a cheaper card of its type is a "
    "better gift. Otherwise it is fair. The limits are a choice, which --max-stake, --max-gain, "
    "--min-text and --min-reach change.",
    "Borderline": "The card is so near a limit that either verdict would be right.",
}
KINDS = (STRONG, FAIR, WEAK, BEATEN, OUT_OF_REACH, UNCLEAR)  # in the order of the charts' looks
_ORDER = (STRONG, WEAK, BEATEN, OUT_OF_REACH, UNCLEAR, FAIR)
_GAUGE_OF = {
    "stake": 0, "stake at a chance": 0,
    "gain": 1, "gain at a chance": 1, "last round": 1, "pick rate": 1,
    "text": 2, "text at a chance": 2,
    "reach": 3,
}  # fmt: skip
_AT_A_CHANCE = "* The card is seldom bought, so it is measured at the first chance to buy it."
_STANDS_OUT = "stands out"


def names_of(cards: Iterable[Mapping[str, Any]], most: int = 12) -> str:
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


def ability_of(card: Card | JudgedCard) -> Estimate | None:
    return text_of(card) if card["has_ability"] else None


def purchase_value(item: Values) -> Estimate | None:
    return item["purchase"]["margin"]


def grant_value(item: Values, stage: Stage = "middle") -> Estimate | None:
    return item["gift"][stage]["margin"]


def granted_in(stage: Stage) -> ValueOf[Values]:
    return lambda item: grant_value(item, stage)


def often_bought(cards: Iterable[Card]) -> list[Card]:
    return [card for card in cards if card["purchase"]["samples"] >= ENOUGH]


def often_granted(cards: Iterable[Card], stage: Stage) -> list[Card]:
    return [card for card in cards if card["gift"][stage]["samples"] >= ENOUGH]


def verdict_findings(data: CardVerdicts) -> Iterator[Finding]:
    cards, limits, second = in_order(data["cards"]), data["limits"], data["confirmation"]
    if not cards:
        return
    faulty = [card for card in cards if card["verdict"] in BAD]
    if cards[1:] or not faulty:
        yield _summary(cards, data["strategy"])
    if second:
        yield _skill(data["cards"], second, data["strategy"])
    for card in faulty:
        sentences = _fault(card, limits) if limits else "", _weight(card), _doubts(card, data)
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


def in_order(cards: Sequence[Card]) -> list[Card]:
    """The faulty ones first, and of each verdict, those with most at stake."""
    return sorted(ranked(cards, stake_of), key=lambda card: _ORDER.index(card["verdict"]))


def verdict_of(card: Judged) -> str:
    verdict = card["verdict"]
    verdict = f"beaten by {listed(card['beaten_by'])}" if verdict == BEATEN else verdict
    return f"{verdict}, borderline" if card["borderline"] else verdict


def gauges_of(limits: StatedLimits) -> list[Gauge]:
    return [
        Gauge("Stake", limits["max_stake"], True, FINE_MEAN, 4, limits["max_stake"] + 3),
        Gauge("Gain", limits["max_gain"], True, FINE_MEAN, 2.6, limits["max_gain"] + 3),
        Gauge("Ability", limits["min_text"], False, FINE_MEAN, 4, limits["min_text"] + 2.5),
        Gauge("Reach", limits["min_reach"], False, WHOLE_PERCENT, 2.6, 1),
    ]


def reading_of(card: Card | JudgedCard, label: str, limits: StatedLimits) -> Reading:
    return Reading(
        label,
        card["verdict"],
        [stake_of(card), gain_of(card), ability_of(card), card["reach"]],
        _GAUGE_OF.get(card["reason"] or ""),
        limits["min_text"] if card["reason"] == "pick rate" else None,
    )


def limits_chart(data: CardVerdicts) -> Gauges:
    limits, cards = data["limits"], in_order(data["cards"])
    return Gauges(
        name="limits",
        title="Every card against the limits",
        note="A fair card keeps out of the shaded areas. Stake is what rides on who gets the card "
        "in a game, gain what buying it brings, and ability what its ability earns its owner, all "
        "in thalers. Reach is the share of games in which someone can buy it. Bars are 95% "
        f"intervals.{_footnote(cards)}",
        gauges=gauges_of(limits) if limits else [],
        rows=[reading_of(card, _label(card), limits) for card in cards] if limits else [],
        kinds=KINDS,
        plain=FAIR,
        is_main=True,
        opens=True,
    )


def types_chart(types: Sequence[TypeStake]) -> Dots:
    return Dots(
        name="type-stakes",
        title="How much rides on each type",
        note="What a game's buyers of the type gain in all, next to being barred from all its "
        "cards. Two strong cards of one type hide each other, but show here. "
        "Bars are 95% intervals.",
        rows=[
            Dot(row["type"], row["stake"], _STANDS_OUT if row["stands_out"] else "")
            for row in ranked(types, lambda row: row["stake"])
        ],
        unit=GAIN,
        axis="Thalers a game",
        kinds=(_STANDS_OUT,),
    )


def verdicts_table(data: CardVerdicts) -> DataTable:
    limits, cards = data["limits"], data["cards"]
    columns: list[Column[Card]] = [
        Column("Card", _label),
        Column("Stake", stake_of, GAIN),
        Column("Gain", gain_of, GAIN),
        Column("Ability", ability_of, GAIN),
        Column("Reach", lambda card: card["reach"], PERCENT, is_main=False),
        Column("Pick rate", lambda card: card["pick_rate"], PERCENT, is_main=False),
        Column("Verdict", verdict_of),
        Column("What it does", lambda card: card["text"], is_main=False),
    ]
    note = f"In thalers gained on the other players, when {data['strategy']} plays every seat."
    if limits:
        note += (
            f" A fair card has a stake of at most {limits['max_stake']:g}, a gain of at most "
            f"{limits['max_gain']:g}, and an ability that earns at least {limits['min_text']:g}."
        )
    return DataTable("The verdicts", cards, columns, note + _footnote(cards))


def further_tables(data: CardVerdicts) -> Iterator[DataTable]:
    if second := data["confirmation"]:
        first, other = data["strategy"], second["strategy"]
        yield DataTable.of_values(
            f"Do the verdicts hold with {other}?",
            ["Card", f"With {first}", f"With {other}", "Outcome", "Its stake", "Its ability"],
            (
                [
                    _label(again),
                    verdict_of(card),
                    verdict_of(again),
                    card["agreement"],
                    stake_of(again),
                    text_of(again) if card["has_ability"] else None,
                ]
                for card, again in zip(data["cards"], second["cards"], strict=True)
            ),
            GAIN,
            f"The figures are those of {other}, in thalers.{_footnote(second['cards'])}",
        )
    yield DataTable.of_values(
        "Buying at the first chance",
        ["Card", "Gain", "Ability", "Stake"],
        (
            [card["card"], card["chance"]["gain"], card["chance"]["text"], card["chance"]["stake"]]
            for card in data["cards"]
        ),
        GAIN,
        "In thalers, had the first player who could buy the card done so at once.",
        is_main=False,
    )


def _summary(cards: Sequence[Card], strategy: str) -> Finding:
    verdicts = Counter(card["verdict"] for card in cards)
    bad, unclear = sum(verdicts[each] for each in BAD), verdicts[UNCLEAR]
    of_all, more = counted(len(cards), "card"), "A larger --games gives more."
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
        text = f"Its ability earns its owner {_THALERS.phrase(text_of(card))}{when}"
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
    if not card["buy_rate"].value:
        return "Nobody bought it."
    parts = [f"It is bought in {PERCENT.number(card['buy_rate'].value)} of games"]
    if card["reason"] != "stake":
        parts.append(f"has a stake of {_THALERS.phrase(card['stake'].value)}")
    wins = card["purchase"]["win_share"]
    if card["verdict"] == STRONG and card["purchase"]["samples"] >= ENOUGH:
        points = POINTS.unsigned.phrase(known(wins).value)
        parts.append(f"adds {points} to its buyer's win share")
    return f"{listed(parts)}."


def _doubts(card: Card, data: CardVerdicts) -> str:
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
            usual = _THALERS.number(known(rows[len(rows) // 2]["stake"]).value)
            yield Finding(
                f"The {row['type']} stands out among the types.",
                f"{_THALERS.phrase(row['stake'])} a game ride on its cards together, against "
                f"{usual} for a typical type. Its cards may hide each other's strength.",
            )


def _label(card: Judgement) -> str:
    return f"{card['card']} *" if card["seldom_bought"] else card["card"]


def _footnote(cards: Sequence[Judgement]) -> str:
    return f" {_AT_A_CHANCE}" if any(card["seldom_bought"] for card in cards) else ""
