"""A study as one document: what its steps find together, and then each step's own report."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from highbohn_sim.analysis.cards.sheets import Judging, card_sheets
from highbohn_sim.analysis.cards.verdicts import BAD, STRONG, stake_of
from highbohn_sim.analysis.reports import report_of, rows_of, wording_of
from highbohn_sim.analysis.results import Entrant, Seat, steps_of
from highbohn_sim.analysis.sections.heading import rules_name
from highbohn_sim.analysis.study import Result
from highbohn_sim.report.charts import Chart, Grid, Tile
from highbohn_sim.report.parts import (
    CardSheet,
    CsvRows,
    Finding,
    Part,
    Report,
    Section,
    with_charts,
)
from highbohn_sim.report.words import FINE_MEAN, POINTS, Unit
from highbohn_sim.stats.estimates import Estimate
from highbohn_sim.words import agreeing, counted, listed

USUAL_PLAYERS = 4
MOST_NAMED = 6  # cards, in a finding
# Whose findings weigh most. Any other command's follow, in the order of the steps.
_WEIGHTIEST = "balance", "seats", "rebalance", "whatif", "guide"
# These charts of a step that is shown in full are saved under a second name.
_SECOND_NAMES = {"limits": "overview-limits", "value-grid": "overview-grid"}


@dataclass(frozen=True)
class Step:
    """A finished step of a study."""

    number: int
    data: Any  # the result of its command
    is_in_full: bool  # the others show only their answer

    @property
    def command(self) -> str:
        return str(self.data["command"])

    @cached_property
    def report(self) -> Report:
        return report_of(self.data)

    @property
    def judgings(self) -> list[Judging]:
        wording = wording_of(self.data)
        return (
            wording.judgings(self.data)
            if self.data["games"] and hasattr(wording, "judgings")
            else []
        )

    @property
    def lineup(self) -> list[Entrant]:
        return self.data.get("ranking") or self.data.get("lineup") or []

    @property
    def seats(self) -> list[Seat]:
        """Empty for a step that has no one table, or a mixed one."""
        if self.command == "balance" and self.data["games"]:
            return list(self.data["health"]["seats"])
        return list(self.data.get("seats", [])) if self.command == "seats" else []

    @property
    def players(self) -> str:
        """The strategies that played, as far as the step got."""
        names = [row["strategy"] for row in self.lineup or self.data.get("contenders", ())]
        names = names or [self.data.get("strategy"), *self.data.get("table", ())]
        return listed(dict.fromkeys(filter(None, names)), most=2)

    @property
    def label(self) -> str:
        words = rules_name(self.data), f"{self.data['players']} players", self.players
        return ", ".join(filter(None, words))


def numbered(results: Sequence[Mapping[str, Any]]) -> list[Step]:
    """Each command's first step with the usual number of players is in full, or else its first."""
    in_full: dict[str, int] = {}
    for number, data in sorted(
        enumerate(results, 1), key=lambda x: x[1]["players"] != USUAL_PLAYERS
    ):
        in_full.setdefault(data["command"], number)
    return [Step(n, data, n in in_full.values()) for n, data in enumerate(results, 1)]


def _steps(data: Result) -> list[Step]:
    shared = {"strategies": data["strategies"], "version": data["version"], "warnings": []}
    return numbered([{**step, **shared} for step in data["steps"]])


def _leading(steps: Sequence[Step]) -> list[Step]:
    order = {command: place for place, command in enumerate(_WEIGHTIEST)}
    shown = (step for step in steps if step.is_in_full and step.data["games"])
    return sorted(shown, key=lambda step: order.get(step.command, len(order)))


def title(data: Result) -> str:
    return data.get("title") or "High Bohn study"


def facts(data: Result) -> str:
    steps = steps_of(data)
    rules = listed(dict.fromkeys(map(rules_name, steps)))
    sizes = listed(map(str, sorted({step["players"] for step in steps})))
    return f"{counted(data['games'], 'game')} of {rules}, {sizes} players, seed {data['seed']}"


def judge(data: Result) -> str | None:
    judges = {each.player for step in _steps(data) for each in step.judgings}
    return judges.pop() if len(judges) == 1 else None


def tables(data: Result) -> CsvRows:
    for step in _steps(data):
        where = {
            "step": step.number,
            "rules": rules_name(step.data),
            "players": step.data["players"],
        }
        for name, row in rows_of(step.data):
            yield name, {**where, **row, "player": row.get("player", step.players)}


