"""The charts and tables of the cards' values."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Literal

from highbohn_sim.analysis.cards.balance import Card, Misleading, Result
from highbohn_sim.analysis.cards.results import STAGES, Judgement, Stage, TypeStake, Values
from highbohn_sim.analysis.cards.sections import (
    ability_of,
    gain_of,
    limits_chart,
    stake_of,
    text_of,
    verdict_of,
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
from highbohn_sim.analysis.sections.buildings import (
    DESCRIPTIVE,
    RANK_LABELS,
    grid_of,
    panels_of,
    purchases_chart,
    uses_of,
)
from highbohn_sim.analysis.sections.claims import ENOUGH, known, ranked
from highbohn_sim.analysis.sections.heading import fair_share
from highbohn_sim.report.charts import Curve, Curves, Dot, Dots, Grid, Point, Scatter, Tile
from highbohn_sim.report.parts import Column, DataTable, Part, Value
from highbohn_sim.report.words import COUNT, FINE_MEAN, GAIN, PERCENT, POINTS, THALERS, Unit
from highbohn_sim.stats.estimates import Estimate

_AXIS = "Thalers gained on the other players"
_IN_THALERS = "In thalers gained on the other players"
_GIFTS = [f"{stage.capitalize()} gift" for stage in STAGES]
_ORDER = (STRONG, WEAK, BEATEN, OUT_OF_REACH, UNCLEAR, FAIR)
_AT_A_CHANCE = "* The card is seldom bought, so it is measured at the first chance to buy it."
_STANDS_OUT = "stands out"
_FIXES: Sequence[Column[Card]] = (
    Column("Card", lambda row: row["card"]),
    Column("Verdict", verdict_of),
    Column("Reason", lambda row: (row["reason"] or "").replace("text", "ability")),
    Column("Try", lambda row: row["try"], is_command=True),
)
_USE: Sequence[Column[Card]] = (
    Column("Card", lambda row: row["card"]),
    Column("Affordable in", lambda row: row["afford_rate"], PERCENT),
    Column("Bought in", lambda row: row["buy_rate"], PERCENT),
    Column("Owner's uses", uses_of, FINE_MEAN),
    Column("Ability value", lambda row: row["ability"]["margin"], GAIN),
    Column("Owners' win share", lambda row: row["win_share_when_owned"], PERCENT, is_main=False),
    Column("Owners' score", lambda row: row["score_when_owned"], THALERS, is_main=False),
)
_MISLEADING: Sequence[Column[Misleading]] = (
    Column("Card", lambda row: row["card"]),
    Column("Owners' edge", lambda row: row["owners_edge"], POINTS),
    Column("Caused by buying it", lambda row: row["purchase_win_share"], POINTS),
)


def purchase_value(item: Values) -> Estimate | None:
    return item["purchase"]["margin"]


def grant_value(item: Values, stage: Stage = "middle") -> Estimate | None:
    return item["gift"][stage]["margin"]


def often_bought(cards: Iterable[Card]) -> list[Card]:
    return [card for card in cards if card["purchase"]["samples"] >= ENOUGH]


def in_order(cards: Sequence[Card]) -> list[Card]:
    """The faulty ones first, and of each verdict, those with most at stake."""
    return sorted(ranked(cards, stake_of), key=lambda card: _ORDER.index(card["verdict"]))


def card_charts(data: Result) -> Iterator[Part]:
    cards, able = data["cards"], [card for card in data["cards"] if card["has_ability"]]
    if limits := data["limits"]:
        rows = [(_label(card), card) for card in in_order(cards)]
        yield limits_chart(
            "limits", "Every card against the limits", _footnote(cards), rows, limits
        )
    if data["types"][1:]:
        yield replace(_types_chart(data["types"]), axis="Thalers a game", kinds=(_STANDS_OUT,))
    if able:
        gifts = [Dot(card["card"], grant_value(card)) for card in able]
        title, note = "The abilities, from best to worst", "The gift value in mid-game."
        yield from (_value_grid(data), _dots("value-ranking", title, note, gifts), _over_time(able))
    note = (
        "The purchase value: what buyers gained, next to being refused the card and spending their "
        "thalers otherwise."
    )
    purchases = [Dot(name, purchase_value(item)) for name, item in _items(data).items()]
    yield replace(_dots("purchase-ranking", "Was buying it right?", note, purchases), is_main=True)
    yield from (purchases_chart(cards), _against_owners(data))
    if field := data["third_field"]:
        gifts = [Dot(stage.capitalize(), grant_value(field, stage)) for stage in STAGES]
        note = f"As a gift. Its price of {field['price']} does not come back in the score."
        chart = _dots("third-field", "What the third field is worth", note, gifts)
        yield replace(chart, rows=gifts, level=(field["price"], "its price"))


def card_tables(data: Result) -> Iterator[DataTable]:
    cards, items = data["cards"], _items(data)
    yield from (_verdicts_table(data), *_further_tables(data))
    note = "The smallest change that might mend each card: one thaler of price, or one point."
    yield DataTable("What to try", [card for card in cards if card["verdict"] in BAD], _FIXES, note)
    yield DataTable.of_values(
        "What each card is worth",
        ["Card", "Purchase", *_GIFTS, "Too late from"],
        (
            [name, purchase_value(item), *(grant_value(item, s) for s in STAGES), item["too_late"]]
            for name, item in items.items()
        ),
        GAIN,
        f"{_IN_THALERS}. A gift comes too late once it is clearly under {data['tolerance']:g}.",
    )
    note = "The ability value is what the card's ability earned those who bought it, in thalers."
    yield DataTable("How each card is used", cards, _USE, note)
    note = f"In points of win share, over a fair share. {DESCRIPTIVE}"
    yield DataTable("Where owners' wins mislead most", data["misleading"], _MISLEADING, note)
    yield _other_measure("Values in win share, in points", items, "win_share", POINTS)
    yield _other_measure("Values in the player's own score, in thalers", items, "score", GAIN)
    yield _by_purchase_time(items, data["variance_saved"])


def _items(data: Result) -> dict[str, Values]:
    """The cards by name, and then the third field."""
    cards: dict[str, Values] = {card["card"]: card for card in data["cards"]}
    return cards | {"Third field": data["third_field"]} if data["third_field"] else cards


def _dots(name: str, title: str, note: str, rows: list[Dot]) -> Dots:
    """A chart of values in thalers, the highest first."""
    return Dots(
        name=name,
        title=title,
        note=f"{note} Bars are 95% intervals.",
        rows=ranked(rows, lambda dot: dot.estimate),
        unit=GAIN,
        axis=_AXIS,
        level=(0.0, "no gain"),
    )


def _types_chart(types: Sequence[TypeStake]) -> Dots:
    return _dots(
        "type-stakes",
        "How much rides on each type",
        "What a game's buyers of the type gain in all, next to being barred from all its cards. "
        "Two strong cards of one type hide each other, but show here.",
        [Dot(row["type"], row["stake"], _STANDS_OUT * row["stands_out"]) for row in types],
    )


def _value_grid(data: Result) -> Grid:
    return Grid(
        name="value-grid",
        title="What each ability is worth",
        note="The gift value in mid-game, with its 95% interval: what a player gains on the others "
        "when handed the card.",
        **grid_of(data["cards"], _value_tile),
        unit=GAIN,
        axis=_AXIS,
    )


def _value_tile(card: Card) -> Tile:
    granted = grant_value(card)
    if not card["has_ability"] or granted is None:
        return Tile(None, ["", "no data" if card["has_ability"] else "no ability", ""])
    cell = GAIN.cell(granted)
    return Tile(granted.value, [cell.text, cell.radius, ""])


def _over_time(cards: list[Card]) -> Curves:
    def curve(label: str, card: Card) -> Curve:
        return Curve(label, [(sixth + 0.5, y) for sixth, y in enumerate(card["gift_by_sixth"])])

    return Curves(
        name="value-over-time",
        title="What an ability is worth as the game goes on",
        note="The gift value in thalers, for each sixth of the game. Bands are 95% intervals.",
        panels=panels_of(cards, curve, GAIN),
        axis="When the player gets the card",
        ticks={0: "start", 3: "halfway", 6: "end"},
        labels=RANK_LABELS,
    )


def _against_owners(data: Result) -> Scatter:
    misleading = {row["card"] for row in data["misleading"]}
    return Scatter(
        name="value-against-owners",
        title="Owners' wins against measured value",
        note="Upwards: how often a card's owners win. Across: how much of that the purchase "
        "caused. Diamonds mislead most. Crosses are 95% intervals.",
        points=[
            Point(
                card["card"],
                known(card["purchase"]["win_share"]),
                owners,
                card["card"] in misleading,
            )
            for card in often_bought(data["cards"])
            if (owners := card["win_share_when_owned"])
        ],
        units=(POINTS, PERCENT),
        axis="Win share gained by buying it, in points",
        level=fair_share(data),
        diagonal="if the card were the whole cause",
    )


def _verdicts_table(data: Result) -> DataTable:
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


def _further_tables(data: Result) -> Iterator[DataTable]:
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


def _label(card: Judgement) -> str:
    return f"{card['card']} *" if card["seldom_bought"] else card["card"]


def _footnote(cards: Sequence[Judgement]) -> str:
    return f" {_AT_A_CHANCE}" if any(card["seldom_bought"] for card in cards) else ""


def _other_measure(
    title: str, items: dict[str, Values], key: Literal["win_share", "score"], unit: Unit
) -> DataTable:
    rows: list[list[Value]] = [
        [name, item["ability"][key], item["purchase"][key], *(item["gift"][s][key] for s in STAGES)]
        for name, item in items.items()
    ]
    headings = ["Card", "Ability", "Purchase", *_GIFTS]
    return DataTable.of_values(title, headings, rows, unit, is_main=False)


def _by_purchase_time(items: dict[str, Values], variance_saved: float | None) -> DataTable:
    rows: list[list[Value]] = [
        [
            name,
            *(
                each["purchase"]["margin"]
                for each in (*item["by_stage"].values(), item["last_round"])
            ),
            COUNT.cell(item["purchase"]["samples"]),
        ]
        for name, item in items.items()
    ]
    headings = ["Card", *map(str.capitalize, STAGES), "Last round", "Purchases in play"]
    note = f"{_IN_THALERS}. The last round follows the last turn."
    if variance_saved is not None:
        note += (
            f" Pairing the copies saved {PERCENT.number(variance_saved)} of the gifts' variance."
        )
    title = "Purchase value by when it was bought"
    return DataTable.of_values(title, headings, rows, GAIN, note, is_main=False)
