"""The report on the cards' values."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from highbohn_sim.analysis.cards import STAGES, Judgement, StatedLimits, sections
from highbohn_sim.analysis.cards.balance import (
    BuyingGuide,
    Card,
    CardRobustness,
    Confirmation,
    Pairs,
    Result,
    Robustness,
    ThirdField,
)
from highbohn_sim.analysis.cards.balance.charts import (
    AXIS,
    card_charts,
    footnote,
    gift_value,
    in_order,
    items_of,
    label,
    often_bought,
    purchase_value,
)
from highbohn_sim.analysis.cards.balance.guide import THIRD_FIELD
from highbohn_sim.analysis.cards.balance.guide_report import guide_findings, guide_page, tips_table
from highbohn_sim.analysis.cards.sections import ability_of, gain_of, stake_of, text_of, verdict_of
from highbohn_sim.analysis.cards.verdicts import BAD, UNCLEAR
from highbohn_sim.analysis.sections import health
from highbohn_sim.analysis.sections.buildings import purchase_rows
from highbohn_sim.analysis.sections.claims import (
    ENOUGH,
    NOTABLE_GAIN,
    ValueOf,
    above,
    among,
    below,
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
from highbohn_sim.report.words import GAIN, PERCENT
from highbohn_sim.stats.estimates import Estimate
from highbohn_sim.words import agreeing, counted, listed

MOST_NAMED = 6  # cards, by a finding that is not a verdict
MEANINGS = sections.MEANINGS | VALUES | TIMES | OWNERS
_THALERS = GAIN.unsigned
_CONFIRMED = {True: "confirmed", False: "not confirmed"}


def title(data: Result) -> str:
    return "What each building is worth"


def facts(data: Result) -> str:
    return facts_of(data, f" and {data['playouts']:,} copies" if data.get("playouts") else "")


def tables(data: Result) -> CsvRows:
    yield from lineup_rows("lineup", data["lineup"])
    yield from named("cards", data["cards"], "buys_by_tenth", "gift_by_sixth", "by_member")
    for each in data["cards"]:
        for number, member in enumerate(each["by_member"], 1):
            yield "by_member", {"card": each["card"], "member": number, **member}
    yield from named("types", data["types"])
    if second := data["confirmation"]:
        yield from named("confirmation", second["cards"], "by_member")
    yield from named("misleading", data["misleading"])
    if field := data["third_field"]:
        yield "third_field", {"card": THIRD_FIELD, **without(field, "gift_by_sixth")}
    yield from purchase_rows(data["cards"])
    for name, item in items_of(data).items():
        for sixth, gift in enumerate(item["gift_by_sixth"], 1):
            row = {"card": name, "sixth": sixth, "gift_margin": gift or NO_ESTIMATE}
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
    if data["cards"]:
        yield from _verdicts(data)
    yield from _values(data)
    if data["third_field"]:
        yield from _third_field(data["third_field"], data["guide"])
    yield from card_charts(data)
    if guide := data["guide"]:
        yield from guide_findings(data, guide)
        yield from (tips_table(guide), guide_page(data, guide))
    if data["pairs"]:
        yield from _pairs(data["pairs"])
    if data["robustness"]:
        yield from _robustness(data["robustness"], data["cards"])
    yield from health.parts(data, data)
    yield from portraits(data, data["lineup"])


def _verdicts(data: Result) -> Iterator[Part]:
    cards, limits, player = in_order(data["cards"]), data["limits"], data["strategy"]
    faulty = [card for card in cards if card["verdict"] in BAD]
    if cards[1:] or not faulty:
        yield _summary(cards, player)
    yield _verdicts_table(data)
    if second := data["confirmation"]:
        yield from _second_opinion(data["cards"], second, player)
    for card in faulty:
        why = _fault(card, limits) if limits else ""
        yield Finding(f"{card['card']} is {verdict_of(card)}.", why, card["try"])
    if mend := faulty and faulty[0]["mend"]:
        yield Finding(f"rebalance searches for the smallest mend of {faulty[0]['card']}.", "", mend)
    for card in cards:
        yield from sections.caveats(card)
    yield from sections.quick_look(data, player)
    if any(card["by_member"][1:] for card in cards):
        yield _members_table(cards)
    if skipped := [card["card"] for card in cards if card["misplayed"]]:
        yield Finding(
            f"{player} misplays {listed(skipped)}.",
            "It hardly ever buys such a card, though doing so at the first chance would pay.",
        )
    for row in data["types"]:
        if row["stands_out"]:
            yield Finding(
                f"The {row['type']} stands out among the types.",
                f"{_THALERS.phrase(row['stake'])} a game ride on its cards together, so they may "
                "hide each other's strength.",
            )


def _summary(cards: Sequence[Card], player: str) -> Finding:
    verdicts = Counter(card["verdict"] for card in cards)
    bad, unclear = sum(verdicts[each] for each in BAD), verdicts[UNCLEAR]
    of_all, more = counted(len(cards), "card"), "A larger --games gives more."
    if unclear == len(cards):
        return Finding("There is too little data for a verdict on any card.", more)
    if bad:
        headline = f"{bad} of {of_all} {agreeing(bad, 'is', 'are')} out of balance."
    elif unclear:
        headline = f"{unclear} of {of_all} {agreeing(unclear, 'is', 'are')} still undecided."
    elif cards[1:]:
        headline = f"All {of_all} are fair."
    else:
        headline = f"{cards[0]['card']} is {verdict_of(cards[0])}."
    detail = f"{player} played every seat, and the limits are a choice."
    if unclear:
        detail += f" For {unclear}, there is too little data. {more}"
    return Finding(headline, detail)


def _verdicts_table(data: Result) -> DataTable:
    columns: list[Column[Card]] = [
        Column("Card", label),
        Column("Stake", stake_of, GAIN),
        Column("Gain", gain_of, GAIN),
        Column("Ability", ability_of, GAIN),
        Column("Reach", lambda card: card["reach"], PERCENT, is_main=False),
        Column("Pick rate", lambda card: card["pick_rate"], PERCENT, is_main=False),
        Column("Verdict", verdict_of),
        Column("What it does", lambda card: card["text"], is_main=False),
    ]
    note = f"{AXIS}, when {data['strategy']} plays every seat."
    if limits := data["limits"]:
        note += (
            f" A fair card has a stake of at most {limits['max_stake']:g}, a gain of at most "
            f"{limits['max_gain']:g}, and an ability that earns at least {limits['min_text']:g}."
        )
    return DataTable("The verdicts", data["cards"], columns, note + footnote(data["cards"]))


def _members_table(cards: Sequence[Card]) -> DataTable:
    numbers = range(1, len(cards[0]["by_member"]) + 1)
    headings = [f"{figure}, member {n}" for figure in ("Stake", "Ability") for n in numbers]
    rows = (
        [
            card["card"],
            *(each["stake"] for each in card["by_member"]),
            *(each["text"] for each in card["by_member"]),
        ]
        for card in cards
    )
    note = "Each member played every seat in its share of the deals."
    return DataTable.of_values(
        "Each member's figures", ["Card", *headings], rows, GAIN, note, is_main=False
    )


def _fault(card: Card, limits: StatedLimits) -> str:
    """Which test it failed."""
    reason, when = card["reason"], " at the first chance" if card["seldom_bought"] else ""
    if reason == "reach":
        reach, least = PERCENT.phrase(card["reach"]), PERCENT.tick(limits["min_reach"])
        return f"Someone can buy it in only {reach} of games, and the limit is {least}."
    if reason == "cheaper card":
        return "It costs more, and is clearly worth less as a gift in mid-game."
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


def _second_opinion(cards: Sequence[Card], second: Confirmation, first: str) -> Iterator[Part]:
    other, both = second["strategy"], list(zip(cards, second["cards"], strict=True))
    outcomes = Counter(card["agreement"] for card in cards)
    changes = "; ".join(
        f"{card['card']} is {verdict_of(again)} (with {first}: {verdict_of(card)})"
        for card, again in both
        if card["agreement"] == "depends on skill"
    )
    details = [f"With {other}, {changes}."] if changes else []
    if outcomes[None]:
        details.append(f"For {outcomes[None]}, there is too little data to compare.")
    headline = f"{other} agrees on {outcomes['agreed']} of {counted(len(cards), 'verdict')}."
    yield Finding(headline, " ".join(details))
    columns: list[Column[tuple[Card, Judgement]]] = [
        Column("Card", lambda row: label(row[1])),
        Column(f"With {first}", lambda row: verdict_of(row[0])),
        Column(f"With {other}", lambda row: verdict_of(row[1])),
        Column("Outcome", lambda row: row[0]["agreement"]),
        Column("Its stake", lambda row: stake_of(row[1]), GAIN),
        Column("Its ability", lambda row: text_of(row[1]) if row[0]["has_ability"] else None, GAIN),
    ]
    note = f"The figures are those of {other}, in thalers.{footnote(second['cards'])}"
    yield DataTable(f"Do the verdicts hold with {other}?", both, columns, note)


def _values(data: Result) -> Iterator[Part]:
    bought, tolerance = often_bought(data["cards"]), data["tolerance"]
    if best := above(bought, purchase_value, NOTABLE_GAIN):
        their = agreeing(len(best), "its", "their")
        yield _naming(f"{{}} paid {their} buyers well.", best, purchase_value)
    if regrets := below(bought, purchase_value, -NOTABLE_GAIN):
        yield _naming("Buying {} was a mistake, on average.", regrets, purchase_value)
    given = [card for card in data["cards"] if card["gift"]["late"]["samples"] >= ENOUGH]
    late_gift = partial(gift_value, stage="late")
    if lasting := above(given, late_gift, tolerance):
        pays = agreeing(len(lasting), "pays", "pay")
        yield _naming(f"{{}} still {pays} as a gift in the last third.", lasting, late_gift)
    yield DataTable.of_values(
        "What each card is worth",
        ["Card", "Purchase", *(f"{stage.capitalize()} gift" for stage in STAGES), "Too late from"],
        (
            [name, purchase_value(item), *(gift_value(item, s) for s in STAGES), item["too_late"]]
            for name, item in items_of(data).items()
        ),
        GAIN,
        f"{AXIS}. A gift comes too late once it is clearly under {tolerance:g}.",
    )


def _naming(headline: str, cards: list[Card], read: ValueOf[Card]) -> Finding:
    """The cards' names go into the headline's braces, and the first one's figure follows."""
    names = listed((card["card"] for card in cards), MOST_NAMED)
    which, gain = "The first" if cards[1:] else "It", GAIN.phrase(read(cards[0]))
    return Finding(headline.format(names), f"{which} gains {gain} on the other players.")


