"""The report on the cards' values."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from highbohn_sim.analysis.cards import sections
from highbohn_sim.analysis.cards.balance import (
    BuyingGuide,
    Card,
    CardPair,
    CardRobustness,
    Confirmation,
    Pairs,
    Result,
    Robustness,
    ThirdField,
)
from highbohn_sim.analysis.cards.balance.charts import (
    card_charts,
    card_tables,
    grant_value,
    in_order,
    often_bought,
    purchase_value,
)
from highbohn_sim.analysis.cards.balance.guide import THIRD_FIELD
from highbohn_sim.analysis.cards.balance.guide_report import guide_findings, guide_page, tips_table
from highbohn_sim.analysis.cards.results import STAGES, Stage, StatedLimits, TypeStake, Values
from highbohn_sim.analysis.cards.sections import gain_of, stake_of, text_of, verdict_of
from highbohn_sim.analysis.cards.verdicts import BAD, FAIR, OUT_OF_REACH, STRONG, UNCLEAR
from highbohn_sim.analysis.sections import health
from highbohn_sim.analysis.sections.buildings import purchase_rows
from highbohn_sim.analysis.sections.claims import (
    ENOUGH,
    NOTABLE_GAIN,
    NOTABLE_SHARE,
    ValueOf,
    above,
    among,
    below,
    differ,
    known,
    ranked,
)
from highbohn_sim.analysis.sections.heading import OWNERS, TIMES, VALUES, facts_of
from highbohn_sim.analysis.sections.health import health_rows
from highbohn_sim.analysis.sections.lineup import lineup_rows, portraits
from highbohn_sim.report.charts import Dot, Dots
from highbohn_sim.report.parts import (
    NO_ESTIMATE,
    Column,
    CsvRows,
    DataTable,
    Finding,
    Part,
    named,
    without,
)
from highbohn_sim.report.words import GAIN, PERCENT, POINTS
from highbohn_sim.stats.estimates import Estimate
from highbohn_sim.words import agreeing, counted, listed

MOST_NAMED = 4
FEW = 2  # faulty cards; with more, what to try is left to its table
_THALERS = GAIN.unsigned
MEANINGS = sections.MEANINGS | VALUES | TIMES | OWNERS
_PAIR_COLUMNS: Sequence[Column[CardPair]] = (
    Column("Pair", lambda row: _name(row)),
    Column("Extra, on fresh deals", lambda row: row["synergy"], GAIN),
    Column("When screened", lambda row: row["screened"], GAIN),
    Column("Confirmed", lambda row: row["confirmed"]),
)
_PAIR_NOTE = "What both cards gain as an early gift, beyond the sum of each alone, in thalers."
_ROBUSTNESS_COLUMNS: Sequence[Column[CardRobustness]] = (
    Column("Card", lambda row: row["card"]),
    Column("Verdict", lambda row: row["verdict"]),
    Column("Lowest", lambda row: row["lowest"], GAIN),
    Column("Highest", lambda row: row["highest"], GAIN),
    Column("Holds throughout?", lambda row: _outcome(row)),
    Column("Contradicted with", lambda row: row["contradicted_by"], is_main=False),
)
_UNDER = "under other strategies, table sizes, trading and rulings. Chance widens the range too."


def title(data: Result) -> str:
    return "What each building is worth"


def facts(data: Result) -> str:
    return facts_of(data, f" and {data['playouts']:,} copies" if data.get("playouts") else "")


def tables(data: Result) -> CsvRows:
    yield from lineup_rows("lineup", data["lineup"])
    yield from named("cards", data["cards"], "buys_by_tenth", "gift_by_sixth")
    yield from named("types", data["types"])
    if second := data["confirmation"]:
        yield from named("confirmation", second["cards"])
    yield from named("misleading", data["misleading"])
    items: dict[str, Values] = {card["card"]: card for card in data["cards"]}
    if field := data["third_field"]:
        items["third field"] = field
        yield "third_field", {"card": "third field", **without(field, "gift_by_sixth")}
    yield from purchase_rows(data["cards"])
    for name, item in items.items():
        for sixth, lead in enumerate(item["gift_by_sixth"], 1):
            row = {"card": name, "sixth": sixth, "gift_margin": lead or NO_ESTIMATE}
            yield "gift_by_sixth", row
    for pair in data["pairs"]["best"] if data["pairs"] else ():
        one, other = pair["cards"]
        yield "pairs", {"card": one, "other_card": other, **without(pair, "cards")}
    for card in data["robustness"]["cards"] if data["robustness"] else ():
        yield "robustness", without(card, "by_variant")
        yield from (("by_variant", {"card": card["card"], **each}) for each in card["by_variant"])
    if guide := data["guide"]:
        yield from named("tips", guide["tips"], "cards")
    yield from health_rows(data)


def parts(data: Result) -> Iterator[Part]:
    yield from _verdict_findings(data)
    yield from _buying_advice(data["cards"])
    yield from _timing(data["cards"], data["tolerance"])
    if data["third_field"]:
        yield from _third_field(data["third_field"], data["guide"])
    yield from _misleading(data)
    yield from card_charts(data)
    yield from card_tables(data)
    if guide := data["guide"]:
        yield from guide_findings(data, guide)
        yield from (tips_table(guide), guide_page(data, guide))
    if data["pairs"]:
        yield from _pair_parts(data["pairs"])
    if data["robustness"]:
        yield from _robustness_parts(data["robustness"], data)
    yield from health.parts(data, data)
    yield from portraits(data, data["lineup"])


def _verdict_findings(data: Result) -> Iterator[Finding]:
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
            f"{data['strategy']} misplays {_names_of(skipped)}.",
            f"It hardly ever buys {skipped[0]['card']}, though doing so at the first chance gains "
            f"{_THALERS.phrase(skipped[0]['chance']['gain'])}. The verdict goes by that chance.",
        )
    yield from _types(data["types"])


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
        detail += f" {_names_of(near)} {agreeing(len(near), 'is', 'are')} borderline."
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
            usual = _THALERS.number(known(rows[len(rows) // 2]["stake"]).value)
            yield Finding(
                f"The {row['type']} stands out among the types.",
                f"{_THALERS.phrase(row['stake'])} a game ride on its cards together, against "
                f"{usual} for a typical type. Its cards may hide each other's strength.",
            )


def _names_of(cards: Iterable[Mapping[str, Any]], most: int = 12) -> str:
    return listed((card["card"] for card in cards), most)


def _granted_in(stage: Stage) -> ValueOf[Values]:
    return lambda item: grant_value(item, stage)


def _often_granted(cards: Iterable[Card], stage: Stage) -> list[Card]:
    return [card for card in cards if card["gift"][stage]["samples"] >= ENOUGH]


def _with_values(cards: list[Card], read: ValueOf[Card]) -> str:
    return listed(f"{card['card']} ({GAIN.number(known(read(card)).value)})" for card in cards)


def _buying_advice(cards: list[Card]) -> Iterator[Finding]:
    if best := above(often_bought(cards), purchase_value, NOTABLE_GAIN)[:MOST_NAMED]:
        yield Finding(
            f"{_names_of(best)} paid {agreeing(len(best), 'its', 'their')} buyers well.",
            "Of the clearly good purchases, these gained most thalers on the other players: "
            f"{_with_values(best, purchase_value)}.",
        )
    if regrets := below(often_bought(cards), purchase_value, -NOTABLE_GAIN):
        yield Finding(
            f"Buying {_names_of(regrets)} was a mistake, on average.",
            f"Next to going without, buyers lost thalers: {_with_values(regrets, purchase_value)}.",
        )


def _timing(cards: list[Card], tolerance: float) -> Iterator[Finding]:
    """Only cards that were clearly worth having early can come too late."""
    early = above(_often_granted(cards, "early"), _granted_in("early"), tolerance)
    stages = [
        f"by {when} for {_names_of(faded, 8)}"
        for stage, when in (("middle", "mid-game"), ("late", "the last third"))
        if (faded := [card for card in early if card["too_late"] == stage])
    ]
    if stages:
        yield Finding(
            "Some abilities are worth having only if they come early.",
            f"Getting the card is worth under {tolerance:g} thalers {', and '.join(stages)}.",
        )
    if lasting := above(_often_granted(cards, "late"), _granted_in("late"), tolerance):
        yield Finding(
            f"{_names_of(lasting, 6)} still {agreeing(len(lasting), 'pays', 'pay')} late on.",
            "In the last third of the game, getting one gains this many thalers: "
            f"{_with_values(lasting[:6], _granted_in('late'))}.",
        )


def _third_field_pays(field: ThirdField, stage: Stage) -> bool | None:
    """Whether a gift of it is worth its price, which is lost. None if that is unclear."""
    worth = among(grant_value(field, stage), len(field["gift"]))
    return True if worth.low > field["price"] else False if worth.high < field["price"] else None


def _third_field(field: ThirdField, guide: BuyingGuide | None) -> Iterator[Finding]:
    early, middle, late = (grant_value(field, stage) for stage in STAGES)
    if not (early and middle and late):
        return
    price = f"its price of {field['price']}"
    headline = f"It is unclear whether the third field earns {price}."
    if _third_field_pays(field, "early") is False:
        headline = f"The third field does not earn {price}, even early."
    elif _third_field_pays(field, "middle"):
        headline = f"The third field earns {price}, even in mid-game."
    elif _third_field_pays(field, "early"):
        only = ", but not in mid-game" if _third_field_pays(field, "middle") is False else ""
        headline = f"The third field earns {price} early in the game{only}."
    detail = (
        f"Getting it gains {GAIN.phrase(early)} early, {GAIN.phrase(middle)} in mid-game "
        f"and {GAIN.phrase(late)} late."
    )
    for tip in guide["tips"] if guide else ():
        if tip["outcome"] == "harmful" and tip["cards"][0].get("buy") == THIRD_FIELD:
            headline = "Rushing to buy the third field does harm, whatever it is worth as a gift."
            detail += f" Buying it as soon as one can gains {GAIN.phrase(tip['gain'])} a game."
    yield Finding(headline, detail)


def _misleading(data: Result) -> Iterator[Finding]:
    for row in data["misleading"][:1]:
        edge, caused = row["owners_edge"], row["purchase_win_share"]
        is_large = abs(edge.value - caused.value) > 3 * NOTABLE_SHARE
        if is_large and differ(edge, caused, len(data["cards"])):
            yield Finding(
                "Do not judge a card by how often its owners win.",
                f"Owners of {row['card']} are {POINTS.phrase(edge)} from a fair share, "
                f"yet buying it changes their win share by {POINTS.phrase(caused)}.",
            )


def _name(pair: CardPair) -> str:
    return " with ".join(pair["cards"])


def _pair_parts(pairs: Pairs) -> Iterator[Part]:
    rows = pairs["best"]
    yield _pair_finding(pairs)
    yield Dots(
        name="pairs",
        title="Cards that are worth more together",
        note=f"{_PAIR_NOTE} The likeliest pairs, measured on fresh deals, with 95% intervals.",
        rows=[
            Dot(_name(row), row["synergy"], "confirmed" if row["confirmed"] else "not confirmed")
            for row in rows
        ],
        unit=GAIN,
        axis="Extra thalers from the pair",
        level=(0.0, "just the sum"),
        kinds=("", "confirmed", "", "", "", "not confirmed"),
        is_main=True,
    )
    note = f"{_PAIR_NOTE} Screening flatters its winners, so trust the fresh deals."
    yield DataTable("Pairs", rows, _PAIR_COLUMNS, note)


def _pair_finding(pairs: Pairs) -> Finding:
    confirmed = [row for row in pairs["best"] if row["confirmed"]]
    if not any(row["synergy"] for row in pairs["best"]):
        return Finding("No pair of cards was measured on fresh deals.")
    if not confirmed:
        return Finding(
            "No pair of cards is shown to be worth more together.",
            f"The screening covered {counted(pairs['screened'], 'pair')}.",
        )
    first, *rest = map(_name, confirmed)
    return Finding(
        f"{first} is worth more than the two cards apart.",
        f"Early in the game the pair adds {GAIN.phrase(confirmed[0]['synergy'])}."
        + (f" Also confirmed: {listed(rest, 4)}." if rest else ""),
    )


def _robustness_parts(robustness: Robustness, data: Result) -> Iterator[Part]:
    rows, cards = robustness["cards"], data["cards"]
    note = f"The gift value in mid-game, or a blank card's purchase value, {_UNDER}"
    variants = [each["variant"] for each in robustness["variants"]]
    yield _robustness_finding(rows, len(variants))
    own = {c["card"]: grant_value(c) if c["has_ability"] else purchase_value(c) for c in cards}
    ranges = [
        Dot(row["card"], Estimate(main.value, low, high), _outcome(row))
        for row in rows
        if (main := own[row["card"]])
        and (low := row["lowest"]) is not None
        and (high := row["highest"]) is not None
    ]
    yield Dots(
        name="robustness",
        title="How far each value moves",
        note=f"{note} Dots are the main result; bars run from the lowest to the highest.",
        rows=ranked(ranges, lambda dot: dot.estimate),
        unit=GAIN,
        axis="Thalers gained on the other players",
        kinds=("contradicted", "holds", "", "not confirmed", "", "no verdict"),
        is_main=True,
    )
    yield DataTable("Do the verdicts hold?", rows, _ROBUSTNESS_COLUMNS, note)
    for key in "stake", "value":
        yield DataTable.of_values(
            f"The {key}s under each assumption",
            ["Card", *variants],
            ([row["card"], *(each[key] for each in row["by_variant"])] for row in rows),
            GAIN,
            is_main=False,
        )


def _outcome(row: CardRobustness) -> str:
    if row["verdict"] == UNCLEAR:
        return "no verdict"
    return (
        "holds" if row["holds"] else "contradicted" if row["contradicted_by"] else "not confirmed"
    )


def _robustness_finding(rows: list[CardRobustness], variants: int) -> Finding:
    judged = [row for row in rows if row["verdict"] != UNCLEAR]
    if not judged:
        return Finding("There is no verdict to test under other assumptions.")
    contradicted = [
        f"{row['card']} (with {listed(row['contradicted_by'], 2)})"
        for row in judged
        if row["contradicted_by"]
    ]
    unconfirmed = [row for row in judged if _outcome(row) == "not confirmed"]
    details = [
        f"The verdict changes for {listed(contradicted, 5)}." if contradicted else "",
        f"Somewhere there is too little data for {_names_of(unconfirmed, 6)}."
        if unconfirmed
        else "",
    ]
    return Finding(
        f"Of {counted(len(judged), 'verdict')}, {sum(row['holds'] for row in judged) or 'none'} "
        f"held under all {variants} other assumptions.",
        " ".join(filter(None, details)),
    )
