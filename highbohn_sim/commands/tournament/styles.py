"""How differently each two strategies play."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from highbohn_sim.commands.shared.budgets import usual_games
from highbohn_sim.commands.tournament.result import Contrast
from highbohn_sim.errors import StrategyError
from highbohn_sim.loading.loader import load_built_in
from highbohn_sim.loading.recipe import Recipe
from highbohn_sim.runner.batches.styles import Choice, StyleTally
from highbohn_sim.runner.job import TableRules, duel_job, fresh_seed
from highbohn_sim.runner.runner import Order, Runner
from highbohn_sim.runner.sums import Totals
from highbohn_sim.stats.estimates import share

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
            job = replace(duel_job(table_rules, deals, pair, table), kind="styles")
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
