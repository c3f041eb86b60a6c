"""Who beats whom: each strategy alone against a table of each other, and all at mixed tables."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from highbohn_sim.analysis.base import Analysis
from highbohn_sim.analysis.describing import describe_lineup, describe_table
from highbohn_sim.analysis.results import Entrant
from highbohn_sim.analysis.sections.claims import ranked
from highbohn_sim.analysis.strategies.habits import EVERY_HABIT, HABITS_OF, Habit, kind_of
from highbohn_sim.analysis.strategies.second_opinion import SecondOpinion, consult_judge, seat_judge
from highbohn_sim.analysis.strategies.tournament import Contrast, Figures, Invasion, Options, Ranked
from highbohn_sim.compiled import Record, Row, lowest_bit, rarely, row, scratch
from highbohn_sim.errors import InputError, StrategyError
from highbohn_sim.game.engine.fields import fields_for, obvious_field
from highbohn_sim.game.engine.game import Game
from highbohn_sim.game.engine.table import Decision
from highbohn_sim.game.rules.tables import NONE
from highbohn_sim.players.loading.loader import (
    HEURISTICS,
    load_built_in,
    sure_name,
)
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.runs.inputs import Inputs
from highbohn_sim.simulation.budgets import usual_games
from highbohn_sim.simulation.deals import Setup, Work, deal, play_on, seat_players
from highbohn_sim.simulation.duels import DuelTally, contenders_seat, duel_job
from highbohn_sim.simulation.games import TableTally, mixed_job
from highbohn_sim.simulation.job import Loop, distinct, fresh_seed
from highbohn_sim.simulation.outcomes import win_share
from highbohn_sim.simulation.runner import Order, Runner
from highbohn_sim.simulation.sums import Played, Sum, add
from highbohn_sim.stats.estimates import Estimate, around, exact, share, simultaneous

NEAR_COPY = 0.15  # the share of decisions below which two strategies count as near copies
MATRIX_SHARE = 0.75  # of the games
INVASION = 0.03  # the win share above a fair one that counts as invading a table


class Tournament(Analysis):
    def __init__(self, options: Options, inputs: Inputs) -> None:
        self.table_rules, players = inputs.table_rules(options), options.players
        self._seat_tolerance = options.seat_tolerance
        self.recipes = distinct(
            inputs.strategies(
                options.strategies or list(map(sure_name, HEURISTICS)), self.table_rules
            )
        )
        if len(self.recipes) < 2:
            raise InputError("A tournament needs at least two different strategies.")
        games = options.games or usual_games("tournament", self.recipes)
        self.plays = 3 * games  # the portraits and the styles take longer than the games
        pairs = list(itertools.permutations(self.recipes, 2))
        each = max(int(games * MATRIX_SHARE) // len(pairs) // players, 1) * players
        seed = fresh_seed(options.seed, "matrix")
        self.cells = {
            (one.name, field.name): Order(
                duel_job(self.table_rules, seed, [one], [field] * (players - 1)), each
            )
            for one, field in pairs
        }
        rest = max(games - each * len(pairs), players)
        self.mixed = Order(mixed_job(self.table_rules, options.seed, self.recipes, True), rest)
        self._seed, self._cell_games = options.seed, each

    def run(self, runner: Runner) -> Figures:
        orders, players = list(self.cells.values()), self.table_rules.players
        runner.progress.until(0.2)
        runner.progress.begin("Mixed tables", self.mixed.stop)
        (mixed,) = runner.play([self.mixed])
        runner.progress.until(0.8)
        runner.progress.begin("Each against each", sum(order.stop for order in orders))
        cells = runner.play(orders)
        runner.progress.until(1)
        tally, names = mixed.totals.read(TableTally), [recipe.name for recipe in self.recipes]
        wins = {
            pair: played.totals.read(DuelTally).contenders[0].win
            for pair, played in zip(self.cells, cells, strict=True)
        }
        invasions = [_invasions(field, wins, players) for field in names]
        return {
            "games": mixed.games + sum(played.games for played in cells),
            "mixed_games": mixed.games,
            "ranking": _ranking(describe_lineup(tally, self.mixed.job, self.examples), tally),
            "matrix": {
                one: {
                    field: exact(1 / players) if one == field else win_share(wins[one, field])
                    for field in names
                }
                for one in names
            },
            "invasion_margin": INVASION,
            "invasions": invasions,
            "cycles": find_cycles({row["strategy"]: row["invaded_by"] for row in invasions}),
            "styles": list(self._styles(runner)),
            "near_copy": NEAR_COPY,
            **describe_table(tally, self.table_rules, self._seat_tolerance),
        }

    def _styles(self, runner: Runner) -> Iterator[Contrast]:
        """Each plays against `balanced`, who trades with anyone, while the other is asked too."""
        table = [load_built_in("balanced")] * (self.table_rules.players - 1)

        def order(*pair: Recipe) -> Order:
            # Other deals for each direction, so that the two add up as independent samples.
            deals = fresh_seed(self._seed, "styles", pair[0].name < pair[1].name)
            duel = duel_job(self.table_rules, deals, pair, table)
            job = replace(duel, loop=Loop(play_styles, StyleTally), options=(*duel.options, True))
            games = min(usual_games("tournament styles", pair), self._cell_games)
            return Order(job, max(games // job.rotations, 1) * job.rotations)

        pairs = list(itertools.combinations(self.recipes, 2))
        orders = [[order(one, other), order(other, one)] for one, other in pairs]
        runner.progress.begin(
            "Comparing styles", sum(each.stop for both in orders for each in both)
        )
        for pair, both in zip(pairs, orders, strict=True):
            try:
                tally = sum(runner.play(both), Played()).totals.read(StyleTally)
            except StrategyError:  # a hook may rightly count on its own earlier answers
                tally = StyleTally()
            yield {
                "strategies": [recipe.name for recipe in pair],
                "difference": share(tally.overall),
                "by_kind": {
                    kind: share(tally.by_kind[lowest_bit(habits)])
                    for kind, habits in HABITS_OF.items()
                },
            }


class StyleTally(Record):
    """Of the decisions at which either of two strategies would act: those where they differ."""

    overall: Sum
    by_kind: Row[Sum] = row(len(Habit))  # at the place of the kind's first habit


def play_styles(setup: Setup, work: Work, tally: StyleTally) -> None:
    game, opinion = work.game, scratch(SecondOpinion)
    for number in range(work.start, work.stop):
        seat_players(setup, work, number)
        deal(setup, work)
        opinion.seat, opinion.watched, opinion.handed_over = contenders_seat(work), EVERY_HABIT, 0
        seat_judge(setup, game, opinion)
        while play_on(setup, work, game):
            opinion.has_deal = False
            differs = int(consult_judge(setup, work, game, opinion) != NONE)
            if _counts(game, opinion, differs):
                add(tally.overall, work.sample, differs)
                add(tally.by_kind[lowest_bit(kind_of(game.table.decision))], work.sample, differs)
        if setup.signal.stop:
            return


@rarely
def _counts(game: Game, opinion: SecondOpinion, differs: int) -> bool:
    """Quotes and vetoes count by their deal, and the order of planting by what it leads to."""
    table, seat, decision = game.table, game.table.seats[opinion.seat], game.table.decision
    if decision == Decision.QUOTE or decision == Decision.ACCEPT or decision == Decision.NEXT_BEAN:
        return opinion.has_deal
    if differs or table.decider != opinion.seat:
        return differs != 0
    if decision == Decision.PLACE:
        fields = fields_for(table, seat, table.bean)
        return not fields or game.answer != obvious_field(seat, table.bean, fields)
    return game.answer >= 0


def _ranking(lineup: list[Entrant], tally: TableTally) -> list[Ranked]:
    shares = (win_share(each.win, simultaneous(len(lineup))) for each in tally.entrants)
    best_first = ranked(zip(lineup, shares, strict=False), lambda pair: pair[1])
    intervals = [share or around(0.5, 0.5) for _, share in best_first]
    marks = zip(best_first, group_alike(intervals), clear_gaps(intervals), strict=True)
    return [{**row, "group": group, "below_gap": gap} for (row, _), group, gap in marks]


def group_alike(best_first: Sequence[Estimate]) -> list[int]:
    """No two of a group can be told apart. The next starts with one that is clearly behind any."""
    groups, group, best_low = [], 1, 0.0
    for each in best_first:
        if each.high < best_low:
            group, best_low = group + 1, 0.0
        best_low = max(best_low, each.low)
        groups.append(group)
    return groups


def clear_gaps(best_first: Sequence[Estimate]) -> list[bool]:
    """For each place, whether all above it are clearly ahead of it and of all below."""
    lows, highs = [each.low for each in best_first], [each.high for each in best_first]
    return [min(lows[:place], default=0) > max(highs[place:]) for place in range(len(best_first))]


def _invasions(field: str, wins: Mapping[tuple[str, str], Sum], players: int) -> Invasion:
    limit, alpha = 1 / players + INVASION, simultaneous(len(wins))
    shares = {
        one: win_share(total, alpha) for (one, other), total in wins.items() if other == field
    }
    invaders = [one for one, each in shares.items() if each and each.low > limit]
    resists = all(each and each.high <= limit for each in shares.values())
    verdict = "invaded" if invaders else "resists" if resists else "undecided"
    return {"strategy": field, "verdict": verdict, "invaded_by": invaders}


def find_cycles(invaded_by: Mapping[str, Sequence[str]]) -> list[list[str]]:
    """The shortest cycle through each strategy, in which each is invaded by the next."""
    cycles: dict[frozenset[str], list[str]] = {}
    for start in invaded_by:
        paths, seen = [[start]], {start}
        for path in paths:
            if start in invaded_by[path[-1]]:
                cycles.setdefault(frozenset(path), path)
                break
            paths += [[*path, name] for name in invaded_by[path[-1]] if name not in seen]
            seen.update(invaded_by[path[-1]])
    return list(cycles.values())
