"""What one table's games show."""

from collections.abc import Iterator

from highbohn_sim.commands.balance.verdicts import RARE
from highbohn_sim.commands.content import health, lineup
from highbohn_sim.commands.content.buildings import DESCRIPTIVE, grid_of, purchases_chart, with_uses
from highbohn_sim.commands.content.claims import (
    ENOUGH,
    NOTABLE_SHARE,
    above,
    below,
    ranked,
)
from highbohn_sim.commands.content.portraits import portraits
from highbohn_sim.report.charts import Dot, Dots, Grid, Tile
from highbohn_sim.report.parts import Column, Data, DataTable, Finding, Part
from highbohn_sim.report.units import FINE_MEAN, MEAN, PERCENT, THALERS, WHOLE_PERCENT
from highbohn_sim.report.words import agreeing, counted, listed

_BUILDINGS = (
    Column("Card", "card"),
    Column("Bought in", "buy_rate", PERCENT),
    Column("Game gone", "bought_at", WHOLE_PERCENT),
    Column("Owner's uses", "uses", FINE_MEAN),
    Column("Owners' win share", "win_share_when_owned", PERCENT),
    Column("Owners' score", "score_when_owned", THALERS),
    Column("Ability", "text", is_main=False),
)


def parts(data: Data) -> Iterator[Part]:
    rows = data["lineup"]
    yield from _winners(data)
    if len(rows) > 1:
        yield lineup.win_chart(data, ranked(rows, "win_share"), "For each seat that it holds.")
    note = f"The table is {listed(data['table'])}, in every order. Figures are for one seat."
    yield DataTable("Strategies", rows, [*lineup.RESULTS, *lineup.HABITS], note)
    yield from lineup.score_parts(rows)
    yield from health.parts(data)
    if data["buildings"]:
        yield from _buildings(data, data["buildings"])
    yield from portraits(data, rows)


def _winners(data: Data) -> Iterator[Finding]:
    rows, fair = data["lineup"], 1 / data["players"]
    if len(rows) == 1:
        score = THALERS.phrase(rows[0]["score"])
        yield Finding(f"Against itself, {rows[0]['strategy']} scores {score}.")
    elif data["deals"] < ENOUGH // 2:
        yield Finding(f"With {counted(data['games'], 'game')}, no strategy can be called better.")
    else:
        yield lineup.leader_finding(data, rows)
        if losers := below(rows, "win_share", fair - NOTABLE_SHARE):
            names = listed(row["strategy"] for row in losers)
            yield Finding(
                f"{names} {agreeing(len(losers), 'wins', 'win')} clearly less than a fair share.",
                f"{losers[0]['strategy']} wins {PERCENT.phrase(losers[0]['win_share'])}.",
            )
        yield from _score_gap(rows)


def _score_gap(rows: list[Data]) -> Iterator[Finding]:
    best, *_, worst = ranked(rows, "score")
    if worst in below(rows, "score", best["score"]["low"] - 0.5):
        gaps = {
            part: best["parts"][part]["value"] - worst["parts"][part]["value"]
            for part in lineup.SCORE_PARTS
        }
        largest = max(gaps, key=gaps.__getitem__)
        yield Finding(
            f"{best['strategy']} scores {THALERS.phrase(best['score'])}, "
            f"and {worst['strategy']} {MEAN.phrase(worst['score'])}.",
            f"In these games they differ most under {lineup.SCORE_PARTS[largest]}, "
            f"by {THALERS.phrase(gaps[largest])}.",
        )


def _buildings(data: Data, cards: list[Data]) -> Iterator[Part]:
    if popular := above(cards, "buy_rate", 0.5):
        rare = [card["card"] for card in below(cards, "buy_rate", RARE)]
        yield Finding(
            f"{len(popular)} of the {len(cards)} cards "
            f"{agreeing(len(popular), 'is', 'are')} clearly bought in most games.",
            (f"Fewer than 1% of games see a purchase of {listed(rare)}. " if rare else "")
            + "Popular does not mean strong: what a card is worth takes an experiment.",
        )
    yield Grid(
        name="buy-rates",
        title="How often each card is bought",
        note="The share of games in which anyone buys it, with its 95% interval.",
        **grid_of(cards, _rate_tile),
        unit=WHOLE_PERCENT,
        axis="Share of games",
    )
    yield purchases_chart(cards)
    yield Dots(
        name="owners",
        title="How often each card's owners win",
        note=f"{DESCRIPTIVE} Bars are 95% intervals.",
        rows=[
            Dot(card["card"], card["win_share_when_owned"])
            for card in ranked(cards, "win_share_when_owned")
        ],
        unit=PERCENT,
        axis="Owners' win share",
        level=health.fair_share(data),
    )
    note = f"{DESCRIPTIVE} For what a card is worth, run highbohn balance."
    yield DataTable("Buildings (descriptive)", with_uses(cards), _BUILDINGS, note)


def _rate_tile(card: Data) -> Tile:
    cell = PERCENT.cell(card["buy_rate"])
    return Tile(card["buy_rate"]["value"], [cell.text, cell.radius])
