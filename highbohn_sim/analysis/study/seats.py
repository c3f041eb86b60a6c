"""The seats in a study's overview, for one setting or many."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from highbohn_sim.analysis.cards import seats as experiment
from highbohn_sim.analysis.cards.seats.report import TITLES, cause_findings
from highbohn_sim.analysis.describing import UNFAIR
from highbohn_sim.analysis.sections.claims import known, ranked
from highbohn_sim.analysis.sections.heading import rules_name
from highbohn_sim.analysis.sections.health import (
    MIXED,
    is_mixed,
    seat_chart,
    seat_finding,
    seat_table,
    tolerance_of,
    verdicts_of,
)
from highbohn_sim.analysis.statistics import Seat
from highbohn_sim.analysis.study import Result
from highbohn_sim.analysis.study.settings import USUAL_PLAYERS
from highbohn_sim.report.charts import Grid, Tile
from highbohn_sim.report.parts import DataTable, Finding, Part, Value
from highbohn_sim.report.words import POINTS, WHOLE_PERCENT, opponents
from highbohn_sim.words import listed

SOURCES = ("seats", "balance", "simulate", "tournament")  # the first that a setting has is shown


@dataclass(frozen=True)
class _Table:
    number: int  # of the step
    step: Any
    seats: Sequence[Seat]
    tolerance: float
    is_repeat: bool  # an earlier one has its rules and its size

    @property
    def label(self) -> str:
        who = opponents(self.step["table"]) if self.is_repeat else f"{self.step['players']} players"
        return f"{rules_name(self.step)}, {who}"

    @property
    def verdict(self) -> str:
        verdicts = set(verdicts_of(self.seats, self.tolerance))
        return "unfair" if verdicts & {*UNFAIR} else "fair" if verdicts == {"fair"} else "undecided"


def _tables_of(study: Result) -> list[_Table]:
    """A `seats` step always counts. Another does only for rules and a table size that lack one."""
    found: list[_Table] = []
    shown: set[tuple[str, int]] = set()
    steps: list[tuple[int, Any]] = list(enumerate(study["steps"], 1))
    for command in SOURCES:
        for number, step in steps:
            key = json.dumps(step["rules"]), step["players"]
            is_new = command == "seats" or key not in shown
            if step["command"] == command and step["games"] and is_new:
                judged = step.get("health", step)
                seats, tolerance = judged["seats"], tolerance_of(judged)
                found.append(_Table(number, step, seats, tolerance, key in shown))
                shown.add(key)
    return sorted(found, key=lambda table: table.number)


def seats_across(study: Result) -> Iterator[Part]:
    tables = _tables_of(study)
    if len(tables) == 1:
        yield from _of_one(tables[0])
    elif tables:
        settings = [table for table in tables if not table.is_repeat]
        yield _finding(settings if settings[1:] else tables)
        yield from _edges(tables)
        yield _causes([table for table in tables if table.step["command"] == "seats"])


def _of_one(table: _Table) -> Iterator[Part]:
    yield seat_finding(table.step, table.seats, table.tolerance)
    if table.step["command"] == "seats":
        yield from list(cause_findings(table.step))[:1]
    chart = seat_chart(table.step, table.seats)
    yield replace(chart, name="overview-seats", note=f"From step {table.number}. {chart.note}")
    yield seat_table(table.seats, table.tolerance)


def _finding(tables: list[_Table]) -> Finding:
    verdicts = [table.verdict for table in tables]
    fair = [table.label for table in tables if table.verdict == "fair"]
    caveat = MIXED if any(t.verdict == "fair" and is_mixed(t.step) for t in tables) else ""
    if len(fair) == len(tables):
        return Finding(f"The seats are fair in all {len(tables)} settings.", caveat.strip())
    others = f"The seats are fair for {'; '.join(fair)}.{caveat} " if fair else ""
    if unclear := verdicts.count("undecided"):
        others += f"For {unclear} of the settings, these games cannot tell."
    unfair = [table for table in tables if table.verdict == "unfair"]
    if not unfair:
        return Finding("No setting has a clearly unfair seat.", others.strip())
    best = [ranked(table.seats, lambda row: row["edge"])[0] for table in unfair]
    edges = [known(seat["edge"]).value for seat in best]
    span = " to ".join(dict.fromkeys(map(POINTS.unsigned.number, (min(edges), max(edges)))))
    numbers = " or ".join(map(str, sorted({seat["seat"] for seat in best})))
    return Finding(
        f"Where you sit matters in {len(unfair)} of {len(tables)} settings.",
        f"There, the best is seat {numbers}, with about {span} points more than a fair share of "
        f"wins. {others}".strip(),
    )


def usual_seats(study: Result) -> Iterator[Finding]:
    """Among many settings, why a seat leads in the `seats` step that is nearest to a usual game."""
    tables = _tables_of(study)
    split = [table.step for table in tables if table.step["command"] == "seats"]
    if not (tables[1:] and split):
        return
    usual = min(split, key=lambda step: step["players"] != USUAL_PLAYERS)
    repeats = [
        f" Among {_who(step)} they win {_wins(step)}. {cause.headline}"
        for step in split
        if step is not usual and all(step[key] == usual[key] for key in ("rules", "players"))
        for cause in list(cause_findings(step))[:1] or [Finding("")]
    ]
    for cause in list(cause_findings(usual))[:1]:
        yield Finding(
            f"In the order of play, the seats win {_wins(usual)} of games.",
            f"That is under {rules_name(usual)}, among {_who(usual)}. "
            f"{cause.headline}{''.join(repeats)}".strip(),
        )


def _who(step: experiment.Result) -> str:
    return f"{opponents(step['table'])} players"


def _wins(step: experiment.Result) -> str:
    return listed(WHOLE_PERCENT.cell(seat["win_share"]).text for seat in step["seats"])


def _edges(tables: list[_Table]) -> Iterator[Part]:
    most = max(len(table.seats) for table in tables)
    headings = [f"Seat {seat + 1}" for seat in range(most)]
    edges = [
        [*(seat["edge"] for seat in table.seats), *[None] * (most - len(table.seats))]
        for table in tables
    ]
    note = "In points of win share over a fair share."
    yield Grid(
        name="overview-seats",
        title="Each seat's edge, in each setting",
        note=f"{note} ± gives the 95% interval.",
        rows=[table.label.removesuffix(" players") for table in tables],
        columns=headings,
        tiles=[
            [
                Tile(edge.value, [POINTS.cell(edge).text, POINTS.cell(edge).radius])
                if edge
                else Tile(None, ())
                for edge in row
            ]
            for row in edges
        ],
        unit=POINTS,
        axis="Points of win share",
    )
    rows: list[list[Value]] = [
        [table.label, *row, table.verdict] for table, row in zip(tables, edges, strict=True)
    ]
    steps = listed((str(table.number) for table in tables), len(tables))
    yield DataTable.of_values(
        "Each seat's edge",
        ["Setting", *headings, "Verdict"],
        rows,
        POINTS,
        f"{note} From steps {steps}.",
    )


def _causes(tables: list[_Table]) -> DataTable:
    rows: list[list[Value]] = []
    for table in tables:
        best = ranked(table.seats, lambda row: row["edge"])[0]
        split: experiment.Split = table.step["causes"][best["seat"] - 1]
        rows.append(
            [table.label, f"Seat {best['seat']}", best["edge"], *map(split["edge"].get, TITLES)]
        )
    return DataTable.of_values(
        "Where the best seat's edge comes from",
        ["Setting", "Best", "Edge", *TITLES.values()],
        rows,
        POINTS,
        "In points of win share. The three parts add up to the edge.",
    )
