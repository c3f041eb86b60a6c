"""The report on each strategy: whom it beats, what it buys and grows, and whom it deals with."""

from collections.abc import Iterator, Sequence
from typing import Literal

from highbohn_sim.commands.shared.reporting.claims import NOTABLE_SHARE, known, ranked
from highbohn_sim.commands.shared.results import Crop, Entrant, Heading, Purchases, Rival
from highbohn_sim.report.parts import Column, DataTable, Portrait, Watch
from highbohn_sim.report.units import FINE_MEAN, MEAN, PERCENT, THALERS, WHOLE_PERCENT
from highbohn_sim.report.words import listed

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
        share = known(rival["outscores"])["value"]
        standing = rival["standing"] if abs(share - 0.5) >= NOTABLE_SHARE else "unclear"
        by_standing[standing].append(f"{rival['strategy']} ({WHOLE_PERCENT.number(share)})")
    for standing, label in _STANDINGS.items():
        if by_standing[standing]:
            yield label, f"{listed(by_standing[standing], 24)}."


def _buying(buys: list[Purchases], row: Entrant) -> str:
    third = (
        f"The third field in {WHOLE_PERCENT.number(known(row['third_field'])['value'])} of games."
    )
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
    crops = (
        f"{g['bean']} ({MEAN.number(known(g['thalers'])['value'])})" for g in grows[:MOST_NAMED]
    )
    return f"Its largest earnings, in thalers a game, are from {listed(crops)}."


def _dealing(row: Entrant, rivals: list[Rival], what: Literal["trades", "gifts"], link: str) -> str:
    if not (times := known(row[what])["value"]):
        return "Never, in these games."
    rates = {r["strategy"]: known(r[what])["value"] for r in ranked(rivals, lambda r: r[what])}
    each = [f"{name} ({FINE_MEAN.number(rate)})" for name, rate in rates.items() if rate]
    return (
        f"{MEAN.number(times)} times a game. "
        f"For each game together, it was most often {link} {listed(each[:MOST_NAMED])}."
    )
