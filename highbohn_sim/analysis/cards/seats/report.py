"""Whether the seats are fair, and where their edges come from."""

from collections.abc import Iterator

from highbohn_sim.analysis.cards.seats import Cause, Experiment, Result
from highbohn_sim.analysis.sections.claims import differ, known, ranked
from highbohn_sim.analysis.sections.heading import facts_of, table_flags
from highbohn_sim.analysis.sections.health import seat_chart, seat_finding, seat_table
from highbohn_sim.files.names import shell_command
from highbohn_sim.report.charts import Dot, Dots
from highbohn_sim.report.parts import CsvRows, DataTable, Finding, NextStep, Part, Section, named
from highbohn_sim.report.words import PERCENT, POINTS, opponents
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


def title(data: Result) -> str:
    return "Are the seats fair?"


def facts(data: Result) -> str:
    ways = len(data.get("experiments", ()))
    return facts_of(data, f" in each of {ways} ways" if ways > 1 and not data["partial"] else "")


def judge(data: Result) -> str | None:
    return data["table"][0] if len(set(data["table"])) == 1 else None


def tables(data: Result) -> CsvRows:
    yield from named("seats", data["seats"])
    yield from named("causes", data["causes"])
    for each in data["experiments"]:
        way = {"equal_turns": each["equal_turns"], "own_markets": each["own_markets"]}
        yield from (("experiments", {**way, **seat}) for seat in each["seats"])


def parts(data: Result) -> Iterator[Part]:
    seats, tolerance = data["seats"], data["seat_tolerance"]
    yield from (seat_finding(data, seats, tolerance), seat_chart(data, seats))
    if all(data["causes"][0]["edge"].values()):
        yield from _causes(data)
    yield from _remedy(data)
    yield seat_table(seats, tolerance)
    flags = table_flags(data)
    if any(seat["is_unfair"] for seat in seats):
        yield NextStep("To even them out", shell_command("rebalance", *flags, "--lever", "seats"))
    yield NextStep("To judge the cards too", shell_command("balance", *flags))
    experiments = DataTable.of_values(
        "Win shares in each experiment",
        ["Played", *(f"Seat {seat['seat']}" for seat in seats)],
        (
            [_way(data, each), *(s["win_share"] for s in each["seats"])]
            for each in data["experiments"]
        ),
        PERCENT,
        f"All on the same deals, played by {opponents(data['table'])}.",
    )
    yield Section.of("Where the edges come from", [_causes_chart(data), experiments])


def _causes(data: Result) -> Iterator[Part]:
    edges = {row["seat"]: row["edge"] for row in data["causes"]}
    best, *_, worst = ranked(data["seats"], lambda row: row["edge"])
    for seat, verdict, sign, what in (best, "ahead", 1, "edge"), (worst, "behind", -1, "shortfall"):
        edge = {cause: known(each) for cause, each in edges[seat["seat"]].items()}
        first, *others = sorted(edge, key=lambda cause: -sign * edge[cause].value)
        is_largest = all(differ(edge[first], edge[other], len(edge)) for other in others)
        if seat["verdict"] == verdict and is_largest:
            yield Finding(
                f"The largest part of seat {seat['seat']}'s {what} comes from {_SOURCES[first]}.",
                f"That makes {POINTS.phrase(edge[first])} of its {POINTS.phrase(seat['edge'])}.",
            )


def _causes_chart(data: Result) -> Dots:
    return Dots(
        name="seat-causes",
        title="Each seat's extra wins, by cause",
        note="“Extra turns” is the part that goes when the last round is played to its end. "
        "“First pick” goes when each seat has its own copy of every building to buy.",
        rows=[
            Dot(f"Seat {row['seat']}: {name.lower()}", row["edge"][cause], name)
            for row in data["causes"]
            for cause, name in TITLES.items()
        ],
        kinds=[kind for name in TITLES.values() for kind in ("", name)],  # no up or down arrows
        unit=POINTS,
        axis="Extra wins in 100 games",
    )


def _remedy(data: Result) -> Iterator[Finding]:
    """Equal turns are a rule that a table can adopt. Own markets are not."""
    if not any(seat["is_unfair"] for seat in data["seats"]):
        return
    for seats in (each["seats"] for each in data["experiments"][1:] if not each["own_markets"]):
        if any(seat["is_unfair"] for seat in seats):
            more = "Add game.handicap or game.hand to game.equal_turns."
            yield Finding("Equal turns alone do not make the seats fair.", more)
        elif all(seat["verdict"] == "fair" for seat in seats):
            yield Finding("Equal turns make the seats fair.", "The rule is game.equal_turns.")


def _way(data: Result, experiment: Experiment) -> str:
    changes = ["equal turns"] * (experiment["equal_turns"] > data["experiments"][0]["equal_turns"])
    changes += ["own markets"] * experiment["own_markets"]
    return f"With {listed(changes)}" if changes else "As the rules are"
