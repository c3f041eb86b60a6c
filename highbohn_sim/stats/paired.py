"""Differences between means that were measured on the same deals, one by one or in blocks.

Either may be a mean over occasions, such as harvests, of which a deal has any number.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from highbohn_sim.stats.estimates import ALPHA, UNSEEN_DEALS, Estimate, Sums, around, t_quantile

# Over the deals: the first's x and n (the rows), each times the second's x and n (the columns).
Products = Sequence[Sequence[int]]


@dataclass(frozen=True)
class Paired:
    """Both need an occasion. `spread` is about how far one deal may lie from a mean."""

    first: Sums
    second: Sums
    products: Products
    spread: float

    def difference(self, alpha: float) -> Estimate:
        """By the delta method, with Student's t for the one that has the fewer deals."""
        first, second = self.first, self.second
        both = _variance(first) + _variance(second) - 2 * _covariance(first, second, self.products)
        freedom = max(min(first.deals, second.deals) - 1, 1)
        error = math.sqrt((both + self._unseen()) * (freedom + 1) / freedom)
        return around(float(_mean(first) - _mean(second)), t_quantile(freedom, alpha) * error)

    def deviation(self, deals: int) -> float:
        """How much either varies from one deal to the next. It is never 0."""
        each = (_variance(self.first) + _variance(self.second)) / 2
        return math.sqrt((each + self._unseen()) * deals)

    def _unseen(self) -> float:
        return UNSEEN_DEALS * (self.spread / min(self.first.deals, self.second.deals)) ** 2


def _mean(total: Sums) -> Fraction:
    return Fraction(total.x, total.n)


def _covariance(first: Sums, second: Sums, products: Products) -> Fraction:
    """Of the two means, in fractions so that nothing cancels out."""
    (xx, xn), (nx, nn) = products
    one, other = _mean(first), _mean(second)
    return (xx - other * xn - one * nx + one * other * nn) / (first.n * second.n)


def _variance(total: Sums) -> Fraction:
    return _covariance(total, total, [(total.xx, total.xn), (total.xn, total.nn)])


def contrast(
    sides: Sequence[Sequence[Sums]],
    weights: Sequence[float],
    scale: float,
    spread: float,
    alpha: float = ALPHA,
    limit: float = math.inf,
) -> Estimate | None:
    """Each side holds the same blocks. None without two, since one shows nothing of the scatter."""
    blocks = min(sum(block.n > 0 for block in side) for side in sides)
    if blocks < 2:
        return None
    value, residuals, unseen = 0.0, [0.0] * len(sides[0]), 0.0
    for weight, side in zip(weights, sides, strict=True):
        x, n = sum(block.x for block in side), sum(block.n for block in side)
        value += weight * (x / n / scale)
        for index, block in enumerate(side):
            residuals[index] += weight * (block.x - x / n * block.n) / n / scale
        unseen += UNSEEN_DEALS / len(sides) * (spread / sum(block.deals for block in side)) ** 2
    variance = (sum(residual**2 for residual in residuals) + unseen) * blocks / (blocks - 1)
    return around(value, t_quantile(blocks - 1, alpha) * math.sqrt(variance), -limit, limit)
