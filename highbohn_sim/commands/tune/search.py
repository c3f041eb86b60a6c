"""Searching a strategy's parameters with CMA-ES. A generation's candidates share their deals."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from highbohn_sim.commands.tune.result import Generation
from highbohn_sim.engine.game import WIN
from highbohn_sim.loading.recipe import Recipe
from highbohn_sim.runner.batches.duel import DuelTally
from highbohn_sim.runner.job import TableRules, duel_job, fresh_seed
from highbohn_sim.runner.runner import Order, Runner
from highbohn_sim.stats.estimates import ratio

Point = NDArray[np.float64]  # each parameter from 0 at its lowest to 1 at its highest

# Many candidates with few games each: their errors average out, and idle parameters drift less.
GAMES_EACH = 400
POPULATIONS = 16, 256  # the least and the most
ANCHOR = 0.4  # thalers for each squared unit from the start, so that only what matters moves
CHAMPIONS = 6
WIN_THALERS = 6.0  # a win counts as this much margin, which alone is far less noisy
OUTSIDE = 5.0  # thalers for each squared unit by which a candidate leaves the ranges
SETTLED = 0.3  # the last share of the generations, whose means are averaged against the noise


def load_optimiser() -> Any:
    """This takes half a second, so do it before the games: from then on Ctrl-C would wait."""
    from cmaes import SepCMA

    return SepCMA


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
        specs = [self.start.declared[name] for name in self.names]
        self._low = np.array([spec.low for spec in specs], float)
        self._span = np.array([spec.high - spec.low for spec in specs], float)
        wanted = self.games // self.generations // GAMES_EACH
        self._population = min(max(wanted, POPULATIONS[0]), POPULATIONS[1])
        deals = max(self.games // self.table_rules.players // self._population, 1)
        self.generations = min(self.generations, deals)
        self._games_each = deals // self.generations * self.table_rules.players
        self.games = self._games_each * self._population * self.generations

    def run(self, runner: Runner) -> Recipe:
        # Waits for any thread that is importing it, or cmaes might find SciPy half loaded.
        import scipy.special  # noqa: F401

        origin = (
            np.array([self.start.params[name] for name in self.names]) - self._low
        ) / self._span
        # It needs two dimensions, so a lone parameter gets an idle partner.
        padded = np.append(origin, 0.5) if len(origin) == 1 else origin
        optimiser = load_optimiser()(
            padded.copy(), self.spread, seed=self.seed % 2**32, population_size=self._population
        )
        means, slopes, pool = [origin], [], list(self.opponents)
        for generation in range(self.generations):
            points = np.array([optimiser.ask() for _ in range(self._population)])
            used = points[:, : len(origin)]
            fitness = self._play(runner, used, pool, generation)
            if runner.stopped:
                break
            outside = np.square(points - points.clip(0, 1)).sum(axis=1)
            cost = OUTSIDE * outside + ANCHOR * np.square(points - padded).sum(axis=1) - fitness
            optimiser.tell(list(zip(points, cost, strict=True)))
            means.append(optimiser.mean[: len(origin)].clip(0, 1))
            centred = used - used.mean(axis=0)
            slopes.append(
                (centred.T * (fitness - fitness.mean())).sum(axis=1)
                / np.square(centred).sum(axis=0)
            )
            if self.keeps_champions and self._crowns(generation):
                pool += [self.recipe_at(means[-1], f"champion {generation + 1}")] * (
                    self.table_rules.players - 1
                )
        best = np.mean(means[-max(int(len(means) * SETTLED), 1) :], axis=0)
        if slopes:
            self.credit = dict(
                zip(self.names, np.mean(slopes, axis=0) * (best - origin), strict=True)
            )
        return self.recipe_at(best, f"{self.start.name}-tuned") if slopes else self.start

    def _crowns(self, generation: int) -> bool:
        return (
            generation + 1
        ) * CHAMPIONS // self.generations > generation * CHAMPIONS // self.generations

    def recipe_at(self, point: Point, name: str) -> Recipe:
        params: dict[str, float] = {}
        for key, value in zip(self.names, self._low + point.clip(0, 1) * self._span, strict=True):
            spec = self.start.declared[key]
            value = min(max(float(f"{value:.4g}"), spec.low), spec.high)
            params[key] = type(spec.default)(round(value)) if spec.whole else float(value)
        return self.start.with_params(params, name)

    def _play(self, runner: Runner, points: Point, pool: list[Recipe], generation: int) -> Point:
        seed = fresh_seed(self.seed, "generation", generation)
        recipes = [self.recipe_at(point, "candidate") for point in points]
        results = runner.play(
            [Order(duel_job(self.table_rules, seed, [r], pool), self._games_each) for r in recipes]
        )
        self.played += sum(played.games for played in results)
        effects = [played.totals.read(DuelTally).contenders[0] for played in results]
        wins = np.array([ratio(effect.win, WIN) or 0.0 for effect in effects])
        margins = np.array(
            [ratio(effect.margin, self.table_rules.players - 1) or 0.0 for effect in effects]
        )
        if not runner.stopped:
            self.course.append(
                {
                    "generation": generation + 1,
                    "games": self.played,
                    "opponents": len({recipe.key for recipe in pool}),
                    "win_share": float(wins.mean()),
                    "best_win_share": float(wins.max()),
                    "margin": float(margins.mean()),
                }
            )
        return np.asarray(margins + WIN_THALERS * wins)