def parts(data: Result) -> Iterator[Part]:
    steps = _steps(data)
    leading, every = _leading(steps), dict[str, Judging]()
    for step in sorted(steps, key=lambda step: step.command != "balance"):  # its are the finest
        every |= {each.label: each for each in step.judgings if each.label not in every}
    for place, step in enumerate(leading):
        # The first step may also name its faulty cards, if the others leave room.
        told = step.report.findings[: 1 if place else max(2, 6 - len(leading) - (len(every) > 1))]
        for finding in told:
            source = f"({step.label})" * (finding is told[0])
            yield replace(finding, detail=f"{finding.detail} {source}".strip(), command=None)
        yield from _across_tables(steps) if not place else ()
    for step in leading[:1]:
        report = step.report
        if step.judgings:
            shown = step.judgings[: 1 if step.command == "balance" else 2]
            yield from _sheets(shown, list(every.values()))
        yield from filter(None, [report.next_step, report.table])
        if report.picture:
            yield replace(report.picture, name="overview-answer")
    yield from filter(None, (step.report.handout for step in leading))
    yield Section.of("The steps side by side", _overview(steps))
    yield from map(_chapter, steps)


def _sheets(shown: Sequence[Judging], every: Sequence[Judging]) -> Iterator[CardSheet]:
    """A card that only other rules have gets its verdict under the first of those."""
    sheets = {sheet.card: sheet for sheet in card_sheets(shown, every)}
    for other in every:
        rest = other._replace(cards=[card for card in other.cards if card["card"] not in sheets])
        for sheet in card_sheets([rest], every):
            sheets[sheet.card] = replace(sheet, verdict=f"{sheet.verdict} in {other.rules}")
    return iter(sheets.values())


def _across_tables(steps: Sequence[Step]) -> Iterator[Finding]:
    """From every verdict of `balance`, whoever gave it."""
    judgings = [each for step in steps if step.command == "balance" for each in step.judgings]
    verdicts: dict[str, list[str]] = {}
    for card in (card for each in judgings for card in each.cards):
        verdicts.setdefault(card["card"], []).append(card["verdict"])
    faulty = [card for card, found in verdicts.items() if set(found) & set(BAD)]
    always = [card for card in faulty if verdicts[card] == [STRONG] * len(judgings)]
    if judgings[1:] and faulty:
        names, tables = listed(always, MOST_NAMED) or "No card", f"{len(judgings)} judgings"
        others = len(faulty) - len(always)
        yield Finding(
            f"{names} {agreeing(len(always) or 1, 'is', 'are')} too strong in all {tables}.",
            f"{counted(others, 'other card')} {agreeing(others, 'has', 'have')} a fault "
            "in at least one. The judgings differ in their rules, table size or player.",
        )


def _chapter(step: Step) -> Section:
    def renamed(chart: Chart) -> Chart:
        second = _SECOND_NAMES.get(chart.name, "") * step.is_in_full
        return replace(chart, name=f"step-{step.number:02}-{chart.name}", second_name=second)

    report = step.report
    blocks = [*report.answer, *(report.sections if step.is_in_full else ())]
    blocks.append(Finding("This step alone:", command=report.reproduce))
    title = f"Step {step.number}. {report.title}{' (partial)' * report.is_partial} ({step.label})"
    return Section(title, with_charts(blocks, renamed), report.facts)


def _overview(steps: Sequence[Step]) -> Iterator[Grid]:
    """Each figure is shown as its step measured it, and none is pooled."""
    stakes = {
        f"{step.number}: {each.label}": {card["card"]: stake_of(card) for card in each.cards}
        for step in steps
        for each in step.judgings
        if step.command == "balance"
    }
    note = "The thalers that ride on who gets the card."
    yield from _grid("stakes", "What rides on each card", note, stakes, FINE_MEAN)
    labels = {step.number: f"{step.number}: {step.label}" for step in steps}
    seats = {labels[s.number]: {f"Seat {x['seat']}": x["edge"] for x in s.seats} for s in steps}
    note = "Its wins in 100 games, beyond a fair share."
    yield from _grid("seats", "Each seat's edge", note, seats, POINTS)
    edges = {
        labels[step.number]: {
            row["strategy"]: (won := row["win_share"]) and won.shifted(-1 / step.data["players"])
            for row in step.lineup
        }
        for step in steps
        if step.lineup[1:]
    }
    yield from _grid("strategies", "Each strategy's edge", note, edges, POINTS)


def _grid(
    name: str, title: str, note: str, steps: Mapping[str, Mapping[str, Estimate | None]], unit: Unit
) -> Iterator[Grid]:
    """A column for each step that has figures, if several have."""
    columns = {label: figures for label, figures in steps.items() if figures}
    rows = list(dict.fromkeys(row for figures in columns.values() for row in figures))
    if len(columns) > 1:
        yield Grid(
            name=f"overview-{name}",
            title=f"{title}, step by step",
            note=note,
            rows=rows,
            columns=list(columns),
            tiles=[[Tile.of(each.get(row), unit) for each in columns.values()] for row in rows],
        )
