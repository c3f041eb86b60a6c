"""The charts and tables of the cards' values."""

from collections.abc import Iterator, Sequence
from typing import Literal

from highbohn_sim.analysis.cards.balance import Misleading, Result, ThirdField
from highbohn_sim.analysis.cards.results import STAGES, Card, Stage, Values
from highbohn_sim.analysis.cards.sections import (
    further_tables,
    grant_value,
    limits_chart,
    often_bought,
    purchase_value,
    types_chart,
    verdict_of,
    verdicts_table,
)
from highbohn_sim.analysis.cards.verdicts import BAD
from highbohn_sim.analysis.sections.buildings import (
    DESCRIPTIVE,
    RANK_LABELS,
    grid_of,
    panels_of,
    purchases_chart,
    uses_of,
)
from highbohn_sim.analysis.sections.claims import known, ranked
from highbohn_sim.analysis.sections.heading import fair_share
from highbohn_sim.report.charts import Curve, Curves, Dot, Dots, Grid, Point, Scatter, Tile
from highbohn_sim.report.parts import Column, DataTable, Part, Value
from highbohn_sim.report.words import COUNT, FINE_MEAN, GAIN, PERCENT, POINTS, THALERS, Unit

_LEAD_AXIS = "Thalers gained on the other players"


def card_charts(data: Result) -> Iterator[Part]:
    cards = data["cards"]
    able = [card for card in cards if card["has_ability"]]
    yield limits_chart(data)
    if data["types"][1:]:
        yield types_chart(data["types"])
    if able:
        yield from (value_grid(data), _ranking(able), _over_time(able))
    yield from (_purchases(data), purchases_chart(cards), _against_owners(data))
    if data["third_field"]:
        yield _third_field(data["third_field"])


def items_of(data: Result) -> dict[str, Values]:
    """The cards by name, and then the third field."""
    cards: dict[str, Values] = {card["card"]: card for card in data["cards"]}
    return cards | {"Third field": data["third_field"]} if data["third_field"] else cards


def _value_tile(card: Card) -> Tile:
    granted = grant_value(card)
    if not card["has_ability"] or granted is None:
        return Tile(None, ["", "no data" if card["has_ability"] else "no ability", ""])
    cell = GAIN.cell(granted)
    return Tile(granted.value, [cell.text, cell.radius, ""])


def value_grid(data: Result) -> Grid:
    return Grid(
        name="value-grid",
        title="What each ability is worth",
        note="The gift value in mid-game, with its 95% interval: what a player gains on the others "
        "when handed the card.",
        **grid_of(data["cards"], _value_tile),
        unit=GAIN,
        axis=_LEAD_AXIS,
    )


def _ranking(cards: list[Card]) -> Dots:
    return Dots(
        name="value-ranking",
        title="The abilities, from best to worst",
        note="The gift value in mid-game. Bars are 95% intervals.",
        rows=[Dot(card["card"], grant_value(card)) for card in ranked(cards, grant_value)],
        unit=GAIN,
        axis=_LEAD_AXIS,
        level=(0.0, "worthless"),
    )


def _purchases(data: Result) -> Dots:
    purchases = [Dot(name, purchase_value(item)) for name, item in items_of(data).items()]
    return Dots(
        name="purchase-ranking",
        title="Was buying it right?",
        note="The purchase value: what buyers gained, next to being refused the card and "
        "spending their thalers otherwise. Bars are 95% intervals.",
        rows=ranked(purchases, lambda dot: dot.estimate),
        unit=GAIN,
        axis=_LEAD_AXIS,
        level=(0.0, "no gain"),
        is_main=True,
    )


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


