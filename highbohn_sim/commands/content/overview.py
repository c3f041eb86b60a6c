"""A study's balance steps, or its tournaments, side by side."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from highbohn_sim.commands.balance.verdicts import BAD, FAIR
from highbohn_sim.commands.content.balance import short_verdict, value_grid
from highbohn_sim.commands.content.card_findings import GIFT, PURCHASE
from highbohn_sim.commands.content.claims import ENOUGH, NOTABLE_SHARE
from highbohn_sim.commands.content.guide import shared_advice
from highbohn_sim.commands.content.pairs import pair_finding
from highbohn_sim.commands.content.settings import (
    Setting,
    across,
    usual_of,
)
from highbohn_sim.commands.content.tournament import front_runners
from highbohn_sim.report.charts import Grid, Tile
from highbohn_sim.report.parts import Column, Data, DataTable, Finding, Part, dig
from highbohn_sim.report.units import GAIN, PERCENT, POINTS, THALERS, Unit
from highbohn_sim.report.words import agreeing, listed

VAGUE = 3.0  # thalers, from one end of an interval to the other


def cards_across(settings: list[Setting]) -> Iterator[Part]:
    cards = across(settings, "cards", "card")
    yield from _verdict_findings(cards, len(settings))
    yield from shared_advice(settings)
    usual = usual_of(settings)
    grid = value_grid(usual.data["cards"])
    yield replace(grid, name="overview-grid", note=f"For {usual.label}. {grid.note}")
    for setting in settings:
        if setting.data["pairs"]:
            found = pair_finding(setting.data["pairs"])
            yield replace(found, detail=f"{found.detail} That is for {setting.label}.")
            break
    able = {n: row for n, row in cards.items() if any(c and c["has_ability"] for c in row)}
    for name, title, path, rows in (
        ("values", "Gift value in mid-game", GIFT, able),
        ("purchases", "Purchase value", PURCHASE, cards),
    ):
        note = "In thalers gained on the other players."
        yield Grid(
            name=f"overview-{name}",
            title=f"{title}, in each setting",
            note=f"{note} ± gives the 95% interval.",
            rows=list(rows),
            columns=[setting.heading for setting in settings],
            tiles=[[_tile(dig(card, path), GAIN) for card in row] for row in rows.values()],
            unit=GAIN,
            axis="Thalers gained on the other players",
        )
        table = _table(title, "Card", settings, rows, path, GAIN)
        yield replace(table, note=note, is_main=False)
    shown = {
        name: [card and {"verdict": _verdict(card)} for card in row]
        for name, row in cards.items()
        if any(card and card["verdict"] in BAD for card in row)
    }
    table = _table("Cards with a bad verdict anywhere", "Card", settings, shown, "verdict", None)
    note = "With the purchase value, if it was bought often enough. ? means too little data."
    yield replace(table, note=note)


def _verdict(card: Data) -> str:
    short = short_verdict(card["verdict"]).removeprefix("too ")
    if short and card["purchase"]["samples"] >= ENOUGH:
        return f"{short} ({GAIN.number(dig(card, PURCHASE)['value'])})"
    return short or (FAIR if card["verdict"] == FAIR else "?")


def _verdict_findings(cards: dict[str, list[Data | None]], settings: int) -> Iterator[Finding]:
    present = {name: [card for card in row if card] for name, row in cards.items()}
    for verdict in BAD:
        counts = Counter(n for n, row in present.items() for c in row if c["verdict"] == verdict)
        always = [name for name, count in counts.items() if count == len(present[name])]
        sometimes = listed(
            (f"{n} ({c} of {len(present[n])})" for n, c in counts.most_common() if n not in always),
            6,
        )
        if always:
            is_partly_absent = any(len(present[name]) < settings for name in always)
            where = "wherever measured" if is_partly_absent else f"in all {settings} settings"
            yield Finding(
                f"{listed(always)} {agreeing(len(always), 'is', 'are')} {verdict} {where}.",
                f"In some settings only: {sometimes}." if sometimes else "",
                present[always[0]][0]["try"],
            )
        elif sometimes:
            yield Finding(
                f"Shown to be {verdict} in some settings: {sometimes}.",
                "Elsewhere the verdict differs, or there is too little data.",
            )
    verdicts = [card["verdict"] for row in present.values() for card in row]
    if verdicts and not any(verdict in BAD for verdict in verdicts):
        yield _no_bad_verdict(verdicts, settings)


def _no_bad_verdict(verdicts: list[str], settings: int) -> Finding:
    unclear, where = len(verdicts) - verdicts.count(FAIR), f"in any of the {settings} settings"
    if unclear == len(verdicts):
        return Finding(f"There is too little data for a verdict on any card {where}.")
    caveat = f"For {unclear} of the {len(verdicts)} verdicts, there is too little data."
    return Finding(f"No card is clearly out of balance {where}.", caveat if unclear else "")


def strategies_across(settings: list[Setting]) -> Iterator[Part]:
    rows = across(settings, "ranking", "strategy")
    tops = [[row["strategy"] for row in front_runners(each.data)] for each in settings]
    always = [name for name in rows if all(name in top for top in tops)]
    if all(len(top) == len(each.data["ranking"]) for top, each in zip(tops, settings, strict=True)):
        yield Finding("No strategy is clearly ahead in any of the tournaments.")
    elif always:
        yield Finding(
            f"{listed(always)} {agreeing(len(always), 'is', 'are')} at or near the top of every "
            "tournament.",
            "At mixed tables, every other strategy is clearly behind in at least one.",
        )
    else:
        yield Finding("No strategy is at or near the top of every tournament.")
    yield Grid(
        name="overview-strategies",
        title="Each strategy's edge, in each setting",
        note="Its win share at mixed tables, less a fair share. ± gives the 95% interval.",
        rows=list(rows),
        columns=[setting.heading for setting in settings],
        tiles=[
            [
                _tile(_edge(each, setting), POINTS)
                for each, setting in zip(row, settings, strict=True)
            ]
            for row in rows.values()
        ],
        unit=POINTS,
        axis="Points above a fair share",
    )
    yield _table("Win share at mixed tables", "Strategy", settings, rows, "win_share", PERCENT)


def _edge(row: Data | None, setting: Setting) -> Data | None:
    wins, fair = dig(row, "win_share"), 1 / setting.data["players"]
    return {key: value - fair for key, value in wins.items()} if wins else None


def _tile(estimate: Data | None, unit: Unit) -> Tile:
    """A value from a handful of purchases gets no colour."""
    if estimate is None:
        return Tile(None, ())
    cell, is_vague = unit.cell(estimate), estimate["high"] - estimate["low"] > VAGUE
    return Tile(None if is_vague else estimate["value"], [cell.text, cell.radius])


def _table(
    title: str,
    what: str,
    settings: list[Setting],
    rows: dict[str, list[Data | None]],
    path: str,
    unit: Unit | None,
) -> DataTable:
    cells = [{"name": name} | {str(n): x for n, x in enumerate(row)} for name, row in rows.items()]
    columns = [Column(each.label, f"{n}.{path}", unit) for n, each in enumerate(settings)]
    return DataTable(title, cells, [Column(what, "name"), *columns])


def health_across(settings: list[Setting]) -> Iterator[Part]:
    seats = [setting.data["health"]["seats"] for setting in settings]
    edges = [first["edge"] for first, *_ in seats if first["is_unfair"]]
    if ahead := [edge["value"] for edge in edges if edge["value"] >= NOTABLE_SHARE]:
        span = " to ".join(dict.fromkeys(map(POINTS.unsigned.number, (min(ahead), max(ahead)))))
        yield Finding(
            f"Playing first is a clear advantage in {len(ahead)} of {len(settings)} settings.",
            f"There, seat 1 wins about {span} points more than a fair share.",
        )
    rows = [
        setting.data | {"setting": setting.label, "first": first["edge"]}
        for setting, (first, *_) in zip(settings, seats, strict=True)
    ]
    columns = (
        Column("Setting", "setting"),
        Column("Score", "game.score", THALERS),
        Column("Seat 1's edge, in points", "first", POINTS),
        Column("Halfway leader wins", "health.halfway_leader_wins", PERCENT),
        Column("Winning margin", "health.winning_margin", THALERS),
    )
    yield DataTable("The health of the game", rows, columns)
