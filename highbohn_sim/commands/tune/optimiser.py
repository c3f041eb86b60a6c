"""The kind of CMA-ES that suits the parameters and the population."""

from typing import Any

import numpy as np

from highbohn_sim.commands.tune.space import Point, Space

# SepCMA does not cap its learning rate, which passes 1 at about 6 * (parameters + 2) candidates.
# Its variances then turn negative. The full covariance has a cap, but learns more slowly.
SEPARABLE_CANDIDATES = 5
FIRST_STEP = 0.75  # whole numbers, at the least: a quarter of the candidates then flip a switch
FINE = 20  # a whole number with more steps than this in one spread is simply rounded
FARTHEST = 10**6  # steps, for a whole number without an end
OUTSIDE = 5.0  # thalers for each squared unit by which a candidate leaves the ranges
LONGEST_STEP = 0.15  # a step counts as at most this far, or a switch would cost too much to flip
RETRYING = 0.2  # about this share of the candidates keeps trying another whole number


def load_optimisers() -> Any:
    """This takes half a second, so do it before the games: from then on Ctrl-C would wait."""
    import cmaes

    return cmaes


class Optimiser:
    """Candidates may leave the ranges, and are charged for it.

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
