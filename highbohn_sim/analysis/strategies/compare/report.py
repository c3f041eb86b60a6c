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
from highbohn_sim.report.parts import Column, CsvRows, DataTable, Finding, Part, named
from highbohn_sim.report.words import FINE_MEAN, PERCENT, POINTS, Cell, Unit
from highbohn_sim.stats.estimates import exact
from highbohn_sim.words import counted

# Each with what it says of the tolerance.
_VERDICTS = {
    "better": ("{a} is better than {b}.", "That is clearly more than the tolerance of {}."),
    "worse": ("{a} is worse than {b}.", "That is clearly more than the tolerance of {}."),
    "equivalent": ("{a} and {b} are equivalent.", "That is clearly within the tolerance of {}."),
    "undecided": (
        "It is undecided whether {a} is better than {b}.",
        "The interval crosses the tolerance of {}; more games may settle it.",
    ),
}
MEANINGS = {
    "Tolerance": "The smallest difference that counts. Play stops once the difference is "
    "clearly beyond it or clearly within it, by a test that allows for repeated looks.",
    "Margin": "A player's score less the mean of the others'.",
    "Habit": "Something that a strategy does, counted in the same games. A moment is the share of "
    "the game that has gone by. Harvests after the last turn count only towards the thalers from "
    "a bean.",
    "Size of a difference": "The difference in a habit, over the habit's standard deviation from "
    "deal to deal. It lets habits with different units be ranked.",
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
        _review(data) if data["verdict"] == "worse" else None,
    )
    yield _course(data, a, b)
    yield from duel_parts(data, data)
    yield from _habits(data, a, b)


def _review(data: Result) -> str:
    """The command that says where A loses to B."""
    options = data["options"]
    against = [word for each in options["against"] for word in ("--against", each)]
    return shell_command(
        "review", options["a"], "--judge", options["b"], *against, *table_flags(data)
    )


def _course(data: Result, a: str, b: str) -> Curves:
    looks = [look for look in data["course"] if look["difference"]]
    points = [(math.log10(look["games"]), look["difference"]) for look in looks]
    rounds = (step * 10**power for power in range(13) for step in (1, 3))
    counts = [look["games"] for look in looks]
    marked = [games for games in rounds if counts and counts[0] <= games <= counts[-1]] or counts
    tolerance, last = data["tolerance"], data["difference"] or exact(1)
    return Curves(
        name="comparison",
        title="How the comparison went",
        note=f"The win share of {a} less that of {b}, in points. The band is a 95% interval "
        "that holds however often one looks.",
        panels=[Panel("", [Curve("", points)], POINTS)],
        axis="Games played, on a logarithmic scale",
        ticks={math.log10(games): f"{games:,}" for games in marked},
        levels=[(0.0, ""), (tolerance, "tolerance"), (-tolerance, "tolerance")],
        most=4 * max(abs(last.low), abs(last.high), tolerance),
        is_main=True,
    )


def _habits(data: Result, a: str, b: str) -> Iterator[Part]:
    habits, games = data["habits"], counted(data["habit_games"], "game")
    clear = [row for row in habits if row["clear"]]
    if clear:
        yield Finding(
            f"They clearly differ in {len(clear)} of {counted(len(habits), 'habit')}.",
            " ".join(
                f"In {_KINDS[row['habit']]}, the largest difference is “{_label(row)}”: "
                f"{_level(row, 'a').text} for {a}, and {_level(row, 'b').text} for {b}."
                for row in _largest(clear, 1)
            ),
        )
    elif habits:
        yield Finding(
            "No habit clearly differs.",
            f"That is in {games}, for what they buy and when, harvests, trades and gifts.",
        )
    note = f"Largest first, from {games}. The 95% intervals hold all at once."
    yield Dots(
        name="habits",
        title="How they behave differently",
        note=f"To the right, {a} does more of it than {b}, or does it later. {note}",
        rows=[Dot(_label(row), row["size"], _KINDS[row["habit"]]) for row in _largest(habits)],
        kinds=list(_LABELS),
        unit=SIZE,
        axis="Size of the difference, in standard deviations",
        level=(0.0, "no difference"),
    )
    columns: list[Column[Contrast]] = [
        Column("Habit", _label),
        Column(a, lambda row: _level(row, "a")),
        Column(b, lambda row: _level(row, "b")),
        Column("Difference", lambda row: replace(_unit(row), signed=True).cell(row["difference"])),
        Column("Size", lambda row: known(row["size"]).value, SIZE),
    ]
    yield DataTable("How they behave differently", _largest(clear), columns, note)
    yield DataTable("All their habits", habits, columns, note, is_main=False)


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
