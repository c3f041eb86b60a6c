"""Charts that lay the buildings out by type, for both `simulate` and `balance`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypedDict, TypeVar

from highbohn_sim.analysis.results import Building
from highbohn_sim.report.charts import Curve, Curves, Panel, Tile
from highbohn_sim.report.parts import CsvRows
from highbohn_sim.report.words import PERCENT, Unit
from highbohn_sim.stats.estimates import Estimate, exact

Card = TypeVar("Card", bound=Building)

RANKS = (1, 2, 3, 4)
RANK_LABELS = [f"{rank} card" for rank in RANKS]
DESCRIPTIVE = (
    "The owners' figures only describe them: whoever can afford a card is often ahead already."
)


def by_type(cards: Sequence[Card]) -> dict[str, dict[int, Card]]:
    types: dict[str, dict[int, Card]] = {}
    for card in cards:
        types.setdefault(card["type"], {})[card["rank"]] = card
    return types


class Layout(TypedDict):
    rows: list[str]
    columns: list[str]
    tiles: list[list[Tile]]


def grid_of(cards: Sequence[Card], tile: Callable[[Card], Tile]) -> Layout:
    def labelled(card: Card) -> Tile:
        own = tile(card)
        name = [card["name"]] if card["name"] != card["card"] else []
        return replace(own, lines=[*own.lines, *name], about=card["card"])

    types = by_type(cards)
    word = "Price" if all(card["price"] == card["rank"] for card in cards) else "Card"
    return {
        "rows": list(types),
        "columns": [f"{word} {rank}" for rank in RANKS],
        "tiles": [
            [labelled(ranks[rank]) if rank in ranks else Tile(None, ()) for rank in RANKS]
            for ranks in types.values()
        ],
    }


def panels_of(
    cards: Sequence[Card], curve: Callable[[str, Card], Curve], unit: Unit
) -> list[Panel]:
    return [
        Panel(
            name + "".join(map(_own_name, ranks.values())),
            [curve(RANK_LABELS[rank - 1], card) for rank, card in ranks.items()],
            unit,
            [card["card"] for card in ranks.values()],
        )
        for name, ranks in by_type(cards).items()
    ]


def purchases_chart(cards: Sequence[Building]) -> Curves:
    def curve(label: str, card: Building) -> Curve:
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
        labels=RANK_LABELS,
    )


def uses_of(card: Building) -> Estimate | None:
    """A card without an ability has no uses to count."""
    return card["uses_when_owned"] if card["has_ability"] else None


def _own_name(card: Building) -> str:
    return "" if card["name"] == card["card"] else f", {card['rank']}: {card['name']}"


def purchase_rows(cards: Sequence[Building]) -> CsvRows:
    for card in cards:
        for tenth, bought in enumerate(card["buys_by_tenth"], 1):
            yield "buys_by_tenth", {"card": card["card"], "tenth": tenth, "bought": bought}
