"""The section on the game itself: whether its seats are fair, its length and how close it is."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from highbohn_sim.analysis.describing import POINT, UNFAIR, judge_seat
from highbohn_sim.analysis.results import Heading
from highbohn_sim.analysis.sections.claims import among, known, ranked
from highbohn_sim.analysis.sections.heading import fair_share, table_flags
from highbohn_sim.analysis.statistics import (
    GameFigures,
    Health,
    Seat,
    SeatVerdict,
    TableFigures,
    statistics_of,
)
from highbohn_sim.command.options import SEAT_TOLERANCE
from highbohn_sim.files.names import shell_command
from highbohn_sim.report.charts import Dot, Dots
from highbohn_sim.report.parts import Column, DataTable, Finding, Part, Value
from highbohn_sim.report.words import PERCENT, POINTS, THALERS, WHOLE_PERCENT
from highbohn_sim.words import listed

VAGUE = 0.05  # of the wins: a bound on the seats' edges that is not worth stating
MIXED = " Different strategies played, though, and a gap in skill can hide one between seats."


def tolerance_of(health: Health) -> float:
    return health.get("seat_tolerance", SEAT_TOLERANCE / POINT)


def verdicts_of(seats: Sequence[Seat], tolerance: float) -> list[SeatVerdict]:
    """A run of version 0.1.0 holds none, so its seats are judged here."""
    return [
        seat.get("verdict") or judge_seat(among(seat["edge"], len(seats)), tolerance)
        for seat in seats
    ]


def in_words(tolerance: float) -> str:
    points = f"{tolerance * POINT:g}"
    return f"{points} point{'' if points == '1' else 's'}"


def is_mixed(data: Mapping[str, Any]) -> bool:
    return data["command"] == "tournament" or len(set(data.get("table", ()))) > 1


def seat_finding(data: Heading, seats: Sequence[Seat], tolerance: float) -> Finding:
    verdicts, limit = verdicts_of(seats, tolerance), in_words(tolerance)
    if unfair := [seat for seat, each in zip(seats, verdicts, strict=True) if each in UNFAIR]:
        wins = listed(
            f"seat {seat['seat']} wins {PERCENT.phrase(seat['win_share'])}"
            for seat in ranked(unfair, lambda row: row["edge"])
        )
        fair = WHOLE_PERCENT.number(1 / len(seats))
        return Finding(
            "Where you sit matters.", f"A fair share is {fair}, give or take {limit}, but {wins}."
        )
    if set(verdicts) == {"fair"}:
        caveat = MIXED if is_mixed(data) else ""
        return Finding(
            "The seats are fair.", f"Each is clearly within {limit} of a fair share.{caveat}"
        )
    edges = [among(seat["edge"], len(seats)) for seat in seats]
    widest = max(max(-edge.low, edge.high) for edge in edges)
    if widest > tolerance + VAGUE:
        return Finding("There are too few games to tell whether the seat matters.")
    return Finding(
        "No seat is clearly unfair.",
        f"Each is within {POINTS.unsigned.phrase(widest)} of a fair share. "
        f"To count as fair, it must be clearly within {limit}.",
    )


def seat_chart(data: Heading, seats: Sequence[Seat]) -> Dots:
    return Dots(
        name="seats",
        title="Does the seat matter?",
        note="Seat 1 plays first. Bars are 95% intervals.",
        rows=[Dot(f"Seat {seat['seat']}", seat["win_share"]) for seat in seats],
        unit=PERCENT,
        axis="Win share",
        level=fair_share(data),
    )


def seat_table(seats: Sequence[Seat], tolerance: float, is_main: bool = True) -> DataTable:
    verdicts = verdicts_of(seats, tolerance)
    columns: list[Column[Seat]] = [
        Column("Seat", lambda row: row["seat"]),
        Column("Win share", lambda row: row["win_share"], PERCENT),
        Column("Edge, in points", lambda row: row["edge"], POINTS),
        Column("Score", lambda row: row["score"], THALERS),
        Column("Verdict", lambda row: verdicts[row["seat"] - 1]),
    ]
    note = f"The edge is over a fair share. A fair seat is within {in_words(tolerance)} of it."
    return DataTable("Seats", seats, columns, note, is_main)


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
    if leader and leader.high - leader.low < 0.2:
        yield Finding(
            f"The leader at halfway goes on to win {PERCENT.phrase(leader)} of games.",
            f"A game lasts about {known(game['turns']).value:.0f} turns and is won by "
            f"{THALERS.phrase(health['winning_margin'])} on average; the top scores tie in "
            f"{PERCENT.phrase(health['tied_scores'])}.",
        )
