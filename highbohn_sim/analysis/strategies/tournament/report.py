"""The ranking, the matchups, who resists invasion and who plays alike."""

from collections.abc import Iterator, Sequence

from highbohn_sim.analysis.sections import health, lineup
from highbohn_sim.analysis.sections.claims import ENOUGH, known, leaders
from highbohn_sim.analysis.sections.health import health_rows
from highbohn_sim.analysis.sections.lineup import lineup_rows, portraits
from highbohn_sim.analysis.strategies.tournament import Contrast, Invasion, Ranked, Result
from highbohn_sim.report.charts import Grid, Tile
from highbohn_sim.report.parts import (
    Block,
    Column,
    CsvRows,
    DataTable,
    Finding,
    Part,
    Section,
    Value,
    named,
)
from highbohn_sim.report.words import COUNT, PERCENT, POINTS, WHOLE_PERCENT
from highbohn_sim.stats.estimates import Estimate
from highbohn_sim.words import agreeing, counted, listed

_UNBEATEN = {"resists": "nobody", "undecided": "nobody for sure"}
_INVASIONS: Sequence[Column[Invasion]] = (
    Column("Table", lambda row: row["strategy"]),
    Column("Beaten by", lambda row: row["invaded_by"] or _UNBEATEN[row["verdict"]]),
)
NAMED_PAIRS = 5


def title(data: Result) -> str:
    return "Who beats whom"


def tables(data: Result) -> CsvRows:
    yield from lineup_rows("ranking", data["ranking"])
    yield from named("invasions", data["invasions"])
    for one, fields in data["matrix"].items():
        for field, wins in fields.items():
            yield "matrix", {"strategy": one, "field": field, "win_share": wins}
    for each in data["styles"]:
        names = dict(zip(("strategy", "other"), each["strategies"], strict=True))
        for kind, share in ({"all": each["difference"]} | each["by_kind"]).items():
            yield "styles", names | {"kind": kind, "difference": share}
    yield from health_rows(data)


def parts(data: Result) -> Iterator[Part]:
    ranking = data["ranking"]
    names = [row["strategy"] for row in ranking]
    yield from _ranking(data)
    yield from _invasions(data)
    yield lineup.win_chart(data, ranking, "At mixed tables, drawn from all the strategies.")
    columns: list[Column[Ranked]] = [
        *lineup.RESULTS,
        Column("Group", lambda row: row["group"], COUNT),
        *lineup.PLAY_COLUMNS[:2],
    ]
    note = "At mixed tables. The strategies of one group cannot be told apart."
    yield DataTable.of("Ranking", ranking, columns, note)
    yield from lineup.watch_the_best(ranking)
    margin = POINTS.unsigned.phrase(data["invasion_margin"])
    note = f"A lone strategy beats a table if it clearly wins {margin} more than a fair share."
    invasions = DataTable.of("Who beats a table of each", data["invasions"], _INVASIONS, note)
    yield Section.of("One against the table", [_matchups(data, names), invasions])
    yield Section.of("Who plays alike", _styles(data, names))
    yield from (
        portraits(data, ranking),
        lineup.scores_section(ranking),
        health.section(data, data),
    )


