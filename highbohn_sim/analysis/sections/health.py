"""The section on the game itself: whether its seats are fair, its length and how close it is."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, cast

from highbohn_sim.analysis.describing import POINT, UNFAIR
from highbohn_sim.analysis.results import (
    GameFigures,
    Heading,
    Health,
    Seat,
    TableFigures,
    statistics_of,
)
from highbohn_sim.analysis.sections.claims import among, known, ranked
from highbohn_sim.analysis.sections.heading import fair_share, table_flags
from highbohn_sim.files.names import shell_command
from highbohn_sim.report.charts import Dot, Dots
from highbohn_sim.report.parts import (
    Block,
    Column,
    CsvRows,
    DataTable,
    Finding,
    Section,
    Value,
    without,
)
from highbohn_sim.report.words import PERCENT, POINTS, THALERS, WHOLE_PERCENT
from highbohn_sim.words import listed

VAGUE = 0.05  # of the wins: a bound on the seats' edges that is not worth stating
MIXED = " Different strategies played, though, and a gap in skill can hide one between seats."


def in_words(tolerance: float) -> str:
    points = f"{tolerance * POINT:g}"
    return f"{points} point{'' if points == '1' else 's'}"


def seat_finding(data: Heading, seats: Sequence[Seat], tolerance: float) -> Finding:
    limit = in_words(tolerance)
    if unfair := [seat for seat in seats if seat["verdict"] in UNFAIR]:
        wins = listed(
            f"seat {seat['seat']} wins {PERCENT.phrase(seat['win_share'])}"
            for seat in ranked(unfair, lambda row: row["edge"])
        )
        fair = WHOLE_PERCENT.number(1 / len(seats))
        return Finding("Where you sit matters.", f"A fair share is {fair}, but {wins}.")
    if all(seat["verdict"] == "fair" for seat in seats):
        table = cast("Sequence[str]", data.get("table", ()))
        caveat = MIXED if data["command"] == "tournament" or len(set(table)) > 1 else ""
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
        note="Seat 1 plays first.",
        rows=[Dot(f"Seat {seat['seat']}", seat["win_share"]) for seat in seats],
        unit=PERCENT,
        axis="Share of the wins",
        level=fair_share(data),
    )


def seat_table(seats: Sequence[Seat], tolerance: float) -> DataTable:
    columns: list[Column[Seat]] = [
        Column("Seat", lambda row: row["seat"]),
        Column("Win share", lambda row: row["win_share"], PERCENT),
        Column("Score", lambda row: row["score"], THALERS),
        Column("Verdict", lambda row: row["verdict"]),
    ]
    note = f"A fair seat's share of the wins is within {in_words(tolerance)} of an even one."
    return DataTable.of("Seats", seats, columns, note)


def figure_rows(tables: Sequence[TableFigures]) -> Iterator[list[Value]]:
    """For each statistic, its label and then its figure at each table."""
    sections: dict[type, list[Mapping[str, Any]]] = {
        GameFigures: [table["game"] for table in tables],
        Health: [table["health"] for table in tables],
    }
    for section, figures in sections.items():
        statistics = statistics_of(section).items()
        for key, statistic in sorted(statistics, key=lambda each: not each[1].is_shown_first):
            yield [statistic.label, *(statistic.unit.cell(each[key]) for each in figures)]


def section(data: Heading, figures: TableFigures) -> Section:
    """Other players may find other seats ahead, so it sends its reader to `seats`."""
    health = figures["health"]
    seats, command = health["seats"], shell_command("seats", *table_flags(data))
    found = seat_finding(data, seats, health["seat_tolerance"])
    headline = f"Among these players, {found.headline[0].lower()}{found.headline[1:]}"
    is_unfair = any(seat["verdict"] in UNFAIR for seat in seats)
    blocks: list[Block] = [
        Finding(headline, found.detail, command if is_unfair else None),
        *_closeness(health, figures["game"]),
        seat_chart(data, seats),
        DataTable.of_values("The game", ["In one game", "Average"], figure_rows([figures])),
    ]
    return Section.of("The seats, and the game as a whole", blocks)


def _closeness(health: Health, game: GameFigures) -> Iterator[Finding]:
    leader = health["halfway_leader_wins"]
    if leader and leader.high - leader.low < 0.2:
        yield Finding(
            f"The leader at halfway goes on to win {PERCENT.phrase(leader)} of games.",
            f"A game lasts about {known(game['turns']).value:.0f} turns and is won by "
            f"{THALERS.phrase(health['winning_margin'])} on average; the top scores tie in "
            f"{PERCENT.phrase(health['tied_scores'])}.",
        )


def health_rows(figures: TableFigures, **which: str) -> CsvRows:
    yield from (("seats", {**which, **seat}) for seat in figures["health"]["seats"])
    yield "game", {**which, **figures["game"]}
    yield "health", {**which, **without(figures["health"], "seats")}
