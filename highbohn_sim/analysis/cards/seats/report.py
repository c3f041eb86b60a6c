"""Whether the seats are fair, and where their edges come from."""

from collections.abc import Iterator, Sequence
from typing import Literal

from highbohn_sim.analysis.cards.seats import CAUSES, Cause, Experiment, Result, SeatAtPlay
from highbohn_sim.analysis.sections.claims import differ, ranked
from highbohn_sim.analysis.sections.heading import facts_of
from highbohn_sim.analysis.sections.health import in_words, seat_chart, seat_finding, seat_table
from highbohn_sim.report.charts import Dot, Dots
from highbohn_sim.report.parts import Column, CsvRows, DataTable, Finding, Part, Value, named
from highbohn_sim.report.words import FINE_MEAN, GAIN, PERCENT, POINTS, Unit, opponents
from highbohn_sim.words import listed

TITLES: dict[Cause, str] = {
    "extra_turns": "Extra turns",
    "first_pick": "First pick",
    "rest": "The rest",
}
_SOURCES: dict[Cause, str] = {
    "extra_turns": "the number of turns",
    "first_pick": "the pick of the buildings",
    "rest": "neither turns nor the pick of the buildings",
}
MEANINGS = {
    "Extra turns": "The part of a seat's edge that goes when the last round is played to its end.",
    "First pick": "The part that goes when each seat has its own copy of every building to buy, "
    "so that nobody can take a card from another.",
    "The rest": "The edge that is left without either: playing earlier in each round, and any "
    "handicap or starting hand of that seat.",
}
_MARGIN = "In thalers. The margin is the score less the mean of the other seats' scores."
_HABITS: Sequence[Column[SeatAtPlay]] = (
    Column("Seat", lambda row: row["seat"]),
    Column("Turns", lambda row: row["turns"], FINE_MEAN),
    Column("Buildings", lambda row: row["buildings"], FINE_MEAN),
    Column("Margin, in thalers", lambda row: row["lead"], GAIN),
)


def title(data: Result) -> str:
    return "Why a seat leads"


def facts(data: Result) -> str:
    ways = len(data.get("experiments", ()))
    return facts_of(data, f" in each of {ways} ways" if ways > 1 and not data["partial"] else "")


def tables(data: Result) -> CsvRows:
    yield from named("seats", data["seats"])
    yield from named("causes", data["causes"])
    for each in data["experiments"]:
        way = {"equal_turns": each["equal_turns"], "own_markets": each["own_markets"]}
        yield from (("experiments", {**way, **seat}) for seat in each["seats"])


def parts(data: Result) -> Iterator[Part]:
    seats, tolerance = data["seats"], data["seat_tolerance"]
    yield seat_finding(data, seats, tolerance)
    yield from cause_findings(data)
    yield from _remedy(data)
    yield seat_chart(data, seats)
    if _is_split(data):
        yield _cause_chart(data)
        yield _cause_table(
            data, "edge", "edge", POINTS, "In points of win share over a fair share."
        )
    yield seat_table(seats, tolerance)
    yield DataTable.of_values(
        "Win shares in each experiment",
        ["Played", *(f"Seat {seat['seat']}" for seat in seats)],
        (
            [_way(data, each), *(s["win_share"] for s in each["seats"])]
            for each in data["experiments"]
        ),
        PERCENT,
        f"All on the same deals, played by {opponents(data['table'])}.",
    )
    yield DataTable("What each seat gets in a game", seats, _HABITS, is_main=False)
    yield _cause_table(data, "lead", "margin", GAIN, _MARGIN, is_main=False)


def _is_split(data: Result) -> bool:
    return all(data["causes"][0]["edge"].values())


def _way(data: Result, experiment: Experiment) -> str:
    changes = ["equal turns"] * (experiment["equal_turns"] > data["experiments"][0]["equal_turns"])
    changes += ["own markets"] * experiment["own_markets"]
    return f"With {listed(changes)}" if changes else "As the rules are"


def cause_findings(data: Result) -> Iterator[Finding]:
    """For the best seat and the worst, if they are unfair."""
    best, *_, worst = ranked(data["seats"], lambda row: row["edge"])
    for seat, verdict, sign, what in (best, "ahead", 1, "edge"), (worst, "behind", -1, "shortfall"):
        if seat["verdict"] != verdict or not _is_split(data):
            continue
        edge = {
            cause: each for cause, each in data["causes"][seat["seat"] - 1]["edge"].items() if each
        }
        first, *others = sorted(edge, key=lambda cause: -sign * edge[cause].value)
        is_largest = all(differ(edge[first], edge[other], len(edge)) for other in others)
        figures = listed(f"{TITLES[cause].lower()} {POINTS.phrase(edge[cause])}" for cause in edge)
        yield Finding(
            f"The largest part of seat {seat['seat']}'s {what} comes from {_SOURCES[first]}."
            if is_largest
            else f"No one cause is clearly the largest in seat {seat['seat']}'s {what}.",
            f"Its {POINTS.phrase(seat['edge'])} split into {figures}.",
        )


def _remedy(data: Result) -> Iterator[Finding]:
    """Equal turns are a rule that a table can adopt. Own markets are not."""
    as_played, *others = data["experiments"]
    if not any(seat["is_unfair"] for seat in as_played["seats"]):
        return
    for seats in (each["seats"] for each in others if each["games"] and not each["own_markets"]):
        limit = in_words(data["seat_tolerance"])
        shares = listed(PERCENT.cell(seat["win_share"]).text for seat in seats)
        if any(seat["is_unfair"] for seat in seats):
            yield Finding(
                "Equal turns alone do not make the seats fair.",
                f"With game.equal_turns they win {shares}. game.handicap and game.hand can "
                "even out the remainder.",
            )
        elif all(seat["verdict"] == "fair" for seat in seats):
            yield Finding(
                "Equal turns make the seats fair.",
                f"With game.equal_turns they win {shares}, each within {limit} of a fair share.",
            )


def _cause_chart(data: Result) -> Dots:
    return Dots(
        name="seat-causes",
        title="Where each seat's edge comes from",
        note="A seat's three parts add up to its edge over a fair share. Bars are 95% intervals.",
        rows=[
            Dot(f"Seat {row['seat']}: {TITLES[cause].lower()}", row["edge"][cause], TITLES[cause])
            for row in data["causes"]
            for cause in CAUSES
        ],
        kinds=[kind for name in TITLES.values() for kind in ("", name)],  # no up or down arrows
        unit=POINTS,
        axis="Points of win share",
        is_main=True,
    )


def _cause_table(
    data: Result,
    key: Literal["edge", "lead"],
    name: str,
    unit: Unit,
    note: str,
    is_main: bool = True,
) -> DataTable:
    rows: list[list[Value]] = [
        [seat["seat"], seat[key], *(row[key][cause] for cause in CAUSES)]
        for seat, row in zip(data["seats"], data["causes"], strict=True)
    ]
    title, headings = f"Where each seat's {name} comes from", ["Seat", "In all", *TITLES.values()]
    return DataTable.of_values(title, headings, rows, unit, note, is_main)
