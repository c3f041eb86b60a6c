"""Paired differences between two rule sets, from blocks of the same deals played under each."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from highbohn_sim.commands.balance.experiments import effect_of
from highbohn_sim.commands.balance.result import STAGES
from highbohn_sim.commands.whatif.result import Change
from highbohn_sim.engine.game import WIN
from highbohn_sim.rules.build import Names
from highbohn_sim.runner.batches.table import TableTally
from highbohn_sim.runner.batches.values import ValueTally
from highbohn_sim.runner.job import Job
from highbohn_sim.runner.sums import Sum
from highbohn_sim.stats.blocks import contrast
from highbohn_sim.stats.estimates import ALPHA, Estimate, half_width, simultaneous

FINE_ENOUGH = 0.2  # a half-width, as a part of a change that a player would notice
MOST_PILOTS = 8


@dataclass(frozen=True)
class Unit:
    name: str
    notable: float  # a change that a player would notice, by which unlike figures are ranked
    spread: float  # about how far one deal may lie from the mean


WINS, RATE = Unit("share", 0.03, 0.7), Unit("share", 0.1, 0.7)
THALERS, TURNS = Unit("thalers", 0.5, 4.0), Unit("turns", 1.0, 4.0)


@dataclass(frozen=True)
class Figure:
    measure: str
    subject: str
    unit: Unit
    scale: float = 1


Block = dict[Figure, Sum]  # empty if it was not played
GAME_LENGTH = Figure("game length", "", TURNS)


def table_figures(tally: TableTally, job: Job) -> Iterator[tuple[Figure, Sum]]:
    for card, name in Names.of(job.table_rules.rule_set).cards.items():
        yield Figure("buy rate", name, RATE), tally.cards[card].bought
    for entrant, recipe in zip(tally.entrants, job.entrants, strict=False):
        yield Figure("win share", recipe.name, WINS, WIN), entrant.win
    for seat in range(job.table_rules.players):
        yield Figure("seat win share", f"seat {seat + 1}", WINS, WIN), tally.seats[seat].win
    yield GAME_LENGTH, tally.turns
    yield Figure("score", "", THALERS), tally.score
    yield Figure("winning margin", "", THALERS), tally.winning_margin
    yield Figure("halfway leader wins", "", WINS, WIN), tally.halfway_leader_wins
    yield Figure("tied scores", "", WINS), tally.tied_score
    yield Figure("third fields", "", RATE, job.table_rules.players), tally.third_fields


def value_figures(
    tally: ValueTally, job: Job, touched: Sequence[str], experiments: Sequence[str]
) -> Iterator[tuple[Figure, Sum]]:
    measures = {"ability": "ability value", "purchase": "purchase value"}
    measures |= {stage: f"{stage} gift value" for stage in STAGES}
    for card, name in Names.of(job.table_rules.rule_set).cards.items():
        for experiment in experiments if name in touched else ():
            figure = Figure(measures[experiment], name, THALERS, job.table_rules.players - 1)
            yield figure, effect_of(tally.items[card], experiment).lead


def describe_changes(
    before: Sequence[Block], after: Sequence[Block], tried: int = 1
) -> list[Change]:
    """Largest first. A `clear` change stands out among those of all the rule sets `tried`."""
    figures = list(dict.fromkeys(figure for block in (*before, *after) for figure in block))
    rows: list[Change] = []
    for figure in figures:
        sides = _sides(before, after, figure)
        old, new = (_pooled(side, figure) for side in sides)
        change = all_at_once = None
        if old is not None and new is not None:
            change = _difference(sides, figure, ALPHA)
            all_at_once = _difference(sides, figure, simultaneous(len(figures) * tried))
        rows.append(
            {
                "measure": figure.measure,
                "subject": figure.subject,
                "unit": figure.unit.name,
                "before": old,
                "after": new,
                "change": change,
                "clear": bool(all_at_once and not all_at_once["low"] <= 0 <= all_at_once["high"]),
                "size": abs(change["value"]) / figure.unit.notable if change else 0.0,
            }
        )
    return sorted(rows, key=lambda row: -row["size"])


def pilots_needed(before: Sequence[Block], after: Sequence[Block]) -> int:
    """How many times these games make every change fine enough. Only their widths count."""
    figures = {figure for block in (*before, *after) for figure in block}
    changes = {
        figure: change
        for figure in figures
        if (change := _difference(_sides(before, after, figure), figure, ALPHA))
    }
    widths = (half_width(change) / figure.unit.notable for figure, change in changes.items())
    return min(math.ceil((max(widths, default=1.0) / FINE_ENOUGH) ** 2), MOST_PILOTS)


def _sides(before: Sequence[Block], after: Sequence[Block], figure: Figure) -> list[list[Sum]]:
    """The figure's sums before and after, in the blocks that were played under both rule sets."""
    pairs = [(old, new) for old, new in zip(before, after, strict=True) if old and new]
    if figure.measure == "buy rate":  # a card that one rule set lacks is never bought there
        return [[pair[side].get(figure) or _never(pair[side]) for pair in pairs] for side in (0, 1)]
    both = [(old[figure], new[figure]) for old, new in pairs if figure in old and figure in new]
    if both:
        return [[old for old, _ in both], [new for _, new in both]]
    return [[block[figure] for block in blocks if figure in block] for blocks in (before, after)]


def _never(block: Block) -> Sum:
    never, games = Sum(), block[GAME_LENGTH]
    never.n, never.deals = games.n, games.deals
    return never


def _pooled(blocks: Sequence[Sum], figure: Figure) -> float | None:
    n = sum(block.n for block in blocks)
    return sum(block.x for block in blocks) / n / figure.scale if n else None


def _difference(sides: Sequence[Sequence[Sum]], figure: Figure, alpha: float) -> Estimate | None:
    limit = 1.0 if figure.unit.name == "share" else math.inf
    return contrast(sides, (-1, 1), figure.scale, figure.unit.spread, alpha, limit)
