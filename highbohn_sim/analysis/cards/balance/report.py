"""The report on the cards: their verdicts first, and then what each is worth."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from highbohn_sim.analysis.cards import STAGES, Stage, Values, sheets
from highbohn_sim.analysis.cards.balance import (
    Card,
    CardRobustness,
    Pairs,
    Result,
    Robustness,
    ThirdField,
)
from highbohn_sim.analysis.cards.sheets import Judging, in_order, verdict_finding, verdict_of
from highbohn_sim.analysis.cards.verdicts import BAD, BEATEN, UNCLEAR
from highbohn_sim.analysis.sections import health
from highbohn_sim.analysis.sections.buildings import (
    grid_of,
    panels_of,
    purchase_rows,
    purchases_chart,
)
from highbohn_sim.analysis.sections.claims import ENOUGH, NOTABLE_GAIN, above, among, below, ranked
from highbohn_sim.analysis.sections.heading import facts_of, rules_name, table_flags
from highbohn_sim.analysis.sections.health import health_rows
from highbohn_sim.analysis.sections.lineup import lineup_rows, portraits
from highbohn_sim.files.names import shell_command
from highbohn_sim.report.charts import Dot, Dots, Tile
from highbohn_sim.report.parts import (
    MOST_FINDINGS,
    NO_ESTIMATE,
    Block,
    Column,
    CsvRows,
    DataTable,
    Finding,
    NextStep,
    Part,
    Section,
    named,
    without,
)
from highbohn_sim.report.words import GAIN, POINTS
from highbohn_sim.stats.estimates import Estimate
from highbohn_sim.words import agreeing, counted, listed

MOST_NAMED = 8  # cards, in one finding
AXIS = "Thalers gained on the other players"
THIRD_FIELD = "third field"
_CONFIRMED = {True: "confirmed", False: "not confirmed"}


def title(data: Result) -> str:
    return "Are the cards fair?"


def facts(data: Result) -> str:
    return facts_of(data, f" and {data['playouts']:,} copies" if data.get("playouts") else "")


def judge(data: Result) -> str:
    return data["strategy"]


def judgings(data: Result) -> list[Judging]:
    own = Judging(
        rules_name(data), data["players"], data["strategy"], data["limits"], data["cards"]
    )
    if not (second := data["confirmation"]):
        return [own]
    cards = [{**card, **again} for card, again in zip(own.cards, second["cards"], strict=True)]
    return [own, own._replace(player=second["strategy"], cards=cards)]


def tables(data: Result) -> CsvRows:
    yield from lineup_rows("lineup", data["lineup"])
    yield from sheets.verdict_rows(judgings(data))
    for each in data["cards"]:
        figures = without(each, "buys_by_tenth", "gift_by_sixth", "by_member")
        yield "cards", {**figures, "player": data["strategy"]}
        for number, member in enumerate(each["by_member"], 1):
            yield "by_member", {"card": each["card"], "member": number, **member}
    yield from named("types", data["types"])
    if second := data["confirmation"]:
        yield from named("confirmation", second["cards"], "by_member")
    yield from named("misleading", data["misleading"])
    if field := data["third_field"]:
        yield "third_field", {"card": THIRD_FIELD, **without(field, "gift_by_sixth")}
    yield from purchase_rows(data["cards"])
    for name, item in _items(data).items():
        for sixth, gift in enumerate(item["gift_by_sixth"], 1):
            row = {"card": name, "sixth": sixth, "gift_margin": gift or NO_ESTIMATE}
            yield "gift_by_sixth", row
    for pair in data["pairs"]["best"] if data["pairs"] else ():
        one, other = pair["cards"]
        yield "pairs", {"card": one, "other_card": other, **without(pair, "cards")}
    for card in data["robustness"]["cards"] if data["robustness"] else ():
        yield "robustness", without(card, "by_variant")
        yield from (("by_variant", {"card": card["card"], **each}) for each in card["by_variant"])
    yield from health_rows(data)


def parts(data: Result) -> Iterator[Part]:
    every, cards, limits = judgings(data), in_order(data["cards"]), data["limits"]
    chart = sheets.stakes_chart(
        "limits", "What rides on each card", [(c["card"], c) for c in cards], limits
    )
    is_many = len(cards) > MOST_FINDINGS
    if is_many:
        yield from _summary(data, cards)
    else:
        yield from (verdict_finding(card, limits) for card in cards)
        yield chart
    yield from _second_opinion(every)
    yield sheets.verdicts_table(every[0])
    yield _next_step(data, cards)
    yield from sheets.card_sheets(every[:1], every)
    field = list(_third_field(data["third_field"])) if data["third_field"] else []
    yield from [Section.of("The third field", field)] if cards else field
    yield Section.of("What rides on the cards", [*[chart] * is_many, *_types(data)])
    yield Section.of("What the abilities are worth", _abilities(data))
    yield Section.of("Was buying them right?", _purchases(data))
    if data["pairs"]:
        yield Section.of("Cards that are worth more together", _pairs(data["pairs"]))
    if data["robustness"]:
        yield Section.of("Do the verdicts hold?", _robustness(data["robustness"], data["cards"]))
    yield from (health.section(data, data), portraits(data, data["lineup"]))


def _summary(data: Result, cards: Sequence[Card]) -> Iterator[Finding]:
    verdicts, of_all = Counter(card["verdict"] for card in cards), counted(len(cards), "card")
    bad, unclear = sum(verdicts[each] for each in BAD), verdicts[UNCLEAR]
    more = f"There is too little data for {unclear}. A larger --games gives more." * bool(unclear)
    if bad:
        yield Finding(f"{bad} of {of_all} {agreeing(bad, 'is', 'are')} out of balance.", more)
    elif unclear:
        yield Finding(
            f"{unclear} of {of_all} {agreeing(unclear, 'is', 'are')} still undecided.", more
        )
    else:
        yield Finding(f"All {of_all} are fair.")
    for verdict in filter(verdicts.get, BAD):
        first, *others = (card for card in cards if card["verdict"] == verdict)
        found = verdict_finding(first, data["limits"])
        if others:
            names = listed((card["card"] for card in (first, *others)), MOST_NAMED)
            state = "beaten by cheaper cards" if verdict == BEATEN else verdict
            detail = f"As for {first['card']}: {found.detail[:1].lower()}{found.detail[1:]}"
            found = Finding(f"{names} are {state}.", detail if found.detail else "")
        yield found
    if divided := [card["card"] for card in cards if card["depends_on_style"]]:
        headline = f"The verdict on {listed(divided, MOST_NAMED)} depends on the style of play."
        yield Finding(headline, "The experts lie clearly on both sides of a limit.")


def _next_step(data: Result, cards: Sequence[Card]) -> NextStep:
    for card in cards:
        if card["mend"]:
            return NextStep(f"To find the smallest mend for {card['card']}", card["mend"])
    return NextStep("To play these rules yourself", shell_command("play", *table_flags(data)))


def _second_opinion(every: Sequence[Judging]) -> Iterator[Finding]:
    first, *others = every
    for second in others:
        outcomes = Counter(card["agreement"] for card in first.cards)
        changes = listed(
            (
                f"{card['card']} is {verdict_of(card)}"
                for card in second.cards
                if card["agreement"] == "depends on skill"
            ),
            MOST_FINDINGS,
        )
        details = [f"With {second.player}, {changes}."] if changes else []
        if outcomes[None]:
            details.append(f"For {outcomes[None]}, there is too little data to compare.")
        agreed = f"{outcomes['agreed']} of {counted(len(first.cards), 'verdict')}"
        yield Finding(f"{second.player} agrees on {agreed}.", " ".join(details))


def _types(data: Result) -> Iterator[Block]:
    for row in data["types"]:
        if row["stands_out"]:
            yield Finding(
                f"The {row['type']} stands out among the types.",
                f"{GAIN.unsigned.phrase(row['stake'])} a game ride on its cards together, so they "
                "may hide each other's strength.",
            )
    note = "What a game's buyers of the type gain in all, next to being barred from all its cards."
    rows = [Dot(row["type"], row["stake"]) for row in data["types"]]
    yield _ranking("type-stakes", "What rides on each type", note, rows if rows[1:] else [])


def _abilities(data: Result) -> Iterator[Block]:
    able = [card for card in data["cards"] if card["has_ability"]]
    note = "The thalers that a player gains on the others when handed the card in mid-game."

    def tile(card: Card) -> Tile:
        return Tile.of(_gift(card), GAIN) if card["has_ability"] else Tile(None, ["no ability"])

    yield grid_of("value-grid", "What each ability is worth", note, data["cards"], tile)
    gifts = [Dot(card["card"], _gift(card)) for card in able]
    yield _ranking("value-ranking", "The abilities, from best to worst", note, gifts)
    yield sheets.gifts_chart("value-over-time", panels_of(able, sheets.gift_curve, GAIN))


def _purchases(data: Result) -> Iterator[Block]:
    bought = [card for card in data["cards"] if card["purchase"]["samples"] >= ENOUGH]
    for headline, cards in (
        ("Buying {} paid well.", above(bought, _purchase, NOTABLE_GAIN)),
        ("Buying {} was a mistake, on average.", below(bought, _purchase, -NOTABLE_GAIN)),
    ):
        if cards:
            yield Finding(headline.format(listed((card["card"] for card in cards), MOST_NAMED)))
    note = "What buyers gained, next to being refused the card and spending the thalers otherwise."
    gains = [Dot(name, _purchase(item)) for name, item in _items(data).items()]
    yield _ranking("purchase-ranking", "What a purchase gains", note, gains)
    yield purchases_chart(data["cards"])
    wins = {
        card["card"]: (owners.shifted(-1 / data["players"]), caused)
        for card in bought
        if (owners := card["win_share_when_owned"]) and (caused := card["purchase"]["win_share"])
    }
    gaps = {name: abs(owners.value - caused.value) for name, (owners, caused) in wins.items()}
    yield Dots(
        name="value-against-owners",
        title="Where the owners' wins mislead most",
        note="Whoever can afford a card is often ahead already, so its owners' extra wins need "
        "not come from the card.",
        rows=[
            Dot(f"{name}, {kind}", figure, kind)
            for name in sorted(wins, key=lambda name: -gaps[name])[:MOST_NAMED]
            for kind, figure in zip(("owners", "caused"), wins[name], strict=True)
        ],
        unit=POINTS,
        axis="Extra wins in 100 games",
        kinds=("", "caused", "", "", "", "owners"),
    )


def _third_field(field: ThirdField) -> Iterator[Block]:
    gifts, price = [_gift(field, stage) for stage in STAGES], field["price"]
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
    yield Finding(headline, detail)
    rows = [Dot(stage.capitalize(), gift) for stage, gift in zip(STAGES, gifts, strict=True)]
    note = "As a gift. Its price does not come back in the score."
    chart = _ranking("third-field", "What the third field is worth", note, rows)
    yield replace(chart, rows=rows, level=(price, "its price"))


def _pairs(pairs: Pairs) -> Iterator[Block]:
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
        note=note,
        rows=dots,
        unit=GAIN,
        axis="Extra thalers from the pair",
        level=(0.0, "just the sum"),
        kinds=("", "confirmed", "", "", "", "not confirmed"),
    )


def _robustness(robustness: Robustness, cards: Sequence[Card]) -> Iterator[Block]:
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
        "What the card is worth as a gift in mid-game, or a blank one as a purchase, under "
        "other strategies, table sizes, trading and rulings. Chance widens the range too."
    )
    ranges = [
        Dot(row["card"], Estimate(main.value, low, high), _outcome(row))
        for row, card in zip(rows, cards, strict=True)
        if (main := _gift(card) if card["has_ability"] else _purchase(card))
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
    )
    columns: list[Column[CardRobustness]] = [
        Column("Card", lambda row: row["card"]),
        Column("Verdict", lambda row: row["verdict"]),
        Column("Holds throughout?", _outcome),
        Column("Contradicted with", lambda row: row["contradicted_by"], is_main=False),
    ]
    yield DataTable.of("Each verdict under the other assumptions", rows, columns)


def _outcome(row: CardRobustness) -> str:
    if row["verdict"] == UNCLEAR:
        return "no verdict"
    if row["contradicted_by"]:
        return "contradicted"
    return "holds" if row["holds"] else "not confirmed"


def _items(data: Result) -> dict[str, Values]:
    """The cards by name, and then the third field."""
    cards: dict[str, Values] = {card["card"]: card for card in data["cards"]}
    return cards | {THIRD_FIELD: data["third_field"]} if data["third_field"] else cards


def _purchase(item: Values) -> Estimate | None:
    return item["purchase"]["margin"]


def _gift(item: Values, stage: Stage = "middle") -> Estimate | None:
    return item["gift"][stage]["margin"]


def _ranking(name: str, title: str, note: str, rows: list[Dot]) -> Dots:
    """A chart of values in thalers, the highest first."""
    rows = ranked(rows, lambda dot: dot.estimate)
    return Dots(name=name, title=title, note=note, rows=rows, unit=GAIN, axis=AXIS)
