"""The report on each strategy: whom it beats, what it buys and grows, and whom it deals with."""

from collections.abc import Iterator, Sequence

from highbohn_sim.commands.content.claims import NOTABLE_SHARE, ranked
from highbohn_sim.report.parts import Column, Data, DataTable, Portrait
from highbohn_sim.report.units import FINE_MEAN, MEAN, PERCENT, THALERS, WHOLE_PERCENT
from highbohn_sim.report.words import listed

MOST_NAMED, MOST_LISTED = 3, 8

_STANDINGS = {"ahead": "Beats", "behind": "Loses to", "unclear": "No clear edge over"}
_RIVALS = (
    Column("Rival", "strategy"),
    Column("Outscores it", "outscores", PERCENT),
    Column("Trades", "trades", FINE_MEAN),
    Column("Gifts to it", "gifts", FINE_MEAN),
)
_BUYS = (
    Column("Card", "card"),
    Column("In games", "rate", WHOLE_PERCENT),
    Column("Game gone", "bought_at", WHOLE_PERCENT),
)
_GROWS = Column("Bean", "bean"), Column("Thalers", "thalers", FINE_MEAN)


def portraits(data: Data, lineup: Sequence[Data]) -> Iterator[Portrait]:
    ideas = {each["name"]: each["idea"] for each in data["strategies"]}
    for row in lineup:
        if row["score"]:
            yield _portrait(row, ideas.get(row["strategy"], ""))


def _portrait(row: Data, idea: str) -> Portrait:
    seen = row["portrait"]
    buys = sorted((buy for buy in seen["buys"] if buy["rate"]), key=lambda buy: -buy["rate"])
    grows, rivals = ranked(seen["grows"], "thalers"), ranked(seen["rivals"], "outscores")
    habits = [
        *_standings(row["strategy"], rivals),
        ("Buys", _buying(buys, row)),
        ("Grows", _growing(grows)),
        ("Trades", _dealing(row, rivals, "trades", "with")),
        ("Gives", _dealing(row, rivals, "gifts", "to")),
    ]
    replays = [
        (f"A typical {outcome}", f"It scores {game['score']}.", game["command"])
        for outcome in ("win", "loss")
        if (game := seen[f"typical_{outcome}"])
    ]
    tables = [
        DataTable("Against each rival", rivals, _RIVALS, "For each such rival in a game."),
        DataTable("What it buys most, and when", buys[:MOST_LISTED], _BUYS),
        DataTable("What its harvests earn in a game", grows, _GROWS),
    ]
    record = f"Wins {PERCENT.phrase(row['win_share'])}, scores {THALERS.phrase(row['score'])}"
    return Portrait(row["strategy"], idea, record, habits, replays, [t for t in tables if t.rows])


def _standings(name: str, rivals: list[Data]) -> Iterator[tuple[str, str]]:
    by_standing: dict[str, list[str]] = {standing: [] for standing in _STANDINGS}
    for rival in (rival for rival in rivals if rival["strategy"] != name):
        share = rival["outscores"]["value"]
        standing = rival["standing"] if abs(share - 0.5) >= NOTABLE_SHARE else "unclear"
        by_standing[standing].append(f"{rival['strategy']} ({WHOLE_PERCENT.number(share)})")
    for standing, label in _STANDINGS.items():
        if by_standing[standing]:
            yield label, f"{listed(by_standing[standing], 24)}."


def _buying(buys: list[Data], row: Data) -> str:
    third = f"The third field in {WHOLE_PERCENT.number(row['third_field']['value'])} of games."
    if not buys:
        return f"No buildings. {third}"
    favourites = (
        f"{buy['card']} ({WHOLE_PERCENT.number(buy['rate'])}, {_stage(buy['bought_at'])})"
        for buy in buys[:MOST_NAMED]
    )
    total = MEAN.number(sum(buy["rate"] for buy in buys))
    return f"{total} buildings a game, led by {listed(favourites)}. {third}"


def _stage(progress: float) -> str:
    return "early" if progress < 1 / 3 else "mid-game" if progress < 2 / 3 else "late"


def _growing(grows: list[Data]) -> str:
    crops = (f"{g['bean']} ({MEAN.number(g['thalers']['value'])})" for g in grows[:MOST_NAMED])
    return f"Its largest earnings, in thalers a game, are from {listed(crops)}."


def _dealing(row: Data, rivals: list[Data], what: str, link: str) -> str:
    if not row[what]["value"]:
        return "Never, in these games."
    partners = [rival for rival in ranked(rivals, what) if rival[what]["value"]][:MOST_NAMED]
    each = (f"{r['strategy']} ({FINE_MEAN.number(r[what]['value'])})" for r in partners)
    return (
        f"{MEAN.number(row[what]['value'])} times a game. "
        f"For each game together, it was most often {link} {listed(each)}."
    )
