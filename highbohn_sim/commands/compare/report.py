"""The verdict on two strategies, and how it was reached."""

import math
from collections.abc import Iterator

from highbohn_sim.commands.compare import habit_report
from highbohn_sim.commands.compare.result import Result
from highbohn_sim.commands.shared.reporting.duel import difference_in_wins, duel_parts
from highbohn_sim.commands.shared.reporting.headings import table_flags
from highbohn_sim.commands.shared.reporting.rows import difference_row, named
from highbohn_sim.files.shell import shell_command
from highbohn_sim.report.charts import Curve, Curves, Panel
from highbohn_sim.report.parts import CsvRows, Finding, Part
from highbohn_sim.report.units import POINTS
from highbohn_sim.stats.estimates import exact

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
    "Lead": "A player's score less the average of the others.",
    **habit_report.MEANINGS,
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
    yield from named("habits", data.get("habits", []))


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
    yield from habit_report.parts(data)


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
        most=4 * max(abs(last["low"]), abs(last["high"]), tolerance),
        is_main=True,
    )
