"""The game itself: its seats, its length and how close it is."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from highbohn_sim.commands.shared.figures import (
    GameFigures,
    Health,
    Seat,
    TableFigures,
    statistics_of,
)
from highbohn_sim.commands.shared.reporting.claims import NOTABLE_SHARE, among, known, ranked
from highbohn_sim.commands.shared.results import Heading
from highbohn_sim.report.charts import Dot, Dots, Level
from highbohn_sim.report.parts import Column, DataTable, Finding, Part, Value
from highbohn_sim.report.units import PERCENT, POINTS, THALERS, WHOLE_PERCENT
from highbohn_sim.report.words import listed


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


def fair_share(data: Heading) -> Level:
    return 1 / data["players"], f"fair share, {WHOLE_PERCENT.number(1 / data['players'])}"


def parts(data: Heading, figures: TableFigures, is_main: bool = True) -> Iterator[Part]:
    seats = figures["health"]["seats"]
    yield _seat_finding(seats)
    yield from _closeness(figures["health"], figures["game"])
    yield Dots(
        name="seats",
        title="Does the seat matter?",
        note="Seat 1 plays first. Bars are 95% intervals.",
        rows=[Dot(f"Seat {seat['seat']}", seat["win_share"]) for seat in seats],
        unit=PERCENT,
        axis="Win share",
        level=fair_share(data),
    )
    columns: list[Column[Seat]] = [
        Column("Seat", lambda row: row["seat"]),
        Column("Win share", lambda row: row["win_share"], PERCENT),
        Column("Edge, in points", lambda row: row["edge"], POINTS),
        Column("Score", lambda row: row["score"], THALERS),
    ]
    yield DataTable("Seats", seats, columns, "The edge is over a fair share.", is_main)
    headings = "In one game", "Average"
    yield DataTable.of_values("The game", headings, figure_rows([figures]), is_main=is_main)


def _unfair_seats(seats: list[Seat]) -> list[Seat]:
    """Clearly off a fair share, and by enough to matter. The best comes first."""
    return [
        seat
        for seat in ranked(seats, lambda row: row["edge"])
        if seat["is_unfair"] and abs(known(seat["edge"])["value"]) >= NOTABLE_SHARE
    ]


def _seat_finding(seats: list[Seat]) -> Finding:
    if unfair := _unfair_seats(seats):
        wins = (f"seat {seat['seat']} wins {PERCENT.phrase(seat['win_share'])}" for seat in unfair)
        fair = WHOLE_PERCENT.number(1 / len(seats))
        return Finding("Where you sit matters.", f"A fair share is {fair}, but {listed(wins)}.")
    widest = max(abs(among(s["edge"], len(seats))[end]) for s in seats for end in ("low", "high"))
    if widest > 5 * NOTABLE_SHARE:
        return Finding("There are too few games to tell whether the seat matters.")
    headline = "The seat hardly matters." if widest < 2 * NOTABLE_SHARE else "No seat stands out."
    limit = POINTS.unsigned.phrase(widest)
    return Finding(headline, f"Every seat is within {limit} of a fair share of wins.")


def _closeness(health: Health, game: GameFigures) -> Iterator[Finding]:
    leader = health["halfway_leader_wins"]
    if leader and leader["high"] - leader["low"] < 0.2:
        yield Finding(
            f"The leader at halfway goes on to win {PERCENT.phrase(leader)} of games.",
            f"A game lasts about {known(game['turns'])['value']:.0f} turns and is won by "
            f"{THALERS.phrase(health['winning_margin'])} on average; the top scores tie in "
            f"{PERCENT.phrase(health['tied_scores'])}.",
        )
