"""A study as one document: each step's leading findings and charts, an overview, then the steps."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from highbohn_sim.analysis.cards.verdicts import BAD
from highbohn_sim.analysis.reports import report_of, rows_of
from highbohn_sim.analysis.results import Entrant, Seat, steps_of
from highbohn_sim.analysis.sections.claims import ranked
from highbohn_sim.analysis.sections.heading import rules_name
from highbohn_sim.analysis.study import Result
from highbohn_sim.report.charts import Chart, Grid, Tile
from highbohn_sim.report.parts import Column, CsvRows, DataTable, GameToWatch, Part, Report, Watch
from highbohn_sim.report.words import GAIN, PERCENT, POINTS, THALERS, Unit
from highbohn_sim.stats.estimates import Estimate
from highbohn_sim.words import counted, listed

USUAL_PLAYERS = 4
LEADING_FINDINGS = 5  # of a step that is shown in full; any other gives one

# These charts of a step stand in the overview, and are saved under a second name.
_IN_OVERVIEW = {
    ("whatif", "edition"): "overview-{step:02}-edition",
    ("whatif", "seats"): "overview-{step:02}-seats",
    ("compare", "habits"): "overview-{step:02}-habits",
}
_IN_OVERVIEW_IF_IN_FULL = {
    ("balance", "limits"): "overview-limits",
    ("balance", "value-grid"): "overview-grid",
}

MEANINGS: dict[str, str] = {}  # the steps bring their own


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


@dataclass(frozen=True)
class Step:
    """A finished step of a study."""

    number: int
    data: Any  # the result of its command
    is_in_full: bool  # the others show only their main charts and tables

    @property
    def command(self) -> str:
        return str(self.data["command"])

    @property
    def lineup(self) -> list[Entrant]:
        return self.data.get("ranking") or self.data.get("lineup") or []

    @property
    def seats(self) -> list[Seat]:
        """Empty for a step that compares rule sets or strategies, which has no one table."""
        if self.command == "seats":
            return list(self.data["seats"])
        is_one_table = self.command in ("simulate", "tournament", "balance")
        return list(self.data["health"]["seats"]) if is_one_table else []

    @property
    def table(self) -> str:
        """As in "2: cognac, 4 players"."""
        return f"{self.number}: {rules_name(self.data)}, {self.data['players']} players"

    @property
    def players(self) -> str:
        """The strategies that played, as far as the step got."""
        names = [row["strategy"] for row in self.lineup or self.data.get("contenders", ())]
        names = names or [self.data.get("strategy"), *self.data.get("table", ())]
        return listed(dict.fromkeys(filter(None, names)), most=2)

    @property
    def label(self) -> str:
        return ", ".join(filter(None, [self.table, self.players]))


def numbered(results: Sequence[Mapping[str, Any]]) -> list[Step]:
    """Each command's first step with the usual number of players is in full, or else its first."""
    in_full: dict[str, int] = {}
    for number, data in sorted(enumerate(results, 1), key=lambda each: _is_unusual(each[1])):
        in_full.setdefault(data["command"], number)
    return [Step(n, data, n in in_full.values()) for n, data in enumerate(results, 1)]


def game_to_watch(steps: Sequence[Step]) -> GameToWatch | None:
    """A typical win of the strongest strategy, at the table that is nearest to a usual one."""
    shown = (step for step in steps if step.is_in_full)
    for step in sorted(shown, key=lambda step: (_is_unusual(step.data), not step.lineup[1:])):
        for row in ranked(step.lineup, lambda row: row["win_share"]):
            if game := row["portrait"]["typical_win"]:
                rank = ", which wins most often" if step.lineup[1:] else ""
                text = f"A typical win for {row['strategy']}{rank}. It scores {game['score']}."
                return GameToWatch(text, Watch(game["command"]))
    return None


def _is_unusual(data: Mapping[str, Any]) -> bool:
    return bool(data["players"] != USUAL_PLAYERS)


def title(data: Result) -> str:
    return data.get("title") or "High Bohn study"


def facts(data: Result) -> str:
    steps = steps_of(data)
    rules = listed(dict.fromkeys(map(rules_name, steps)))
    sizes = listed(map(str, sorted({step["players"] for step in steps})))
    return f"{counted(data['games'], 'game')} of {rules}, {sizes} players, seed {data['seed']}"


def tables(data: Result) -> CsvRows:
    for number, step in enumerate(data["steps"], 1):
        where = {"step": number, "rules": step["rules"]["name"], "players": step["players"]}
        yield from ((name, {**where, **row}) for name, row in rows_of(step))


def parts(data: Result) -> Iterator[Part]:
    steps = numbered(data["steps"])
    shared = {"strategies": data["strategies"], "version": data["version"], "warnings": []}
    for step in steps:
        yield from _step_parts(step, report_of({**step.data, **shared}))
    yield from _overview(steps)
    if game := game_to_watch(steps):
        yield game


def _step_parts(step: Step, report: Report) -> Iterator[Part]:
    """What the step adds to the opening, and then its chapter."""
    source = f"From step {step.label}."
    for finding in report.findings[: LEADING_FINDINGS if step.is_in_full else 1]:
        yield replace(finding, detail=f"{finding.detail} {source}".strip())
    second_names = _IN_OVERVIEW | (_IN_OVERVIEW_IF_IN_FULL if step.is_in_full else {})
    left: list[Chart] = []
    for own in report.charts:
        chart = replace(
            own,
            name=f"step-{step.number:02}-{own.name}",
            second_name=second_names.get((step.command, own.name), "").format(step=step.number),
            note=f"{own.note} {source}",
            opens=own.opens and step.command == "balance",
        )
        if chart.second_name or (step.is_in_full and chart.is_main):
            yield chart
        else:
            left.append(chart)
    if step.is_in_full and report.guide:
        yield report.guide
    chapter = replace(
        report, charts=left, facts=", ".join(filter(None, [report.facts, step.players]))
    )
    yield chapter if step.is_in_full else chapter.shortened()


def _overview(steps: Sequence[Step]) -> Iterator[Part]:
    """The steps side by side. Each figure is shown as its step measured it, and none is pooled."""
    played = [step for step in steps if step.data["games"]]
    yield from _cards([step for step in played if step.command == "balance"])
    yield from _strategies([step for step in played if step.lineup[1:]])
    yield from _seats([step for step in played if step.seats])
    columns: list[Column[Step]] = [
        Column("Step", lambda step: step.label),
        Column("Score", lambda step: step.data["game"]["score"], THALERS),
        Column("Halfway leader wins", lambda s: s.data["health"]["halfway_leader_wins"], PERCENT),
        Column("Winner's lead", lambda step: step.data["health"]["winning_margin"], THALERS),
    ]
    yield DataTable("The health of the game", [s for s in played if s.seats and s.lineup], columns)


def _cards(steps: Sequence[Step]) -> Iterator[Part]:
    cards = [{card["card"]: card for card in step.data["cards"]} for step in steps]
    labels = [f"Step {step.label}" for step in steps]
    verdicts = _across(cards, lambda card: card["verdict"] + " (borderline)" * card["borderline"])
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
