"""A study's balance steps, or its tournaments, side by side."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from highbohn_sim.analysis.cards.balance.charts import short_verdict, value_grid
from highbohn_sim.analysis.cards.balance.guide_report import guide_findings
from highbohn_sim.analysis.cards.balance.report import pair_finding
from highbohn_sim.analysis.cards.results import Card
from highbohn_sim.analysis.cards.sections import (
    grant_value,
    in_order,
    limits_chart,
    purchase_value,
    stake_of,
)
from highbohn_sim.analysis.cards.verdicts import BAD, FAIR, STRONG, UNCLEAR, WEAK
from highbohn_sim.analysis.results import Heading, Standing
from highbohn_sim.analysis.sections.claims import ValueOf, known
from highbohn_sim.analysis.strategies.tournament.report import front_runners
from highbohn_sim.analysis.study.guide import shared_advice
from highbohn_sim.analysis.study.settings import (
    Balance,
    Setting,
    Tournament,
    cards_of,
    strategies_of,
    usual_of,
)
from highbohn_sim.report.charts import Grid, Tile
from highbohn_sim.report.parts import Column, DataTable, Finding, Part, Value
from highbohn_sim.report.words import GAIN, PERCENT, POINTS, THALERS, WHOLE_PERCENT, Unit
from highbohn_sim.stats.estimates import Estimate
from highbohn_sim.words import agreeing, counted, listed

VAGUE = 3.0  # thalers, from one end of an interval to the other


def usual_verdicts(settings: list[Balance]) -> Iterator[Finding]:
    """The faulty cards of the setting that the opening chart shows."""
    usual = usual_of(settings)
    cards = in_order(usual.data["cards"])
    faulty = {v: found for v in BAD if (found := [c for c in cards if c["verdict"] == v])}
    if not (count := sum(map(len, faulty.values()))):
        return
    sentences = [
        f"{verdict.capitalize()}: {listed(map(_named, found))}."
        for verdict, found in faulty.items()
    ]
    if unclear := sum(card["verdict"] == UNCLEAR for card in cards):
        sentences.append(f"For {unclear} more, there is too little data.")
    yield Finding(
        f"{count} of the {counted(len(cards), 'card')} {agreeing(count, 'is', 'are')} out of "
        f"balance for {usual.label}.",
        f"{' '.join(sentences)} That is with the strategy {usual.data['strategy']} in every seat, "
        "and by the limits in the chart, which are a choice.",
    )


def _named(card: Card) -> str:
    return f"{card['card']} (borderline)" if card["borderline"] else card["card"]


def verdicts_across(settings: list[Balance]) -> Iterator[Finding]:
    return _verdict_findings(cards_of(settings), len(settings))


def cards_across(settings: list[Balance]) -> Iterator[Part]:
    cards, usual = cards_of(settings), usual_of(settings)
    if guide := usual.data.get("guide"):
        yield from guide_findings(usual.data, guide)
    yield from shared_advice(settings)
    chart = limits_chart(usual.data)
    note = f"For {usual.label}, with the strategy {usual.data['strategy']}. {chart.note}"
    yield replace(chart, name="overview-limits", note=note)
    grid = value_grid(usual.data)
    yield replace(grid, name="overview-grid", note=f"For {usual.label}. {grid.note}")
    for setting in settings:
        if setting.data["pairs"]:
            found = pair_finding(setting.data["pairs"])
            yield replace(found, detail=f"{found.detail} That is for {setting.label}.")
            break
    able = {n: row for n, row in cards.items() if any(c and c["has_ability"] for c in row)}
    measures: list[tuple[str, str, ValueOf[Card], dict[str, list[Card | None]]]] = [
        ("stakes", "Stake", stake_of, cards),
        ("values", "Gift value in mid-game", grant_value, able),
        ("purchases", "Purchase value", purchase_value, cards),
    ]
    for name, title, read, rows in measures:
        values = {name: [card and read(card) for card in row] for name, row in rows.items()}
        note = "In thalers gained on the other players."
        yield Grid(
            name=f"overview-{name}",
            title=f"{title}, in each setting",
            note=f"{note} ± gives the 95% interval.",
            rows=list(rows),
            columns=[setting.heading for setting in settings],
            tiles=[[_tile(value, GAIN) for value in row] for row in values.values()],
            unit=GAIN,
            axis="Thalers gained on the other players",
        )
        yield _table(title, "Card", settings, values, GAIN, note, is_main=False)
    shown = {
        name: [card and _verdict(card) for card in row]
        for name, row in cards.items()
        if any(card and card["verdict"] in BAD for card in row)
    }
    note = "With the test that it failed. ~ means borderline, and ? too little data."
    yield _table("Cards with a bad verdict anywhere", "Card", settings, shown, None, note)


def _verdict(card: Card) -> str:
    short = short_verdict(card["verdict"]).removeprefix("too ")
    if card["verdict"] in (STRONG, WEAK) and card["reason"]:
        short += f" ({card['reason']})"
    return "~" * card["borderline"] + (short or (FAIR if card["verdict"] == FAIR else "?"))


def _verdict_findings(cards: dict[str, list[Card | None]], settings: int) -> Iterator[Finding]:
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
    if unclear:
        return Finding(caveat, "The others are fair.")
    return Finding(f"No card is clearly out of balance {where}.")


def strategies_across(settings: list[Tournament]) -> Iterator[Part]:
    rows = strategies_of(settings)
    tops = [[row["strategy"] for row in front_runners(each.data)] for each in settings]
    always = [name for name in rows if all(name in top for top in tops)]
    if all(len(top) == len(each.data["ranking"]) for top, each in zip(tops, settings, strict=True)):
        yield Finding("No strategy is clearly ahead in any of the tournaments.")
    elif always:
        yield Finding(
            f"{listed(always)} {agreeing(len(always), 'is', 'are')} at or near the top of every "
            "tournament.",
            "At mixed tables, every other strategy is clearly behind in at least one."
            + _wins_of(always[0], rows[always[0]], settings),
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
    wins = {name: [each and each["win_share"] for each in row] for name, row in rows.items()}
    yield _table("Win share at mixed tables", "Strategy", settings, wins, PERCENT)


def _wins_of(name: str, row: Sequence[Standing | None], settings: list[Tournament]) -> str:
    """In the setting that is nearest to a usual game."""
    usual = usual_of(settings)
    wins = known(row[settings.index(usual)])["win_share"]
    fair = WHOLE_PERCENT.number(1 / usual.data["players"])
    return f" For {usual.label}, {name} wins {PERCENT.phrase(wins)}, where {fair} is a fair share."


def _edge(row: Standing | None, setting: Tournament) -> Estimate | None:
    wins = row["win_share"] if row else None
    return wins and wins.shifted(-1 / setting.data["players"])


def _tile(estimate: Estimate | None, unit: Unit) -> Tile:
    """A value from a handful of purchases gets no colour."""
    if estimate is None:
        return Tile(None, ())
    cell, is_vague = unit.cell(estimate), estimate.high - estimate.low > VAGUE
    return Tile(None if is_vague else estimate.value, [cell.text, cell.radius])


def _table(
    title: str,
    what: str,
    settings: Sequence[Setting[Heading]],
    rows: Mapping[str, Sequence[Value]],
    unit: Unit | None,
    note: str = "",
    is_main: bool = True,
) -> DataTable:
    headings = [what, *(setting.label for setting in settings)]
    named: list[list[Value]] = [[name, *row] for name, row in rows.items()]
    return DataTable.of_values(title, headings, named, unit, note, is_main)


def health_across(settings: Sequence[Balance | Tournament]) -> Iterator[Part]:
    columns: list[Column[Balance | Tournament]] = [
        Column("Setting", lambda s: s.label),
        Column("Score", lambda s: s.data["game"]["score"], THALERS),
        Column("Halfway leader wins", lambda s: s.data["health"]["halfway_leader_wins"], PERCENT),
        Column("Winning margin", lambda s: s.data["health"]["winning_margin"], THALERS),
    ]
    yield DataTable("The health of the game", settings, columns)
