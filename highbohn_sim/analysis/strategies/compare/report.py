"""The verdict on two strategies, how it was reached, and the habits in which they differ."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from highbohn_sim.analysis.sections.claims import known
from highbohn_sim.analysis.sections.heading import table_flags
from highbohn_sim.analysis.sections.lineup import difference_in_wins, duel_parts, duel_rows
from highbohn_sim.analysis.strategies.compare import Contrast, Result
from highbohn_sim.analysis.strategies.compare.behaviour import LARGE, SHARES, SMALL
from highbohn_sim.files.names import shell_command
from highbohn_sim.report.charts import Curve, Curves, Dot, Dots, Panel
from highbohn_sim.report.parts import (
    Block,
    Column,
    CsvRows,
    DataTable,
    Finding,
    NextStep,
    Part,
    Section,
    named,
)
from highbohn_sim.report.words import FINE_MEAN, PERCENT, POINTS, Cell, Unit
from highbohn_sim.words import counted

# Each with what it says of the tolerance.
_VERDICTS = {
    "better": ("{a} is better than {b}.", "A gap of up to {} would count as none."),
    "worse": ("{a} is worse than {b}.", "A gap of up to {} would count as none."),
    "equivalent": ("{a} and {b} are equivalent.", "A gap of up to {} counts as none."),
    "undecided": (
        "It is undecided whether {a} is better than {b}.",
        "More games may show whether the gap is over {}.",
    ),
}
MOST_SHOWN = 5  # habits of each kind, or the many cards would crowd out the rest
SIZE = Unit(1, signed=True)


# What the habits of each kind are called. The braces take a card or a bean.
_LABELS = {
    "buying": {
        "buildings": "Buildings a game",
        "price": "Price paid for a building",
        "first_building_at": "Moment of the first building",
        "third_field": "Buys the third field",
        "third_field_at": "Moment of the third field",
        "buys": "Buys {}",
        "buys_at": "Moment of {}",
    },
    "planting and harvesting": {
        "harvests": "Harvests a game",
        "harvest_size": "Beans a harvest",
        "harvest_thalers": "Thalers a harvest",
        "barren_harvests": "Harvests that earn nothing",
        "small_harvests": f"Harvests of up to {SMALL} beans",
        "large_harvests": f"Harvests of {LARGE} beans or more",
        "earns": "Thalers from {}",
        "hand_size": "Hand as its turn starts",
        "planted_from_hand": "Planted from the hand a turn",
    },
    "trading": {
        "trades": "Trades a game",
        "gifts_given": "Gifts given a game",
        "gifts_taken": "Gifts taken a game",
        "vetoes": "Vetoes a game",
        "got_on_own_turns": "Cards got on its own turns",
        "gave_on_own_turns": "Cards given on its own turns",
        "got_on_other_turns": "Cards got on rivals' turns",
        "gave_on_other_turns": "Cards given on rivals' turns",
    },
}
_KINDS = {habit: kind for kind, labels in _LABELS.items() for habit in labels}


def title(data: Result) -> str:
    """A strategy goes by its name, and not by its path, once the run has results."""
    names = [each["strategy"] for each in data.get("contenders", [])]
    a, b = names or (data["options"]["a"], data["options"]["b"])
    return f"Is {a} better than {b}?"


def tables(data: Result) -> CsvRows:
    yield from duel_rows(data)
    yield from named("course", data["course"])
    yield from named("habits", data["habits"])


def parts(data: Result) -> Iterator[Part]:
    a, b = (each["strategy"] for each in data["contenders"])
    verdict, reason = _VERDICTS[data["verdict"]]
    yield Finding(
        verdict.format(a=a, b=b),
        f"{difference_in_wins(data)} {reason.format(POINTS.unsigned.phrase(data['tolerance']))}",
    )
    yield from (*_differences(data, a, b), *duel_parts(data, data), _review(data, a, b))
    yield Section.of("How they play differently", _habits(data, a, b))
    yield Section.of("How the comparison went", [_course(data, a, b)])


def _review(data: Result, a: str, b: str) -> NextStep:
    options = data["options"]
    loser, judge = ("b", "a") if data["verdict"] == "better" else ("a", "b")
    against = [word for each in options["against"] for word in ("--against", each)]
    words = options[loser], "--judge", options[judge], *against, *table_flags(data)
    purpose = f"To see where {a if loser == 'a' else b} loses its thalers"
    return NextStep(purpose, shell_command("review", *words))


def _course(data: Result, a: str, b: str) -> Curves:
    looks = [look for look in data["course"] if look["difference"]]
    points = [(math.log10(look["games"]), look["difference"]) for look in looks]
    rounds = (step * 10**power for power in range(13) for step in (1, 3))
    counts = [look["games"] for look in looks]
    marked = [games for games in rounds if counts and counts[0] <= games <= counts[-1]] or counts
    tolerance = data["tolerance"]
    return Curves(
        name="comparison",
        title="How the comparison went",
        note=f"The win share of {a} less that of {b}, in points. The band is a 95% interval "
        "that holds however often one looks.",
        panels=[Panel("", [Curve("", points)], POINTS)],
        axis="Games played, on a logarithmic scale",
        ticks={math.log10(games): f"{games:,}" for games in marked},
        levels=[(0.0, ""), (tolerance, "tolerance"), (-tolerance, "tolerance")],
    )


def _differences(data: Result, a: str, b: str) -> Iterator[Finding]:
    """The two largest of each kind."""
    clear = [row for row in data["habits"] if row["clear"]]
    by_kind: dict[str, list[str]] = {}
    for row in _largest(clear, 2):
        figures = f"{_level(row, 'a').text} for {a}, and {_level(row, 'b').text} for {b}."
        by_kind.setdefault(_KINDS[row["habit"]], []).append(f"{_label(row)}: {figures}")
    for kind, sentences in by_kind.items():
        yield Finding(f"They differ in {kind}.", " ".join(sentences))
    if data["habits"] and not clear:
        games = counted(data["habit_games"], "game")
        yield Finding("No habit clearly differs.", f"That is in {games}, from buying to trading.")


def _habits(data: Result, a: str, b: str) -> Iterator[Block]:
    habits = data["habits"]
    yield Dots(
        name="habits",
        title="The largest differences",
        note=f"To the right, {a} does more of it than {b}, or does it later. At 1, the difference "
        "is as large as the habit's usual change from one deal to the next.",
        rows=[Dot(_label(row), row["size"], _KINDS[row["habit"]]) for row in _largest(habits)],
        kinds=list(_LABELS),
        unit=SIZE,
        level=(0.0, "no difference"),
    )
    columns: list[Column[Contrast]] = [
        Column("Habit", _label),
        Column(a, lambda row: _level(row, "a")),
        Column(b, lambda row: _level(row, "b")),
        Column("Difference", lambda row: replace(_unit(row), signed=True).cell(row["difference"])),
    ]
    note = "The clear ones come first. A moment is the share of the game that has gone by."
    yield DataTable.of("All their habits", habits, columns, note)


def _largest(rows: Sequence[Contrast], most: int = MOST_SHOWN) -> list[Contrast]:
    """The first so many of each kind."""
    kinds = [_KINDS[row["habit"]] for row in rows]
    return [row for place, row in enumerate(rows) if kinds[:place].count(kinds[place]) < most]


def _label(row: Contrast) -> str:
    return _LABELS[_KINDS[row["habit"]]][row["habit"]].format(row["about"])


def _unit(row: Contrast) -> Unit:
    return PERCENT if row["habit"] in SHARES else FINE_MEAN


def _level(row: Contrast, side: Literal["a", "b"]) -> Cell:
    return _unit(row).cell(known(row[side]).value)
