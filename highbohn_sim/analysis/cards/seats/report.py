"""Whether the seats are fair, and where their edges come from."""

from collections.abc import Iterator

from highbohn_sim.analysis.cards.seats import Cause, Experiment, Result
from highbohn_sim.analysis.sections.claims import differ, known, ranked
from highbohn_sim.analysis.sections.heading import facts_of
from highbohn_sim.analysis.sections.health import seat_chart, seat_finding, seat_table
from highbohn_sim.report.charts import Dot, Dots
from highbohn_sim.report.parts import CsvRows, DataTable, Finding, Part, named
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
MEANINGS = {
    "Extra turns": "The part of a seat's edge that goes when the last round is played to its end.",
    "First pick": "The part that goes when each seat has its own copy of every building to buy, "
    "so that nobody can take a card from another.",
    "The rest": "The edge that is left without either: playing earlier in each round, and any "
    "handicap or starting hand of that seat.",
}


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
    yield from (seat_finding(data, seats, tolerance), seat_chart(data, seats))
    if all(data["causes"][0]["edge"].values()):
        yield from _causes(data)
    yield from _remedy(data)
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
    yield Dots(
        name="seat-causes",
        title="Where each seat's edge comes from",
        note="A seat's three parts add up to its edge over a fair share. Bars are 95% intervals.",
        rows=[
            Dot(f"Seat {seat}: {name.lower()}", causes[cause], name)
            for seat, causes in edges.items()
            for cause, name in TITLES.items()
        ],
        kinds=[kind for name in TITLES.values() for kind in ("", name)],  # no up or down arrows
        unit=POINTS,
        axis="Points of win share",
        is_main=True,
    )
    yield DataTable.of_values(
        "Where each seat's edge comes from",
        ["Seat", "In all", *TITLES.values()],
        ([row["seat"], row["edge"], *map(edges[row["seat"]].get, TITLES)] for row in data["seats"]),
        POINTS,
        "In points of win share over a fair share.",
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