def _third_field(field: ThirdField) -> Dots:
    return Dots(
        name="third-field",
        title="What the third field is worth",
        note=f"As a gift. Its price of {field['price']} does not come back in the score. "
        "Bars are 95% intervals.",
        rows=[Dot(stage.capitalize(), grant_value(field, stage)) for stage in STAGES],
        unit=GAIN,
        axis=_LEAD_AXIS,
        level=(field["price"], "its price"),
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


Item = tuple[str, Values]  # a card or the third field, with its name


_ITEM = Column[Item]("Card", lambda item: item[0])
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
_IN_THALERS = "In thalers gained on the other players"


def card_tables(data: Result) -> Iterator[DataTable]:
    cards, items = data["cards"], list(items_of(data).items())
    yield from (verdicts_table(data), *further_tables(data), _summary(data, items))
    note = "The smallest change that might mend each card: one thaler of price, or one point."
    yield DataTable("What to try", [card for card in cards if card["verdict"] in BAD], _FIXES, note)
    yield _timing(data, items)
    note = "The ability value is what the card's ability earned those who bought it, in thalers."
    yield DataTable("How each card is used", cards, _USE, note)
    note = f"In points of win share, over a fair share. {DESCRIPTIVE}"
    yield DataTable("Where owners' wins mislead most", data["misleading"], _MISLEADING, note)
    yield _other_measure("Values in win share, in points", items, "win_share", POINTS)
    yield _other_measure("Values in the player's own score, in thalers", items, "score", GAIN)
    yield _by_purchase_time(items, data["variance_saved"])


def _summary(data: Result, items: list[Item]) -> DataTable:
    columns: list[Column[Item]] = [
        _ITEM,
        Column("Gift in mid-game", lambda item: grant_value(item[1]), GAIN),
        Column("Purchase", lambda item: purchase_value(item[1]), GAIN),
        Column("Purchase, win points", lambda item: item[1]["purchase"]["win_share"], POINTS),
    ]
    note = f"{_IN_THALERS}, when {data['strategy']} plays every seat."
    return DataTable("What each card is worth", items, columns, note)


def _timing(data: Result, items: list[Item]) -> DataTable:
    def column(stage: Stage) -> Column[Item]:
        return Column(stage.capitalize(), lambda item: grant_value(item[1], stage), GAIN)

    blank = {card["card"] for card in data["cards"] if not card["has_ability"]}
    too_late = Column[Item]("Too late from", lambda item: item[1]["too_late"])
    return DataTable(
        "Gift value as the game goes on",
        [item for item in items if item[0] not in blank],
        [_ITEM, *map(column, STAGES), too_late],
        f"{_IN_THALERS}. It is too late once that is clearly under {data['tolerance']:g}.",
    )


def _other_measure(
    title: str, items: list[Item], key: Literal["win_share", "score"], unit: Unit
) -> DataTable:
    def row(name: str, item: Values) -> list[Value]:
        gains = item["ability"], item["purchase"], *(item["gift"][stage] for stage in STAGES)
        return [name, *(gain[key] for gain in gains)]

    headings = ["Card", "Ability", "Purchase", *(f"{s.capitalize()} gift" for s in STAGES)]
    return DataTable.of_values(title, headings, (row(*item) for item in items), unit, is_main=False)


def _by_purchase_time(items: list[Item], variance_saved: float | None) -> DataTable:
    def column(stage: Stage) -> Column[Item]:
        return Column(
            stage.capitalize(), lambda item: item[1]["by_stage"][stage]["purchase"]["margin"], GAIN
        )

    columns: list[Column[Item]] = [
        _ITEM,
        *map(column, STAGES),
        Column("Last round", lambda item: item[1]["last_round"]["purchase"]["margin"], GAIN),
        Column("Purchases in play", lambda item: item[1]["purchase"]["samples"], COUNT),
    ]
    note = f"{_IN_THALERS}. The last round follows the last turn."
    if variance_saved is not None:
        note += (
            f" Pairing the copies saved {PERCENT.number(variance_saved)} of the gifts' variance."
        )
    return DataTable("Purchase value by when it was bought", items, columns, note, is_main=False)
