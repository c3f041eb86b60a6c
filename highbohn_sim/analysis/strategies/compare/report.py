"""The verdict on two strategies, how it was reached, and the habits in which they differ."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from highbohn_sim.analysis.sections.claims import known
from highbohn_sim.analysis.sections.heading import table_flags
from highbohn_sim.analysis.sections.lineup import difference_in_wins, duel_parts
from highbohn_sim.analysis.sections.rows import difference_row, named
from highbohn_sim.analysis.strategies.compare import Contrast, Result
from highbohn_sim.analysis.strategies.compare.behaviour import LARGE, SHARES, SMALL
from highbohn_sim.files.names import shell_command
from highbohn_sim.report.charts import Curve, Curves, Dot, Dots, Panel
from highbohn_sim.report.parts import Column, CsvRows, DataTable, Finding, Part
from highbohn_sim.report.words import FINE_MEAN, MEAN, PERCENT, POINTS, WHOLE_PERCENT, Unit
from highbohn_sim.stats.estimates import exact
from highbohn_sim.words import counted, listed

_VERDICTS = {
    "better": "{a} is better than {b}.",
    "worse": "{a} is worse than {b}.",
    "equivalent": "{a} and {b} are equivalent.",
    "undecided": "It is undecided whether {a} is better than {b}.",
}
_REASONS = {
    "better": "That is clearly more than the tolerance of {tolerance}.",
    "worse": "That is clearly more than the tolerance of {tolerance}.",
    "equivalent": "That is clearly within the tolerance of {tolerance}.",
    "undecided": "The interval crosses the tolerance of {tolerance}; more games may settle it.",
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
MOST_NAMED, MOST_SHOWN = 2, 5  # of each kind, or the many cards would crowd out the rest
SIZE = Unit(1, signed=True)
BUYING, FARMING, TRADING = KINDS = "buying", "planting and harvesting", "trading"


@dataclass(frozen=True)
class _Words:
    kind: str
    label: str
    deed: str  # as in "A does this", with its figure and any card or bean


_WORDS = {
    "buildings": _Words(BUYING, "Buildings a game", "buys {x} buildings a game"),
    "price": _Words(BUYING, "Price paid for a building", "pays {x} thalers for a building"),
    "first_building_at": _Words(
        BUYING, "Moment of the first building", "first builds with {x} of the game gone"
    ),
    "third_field": _Words(BUYING, "Buys the third field", "buys the third field in {x} of games"),
    "third_field_at": _Words(
        BUYING, "Moment of the third field", "buys the third field with {x} of the game gone"
    ),
    "buys": _Words(BUYING, "Buys {about}", "buys the {about} in {x} of games"),
    "buys_at": _Words(BUYING, "Moment of {about}", "buys the {about} with {x} of the game gone"),
    "harvests": _Words(FARMING, "Harvests a game", "harvests {x} times a game"),
    "harvest_size": _Words(FARMING, "Beans a harvest", "harvests {x} beans at a time"),
    "harvest_thalers": _Words(FARMING, "Thalers a harvest", "earns {x} thalers a harvest"),
    "barren_harvests": _Words(
        FARMING, "Harvests that earn nothing", "earns nothing from {x} of its harvests"
    ),
    "small_harvests": _Words(
        FARMING, f"Harvests of up to {SMALL} beans", f"has up to {SMALL} beans in {{x}} of harvests"
    ),
    "large_harvests": _Words(
        FARMING,
        f"Harvests of {LARGE} beans or more",
        f"has {LARGE} beans or more in {{x}} of harvests",
    ),
    "earns": _Words(FARMING, "Thalers from {about}", "earns {x} thalers a game from {about}"),
    "hand_size": _Words(FARMING, "Hand as its turn starts", "starts its turn with {x} cards"),
    "planted_from_hand": _Words(
        FARMING, "Planted from the hand a turn", "plants {x} cards from its hand a turn"
    ),
    "trades": _Words(TRADING, "Trades a game", "makes {x} trades a game"),
    "gifts_given": _Words(TRADING, "Gifts given a game", "gives {x} gifts a game"),
    "gifts_taken": _Words(TRADING, "Gifts taken a game", "takes {x} gifts a game"),
    "vetoes": _Words(TRADING, "Vetoes a game", "vetoes {x} deals a game"),
    "got_on_own_turns": _Words(
        TRADING, "Cards got on its own turns", "gets {x} cards a game on its own turns"
    ),
    "gave_on_own_turns": _Words(
        TRADING, "Cards given on its own turns", "gives {x} cards a game on its own turns"
    ),
    "got_on_other_turns": _Words(
        TRADING, "Cards got on rivals' turns", "gets {x} cards a game on rivals' turns"
    ),
    "gave_on_other_turns": _Words(
        TRADING, "Cards given on rivals' turns", "gives {x} cards a game on rivals' turns"
    ),
}


def title(data: Result) -> str:
    """A strategy goes by its name, and not by its path, once the run has results."""
    names = [each["strategy"] for each in data.get("contenders", [])]
    a, b = names or (data["options"]["a"], data["options"]["b"])
    return f"Is {a} better than {b}?"


def tables(data: Result) -> CsvRows:
    yield from named("contenders", data["contenders"])
    yield from named("course", data["course"])
    yield "difference", difference_row(data)
    yield from named("habits", data["habits"])


def parts(data: Result) -> Iterator[Part]:
    a, b = (each["strategy"] for each in data["contenders"])
    reason = _REASONS[data["verdict"]].format(tolerance=POINTS.unsigned.phrase(data["tolerance"]))
    yield Finding(
        _VERDICTS[data["verdict"]].format(a=a, b=b),
        f"{difference_in_wins(data)} {reason}",
        _review(data) if data["verdict"] == "worse" else None,
    )
    yield _course(data, a, b)
    yield from duel_parts(data, data)
    yield from _habit_parts(data)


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


def _label_of(row: Contrast) -> str:
    return _WORDS[row["habit"]].label.format(about=row["about"])


def deed_of(row: Contrast) -> str:
    """What A does, with B's figure, as in "makes 9.1 trades a game (against 7.4)"."""
    units = (WHOLE_PERCENT, PERCENT) if row["habit"] in SHARES else (MEAN, FINE_MEAN)
    figures = [[unit.number(known(x).value) for x in (row["a"], row["b"])] for unit in units]
    own, other = next((pair for pair in figures if pair[0] != pair[1]), figures[-1])
    return f"{_WORDS[row['habit']].deed.format(x=own, about=row['about'])} (against {other})"


