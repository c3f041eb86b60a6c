"""The game itself: its seats, its length and how close it is."""

from collections.abc import Iterator

from highbohn_sim.commands.content.claims import NOTABLE_SHARE, among, ranked
from highbohn_sim.report.charts import Dot, Dots, Level
from highbohn_sim.report.parts import Column, Data, DataTable, Finding, Part, dig
from highbohn_sim.report.units import FINE_MEAN, MEAN, PERCENT, POINTS, THALERS, WHOLE_PERCENT
from highbohn_sim.report.words import listed

FIGURES = (
    ("Turns", "game.turns", MEAN),
    ("Score of a player, in thalers", "game.score", MEAN),
    ("Trades", "game.trades", MEAN),
    ("Gifts", "game.gifts", MEAN),
    ("Third fields bought", "game.third_fields", FINE_MEAN),
    ("Winning margin, in thalers", "health.winning_margin", MEAN),
    ("The halfway leader wins", "health.halfway_leader_wins", PERCENT),
    ("The top scores are tied", "health.tied_scores", PERCENT),
    ("The win is shared", "health.shared_wins", PERCENT),
)


def fair_share(data: Data) -> Level:
    return 1 / data["players"], f"fair share, {WHOLE_PERCENT.number(1 / data['players'])}"


def parts(data: Data, is_main: bool = True) -> Iterator[Part]:
    seats = data["health"]["seats"]
    yield _seat_finding(seats)
    yield from _closeness(data["health"], data["game"])
    yield Dots(
        name="seats",
        title="Does the seat matter?",
        note="Seat 1 plays first. Bars are 95% intervals.",
        rows=[Dot(f"Seat {seat['seat']}", seat["win_share"]) for seat in seats],
        unit=PERCENT,
        axis="Win share",
        level=fair_share(data),
    )
    columns = [
        Column("Seat", "seat"),
        Column("Win share", "win_share", PERCENT),
        Column("Edge, in points", "edge", POINTS),
        Column("Score", "score", THALERS),
    ]
    yield DataTable("Seats", seats, columns, "The edge is over a fair share.", is_main)
    rows = [{"figure": name, "mean": unit.cell(dig(data, path))} for name, path, unit in FIGURES]
    columns = [Column("In one game", "figure"), Column("Average", "mean")]
    yield DataTable("The game", rows, columns, is_main=is_main)


def _unfair_seats(seats: list[Data]) -> list[Data]:
    """Clearly off a fair share, and by enough to matter. The best comes first."""
    return [
        seat
        for seat in ranked(seats, "edge")
        if seat["is_unfair"] and abs(seat["edge"]["value"]) >= NOTABLE_SHARE
    ]


def _seat_finding(seats: list[Data]) -> Finding:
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


def _closeness(health: Data, game: Data) -> Iterator[Finding]:
    leader = health["halfway_leader_wins"]
    if leader and leader["high"] - leader["low"] < 0.2:
        yield Finding(
            f"The leader at halfway goes on to win {PERCENT.phrase(leader)} of games.",
            f"A game lasts about {game['turns']['value']:.0f} turns and is won by "
            f"{THALERS.phrase(health['winning_margin'])} on average; the top scores tie in "
            f"{PERCENT.phrase(health['tied_scores'])}.",
        )
