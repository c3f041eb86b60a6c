"""The report on the cards' values."""

from collections.abc import Iterator, Sequence

from highbohn_sim.analysis.cards import sections as faults
from highbohn_sim.analysis.cards.balance import (
    CardPair,
    CardRobustness,
    Pairs,
    PlayedTip,
    Result,
    Robustness,
    ThirdField,
)
from highbohn_sim.analysis.cards.balance.charts import card_charts, card_tables
from highbohn_sim.analysis.cards.balance.guide import THIRD_FIELD
from highbohn_sim.analysis.cards.balance.guide_report import guide_findings, guide_page, tips_table
from highbohn_sim.analysis.cards.results import STAGES, Card, Stage, Values
from highbohn_sim.analysis.cards.sections import (
    grant_value,
    granted_in,
    names_of,
    often_bought,
    often_granted,
    purchase_value,
)
from highbohn_sim.analysis.cards.verdicts import UNCLEAR
from highbohn_sim.analysis.sections import health
from highbohn_sim.analysis.sections.claims import (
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
from highbohn_sim.analysis.sections.lineup import portraits
from highbohn_sim.analysis.sections.rows import (
    NO_ESTIMATE,
    health_rows,
    lineup_rows,
    named,
    purchase_rows,
    without,
)
from highbohn_sim.report.charts import Dot, Dots
from highbohn_sim.report.parts import Column, CsvRows, DataTable, Finding, Part
from highbohn_sim.report.words import GAIN, POINTS
from highbohn_sim.stats.estimates import Estimate
from highbohn_sim.words import agreeing, counted, listed

MOST_NAMED = 4


def card_findings(data: Result) -> Iterator[Finding]:
    cards = data["cards"]
    yield from faults.verdict_findings(data)
    yield from buying_advice(cards)
    yield from timing(cards, data["tolerance"])
    if data["third_field"]:
        yield from third_field(data["third_field"], third_field_tip(data))
    yield from _misleading(data)


def with_values(cards: list[Card], read: ValueOf[Card]) -> str:
    return listed(f"{card['card']} ({GAIN.number(known(read(card)).value)})" for card in cards)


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
    return True if worth.low > field["price"] else False if worth.high < field["price"] else None


def third_field_tip(data: Result) -> PlayedTip | None:
    """The tip to buy it, if that was played."""
    tips = guide["tips"] if (guide := data["guide"]) else []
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
        is_large = abs(edge.value - caused.value) > 3 * NOTABLE_SHARE
        if is_large and differ(edge, caused, len(data["cards"])):
            yield Finding(
                "Do not judge a card by how often its owners win.",
                f"Owners of {row['card']} are {POINTS.phrase(edge)} from a fair share, "
                f"yet buying it changes their win share by {POINTS.phrase(caused)}.",
            )


def _name(pair: CardPair) -> str:
    return " with ".join(pair["cards"])


_PAIR_COLUMNS: Sequence[Column[CardPair]] = (
    Column("Pair", _name),
    Column("Extra, on fresh deals", lambda row: row["synergy"], GAIN),
    Column("When screened", lambda row: row["screened"], GAIN),
    Column("Confirmed", lambda row: row["confirmed"]),
)
_NOTE = "What both cards gain as an early gift, beyond the sum of each alone, in thalers."


def pair_parts(pairs: Pairs) -> Iterator[Part]:
    rows = pairs["best"]
    yield pair_finding(pairs)
    yield Dots(
        name="pairs",
        title="Cards that are worth more together",
        note=f"{_NOTE} The likeliest pairs, measured again on fresh deals, with 95% intervals.",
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
    note = f"{_NOTE} Screening flatters its winners, so trust the fresh deals."
    yield DataTable("Pairs", rows, _PAIR_COLUMNS, note)


def pair_finding(pairs: Pairs) -> Finding:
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


_ROBUSTNESS_COLUMNS: Sequence[Column[CardRobustness]] = (
    Column("Card", lambda row: row["card"]),
    Column("Verdict", lambda row: row["verdict"]),
    Column("Lowest", lambda row: row["lowest"], GAIN),
    Column("Highest", lambda row: row["highest"], GAIN),
    Column("Holds throughout?", lambda row: _outcome(row)),
    Column("Contradicted with", lambda row: row["contradicted_by"], is_main=False),
)
_UNDER = "under other strategies, table sizes, trading and rulings. Chance widens the range too."


def robustness_parts(robustness: Robustness, data: Result) -> Iterator[Part]:
    rows, cards = robustness["cards"], data["cards"]
    note = f"The gift value in mid-game, or a blank card's purchase value, {_UNDER}"
    variants = [each["variant"] for each in robustness["variants"]]
    yield _finding(rows, len(variants))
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


def _finding(rows: list[CardRobustness], variants: int) -> Finding:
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
        f"Somewhere there is too little data for {names_of(unconfirmed, 6)}."
        if unconfirmed
        else "",
    ]
    return Finding(
        f"Of {counted(len(judged), 'verdict')}, {sum(row['holds'] for row in judged) or 'none'} "
        f"held under all {variants} other assumptions.",
        " ".join(filter(None, details)),
    )


MEANINGS = faults.MEANINGS | VALUES | TIMES | OWNERS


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
    yield from card_findings(data)
    yield from card_charts(data)
    yield from card_tables(data)
    if guide := data["guide"]:
        yield from guide_findings(data, guide)
        yield from (tips_table(guide), guide_page(data, guide))
    if data["pairs"]:
        yield from pair_parts(data["pairs"])
    if data["robustness"]:
        yield from robustness_parts(data["robustness"], data)
    yield from health.parts(data, data)
    yield from portraits(data, data["lineup"])
