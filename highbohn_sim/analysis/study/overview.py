"""A study's steps side by side: the cards, the strategies, the seats and the game's health.

Each figure is shown as its step measured it. Nothing is pooled.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from highbohn_sim.analysis.cards.verdicts import BAD
from highbohn_sim.analysis.study.steps import Step
from highbohn_sim.report.charts import Grid, Tile
from highbohn_sim.report.parts import Column, DataTable, Part
from highbohn_sim.report.words import GAIN, PERCENT, POINTS, THALERS, Unit
from highbohn_sim.stats.estimates import Estimate

VAGUE = 3.0  # thalers: a value whose interval is wider than this gets no colour

Row = Mapping[str, Any]  # a card or a strategy, as its step holds it

# By the names of their charts.
_CARD_VALUES: dict[str, tuple[str, Callable[[Row], Estimate | None]]] = {
    "stakes": ("Stake", lambda card: card["stake"]),
    "values": (
        "Gift value in mid-game",
        lambda card: card["gift"]["middle"]["margin"] if card["has_ability"] else None,
    ),
    "purchases": ("Purchase value", lambda card: card["purchase"]["margin"]),
}
_HEALTH: Sequence[Column[Step]] = (
    Column("Step", lambda step: step.label),
    Column("Score", lambda step: step.data["game"]["score"], THALERS),
    Column("Halfway leader wins", lambda step: step.data["health"]["halfway_leader_wins"], PERCENT),
    Column("Winner's lead", lambda step: step.data["health"]["winning_margin"], THALERS),
)


def overview(steps: Sequence[Step]) -> Iterator[Part]:
    played = [step for step in steps if step.data["games"]]
    yield from _cards([step for step in played if step.command == "balance"])
    yield from _strategies([step for step in played if step.lineup[1:]])
    yield from _seats([step for step in played if step.seats])
    yield DataTable("The health of the game", [s for s in played if s.seats and s.lineup], _HEALTH)


def _cards(steps: Sequence[Step]) -> Iterator[Part]:
    cards = [{card["card"]: card for card in step.data["cards"]} for step in steps]
    labels = [f"Step {step.label}" for step in steps]
    verdicts = _across(cards, _verdict)
    faulty = {name for each in cards for name, card in each.items() if card["verdict"] in BAD}
    yield DataTable.of_values(
        "The cards that any step finds at fault",
        ["Card", *labels],
        ([name, *row] for name, row in verdicts.items() if name in faulty),
    )
    axis = "Thalers gained on the other players"
    for name, (title, read) in _CARD_VALUES.items() if steps[1:] else ():
        values = {card: row for card, row in _across(cards, read).items() if any(row)}
        yield _grid(name, title, values, labels, GAIN, axis)
        rows = ([card, *row] for card, row in values.items())
        yield DataTable.of_values(title, ["Card", *labels], rows, GAIN, f"{axis}.", is_main=False)


def _verdict(card: Row) -> str:
    return f"{card['verdict']}{' (borderline)' if card['borderline'] else ''}"


def _strategies(steps: Sequence[Step]) -> Iterator[Part]:
    lineups = [{row["strategy"]: row for row in step.lineup} for step in steps]
    wins = _across(lineups, lambda row: row["win_share"])
    labels = [f"Step {step.table}" for step in steps]
    rows = ([name, *row] for name, row in wins.items())
    yield DataTable.of_values("Each strategy's win share", ["Strategy", *labels], rows, PERCENT)
    if steps[1:]:
        fair = [1 / step.data["players"] for step in steps]
        edges = {
            name: [won and won.shifted(-share) for won, share in zip(row, fair, strict=True)]
            for name, row in wins.items()
        }
        axis = "Points of win share over a fair share"
        yield _grid("strategies", "Each strategy's edge", edges, labels, POINTS, axis)


def _seats(steps: Sequence[Step]) -> Iterator[Part]:
    most = max((len(step.seats) for step in steps), default=0)
    labels = [f"Seat {seat + 1}" for seat in range(most)]
    edges = {
        step.label: [*(seat["edge"] for seat in step.seats), *[None] * (most - len(step.seats))]
        for step in steps
    }
    title, axis = "Each seat's edge", "Points of win share over a fair share"
    yield _grid("seats", title, edges, labels, POINTS, axis)
    rows = ([label, *row] for label, row in edges.items())
    yield DataTable.of_values(title, ["Step", *labels], rows, POINTS, f"{axis}.")


def _across(steps: Sequence[Mapping[str, Row]], read: Callable[[Row], Any]) -> dict[str, list[Any]]:
    """Each name's figure in each step, or None where the step lacks that name."""
    names = dict.fromkeys(name for rows in steps for name in rows)
    return {name: [read(rows[name]) if name in rows else None for rows in steps] for name in names}


def _grid(
    name: str,
    title: str,
    rows: Mapping[str, Sequence[Estimate | None]],
    columns: Sequence[str],
    unit: Unit,
    axis: str,
) -> Grid:
    def tile(estimate: Estimate | None) -> Tile:
        if estimate is None:
            return Tile(None, ())
        cell, is_vague = unit.cell(estimate), estimate.high - estimate.low > VAGUE
        return Tile(None if is_vague else estimate.value, [cell.text, cell.radius])

    return Grid(
        name=f"overview-{name}",
        title=f"{title}, step by step",
        note="± gives the 95% interval.",
        rows=list(rows),
        columns=columns,
        tiles=[list(map(tile, row)) for row in rows.values()],
        unit=unit,
        axis=axis,
    )
