"""Strategies side by side: their wins, their scores and where those come from."""

from collections.abc import Iterator, Sequence

from highbohn_sim.report.charts import Curve, Curves, Dot, Dots, Panel, Stack, Stacks
from highbohn_sim.report.content.claims import bare
from highbohn_sim.report.content.health import fair_share
from highbohn_sim.report.parts import Column, Data, Part, Table
from highbohn_sim.report.units import MEAN, PERCENT, THALERS, WHOLE_PERCENT

SCORE_PARTS = {
    "cash": "Cash",
    "buildings": "Buildings",
    "bonus": "Bonus",
    "tipi": "Tipi",
    "extra": "House rules",
}

RESULTS = (
    Column("Strategy", "strategy"),
    Column("Win share", "win_share", PERCENT),
    Column("Score", "score", THALERS),
)
HABITS = (
    Column("Trades", "trades", MEAN),
    Column("Gifts", "gifts", MEAN),
    Column("Third field", "third_field", PERCENT),
)


def win_chart(data: Data, rows: Sequence[Data], note: str) -> Dots:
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


def score_parts(lineup: Sequence[Data], is_main: bool = True) -> Iterator[Part]:
    played = [row for row in lineup if row["score"]]
    used = [part for part in SCORE_PARTS if any(row["parts"][part]["value"] for row in played)]
    yield Stacks(
        name="score-sources",
        title="Where the thalers come from",
        note="Buildings score their price. The black bar is the 95% interval of the total.",
        rows=[
            Stack(row["strategy"], [row["parts"][part]["value"] for part in used], row["score"])
            for row in played
        ],
        parts=[SCORE_PARTS[part] for part in used],
        unit=THALERS,
        axis="Average final score, in thalers",
    )
    yield Curves(
        name="scores",
        title="How the final scores spread",
        note="The share of each strategy's games that end on each score.",
        panels=[_spread(row) for row in played],
        axis="Final score, in thalers",
    )
    columns = [Column(SCORE_PARTS[part], f"parts.{part}", THALERS) for part in used]
    yield Table("Where the thalers come from", played, [RESULTS[0], *columns], is_main=is_main)


def _spread(row: Data) -> Panel:
    counts = [*row["portrait"]["score_counts"], 0]
    points = [(score, bare(count / row["seats_played"])) for score, count in enumerate(counts)]
    title = f"{row['strategy']}, mean {MEAN.number(row['score']['value'])}"
    return Panel(title, [Curve("", points)], WHOLE_PERCENT)