def _by_kind(rows: Sequence[Contrast]) -> dict[str, list[Contrast]]:
    kinds: dict[str, list[Contrast]] = {}
    for row in rows:
        kinds.setdefault(_WORDS[row["habit"]].kind, []).append(row)
    return kinds


def _largest(rows: Sequence[Contrast]) -> list[Contrast]:
    kept = [row for kind in _by_kind(rows).values() for row in kind[:MOST_SHOWN]]
    return [row for row in rows if row in kept]


def _habit_parts(data: Result) -> Iterator[Part]:
    if not (habits := data["habits"]):
        return
    a = data["contenders"][0]["strategy"]
    clear, games = [row for row in habits if row["clear"]], counted(data["habit_games"], "game")
    if clear:
        yield Finding(
            f"They clearly differ in {len(clear)} of {counted(len(habits), 'habit')}.",
            " ".join(
                f"In {kind}, {a} {listed(map(deed_of, rows[:MOST_NAMED]))}."
                for kind, rows in _by_kind(clear).items()
            ),
        )
    else:
        yield Finding(
            "No habit clearly differs.",
            f"That is in {games}, for what they buy and when, harvests, trades and gifts.",
        )
    yield habits_chart(data)
    yield _habits_table("How they behave differently", data, _largest(clear))
    yield _habits_table("All their habits", data, habits, is_main=False)


def _note(data: Result) -> str:
    games = counted(data["habit_games"], "game")
    return f"Largest first, from {games}. The 95% intervals hold all at once."


def habits_chart(data: Result) -> Dots:
    a, b = (each["strategy"] for each in data["contenders"])
    return Dots(
        name="habits",
        title="How they behave differently",
        note=f"To the right, {a} does more of it than {b}, or does it later. {_note(data)}",
        rows=[
            Dot(_label_of(row), row["size"], _WORDS[row["habit"]].kind)
            for row in _largest(data["habits"])
        ],
        kinds=KINDS,
        unit=SIZE,
        axis="Size of the difference, in standard deviations",
        level=(0.0, "no difference"),
    )


def _habits_table(
    title: str, data: Result, rows: Sequence[Contrast], is_main: bool = True
) -> DataTable:
    def unit(row: Contrast) -> Unit:
        return PERCENT if row["habit"] in SHARES else FINE_MEAN

    a, b = (each["strategy"] for each in data["contenders"])
    columns: list[Column[Contrast]] = [
        Column("Habit", _label_of),
        Column(a, lambda row: unit(row).cell(known(row["a"]).value)),
        Column(b, lambda row: unit(row).cell(known(row["b"]).value)),
        Column("Difference", lambda row: replace(unit(row), signed=True).cell(row["difference"])),
        Column("Size", lambda row: known(row["size"]).value, SIZE),
    ]
    return DataTable(title, rows, columns, _note(data), is_main)