def _third_field(field: ThirdField, guide: BuyingGuide | None) -> Iterator[Finding]:
    gifts, price = [gift_value(field, stage) for stage in STAGES], field["price"]
    if not all(gifts):
        return
    early, middle, _ = (among(gift, len(gifts)) for gift in gifts)
    headline = f"It is unclear whether the third field earns its price of {price}."
    if early.high < price:
        headline = f"The third field does not earn its price of {price}, even early."
    elif middle.low > price:
        headline = f"The third field earns its price of {price}, even in mid-game."
    elif early.low > price:
        only = ", but not in mid-game" if middle.high < price else ""
        headline = f"The third field earns its price of {price} early in the game{only}."
    detail = "Getting it gains {} early, {} in mid-game and {} late.".format(
        *map(GAIN.phrase, gifts)
    )
    for tip in guide["tips"] if guide else ():
        if tip["outcome"] == "harmful" and tip["cards"][0].get("buy") == THIRD_FIELD:
            headline = "Rushing to buy the third field does harm, whatever it is worth as a gift."
            detail += f" Buying it as soon as one can gains {GAIN.phrase(tip['gain'])} a game."
    yield Finding(headline, detail)


def _pairs(pairs: Pairs) -> Iterator[Part]:
    dots = [
        Dot(" with ".join(row["cards"]), row["synergy"], _CONFIRMED[row["confirmed"]])
        for row in pairs["best"]
    ]
    if confirmed := [dot for dot in dots if dot.kind == "confirmed"]:
        others = listed((dot.label for dot in confirmed[1:]), MOST_NAMED)
        yield Finding(
            f"{confirmed[0].label} is worth more than the two cards apart.",
            f"Early in the game the pair adds {GAIN.phrase(confirmed[0].estimate)}."
            + (f" Also confirmed: {others}." if confirmed[1:] else ""),
        )
    else:
        screened = f"The screening covered {counted(pairs['screened'], 'pair')}."
        yield Finding("No pair of cards is shown to be worth more together.", screened)
    note = (
        "What both cards gain as an early gift, beyond the sum of each alone, in thalers. These "
        "are the likeliest pairs, measured again on fresh deals."
    )
    yield Dots(
        name="pairs",
        title="Cards that are worth more together",
        note=f"{note} Bars are 95% intervals.",
        rows=dots,
        unit=GAIN,
        axis="Extra thalers from the pair",
        level=(0.0, "just the sum"),
        kinds=("", "confirmed", "", "", "", "not confirmed"),
        is_main=True,
    )
    rows = ((dot.label, dot.estimate, dot.kind) for dot in dots)
    yield DataTable.of_values("Pairs", ["Pair", "Extra", "Outcome"], rows, GAIN, note)


