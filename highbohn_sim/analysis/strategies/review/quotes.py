"""A strategy's quotes beside the judge's, and the shifts towards those that are shown to gain."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from highbohn_sim.analysis.strategies.review import QuoteChange, QuoteFigure, Situation
from highbohn_sim.analysis.strategies.second_opinion import SecondOpinion, consult_judge, seat_judge
from highbohn_sim.compiled import Record, Row, bits, rarely, row, scratch
from highbohn_sim.game.engine.player import Player, Quote
from highbohn_sim.game.engine.table import Decision, Table, partners_of
from highbohn_sim.players.loading.loader import built_in_layer
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.players.requoting import GROWN, LATE, OWN_TURN, SITUATIONS, Figure, situation_of
from highbohn_sim.simulation.deals import Setup, Work, deal, play_on, seat_players
from highbohn_sim.simulation.duels import DuelTally, contenders_seat, duel_job, play_duels
from highbohn_sim.simulation.job import Job, Loop, fresh_seed
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.simulation.sequential import Heat, race
from highbohn_sim.simulation.sums import Sample, Sum, add
from highbohn_sim.stats.estimates import mean, ratio

UNIT, MOST = 100, 3.0  # a figure is counted in hundredths, and one that refuses as so many thalers
LEAST_GAP = 0.08  # thalers
MOST_CHANGES, FINALISTS = 3, 5
SIZES = 0.5, 1, 1.5  # of the gap to the judge

Shift = tuple[int, int, float]  # a figure, a situation and the thalers to add


class QuoteTally(Record):
    own: Row[Row[Sum]] = row(len(Figure), SITUATIONS)
    judges: Row[Row[Sum]] = row(len(Figure), SITUATIONS)


def play_quotes(setup: Setup, work: Work, tally: QuoteTally) -> None:
    game, table, opinion = work.game, work.game.table, scratch(SecondOpinion)
    for number in range(work.start, work.stop):
        seat_players(setup, work, number)
        opinion.seat, opinion.watched, opinion.handed_over = contenders_seat(work), 0, 0
        deal(setup, work)
        seat_judge(setup, game, opinion)
        while play_on(setup, work, game):
            consult_judge(setup, work, game, opinion)
            if table.decision == Decision.QUOTE and table.decider == opinion.seat:
                me = game.players[opinion.seat]
                _count(tally.own, work.sample, table, me, me.quote)
                _count(tally.judges, work.sample, table, me, opinion.judge.quote)
        if setup.signal.stop:
            return


@rarely
def _count(sums: Row[Row[Sum]], sample: Sample, table: Table, me: Player, quote: Quote) -> None:
    for bean in range(table.rules.kinds):
        _add(sums[Figure.WORTH][situation_of(table, me, bean)], sample, quote.worth[bean])
    for place in range(me.hand.size):
        situation = situation_of(table, me, me.hand.cards[place])
        _add(sums[Figure.HAND][situation], sample, quote.hand[place])
    for place in range(table.turned_up_count if me.seat == table.active else 0):
        situation = situation_of(table, me, table.turned_up[place])
        _add(sums[Figure.TURNED_UP][situation], sample, quote.turned_up[place])
    for partner in bits(partners_of(table, me.seat)):
        _add(sums[Figure.MARGIN][situation_of(table, me, -1)], sample, quote.margin[partner])


def _add(total: Sum, sample: Sample, thalers: float) -> None:
    add(total, sample, int(UNIT * min(max(thalers, -MOST), MOST)))


QUOTES = Loop(play_quotes, QuoteTally)


class Change(NamedTuple):
    """A shift of one figure, in all the situations that fit a description."""

    figure: Figure
    where: Situation
    thalers: float

    def shifts(self) -> list[Shift]:
        return [(int(self.figure), each, self.thalers) for each in _fitting(self.where)]


def _fitting(where: Situation) -> list[int]:
    marks = {OWN_TURN: where["own_turn"], GROWN: where["grown"], LATE: where["late"]}
    return [
        n for n in range(SITUATIONS) if all(x in (None, bool(n & at)) for at, x in marks.items())
    ]


def _figures(tally: QuoteTally, answers: tuple[bool | None, ...]) -> Iterator[QuoteFigure]:
    for figure, own_turn, grown, late in itertools.product(Figure, answers, answers, answers):
        where: Situation = {"own_turn": own_turn, "grown": grown, "late": late}
        if figure == Figure.MARGIN:
            where["grown"] = None
        own, judges = (
            [side[figure][n] for n in _fitting(where)] for side in (tally.own, tally.judges)
        )
        is_twice = (figure == Figure.MARGIN and grown != answers[0]) or (
            figure == Figure.TURNED_UP and own_turn is None
        )
        if (count := UNIT * sum(each.n for each in own)) and not is_twice:
            mine, theirs = (sum(each.x for each in side) / count for side in (own, judges))
            yield {"figure": figure.name.lower(), **where, "own": mine, "judge": theirs}


def side_by_side(tally: QuoteTally) -> list[QuoteFigure]:
    return list(_figures(tally, (True, False)))


def requoted(recipe: Recipe, shifts: list[Shift]) -> Recipe:
    return (
        replace(recipe, layers=(*recipe.layers, built_in_layer("requoting", shifts)))
        if shifts
        else recipe
    )


def best_changes(runner: Runner, duel: Job, tally: QuoteTally, games: int) -> Iterator[QuoteChange]:
    """Each comes on top of those before it, and is measured on deals that did not pick it."""
    table, made = duel.table_rules, list[Shift]()
    strategy, opponents = duel.entrants[0], [duel.entrants[each] for each in duel.pool[1:]]
    gaps = [
        Change(
            Figure[row["figure"].upper()],
            {"own_turn": row["own_turn"], "grown": row["grown"], "late": row["late"]},
            gap,
        )
        for row in _figures(tally, (True, False, None))
        if abs(gap := row["judge"] - row["own"]) > LEAST_GAP
    ]

    def tried(changes: list[Change], heat: Heat) -> list[float]:
        seed = fresh_seed(duel.seed, "quotes", heat.name, len(made))
        duels = ([requoted(strategy, made + each.shifts())] for each in changes)
        tallies = play_duels(runner, table, seed, duels, opponents, heat.games)
        return [ratio(tally.contenders[0].margin) or 0 for tally in tallies]

    def best_first(results: list[tuple[Change, float]]) -> Iterator[Change]:
        for change, _ in sorted(results, key=lambda result: -result[1]):
            yield from (change._replace(thalers=round(size * change.thalers, 2)) for size in SIZES)

    heats = Heat("gaps", games // 30 + 1), Heat("sizes", games // 6 + 1, FINALISTS * len(SIZES))
    for _ in runner.progress.parts([1] * MOST_CHANGES if gaps else ()):
        runner.progress.begin("Trying other quotes", 5 * games + len(gaps) * heats[0].games)
        best, _ = max(race(gaps, heats, tried, best_first)[-1], key=lambda result: result[1])
        pair = requoted(strategy, made + best.shifts()), requoted(strategy, made)
        job = duel_job(table, fresh_seed(duel.seed, "quotes", len(made)), pair, opponents)
        difference = runner.play_one(job, games).totals.read(DuelTally).difference
        gain = mean(difference.margin, table.players - 1)
        if runner.stopped or not gain or gain.low <= 0:
            return
        made += best.shifts()
        yield {"figure": best.figure.name.lower(), **best.where, "add": best.thalers, "gain": gain}
