"""The verdict on two strategies, and how it was reached."""

import math
from collections.abc import Iterator

from highbohn_sim.commands.content import lineup
from highbohn_sim.commands.content.claims import NOTABLE_GAIN, above, below
from highbohn_sim.report.charts import Curve, Curves, Dot, Dots, Panel
from highbohn_sim.report.parts import Column, Data, DataTable, Finding, Part
from highbohn_sim.report.units import GAIN, PERCENT, POINTS
from highbohn_sim.report.words import listed, opponents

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


def parts(data: Data) -> Iterator[Part]:
    a, b = (each["strategy"] for each in data["contenders"])
    reason = _REASONS[data["verdict"]].format(tolerance=POINTS.unsigned.phrase(data["tolerance"]))
    yield Finding(
        _VERDICTS[data["verdict"]].format(a=a, b=b), f"{difference_in_wins(data)} {reason}"
    )
    yield _course(data, a, b)
    yield from duel_parts(data)


def difference_in_wins(data: Data) -> str:
    first, second = (PERCENT.cell(each["win_share"]).text for each in data["contenders"])
    return (
        f"In the same seat against {opponents(data['against'])}, they win {first} and {second}, "
        f"a difference of {POINTS.phrase(data['difference'])}."
    )


def duel_parts(data: Data) -> Iterator[Part]:
    """Two contenders on the same deals, which is also how a tuning run ends."""
    contenders = data["contenders"]
    a, b = (each["strategy"] for each in contenders)
    if data["score_difference"] is None:
        return
    sources = [
        {"part": title, "gap": gap}
        for part, title in lineup.SCORE_PARTS.items()
        if (gap := data["parts_difference"][part])["value"] or part == "cash"
    ]
    yield _where_from(a, b, data["score_difference"], sources)
    against = f"Each against {opponents(data['against'])}, on the same deals."
    yield lineup.win_chart(data, contenders, against)
    yield DataTable(
        "Side by side", contenders, [*lineup.RESULTS, Column("Lead", "margin", GAIN)], against
    )
    rows = [*sources, {"part": "Whole score", "gap": data["score_difference"]}]
    note = f"The score of {a} less that of {b}."
    yield Dots(
        name="score-sources",
        title="Where the difference comes from",
        note=f"{note} Bars are 95% intervals.",
        rows=[Dot(row["part"], row["gap"]) for row in rows],
        unit=GAIN,
        axis="Difference, in thalers",
        level=(0.0, "no difference"),
    )
    columns = Column("Part of the score", "part"), Column("Difference, in thalers", "gap", GAIN)
    yield DataTable("Where the difference comes from", rows, columns, note)


def _where_from(a: str, b: str, total: Data, sources: list[Data]) -> Finding:
    clear = [*above(sources, "gap", NOTABLE_GAIN), *below(sources, "gap", -NOTABLE_GAIN)]
    gaps = listed(f"{row['part']} {GAIN.number(row['gap']['value'])}" for row in clear)
    return Finding(
        f"The score of {a} differs by {GAIN.phrase(total)} from that of {b}.",
        f"The clear differences are {gaps}." if clear else "No part of the score clearly differs.",
    )


def _course(data: Data, a: str, b: str) -> Curves:
    looks = [look for look in data["course"] if look["difference"]]
    points = [(math.log10(look["games"]), look["difference"]) for look in looks]
    rounds = (step * 10**power for power in range(13) for step in (1, 3))
    counts = [look["games"] for look in looks]
    marked = [games for games in rounds if counts and counts[0] <= games <= counts[-1]] or counts
    tolerance, last = data["tolerance"], data["difference"] or {"low": 1, "high": 1}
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
