"""Charts that lay the buildings out by type, for both `simulate` and `balance`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from highbohn_sim.analysis.results import Building
from highbohn_sim.report.charts import Curve, Curves, Grid, Panel, Tile
from highbohn_sim.report.parts import CsvRows
from highbohn_sim.report.words import PERCENT, Unit
from highbohn_sim.stats.estimates import exact

Card = TypeVar("Card", bound=Building)

RANKS = (1, 2, 3, 4)


def by_type(cards: Sequence[Card]) -> dict[str, dict[int, Card]]:
    types: dict[str, dict[int, Card]] = {}
    for card in cards:
        types.setdefault(card["type"], {})[card["rank"]] = card
    return types


def grid_of(
    name: str, title: str, note: str, cards: Sequence[Card], tile: Callable[[Card], Tile]
) -> Grid:
    def labelled(card: Card) -> Tile:
        own = tile(card)
        return replace(own, lines=[*own.lines, *[card["name"]] * (card["name"] != card["card"])])

    types = by_type(cards)
    word = "Price" if all(card["price"] == card["rank"] for card in cards) else "Card"
    return Grid(
        name=name,
        title=title,
        note=note,
        rows=list(types),
        columns=[f"{word} {rank}" for rank in RANKS],
        tiles=[
            [labelled(ranks[rank]) if rank in ranks else Tile(None, ()) for rank in RANKS]
            for ranks in types.values()
        ],
    )


def panels_of(
    cards: Sequence[Card], curve: Callable[[Card, str], Curve], unit: Unit
) -> list[Panel]:
    return [
        Panel(
            name + "".join(map(_own_name, ranks.values())),
            [curve(card, f"the {rank} card") for rank, card in ranks.items()],
            unit,
        )
        for name, ranks in by_type(cards).items()
    ]


def purchases_chart(cards: Sequence[Building]) -> Curves:
    def curve(card: Building, label: str) -> Curve:
        tenths = enumerate(card["buys_by_tenth"])
        return Curve(label, [(tenth + 0.5, exact(bought)) for tenth, bought in tenths])

    return Curves(
        name="purchases-over-time",
        title="When each card is bought",
        note="The share of games with a purchase in each tenth of the game. "
        "The last point is the buying round after the last turn.",
        panels=panels_of(cards, curve, PERCENT),
        axis="Course of the game",
        ticks={0: "start", 5: "halfway", 10.5: "end"},
    )


def _own_name(card: Building) -> str:
    return "" if card["name"] == card["card"] else f", {card['rank']}: {card['name']}"


def purchase_rows(cards: Sequence[Building]) -> CsvRows:
    for card in cards:
        for tenth, bought in enumerate(card["buys_by_tenth"], 1):
            yield "buys_by_tenth", {"card": card["card"], "tenth": tenth, "bought": bought}
