"""Charts that lay the buildings out by type, for both `simulate` and `balance`."""

from collections.abc import Callable, Sequence

from highbohn_sim.commands.content.claims import bare
from highbohn_sim.report.charts import Curve, Curves, Panel, Tile
from highbohn_sim.report.parts import Data
from highbohn_sim.report.units import PERCENT, Unit

RANKS = (1, 2, 3, 4)
RANK_LABELS = [f"{rank} card" for rank in RANKS]
DESCRIPTIVE = (
    "The owners' figures only describe them: whoever can afford a card is often ahead already."
)


def by_type(cards: Sequence[Data]) -> dict[str, dict[int, Data]]:
    types: dict[str, dict[int, Data]] = {}
    for card in cards:
        types.setdefault(card["type"], {})[card["rank"]] = card
    return types


def grid_of(cards: Sequence[Data], tile: Callable[[Data], Tile]) -> Data:
    """The rows, columns and tiles of a Grid."""
    types = by_type(cards)
    word = "Price" if all(card["price"] == card["rank"] for card in cards) else "Card"
    return {
        "rows": list(types),
        "columns": [f"{word} {rank}" for rank in RANKS],
        "tiles": [
            [tile(ranks[rank]) if rank in ranks else Tile(None, ()) for rank in RANKS]
            for ranks in types.values()
        ],
    }


def panels_of(
    cards: Sequence[Data], curve: Callable[[str, Data], Curve], unit: Unit
) -> list[Panel]:
    return [
        Panel(name, [curve(RANK_LABELS[rank - 1], card) for rank, card in ranks.items()], unit)
        for name, ranks in by_type(cards).items()
    ]


def purchases_chart(cards: Sequence[Data]) -> Curves:
    def curve(label: str, card: Data) -> Curve:
        tenths = enumerate(card["buys_by_tenth"])
        return Curve(label, [(tenth + 0.5, bare(bought)) for tenth, bought in tenths])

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


def with_uses(cards: Sequence[Data]) -> list[Data]:
    """A card without an ability has no uses to count."""
    return [
        card | {"uses": card["uses_when_owned"]} if card["has_ability"] else card for card in cards
    ]
