"""The sections on strategies: side by side, one by one, and two on the same deals."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal

from highbohn_sim.analysis.results import (
    SCORE_PARTS,
    Contender,
    Entrant,
    Heading,
    JudgedDuel,
    Purchases,
    ScorePart,
    Standing,
    games_with_score,
)
from highbohn_sim.analysis.sections.claims import (
    NOTABLE_SHARE,
    known,
    leaders,
    ranked,
)
from highbohn_sim.analysis.sections.heading import fair_share
from highbohn_sim.report.charts import (
    Curve,
    Curves,
    Dot,
    Dots,
    Grid,
    Panel,
    Tile,
)
from highbohn_sim.report.parts import (
    Column,
    CsvRows,
    DataTable,
    Finding,
    NextStep,
    Part,
    Section,
    Watch,
    named,
    without,
)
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
from highbohn_sim.stats.estimates import exact
from highbohn_sim.words import listed

PART_TITLES: dict[ScorePart, str] = {
    "cash": "Cash",
    "buildings": "Buildings",
    "bonus": "Bonus",
    "tipi": "Tipi",
    "extra": "Card effects",
    "handicap": "Handicap",
}

RARE = 0.005  # of the commonest score; a chart leaves rarer ones out
MOST_LEADERS = 3  # in a headline
MOST_NAMED = 5  # cards, beans or partners in a strategy's report

_STANDINGS = {"ahead": "Beats:", "behind": "Loses to:", "unclear": "No clear edge over:"}

RESULTS: Sequence[Column[Standing]] = (
    Column("Strategy", lambda row: row["strategy"]),
    Column("Win share", lambda row: row["win_share"], PERCENT),
    Column("Score", lambda row: row["score"], THALERS),
)
PLAY_COLUMNS: Sequence[Column[Entrant]] = (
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
        note=note,
        rows=[Dot(row["strategy"], row["win_share"]) for row in rows],
        unit=PERCENT,
        axis="Share of the wins",
        level=fair_share(data),
    )


def scores_section(lineup: Sequence[Entrant]) -> Section:
    played = [row for row in lineup if row["score"]]
    used = [p for p in PART_TITLES if any(known(row["parts"][p]).value for row in played)]
    sources = Grid(
        name="score-sources",
        title="Where the thalers come from",
        note="The parts of the average final score. Buildings score their price, unless the rules "
        "give them other points.",
        rows=[row["strategy"] for row in played],
        columns=[PART_TITLES[part] for part in used],
        tiles=[[Tile.of(row["parts"][part], THALERS) for part in used] for row in played],
    )
    spreads = Curves(
        name="scores",
        title="How the final scores spread",
        note=f"The share of games that end with each score, for up to {MOST_NAMED} strategies.",
        panels=[Panel("", list(map(_spread, played[:MOST_NAMED])), WHOLE_PERCENT)],
        axis="Final score, in thalers",
    )
    return Section.of("The scores", [sources, spreads])


def _spread(row: Entrant) -> Curve:
    games = games_with_score(row["portrait"])
    total, least = sum(games.values()), RARE * max(games.values())
    return Curve(
        row["strategy"], [(x, exact(games[x] / total)) for x in sorted(games) if games[x] > least]
    )


def portraits(data: Heading, lineup: Sequence[Entrant]) -> Section:
    ideas = {each["name"]: each["idea"] for each in data["strategies"]}
    each = (
        Section.of(row["strategy"], _portrait(row), ideas.get(row["strategy"], ""))
        for row in lineup
        if row["score"]
    )
    return Section.of("How each strategy plays", each)


def watch_the_best(lineup: Sequence[Entrant]) -> Iterator[NextStep]:
    for row in ranked(lineup, lambda row: row["win_share"]):
        if game := row["portrait"]["typical_win"]:
            purpose = f"To watch a typical win of {row['strategy']}"
            yield NextStep(purpose, f"{game['command']} --html game.html")


def _portrait(row: Entrant) -> Iterator[Finding]:
    seen = row["portrait"]
    crops = listed(
        f"{crop['bean']} ({MEAN.cell(crop['thalers']).text})"
        for crop in ranked(seen["grows"], lambda crop: crop["thalers"])[:MOST_NAMED]
    )
    yield from _standings(row)
    yield Finding("Buys:", _buying(row))
    yield Finding("Grows:", f"Its largest earnings, in thalers a game, are from {crops}.")
    yield Finding("Trades:", _dealing(row, "trades", "with"))
    yield Finding("Gives:", _dealing(row, "gifts", "to"))
    for outcome, game in ("win", seen["typical_win"]), ("loss", seen["typical_loss"]):
        if game:
            score = f"It scores {game['score']}."
            yield Finding(f"A typical {outcome}:", score, watch=Watch(game["command"]))


def _standings(row: Entrant) -> Iterator[Finding]:
    rivals: dict[str, list[str]] = {standing: [] for standing in _STANDINGS}
    for rival in ranked(row["portrait"]["rivals"], lambda rival: rival["outscores"]):
        share = known(rival["outscores"]).value
        standing = rival["standing"] if abs(share - 0.5) >= NOTABLE_SHARE else "unclear"
        if rival["strategy"] != row["strategy"]:
            rivals[standing].append(f"{rival['strategy']} ({WHOLE_PERCENT.number(share)})")
    for key, names in rivals.items():
        if names:
            yield Finding(_STANDINGS[key], f"{listed(names, 24)}, by how often it outscores each.")


def _buying(row: Entrant) -> str:
    def favourite(buy: Purchases) -> str:
        gone = known(buy["bought_at"])
        stage = "early" if gone < 1 / 3 else "mid-game" if gone < 2 / 3 else "late"
        return f"{buy['card']} ({WHOLE_PERCENT.number(buy['rate'])}, {stage})"

    buys = sorted((buy for buy in row["portrait"]["buys"] if buy["rate"]), key=lambda b: -b["rate"])
    third = f"The third field in {WHOLE_PERCENT.cell(row['third_field']).text} of games."
    if not buys:
        return f"No buildings. {third}"
    total = MEAN.number(sum(buy["rate"] for buy in buys))
    return f"{total} buildings a game, led by {listed(map(favourite, buys[:MOST_NAMED]))}. {third}"


def _dealing(row: Entrant, what: Literal["trades", "gifts"], link: str) -> str:
    if not (times := known(row[what]).value):
        return "Never, in these games."
    rivals = ranked(row["portrait"]["rivals"], lambda rival: rival[what])
    each = [
        f"{r['strategy']} ({FINE_MEAN.number(x)})" for r in rivals if (x := known(r[what]).value)
    ]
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
    against = f"Each against {opponents(data['against'])}, on the same deals."
    yield win_chart(heading, contenders, against)
    margin = Column[Contender]("Lead over the others", lambda row: row["margin"], GAIN)
    yield DataTable.of("Side by side", contenders, [*RESULTS, margin], against)
    rows = [
        Dot(PART_TITLES[part], gap)
        for part in SCORE_PARTS
        if (gap := known(data["parts_difference"][part])).value or part == "cash"
    ] + [Dot("Whole score", data["score_difference"])]
    note = f"The score of {a} less that of {b}."
    chart = Dots(
        name="score-sources",
        title="Where the difference comes from",
        note=note,
        rows=rows,
        unit=GAIN,
        axis="Difference, in thalers",
        level=(0.0, "no difference"),
    )
    yield Section.of("The scores", [chart])


def lineup_rows(name: str, lineup: Sequence[Entrant]) -> CsvRows:
    for row in lineup:
        who, habits = {"strategy": row["strategy"]}, row["portrait"]
        yield name, without(row, "portrait")
        for score, games in games_with_score(habits).items():
            yield "scores", {**who, "score": score, "games": games}
        for buy in habits["buys"]:
            when = math.nan if buy["bought_at"] is None else buy["bought_at"]
            yield "buys", {**who, **buy, "bought_at": when}
        yield from (("grows", {**who, **crop}) for crop in habits["grows"])
        for rival in habits["rivals"]:
            yield "rivals", {**who, "rival": rival["strategy"], **rival, **who}


def duel_rows(duel: JudgedDuel) -> CsvRows:
    keys = "verdict", "difference", "score_difference", "margin_difference", "parts_difference"
    yield from named("contenders", duel["contenders"])
    yield "difference", {key: duel.get(key) for key in keys}
