"""The sections on strategies: side by side, one by one, and two on the same deals."""

from collections.abc import Iterator, Sequence
from typing import Literal

from highbohn_sim.analysis.results import (
    SCORE_PARTS,
    Contender,
    Crop,
    Entrant,
    Heading,
    JudgedDuel,
    Purchases,
    Rival,
    ScorePart,
    Standing,
    games_with_score,
)
from highbohn_sim.analysis.sections.claims import (
    NOTABLE_GAIN,
    NOTABLE_SHARE,
    above,
    below,
    known,
    leaders,
    ranked,
)
from highbohn_sim.analysis.sections.heading import fair_share
from highbohn_sim.report.charts import Dot, Dots, Spread, Spreads, Stack, Stacks
from highbohn_sim.report.parts import Column, DataTable, Finding, Part, Portrait, Watch
from highbohn_sim.report.words import (
    FINE_MEAN,
    GAIN,
    MEAN,
    PERCENT,
    POINTS,
    THALERS,
    WHOLE_PERCENT,
    opponents,
)
from highbohn_sim.stats.estimates import Estimate
from highbohn_sim.words import listed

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
        if any((mean := row["parts"][part]) and mean.value for row in played)
    ]
    yield Stacks(
        name="score-sources",
        title="Where the thalers come from",
        note="Buildings score their price, unless the rules give them other points. "
        "The black mark is the total, with its 95% interval.",
        rows=[
            Stack(
                row["strategy"],
                [known(row["parts"][part]).value for part in used],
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
            Spread(r["strategy"], games_with_score(r["portrait"]), known(r["score"]).value)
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


MOST_NAMED, MOST_LISTED = 3, 8

_STANDINGS = {"ahead": "Beats", "behind": "Loses to", "unclear": "No clear edge over"}
_RIVALS: Sequence[Column[Rival]] = (
    Column("Rival", lambda row: row["strategy"]),
    Column("Outscores it", lambda row: row["outscores"], PERCENT),
    Column("Trades", lambda row: row["trades"], FINE_MEAN),
    Column("Gifts to it", lambda row: row["gifts"], FINE_MEAN),
)
_BUYS: Sequence[Column[Purchases]] = (
    Column("Card", lambda row: row["card"]),
    Column("In games", lambda row: row["rate"], WHOLE_PERCENT),
    Column("Game gone", lambda row: row["bought_at"], WHOLE_PERCENT),
)
_GROWS: Sequence[Column[Crop]] = (
    Column("Bean", lambda row: row["bean"]),
    Column("Thalers", lambda row: row["thalers"], FINE_MEAN),
)


def portraits(data: Heading, lineup: Sequence[Entrant]) -> Iterator[Portrait]:
    ideas = {each["name"]: each["idea"] for each in data["strategies"]}
    for row in lineup:
        if row["score"]:
            yield _portrait(row, ideas.get(row["strategy"], ""))


def _portrait(row: Entrant, idea: str) -> Portrait:
    seen = row["portrait"]
    buys = sorted((buy for buy in seen["buys"] if buy["rate"]), key=lambda buy: -buy["rate"])
    grows, rivals = (
        ranked(seen["grows"], lambda row: row["thalers"]),
        ranked(seen["rivals"], lambda row: row["outscores"]),
    )
    habits = [
        *_standings(row["strategy"], rivals),
        ("Buys", _buying(buys, row)),
        ("Grows", _growing(grows)),
        ("Trades", _dealing(row, rivals, "trades", "with")),
        ("Gives", _dealing(row, rivals, "gifts", "to")),
    ]
    replays = [
        (f"A typical {outcome}", f"It scores {game['score']}.", Watch(game["command"]))
        for outcome, game in (("win", seen["typical_win"]), ("loss", seen["typical_loss"]))
        if game
    ]
    tables = [
        DataTable("Against each rival", rivals, _RIVALS, "For each such rival in a game."),
        DataTable("What it buys most, and when", buys[:MOST_LISTED], _BUYS),
        DataTable("What its harvests earn in a game", grows, _GROWS),
    ]
    record = f"Wins {PERCENT.phrase(row['win_share'])}, scores {THALERS.phrase(row['score'])}"
    return Portrait(row["strategy"], idea, record, habits, replays, [t for t in tables if t.rows])


def _standings(name: str, rivals: list[Rival]) -> Iterator[tuple[str, str]]:
    by_standing: dict[str, list[str]] = {standing: [] for standing in _STANDINGS}
    for rival in (rival for rival in rivals if rival["strategy"] != name):
        share = known(rival["outscores"]).value
        standing = rival["standing"] if abs(share - 0.5) >= NOTABLE_SHARE else "unclear"
        by_standing[standing].append(f"{rival['strategy']} ({WHOLE_PERCENT.number(share)})")
    for standing, label in _STANDINGS.items():
        if by_standing[standing]:
            yield label, f"{listed(by_standing[standing], 24)}."


def _buying(buys: list[Purchases], row: Entrant) -> str:
    third = f"The third field in {WHOLE_PERCENT.number(known(row['third_field']).value)} of games."
    if not buys:
        return f"No buildings. {third}"
    favourites = (
        f"{buy['card']} ({WHOLE_PERCENT.number(buy['rate'])}, {_stage(known(buy['bought_at']))})"
        for buy in buys[:MOST_NAMED]
    )
    total = MEAN.number(sum(buy["rate"] for buy in buys))
    return f"{total} buildings a game, led by {listed(favourites)}. {third}"


def _stage(progress: float) -> str:
    return "early" if progress < 1 / 3 else "mid-game" if progress < 2 / 3 else "late"


def _growing(grows: list[Crop]) -> str:
    crops = (f"{g['bean']} ({MEAN.number(known(g['thalers']).value)})" for g in grows[:MOST_NAMED])
    return f"Its largest earnings, in thalers a game, are from {listed(crops)}."


def _dealing(row: Entrant, rivals: list[Rival], what: Literal["trades", "gifts"], link: str) -> str:
    if not (times := known(row[what]).value):
        return "Never, in these games."
    rates = {r["strategy"]: known(r[what]).value for r in ranked(rivals, lambda r: r[what])}
    each = [f"{name} ({FINE_MEAN.number(rate)})" for name, rate in rates.items() if rate]
    return (
        f"{MEAN.number(times)} times a game. "
        f"For each game together, it was most often {link} {listed(each[:MOST_NAMED])}."
    )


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
        Dot(PART_TITLES[part], gap)
        for part in SCORE_PARTS
        if (gap := known(data["parts_difference"][part])).value or part == "cash"
    ]
    yield _where_from(a, b, data["score_difference"], sources)
    against = f"Each against {opponents(data['against'])}, on the same deals."
    yield win_chart(heading, contenders, against)
    margin = Column[Contender]("Margin", lambda row: row["margin"], GAIN)
    yield DataTable("Side by side", contenders, [*RESULTS, margin], against)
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
    gaps = listed(f"{row.label} {GAIN.number(known(row.estimate).value)}" for row in clear)
    return Finding(
        f"The score of {a} differs by {GAIN.phrase(total)} from that of {b}.",
        f"The clear differences are {gaps}." if clear else "No part of the score clearly differs.",
    )