def _robustness(robustness: Robustness, cards: Sequence[Card]) -> Iterator[Part]:
    rows = robustness["cards"]
    if judged := sum(row["verdict"] != UNCLEAR for row in rows):
        changed = [
            f"{row['card']} (with {listed(row['contradicted_by'], 2)})"
            for row in rows
            if row["contradicted_by"]
        ]
        yield Finding(
            f"Of {counted(judged, 'verdict')}, {sum(row['holds'] for row in rows) or 'none'} "
            f"clearly held under all {len(robustness['variants'])} other assumptions.",
            f"The verdict changes for {listed(changed, MOST_NAMED)}." if changed else "",
        )
    note = (
        "The gift value in mid-game, or a blank card's purchase value, under other strategies, "
        "table sizes, trading and rulings. Chance widens the range too."
    )
    ranges = [
        Dot(row["card"], Estimate(main.value, low, high), _outcome(row))
        for row, card in zip(rows, cards, strict=True)
        if (main := gift_value(card) if card["has_ability"] else purchase_value(card))
        and (low := row["lowest"]) is not None
        and (high := row["highest"]) is not None
    ]
    yield Dots(
        name="robustness",
        title="How far each value moves",
        note=f"{note} Dots are the main result; bars run from the lowest to the highest.",
        rows=ranked(ranges, lambda dot: dot.estimate),
        unit=GAIN,
        axis=AXIS,
        kinds=("contradicted", "holds", "", "not confirmed", "", "no verdict"),
        is_main=True,
    )
    columns: list[Column[CardRobustness]] = [
        Column("Card", lambda row: row["card"]),
        Column("Verdict", lambda row: row["verdict"]),
        Column("Lowest", lambda row: row["lowest"], GAIN),
        Column("Highest", lambda row: row["highest"], GAIN),
        Column("Holds throughout?", _outcome),
        Column("Contradicted with", lambda row: row["contradicted_by"], is_main=False),
    ]
    yield DataTable("Do the verdicts hold?", rows, columns, note)


def _outcome(row: CardRobustness) -> str:
    if row["verdict"] == UNCLEAR:
        return "no verdict"
    if row["contradicted_by"]:
        return "contradicted"
    return "holds" if row["holds"] else "not confirmed"