def _ranking(data: Result) -> Iterator[Finding]:
    ranking = data["ranking"]
    is_enough = all(row["seats_played"] >= ENOUGH * data["players"] // 2 for row in ranking)
    if not is_enough or len(leaders(ranking, lambda row: row["win_share"])) == len(ranking):
        yield Finding("In these games, no strategy is clearly ahead at mixed tables.")
        return
    leading = lineup.leader_finding(data, ranking)
    yield Finding(f"At mixed tables, {leading.headline}", leading.detail)
    last_gap = max((place for place, row in enumerate(ranking) if row["below_gap"]), default=0)
    last = ranking[last_gap:]
    if len(last) <= len(ranking) // 2 and last[0]["win_share"]:
        yield Finding(
            f"{listed(row['strategy'] for row in last)} {agreeing(len(last), 'is', 'are')} "
            "clearly behind all the others.",
            f"{last[0]['strategy']} wins {PERCENT.phrase(last[0]['win_share'])}.",
        )


def _invasions(data: Result) -> Iterator[Finding]:
    verdicts = {row["strategy"]: row["verdict"] for row in data["invasions"]}
    resisting = [name for name, verdict in verdicts.items() if verdict == "resists"]
    undecided = [name for name, verdict in verdicts.items() if verdict == "undecided"]
    limit = WHOLE_PERCENT.number(1 / data["players"] + data["invasion_margin"])
    if resisting:
        yield Finding(
            f"Nobody beats a table of {listed(resisting).replace(' and ', ' or ')}.",
            f"Alone at such a table, no other strategy here wins more than {limit}.",
        )
    elif undecided:
        yield Finding(
            "No strategy is shown to be safe for a whole table to play.",
            f"More games may settle it for {listed(undecided)}.",
        )
    else:
        yield Finding(
            "A table of any one strategy can be beaten.",
            f"At each one's table, another wins over {limit}.",
        )
    for first, *rest in data["cycles"][:1]:
        chain = ", which is beaten by ".join([*rest, first])
        yield Finding("Some strategies beat each other in turn.", f"{first} is beaten by {chain}.")


def _matchups(data: Result, names: list[str]) -> Grid:
    matrix, others = data["matrix"], data["players"] - 1
    shares = [share for row in matrix.values() for share in row.values() if share]
    widest = max(max(s.high - s.value, s.value - s.low) for s in shares)
    note = f"The win share of each row's strategy, alone against {others} of the column's."
    within = f"Every 95% interval is within ±{POINTS.unsigned.phrase(widest)}."
    return Grid(
        name="matchups",
        title="Each strategy alone against each other one",
        note=f"{note} {within}",
        rows=names,
        columns=names,
        tiles=[[_tile(None if a == b else matrix[a][b]) for b in names] for a in names],
        centre=1 / data["players"],
    )


def _tile(share: Estimate | None) -> Tile:
    return Tile(share.value, [WHOLE_PERCENT.number(share.value)]) if share else Tile(None, ())


def _near_copies(measured: list[Contrast], limit: float) -> Finding:
    def pair(each: Contrast) -> str:
        return f"{listed(each['strategies'])} ({WHOLE_PERCENT.cell(each['difference']).text})"

    near = [each for each in measured if known(each["difference"]).high < limit]
    if not near:
        return Finding(
            "No two strategies are shown to be near copies.",
            f"The smallest share of decisions that differ is between {pair(measured[0])}.",
        )
    more = len(near) - NAMED_PAIRS
    return Finding(
        "Some strategies are near copies.",
        f"These differ in under {WHOLE_PERCENT.number(limit)} of their decisions: "
        + "; ".join(map(pair, near[:NAMED_PAIRS]))
        + (f"; and {counted(more, 'more pair')}." if more > 0 else "."),
    )


def _styles(data: Result, names: Sequence[str]) -> Iterator[Block]:
    if not (measured := [each for each in data["styles"] if each["difference"]]):
        return
    measured.sort(key=lambda each: known(each["difference"]).value)
    yield _near_copies(measured, data["near_copy"])
    shares = {frozenset(each["strategies"]): each["difference"] for each in measured}
    note = "The share of decisions that the two would answer differently."
    if len(measured) < len(data["styles"]):
        note += " A pair is missing if the run stopped, or if one's code fails in the other's game."
    yield Grid(
        name="styles",
        title="How differently they play",
        note=note,
        rows=names,
        columns=names,
        tiles=[[_tile(shares.get(frozenset((a, b)))) for b in names] for a in names],
        centre=data["near_copy"],
    )
    headings = ["Strategies", "All", *(kind.capitalize() for kind in measured[0]["by_kind"])]
    table: list[list[Value]] = [
        [listed(each["strategies"]), each["difference"], *each["by_kind"].values()]
        for each in measured
    ]
    yield DataTable.of_values("Differences in play", headings, table, PERCENT, note)
