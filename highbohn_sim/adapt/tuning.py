"""Searching a strategy's parameters with CMA-ES. A generation's candidates share their deals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from highbohn_sim.adapt import Generation
from highbohn_sim.errors import InputError
from highbohn_sim.files import match_name
from highbohn_sim.game.engine.game import WIN
from highbohn_sim.players.loading.recipe import LARGEST, Recipe
from highbohn_sim.simulation.duels import games_of, play_duels
from highbohn_sim.simulation.job import TableRules, fresh_seed
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.stats.estimates import ratio
from highbohn_sim.strategy.params import Param
from highbohn_sim.words import counted

Point = NDArray[np.float64]

OPEN_SPAN = 4  # times the starting value, or 1, stands in for a range without an end
DIGITS = 4

# Many candidates with few games each: their errors average out, and idle parameters drift less.
GAMES_EACH = 400
POPULATIONS = 16, 256  # the least and the most
GAMES_A_PARAMETER = 8_000  # with fewer, chance moves a good start more than the search does
ANCHOR = 0.4  # thalers for each squared unit from the start, so that only what matters moves
CHAMPIONS = 6
WIN_THALERS = 6.0  # a win counts as this much lead, which alone is far less noisy
SETTLED = 0.3  # the last share of the generations, whose means are averaged against the noise

# SepCMA does not cap its learning rate, which passes 1 at about 6 * (parameters + 2) candidates.
# Its variances then turn negative. The full covariance has a cap, but learns more slowly.
SEPARABLE_CANDIDATES = 5
FIRST_STEP = 0.75  # whole numbers, at the least: a quarter of the candidates then flip a switch
FINE = 20  # a whole number with more steps than this in one spread is simply rounded
FARTHEST = 10**6  # steps, for a whole number without an end
OUTSIDE = 5.0  # thalers for each squared unit by which a candidate leaves the ranges
LONGEST_STEP = 0.15  # a step counts as at most this far, or a switch would cost too much to flip
RETRYING = 0.2  # about this share of the candidates keeps trying another whole number


def tunable(recipe: Recipe, only: Sequence[str] = ()) -> list[str]:
    """The parameters to search: those that are named, or else all that can move."""
    limits = {name: _limits_of(spec) for name, spec in recipe.declared.items() if spec.tuned}
    names = [name for name, (low, high) in limits.items() if low < high]
    if not names:
        raise InputError(f"{recipe.name} has no parameters to tune. Declare some with param(...).")
    chosen = [match_name(name, names, "parameter") for each in only for name in each.split(",")]
    return list(dict.fromkeys(chosen)) or names


def load_optimisers() -> Any:
    """This takes half a second, so do it before the games: from then on Ctrl-C would wait."""
    import cmaes

    return cmaes


def budget_warnings(names: Sequence[str], games: int) -> list[str]:
    if games >= (needed := GAMES_A_PARAMETER * len(names)):
        return []
    return [
        f"A search of {games:,} games is small for {counted(len(names), 'parameter')}, and may "
        f"end worse than it starts. It should have {needed:,} or more, so raise --games."
    ]


@dataclass
class ParameterSearch:
    """Searches the named parameters, by playing each candidate against the opponents."""

    table_rules: TableRules
    start: Recipe
    names: Sequence[str]
    opponents: list[Recipe]
    seed: int
    games: int
    generations: int
    spread: float
    keeps_champions: bool = True  # which then join the opponents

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

    def run(self, runner: Runner, task: str) -> Recipe:
        runner.progress.begin(task, self.games)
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
                champion = space.recipe_at(means[-1], f"champion {generation + 1}")
                pool += [champion] * (self.table_rules.players - 1)
        best = np.mean(means[-max(int(len(means) * SETTLED), 1) :], axis=0)
        if slopes:
            gains = np.mean(slopes, axis=0) * (best - origin)
            self.credit = dict(zip(self.names, gains, strict=True))
        return space.recipe_at(best, f"{self.start.name}-tuned") if slopes else self.start

    def _crowns(self, generation: int) -> bool:
        so_far = generation * CHAMPIONS // self.generations
        return (generation + 1) * CHAMPIONS // self.generations > so_far

    def _play(self, runner: Runner, points: Point, pool: list[Recipe], generation: int) -> Point:
        seed = fresh_seed(self.seed, "generation", generation)
        duels = ([self._space.recipe_at(point, "candidate")] for point in points)
        tallies = play_duels(runner, self.table_rules, seed, duels, pool, self._games_each)
        self.played += games_of(tallies)
        effects = [tally.contenders[0] for tally in tallies]
        wins = np.array([ratio(effect.win, WIN) or 0.0 for effect in effects])
        leads = np.array(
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
                    "margin": float(leads.mean()),
                }
            )
        return np.asarray(leads + WIN_THALERS * wins)


def _limits_of(spec: Param) -> tuple[float, float]:
    """The least and the most that a strategy file may state."""
    low, high = max(spec.low, -LARGEST), min(spec.high, LARGEST)
    return (math.ceil(low), math.floor(high)) if spec.whole else (low, high)


class Space:
    """The parameters as points. Each runs from 0 at its lowest to 1 at its highest, if it ends."""

    def __init__(self, start: Recipe, names: Sequence[str]) -> None:
        self._start, self._names = start, names
        specs = [start.declared[name] for name in names]
        low, high = np.array([_limits_of(spec) for spec in specs], float).T
        values = np.array([start.params[name] for name in names], float).clip(low, high)
        is_open = high - low > LARGEST / 2
        self._zero = np.where(is_open, np.round(values), low)
        self._span = np.where(is_open, OPEN_SPAN * np.maximum(abs(values), 1), high - low)
        self.origin: Point = (values - self._zero) / self._span
        self.lowest: Point = (low - self._zero) / self._span
        self.highest: Point = (high - self._zero) / self._span
        # From one whole number to the next, and 0 for a parameter that takes fractions.
        self.steps: Point = np.array([spec.whole for spec in specs]) / self._span

    def clipped(self, points: Point) -> Point:
        return points.clip(self.lowest, self.highest)

    def recipe_at(self, point: Point, name: str) -> Recipe:
        params: dict[str, float] = {}
        values = self._zero + self.clipped(point) * self._span
        for key, value, span in zip(self._names, values, self._span, strict=True):
            spec = self._start.declared[key]
            low, high = _limits_of(spec)
            if spec.whole:
                params[key] = type(spec.default)(min(max(round(value), low), high))
            else:  # a narrow range far from zero needs more digits
                digits = DIGITS + int(math.log10(max(abs(value) / span, 1)))
                params[key] = float(min(max(float(f"{value:.{digits}g}"), low), high))
        return self._start.with_params(params, name)


class Optimiser:
    """CMA-ES over a space. Candidates may leave the ranges, and are charged for it.

    The library's own bounds draw again until all parameters fit, which pushes the mean off any
    limit that it stands on.
    """

    def __init__(self, space: Space, spread: float, seed: int, population: int) -> None:
        # Waits for any thread that is importing it, or cmaes might find SciPy half loaded.
        import scipy.special  # noqa: F401

        cmaes, size = load_optimisers(), len(space.origin)
        steps = np.where(space.steps * FINE > spread, space.steps, 0.0)
        self._space, self._population = space, population
        self._slack, self._scale = steps / 2, np.maximum(steps / LONGEST_STEP, 1)
        self._is_separable = not steps.any() and population <= SEPARABLE_CANDIDATES * (size + 2)
        common = {"sigma": spread, "seed": seed % 2**32, "population_size": population}
        if self._is_separable:
            # It needs two dimensions, so a lone parameter gets an idle partner.
            mean = np.append(space.origin, [0.5] * (size == 1))
            self._method = cmaes.SepCMA(mean, **common)
        else:
            ends = space.clipped(space.origin + FARTHEST * np.array([-steps, steps]))
            self._method = cmaes.CMAwM(
                space.origin.copy(),
                bounds=np.where(steps > 0, ends, [[-np.inf], [np.inf]]).T,
                steps=steps,
                cov=np.diag(np.maximum(FIRST_STEP * steps / spread, 1) ** 2),
                margin=RETRYING / max(int(np.count_nonzero(steps)), 1),
                **common,
            )
        self._drawn: list[Point] = []

    @property
    def mean(self) -> Point:
        return np.array(self._method.mean[: len(self._slack)])

    def ask(self) -> Point:
        """A row for each candidate."""
        asked = [self._method.ask() for _ in range(self._population)]
        if self._is_separable:
            self._drawn = asked
            return np.array(asked)[:, : len(self._slack)]
        self._drawn = [drawn for _, drawn in asked]
        return np.array([rounded for rounded, _ in asked])

    def squared_lengths(self, moves: Point) -> Point:
        return np.asarray(np.square(moves / self._scale).sum(axis=1))

    def tell(self, costs: Point) -> None:
        # Before rounding, or the mean of a whole number could drift far beyond its last value.
        drawn, space = np.array(self._drawn)[:, : len(self._slack)], self._space
        inside = drawn.clip(space.lowest - self._slack, space.highest + self._slack)
        costs = costs + OUTSIDE * self.squared_lengths(drawn - inside)
        self._method.tell(list(zip(self._drawn, costs, strict=True)))


def _slopes(points: Point, fitness: Point) -> Point:
    """The slope of the fitness along each parameter, and 0 where all candidates agree."""
    centred = points - points.mean(axis=0)
    rise, scatter = (centred.T * (fitness - fitness.mean())).sum(axis=1), (centred**2).sum(axis=0)
    return np.asarray(rise / np.where(np.ptp(points, axis=0) > 0, scatter, np.inf))
