"""The game itself: its seats, its length and how close it is."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from highbohn_sim.commands.shared.figures import (
    GameFigures,
    Health,
    TableFigures,
    statistics_of,
)
from highbohn_sim.commands.shared.reporting.claims import known
from highbohn_sim.commands.shared.reporting.headings import table_flags
from highbohn_sim.commands.shared.reporting.seats import (
    seat_chart,
    seat_finding,
    seat_table,
    tolerance_of,
    verdicts_of,
)
from highbohn_sim.commands.shared.results import Heading
from highbohn_sim.commands.shared.seats import UNFAIR
from highbohn_sim.files.shell import shell_command
from highbohn_sim.report.parts import DataTable, Finding, Part, Value
from highbohn_sim.report.units import PERCENT, THALERS


def figure_rows(tables: Sequence[TableFigures]) -> Iterator[list[Value]]:
    """For each statistic that these results hold, its label and then its figure at each table."""
    sections: dict[type, list[Mapping[str, Any]]] = {
        GameFigures: [table["game"] for table in tables],
        Health: [table["health"] for table in tables],
    }
    for section, figures in sections.items():
        statistics = statistics_of(section).items()
        for key, statistic in sorted(statistics, key=lambda each: not each[1].is_shown_first):
            if key in figures[0]:
                yield [statistic.label, *(statistic.unit.cell(each[key]) for each in figures)]


def parts(data: Heading, figures: TableFigures, is_main: bool = True) -> Iterator[Part]:
    health = figures["health"]
    yield about_seats(data, health)
    yield from _closeness(health, figures["game"])
    yield seat_chart(data, health["seats"])
    yield seat_table(health["seats"], tolerance_of(health), is_main)
    headings = "In one game", "Average"
    yield DataTable.of_values("The game", headings, figure_rows([figures]), is_main=is_main)


def about_seats(data: Heading, health: Health) -> Finding:
    seats, tolerance = health["seats"], tolerance_of(health)
    is_unfair = any(verdict in UNFAIR for verdict in verdicts_of(seats, tolerance))
    why = shell_command("seats", *table_flags(data)) if is_unfair else None
    return replace(seat_finding(data, seats, tolerance), command=why)


def _closeness(health: Health, game: GameFigures) -> Iterator[Finding]:
    leader = health["halfway_leader_wins"]
    if leader and leader["high"] - leader["low"] < 0.2:
        yield Finding(
            f"The leader at halfway goes on to win {PERCENT.phrase(leader)} of games.",
            f"A game lasts about {known(game['turns'])['value']:.0f} turns and is won by "
            f"{THALERS.phrase(health['winning_margin'])} on average; the top scores tie in "
            f"{PERCENT.phrase(health['tied_scores'])}.",
        )
