"""Weighted sums of means, from blocks of the same deals that were played in several ways."""

import math
from collections.abc import Sequence

from highbohn_sim.stats.estimates import ALPHA, UNSEEN_DEALS, Estimate, Sums, around
from highbohn_sim.stats.quantiles import t_quantile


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
