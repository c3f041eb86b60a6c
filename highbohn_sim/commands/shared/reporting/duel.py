"""Two contenders on the same deals, which is how both `compare` and `tune` end."""

from collections.abc import Iterator

from highbohn_sim.commands.shared.reporting import lineup
from highbohn_sim.commands.shared.reporting.claims import NOTABLE_GAIN, above, below, known
from highbohn_sim.commands.shared.results import SCORE_PARTS, Contender, Heading, JudgedDuel
from highbohn_sim.report.charts import Dot, Dots
from highbohn_sim.report.parts import Column, DataTable, Finding, Part
from highbohn_sim.report.units import GAIN, PERCENT, POINTS
from highbohn_sim.report.words import listed, opponents
from highbohn_sim.stats.estimates import Estimate


def difference_in_wins(data: JudgedDuel) -> str:
    first, second = (PERCENT.cell(each["win_share"]).text for each in data["contenders"])
    return (
        f"In the same seat against {opponents(data['against'])}, they win {first} and {second}, "
        f"a difference of {POINTS.phrase(data['difference'])}."
    )


def duel_parts(heading: Heading, data: JudgedDuel) -> Iterator[Part]:
    contenders = data["contenders"]
    a, b = (each["strategy"] for each in contenders)
    if data["score_difference"] is None:
        return
    sources = [
        Dot(lineup.PART_TITLES[part], gap)
        for part in SCORE_PARTS
        if (gap := known(data["parts_difference"][part]))["value"] or part == "cash"
    ]
    yield _where_from(a, b, data["score_difference"], sources)
    against = f"Each against {opponents(data['against'])}, on the same deals."
    yield lineup.win_chart(heading, contenders, against)
    lead = Column[Contender]("Lead", lambda row: row["margin"], GAIN)
    yield DataTable("Side by side", contenders, [*lineup.RESULTS, lead], against)
    rows = [*sources, Dot("Whole score", data["score_difference"])]
    note = f"The score of {a} less that of {b}."
    yield Dots(
        name="score-sources",
        title="Where the difference comes from",
        note=f"{note} Bars are 95% intervals.",
        rows=rows,
        unit=GAIN,
        axis="Difference, in thalers",
        level=(0.0, "no difference"),
    )
    headings = "Part of the score", "Difference, in thalers"
    gaps = [(row.label, row.estimate) for row in rows]
    yield DataTable.of_values("Where the difference comes from", headings, gaps, GAIN, note)


def _where_from(a: str, b: str, total: Estimate, sources: list[Dot]) -> Finding:
    clear = above(sources, lambda row: row.estimate, NOTABLE_GAIN)
    clear += below(sources, lambda row: row.estimate, -NOTABLE_GAIN)
    gaps = listed(f"{row.label} {GAIN.number(known(row.estimate)['value'])}" for row in clear)
    return Finding(
        f"The score of {a} differs by {GAIN.phrase(total)} from that of {b}.",
        f"The clear differences are {gaps}." if clear else "No part of the score clearly differs.",
    )
