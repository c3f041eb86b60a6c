"""Who beats whom: each strategy alone against a table of each other, and all at mixed tables."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from highbohn_sim.analysis.base import Analysis
from highbohn_sim.analysis.describing import describe_game, describe_health, describe_lineup
from highbohn_sim.analysis.results import Entrant
from highbohn_sim.analysis.strategies.styles import STYLES, Choice, StyleTally
from highbohn_sim.analysis.strategies.tournament import Contrast, Figures, Invasion, Options, Ranked
from highbohn_sim.errors import InputError, StrategyError
from highbohn_sim.players.loading.loader import (
    HEURISTICS,
    load_built_in,
    plainest_name,
)
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.runs.inputs import Inputs
from highbohn_sim.simulation.budgets import usual_games
from highbohn_sim.simulation.duels import DuelTally, duel_job
from highbohn_sim.simulation.games import TableTally, mixed_job
from highbohn_sim.simulation.job import TableRules, distinct, fresh_seed
from highbohn_sim.simulation.outcomes import win_share
from highbohn_sim.simulation.runner import Order, Runner
from highbohn_sim.simulation.sums import Sum, Totals
from highbohn_sim.stats.estimates import Estimate, around, exact, share, simultaneous

NEAR_COPY = 0.15  # the share of decisions below which two strategies count as near copies


class Styles:
    """Each plays at a table of `balanced`, who will trade with anyone, while the other looks on."""

    def __init__(
        self, table_rules: TableRules, recipes: Sequence[Recipe], seed: int, most_games: int
    ) -> None:
        table = [load_built_in("balanced")] * (table_rules.players - 1)

        def order(*pair: Recipe) -> Order:
            # Other deals for each direction, so that the two add up as independent samples.
            deals = fresh_seed(seed, "styles", pair[0].name < pair[1].name)
            games = min(usual_games("tournament styles", pair), most_games)
            job = replace(duel_job(table_rules, deals, pair, table), loop=STYLES)
            return Order(job, max(games // job.rotations, 1) * job.rotations)

        self._orders = {
            (one.name, other.name): [order(one, other), order(other, one)]
            for one, other in itertools.combinations(recipes, 2)
        }

    def contrasts(self, runner: Runner) -> Iterator[Contrast]:
        games = sum(order.stop for both in self._orders.values() for order in both)
        runner.begin("Comparing styles", games)
        for names, both in self._orders.items():
            try:
                totals = sum((played.totals for played in runner.play(both)), Totals())
            except StrategyError:  # a hook may rightly count on its own earlier answers
                totals = Totals()
            tally = totals.read(StyleTally)
            yield {
                "strategies": list(names),
                "difference": share(tally.overall),
                "by_kind": {kind.name.lower(): share(tally.by_kind[kind]) for kind in Choice},
            }


MATRIX_SHARE = 0.75  # of the games
INVASION = 0.03  # the win share above a fair one that counts as invading a table


class Tournament(Analysis):
    def __init__(self, options: Options, inputs: Inputs) -> None:
        self.table_rules, players = inputs.table_rules(options), options.players
        self._seat_tolerance = options.seat_tolerance
        self.recipes = distinct(
            inputs.strategies(options.strategies or list(map(plainest_name, HEURISTICS)))
        )
        if len(self.recipes) < 2:
            raise InputError("A tournament needs at least two different strategies.")
        games = options.games or usual_games("tournament", self.recipes)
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
        self._styles = Styles(self.table_rules, self.recipes, options.seed, each)

    def run(self, runner: Runner) -> Figures:
        orders, players = list(self.cells.values()), self.table_rules.players
        runner.begin("Mixed tables", self.mixed.stop)
        (mixed,) = runner.play([self.mixed])
        runner.begin("Each against each", sum(order.stop for order in orders))
        cells = runner.play(orders)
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
            "styles": list(self._styles.contrasts(runner)),
            "near_copy": NEAR_COPY,
            "game": describe_game(tally, self.table_rules.rule_set),
            "health": describe_health(tally, self.table_rules, self._seat_tolerance),
        }


def _ranking(lineup: list[Entrant], tally: TableTally) -> list[Ranked]:
    alpha = simultaneous(len(lineup))
    ranked = sorted(
        (
            (row, win_share(entrant.win, alpha))
            for row, entrant in zip(lineup, tally.entrants, strict=False)
        ),
        key=lambda pair: -pair[1].value if pair[1] else 1,
    )
    intervals = [interval or around(0.5, 0.5) for _, interval in ranked]
    marks = zip(ranked, group_alike(intervals), clear_gaps(intervals), strict=True)
    return [{**row, "group": group, "below_gap": gap} for (row, _), group, gap in marks]


def group_alike(ranked: Sequence[Estimate]) -> list[int]:
    """No two of a group can be told apart. The next starts with one that is clearly behind any."""
    groups, group, best_low = [], 1, 0.0
    for each in ranked:
        if each.high < best_low:
            group, best_low = group + 1, 0.0
        best_low = max(best_low, each.low)
        groups.append(group)
    return groups


def clear_gaps(ranked: Sequence[Estimate]) -> list[bool]:
    """For each place, whether all above it are clearly ahead of it and of all below."""
    lows, highs = [each.low for each in ranked], [each.high for each in ranked]
    return [min(lows[:place], default=0) > max(highs[place:]) for place in range(len(ranked))]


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
