"""Searching a strategy's parameters with CMA-ES. A generation's candidates share their deals."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from highbohn_sim.commands.tune.optimiser import Optimiser
from highbohn_sim.commands.tune.result import Generation
from highbohn_sim.commands.tune.space import Point, Space
from highbohn_sim.engine.game import WIN
from highbohn_sim.loading.recipe import Recipe
from highbohn_sim.report.words import counted
from highbohn_sim.runner.batches.duel import DuelTally
from highbohn_sim.runner.job import TableRules, duel_job, fresh_seed
from highbohn_sim.runner.runner import Order, Runner
from highbohn_sim.stats.estimates import ratio

# Many candidates with few games each: their errors average out, and idle parameters drift less.
GAMES_EACH = 400
POPULATIONS = 16, 256  # the least and the most
GAMES_A_PARAMETER = 8_000  # with fewer, chance moves a good start more than the search does
ANCHOR = 0.4  # thalers for each squared unit from the start, so that only what matters moves
CHAMPIONS = 6
WIN_THALERS = 6.0  # a win counts as this much lead, which alone is far less noisy
SETTLED = 0.3  # the last share of the generations, whose means are averaged against the noise


def budget_warnings(names: Sequence[str], games: int) -> list[str]:
    """For a search of so many games."""
    if games >= (needed := GAMES_A_PARAMETER * len(names)):
        return []
    return [
        f"A search of {games:,} games is small for {counted(len(names), 'parameter')}, and may "
        f"end worse than it starts. It should have {needed:,} or more, so raise --games."
    ]


@dataclass
class Search:
    table_rules: TableRules
    start: Recipe
    names: Sequence[str]
    opponents: list[Recipe]
    seed: int
    games: int
    generations: int
    spread: float
    keeps_champions: bool

    played: int = 0
    course: list[Generation] = field(default_factory=list)
    credit: dict[str, float] = field(default_factory=dict)  # a rough share in the gain, by name

    def __post_init__(self) -> None:
        self._space = Space(self.start, self.names)
        wanted = self.games // self.generations // GAMES_EACH
        self._population = min(max(wanted, POPULATIONS[0]), POPULATIONS[1])
        deals = max(self.games // self.table_rules.players // self._population, 1)
        self.generations = min(self.generations, deals)
        self._games_each = deals // self.generations * self.table_rules.players
        self.games = self._games_each * self._population * self.generations

    def run(self, runner: Runner) -> Recipe:
        space, origin = self._space, self._space.origin
        optimiser = Optimiser(space, self.spread, self.seed, self._population)
        means, slopes, pool = [origin], [], list(self.opponents)
        for generation in range(self.generations):
            points = optimiser.ask()
            fitness = self._play(runner, points, pool, generation)
            if runner.stopped:
                break
            optimiser.tell(ANCHOR * optimiser.squared_lengths(points - origin) - fitness)
            means.append(space.clipped(optimiser.mean))
            slopes.append(_slopes(points, fitness))
            if self.keeps_champions and self._crowns(generation):
                pool += [space.recipe_at(means[-1], f"champion {generation + 1}")] * (
                    self.table_rules.players - 1
                )
        best = np.mean(means[-max(int(len(means) * SETTLED), 1) :], axis=0)
        if slopes:
            self.credit = dict(
                zip(self.names, np.mean(slopes, axis=0) * (best - origin), strict=True)
            )
        return space.recipe_at(best, f"{self.start.name}-tuned") if slopes else self.start

    def _crowns(self, generation: int) -> bool:
        return (
            generation + 1
        ) * CHAMPIONS // self.generations > generation * CHAMPIONS // self.generations

    def _play(self, runner: Runner, points: Point, pool: list[Recipe], generation: int) -> Point:
        seed = fresh_seed(self.seed, "generation", generation)
        recipes = [self._space.recipe_at(point, "candidate") for point in points]
        results = runner.play(
            [Order(duel_job(self.table_rules, seed, [r], pool), self._games_each) for r in recipes]
        )
        self.played += sum(played.games for played in results)
        effects = [played.totals.read(DuelTally).contenders[0] for played in results]
        wins = np.array([ratio(effect.win, WIN) or 0.0 for effect in effects])
        leads = np.array(
            [ratio(effect.lead, self.table_rules.players - 1) or 0.0 for effect in effects]
        )
        if not runner.stopped:
            self.course.append(
                {
                    "generation": generation + 1,
                    "games": self.played,
                    "opponents": len({recipe.key for recipe in pool}),
                    "win_share": float(wins.mean()),
                    "best_win_share": float(wins.max()),
                    "margin": float(leads.mean()),
                }
            )
        return np.asarray(leads + WIN_THALERS * wins)


def _slopes(points: Point, fitness: Point) -> Point:
    """Of the fitness along each parameter, and 0 where all candidates agree."""
    centred = points - points.mean(axis=0)
    rise, scatter = (centred.T * (fitness - fitness.mean())).sum(axis=1), (centred**2).sum(axis=0)
    return np.asarray(rise / np.where(np.ptp(points, axis=0) > 0, scatter, np.inf))
