"""Strategies side by side: their wins, their scores and where those come from."""

from collections.abc import Iterator, Sequence

from highbohn_sim.commands.shared.reporting.claims import known, leaders
from highbohn_sim.commands.shared.reporting.headings import fair_share
from highbohn_sim.commands.shared.results import (
    Entrant,
    Heading,
    ScorePart,
    Standing,
    games_with_score,
)
from highbohn_sim.report.charts import Dot, Dots, Spread, Spreads, Stack, Stacks
from highbohn_sim.report.parts import Column, DataTable, Finding, Part
from highbohn_sim.report.units import MEAN, PERCENT, THALERS, WHOLE_PERCENT
from highbohn_sim.report.words import listed

PART_TITLES: dict[ScorePart, str] = {
    "cash": "Cash",
    "buildings": "Buildings",
    "bonus": "Bonus",
    "tipi": "Tipi",
    "extra": "Card effects",
    "handicap": "Handicap",
}

MOST_LEADERS = 3  # in a headline

RESULTS: Sequence[Column[Standing]] = (
    Column("Strategy", lambda row: row["strategy"]),
    Column("Win share", lambda row: row["win_share"], PERCENT),
    Column("Score", lambda row: row["score"], THALERS),
)
HABITS: Sequence[Column[Entrant]] = (
    Column("Trades", lambda row: row["trades"], MEAN),
    Column("Gifts", lambda row: row["gifts"], MEAN),
    Column("Third field", lambda row: row["third_field"], PERCENT),
)


def leader_finding(data: Heading, rows: Sequence[Standing]) -> Finding:
    top = leaders(rows, lambda row: row["win_share"])
    names, first = listed(row["strategy"] for row in top), top[0]
    wins = (
        f"{PERCENT.phrase(first['win_share'])} of its games, "
        f"where a fair share is {WHOLE_PERCENT.number(1 / data['players'])}."
    )
    if len(top) == 1:
        return Finding(f"{names} wins most often.", f"It wins {wins}")
    if len(top) == len(rows):
        return Finding("No strategy is clearly ahead.", f"{first['strategy']} won {wins}")
    if len(top) > MOST_LEADERS:
        headline = f"{len(top)} strategies are too close to the top to tell apart."
        return Finding(headline, f"They are {names}. {first['strategy']} won {wins}")
    return Finding(f"{names} lead, too close to tell apart.", f"{first['strategy']} won {wins}")


def win_chart(data: Heading, rows: Sequence[Standing], note: str) -> Dots:
    return Dots(
        name="win-shares",
        title="How often each strategy wins",
        note=f"{note} Bars are 95% intervals.",
        rows=[Dot(row["strategy"], row["win_share"]) for row in rows],
        unit=PERCENT,
        axis="Win share",
        level=fair_share(data),
        is_main=True,
    )


def score_parts(lineup: Sequence[Entrant], is_main: bool = True) -> Iterator[Part]:
    played = [row for row in lineup if row["score"]]
    used = [
        part
        for part in PART_TITLES
        if any((mean := row["parts"].get(part)) and mean["value"] for row in played)
    ]
    yield Stacks(
        name="score-sources",
        title="Where the thalers come from",
        note="Buildings score their price, unless the rules give them other points. "
        "The black mark is the total, with its 95% interval.",
        rows=[
            Stack(
                row["strategy"],
                [known(row["parts"][part])["value"] for part in used],
                known(row["score"]),
            )
            for row in played
        ],
        parts=[PART_TITLES[part] for part in used],
        unit=THALERS,
        axis="Average final score, in thalers",
    )
    yield Spreads(
        name="scores",
        title="How the final scores spread",
        note="The higher a step, the more games end with such a score. "
        "The line and the figure give the average.",
        rows=[
            Spread(r["strategy"], games_with_score(r["portrait"]), known(r["score"])["value"])
            for r in played
        ],
        unit=THALERS,
        axis="Final score, in thalers",
    )
    yield DataTable.of_values(
        "Where the thalers come from",
        ["Strategy", *(PART_TITLES[part] for part in used)],
        ([row["strategy"], *(row["parts"][part] for part in used)] for row in played),
        THALERS,
        is_main=is_main,
    )
