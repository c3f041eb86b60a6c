"""What one table's games show."""

from collections.abc import Iterator, Sequence

from highbohn_sim.analysis.results import Building
from highbohn_sim.analysis.sections import health, lineup
from highbohn_sim.analysis.sections.buildings import (
    grid_of,
    purchase_rows,
    purchases_chart,
)
from highbohn_sim.analysis.sections.claims import ENOUGH, NOTABLE_SHARE, above, below, ranked
from highbohn_sim.analysis.sections.heading import fair_share
from highbohn_sim.analysis.sections.health import health_rows
from highbohn_sim.analysis.sections.lineup import lineup_rows, portraits
from highbohn_sim.analysis.strategies.simulate import Result
from highbohn_sim.report.charts import Dot, Dots, Tile
from highbohn_sim.report.parts import (
    Block,
    Column,
    CsvRows,
    DataTable,
    Finding,
    Part,
    Section,
    named,
)
from highbohn_sim.report.words import FINE_MEAN, PERCENT, THALERS, WHOLE_PERCENT
from highbohn_sim.words import agreeing, counted, listed

_BUILDINGS: Sequence[Column[Building]] = (
    Column("Card", lambda row: row["card"]),
    Column("Bought in", lambda row: row["buy_rate"], PERCENT),
    Column("Share of the game gone by then", lambda row: row["bought_at"], WHOLE_PERCENT),
    Column(
        "Owner's uses",
        lambda row: row["uses_when_owned"] if row["has_ability"] else None,
        FINE_MEAN,
    ),
    Column("Owners' win share", lambda row: row["win_share_when_owned"], PERCENT),
    Column("Owners' score", lambda row: row["score_when_owned"], THALERS),
    Column("Ability", lambda row: row["text"], is_main=False),
)
DESCRIPTIVE = (
    "These figures only describe: whoever can afford a card is often ahead already. For what a "
    "card is worth, run highbohn balance."
)
RARE = 0.01  # of the games


def title(data: Result) -> str:
    return "Who wins at this table"


def tables(data: Result) -> CsvRows:
    yield from lineup_rows("lineup", data["lineup"])
    yield from named("buildings", data["buildings"], "buys_by_tenth")
    yield from purchase_rows(data["buildings"])
    yield from health_rows(data)


def parts(data: Result) -> Iterator[Part]:
    rows = data["lineup"]
    yield from _winners(data)
    if len(rows) > 1:
        yield lineup.win_chart(
            data, ranked(rows, lambda row: row["win_share"]), "For each seat that it holds."
        )
    note = f"The table is {listed(data['table'])}, in every order. Figures are for one seat."
    yield DataTable.of("Strategies", rows, [*lineup.RESULTS, *lineup.PLAY_COLUMNS], note)
    yield from lineup.watch_the_best(rows)
    yield from (portraits(data, rows), lineup.scores_section(rows), health.section(data, data))
    yield Section.of("The buildings", _buildings(data, data["buildings"]), DESCRIPTIVE)


def _winners(data: Result) -> Iterator[Finding]:
    rows, fair = data["lineup"], 1 / data["players"]
    if len(rows) == 1:
        score = THALERS.phrase(rows[0]["score"])
        yield Finding(f"Against itself, {rows[0]['strategy']} scores {score}.")
    elif data["deals"] < ENOUGH // 2:
        yield Finding(f"With {counted(data['games'], 'game')}, no strategy can be called better.")
    else:
        yield lineup.leader_finding(data, rows)
        if losers := below(rows, lambda row: row["win_share"], fair - NOTABLE_SHARE):
            names = listed(row["strategy"] for row in losers)
            yield Finding(
                f"{names} {agreeing(len(losers), 'wins', 'win')} clearly less than a fair share.",
                f"{losers[0]['strategy']} wins {PERCENT.phrase(losers[0]['win_share'])}.",
            )


def _buildings(data: Result, cards: list[Building]) -> Iterator[Block]:
    if popular := above(cards, lambda row: row["buy_rate"], 0.5):
        rare = [card["card"] for card in below(cards, lambda row: row["buy_rate"], RARE)]
        yield Finding(
            f"{len(popular)} of the {len(cards)} cards "
            f"{agreeing(len(popular), 'is', 'are')} clearly bought in most games.",
            (f"Fewer than 1% of games see a purchase of {listed(rare)}. " if rare else "")
            + "Popular does not mean strong: what a card is worth takes an experiment.",
        )
    note = "The share of games in which anyone buys it."
    yield grid_of("buy-rates", "How often each card is bought", note, cards, _rate_tile)
    yield purchases_chart(cards)
    yield Dots(
        name="owners",
        title="How often each card's owners win",
        note="The card need not be the cause.",
        rows=[
            Dot(card["card"], card["win_share_when_owned"])
            for card in ranked(cards, lambda row: row["win_share_when_owned"])
        ],
        unit=PERCENT,
        axis="Owners' win share",
        level=fair_share(data),
    )
    yield DataTable.of("Buildings (descriptive)", cards, _BUILDINGS)


def _rate_tile(card: Building) -> Tile:
    return Tile.of(card["buy_rate"], PERCENT)
