"""Whether the seats are fair."""

from collections.abc import Mapping, Sequence
from typing import Any

from highbohn_sim.commands.shared.figures import Health, Seat, SeatVerdict
from highbohn_sim.commands.shared.options import SEAT_TOLERANCE
from highbohn_sim.commands.shared.reporting.claims import among, ranked
from highbohn_sim.commands.shared.reporting.headings import fair_share
from highbohn_sim.commands.shared.results import Heading
from highbohn_sim.commands.shared.seats import POINT, UNFAIR, judge_seat
from highbohn_sim.report.charts import Dot, Dots
from highbohn_sim.report.parts import Column, DataTable, Finding
from highbohn_sim.report.units import PERCENT, POINTS, THALERS, WHOLE_PERCENT
from highbohn_sim.report.words import listed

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
    widest = max(abs(among(s["edge"], len(seats))[end]) for s in seats for end in ("low", "high"))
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
