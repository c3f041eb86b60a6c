"""The tables of the cards' values."""

from collections.abc import Iterator, Sequence
from typing import Literal

from highbohn_sim.commands.balance.report.limits import further_tables, verdict_of, verdicts_table
from highbohn_sim.commands.balance.report.values import (
    grant_value,
    has_limits,
    items_of,
    purchase_value,
)
from highbohn_sim.commands.balance.result import STAGES, Card, Misleading, Result, Stage, Values
from highbohn_sim.commands.balance.verdicts import BAD
from highbohn_sim.commands.shared.reporting.buildings import DESCRIPTIVE, uses_of
from highbohn_sim.report.parts import Column, DataTable, Value
from highbohn_sim.report.units import COUNT, FINE_MEAN, GAIN, PERCENT, POINTS, THALERS, Unit

Item = tuple[str, Values]  # a card or the third field, with its name


_ITEM = Column[Item]("Card", lambda item: item[0])
_FIXES: Sequence[Column[Card]] = (
    Column("Card", lambda row: row["card"]),
    Column("Verdict", verdict_of),
    Column("Purchase", purchase_value, GAIN),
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
    note = "A price one thaler higher or lower is the smallest change that might mend a card."
    fixes = list(_FIXES)
    if has_limits(data):
        fixes[2] = Column("Reason", lambda card: card["reason"])
        note = "The smallest change that might mend each card: one thaler of price, or one point."
        yield from (verdicts_table(data), *further_tables(data))
    yield _summary(data, items)
    yield DataTable("What to try", [card for card in cards if card["verdict"] in BAD], fixes, note)
    yield _timing(data, items)
    note = "The ability value is what the card's text earned those who bought it, in thalers."
    yield DataTable("How each card is used", cards, _USE, note)
    note = f"In points of win share, over a fair share. {DESCRIPTIVE}"
    yield DataTable("Where owners' wins mislead most", data["misleading"], _MISLEADING, note)
    yield _other_measure("Values in win share, in points", items, "win_share", POINTS)
    yield _other_measure("Values in the player's own score, in thalers", items, "score", GAIN)
    yield _by_purchase_time(items, data["variance_saved"])


def _summary(data: Result, items: list[Item]) -> DataTable:
    verdicts = {card["card"]: verdict_of(card) for card in data["cards"]}
    texts = {card["card"]: card["text"] for card in data["cards"]}
    columns: list[Column[Item]] = [
        _ITEM,
        Column("Gift in mid-game", lambda item: grant_value(item[1]), GAIN),
        Column("Purchase", lambda item: purchase_value(item[1]), GAIN),
        Column("Purchase, win points", lambda item: item[1]["purchase"]["win_share"], POINTS),
    ]
    if not has_limits(data):
        columns.append(Column("Verdict", lambda item: verdicts.get(item[0])))
        columns.append(Column("Ability", lambda item: texts.get(item[0]), is_main=False))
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
