"""Means and shares with intervals that stay honest at the extremes and for a few deals.

The deal is the sample throughout. docs/statistics.md gives the methods.
"""

import math
from dataclasses import dataclass
from typing import TypedDict

from highbohn_sim.analysis.quantiles import t_quantile
from highbohn_sim.engine.game import WIN
from highbohn_sim.runner.sums import Sum

ALPHA = 0.05

# About how far one deal may lie from the mean. A sample is taken to have missed two such deals,
# which keeps a handful of equal values from passing for certainty.
THALERS = 4.0
SHARE = 0.7
UNSEEN_DEALS = 2

# Sets the number of deals at which the confidence sequence is tightest: some thousands.
MIXTURE = 0.05


class Estimate(TypedDict):
    value: float
    low: float
    high: float


def exact(value: float) -> Estimate:
    return {"value": value, "low": value, "high": value}


def half_width(estimate: Estimate | None) -> float:
    return (estimate["high"] - estimate["low"]) / 2 if estimate else math.inf


def simultaneous(count: int) -> float:
    """The error rate for each of `count` intervals that are to hold all at once."""
    return ALPHA / max(count, 1)


def around(
    value: float, radius: float, floor: float = -math.inf, ceiling: float = math.inf
) -> Estimate:
    return {"value": value, "low": max(value - radius, floor), "high": min(value + radius, ceiling)}


@dataclass(frozen=True)
class _Sample:
    value: float
    deals: int
    scatter: float  # the sum of the deals' squared deviations

    @classmethod
    def of(cls, total: Sum, scale: float) -> "_Sample":
        # In whole numbers, so that nothing cancels out.
        x, n = total.x, total.n
        residuals = total.xx * n * n - 2 * x * n * total.xn + x * x * total.nn
        return cls(x / n / scale, total.deals, residuals * total.deals**2 / n**4 / scale**2)

    def variance(self, unseen_scatter: float = 0.0) -> float:
        """Of the mean."""
        return (self.scatter + unseen_scatter) / (self.deals * max(self.deals - 1, 1))

    def quantile(self, alpha: float) -> float:
        return t_quantile(max(self.deals - 1, 1), alpha)


def mean(
    total: Sum, scale: float = 1, spread: float = THALERS, alpha: float = ALPHA
) -> Estimate | None:
    """Of a quantity with either sign."""
    if not total.n:
        return None
    sample = _Sample.of(total, scale)
    error = math.sqrt(sample.variance(UNSEEN_DEALS * spread**2))
    return around(sample.value, sample.quantile(alpha) * error)


def amount(total: Sum, scale: float = 1, spread: float = THALERS) -> Estimate | None:
    """The mean of a quantity that is never negative."""
    estimate = mean(total, scale, spread)
    return estimate and around(estimate["value"], half_width(estimate), floor=0.0)


def share_change(total: Sum, alpha: float = ALPHA) -> Estimate | None:
    """The mean of paired differences in wins."""
    estimate = mean(total, WIN, SHARE, alpha)
    return estimate and around(estimate["value"], half_width(estimate), -1.0, 1.0)


def share(total: Sum, scale: float = 1, alpha: float = ALPHA) -> Estimate | None:
    """Wilson's interval, for as many independent trials as the deals are worth."""
    if not total.n:
        return None
    sample = _Sample.of(total, scale)
    p, t = sample.value, sample.quantile(alpha)
    trials = p * (1 - p) / sample.variance(p * (1 - p)) if 0 < p < 1 else sample.deals
    centre = (p + t * t / (2 * trials)) / (1 + t * t / trials)
    radius = t * math.sqrt(p * (1 - p) / trials + (t / (2 * trials)) ** 2) / (1 + t * t / trials)
    return {
        "value": p,
        "low": min(max(centre - radius, 0.0), p),
        "high": max(min(centre + radius, 1.0), p),
    }


def win_share(total: Sum, alpha: float = ALPHA) -> Estimate | None:
    return share(total, WIN, alpha)


def share_change_at_any_look(total: Sum) -> Estimate | None:
    """Like `share_change`, but it holds however often one looks: a normal-mixture sequence."""
    if not total.n:
        return None
    sample = _Sample.of(total, WIN)
    growth = MIXTURE * sample.scatter + 1
    radius = math.sqrt(2 * growth / MIXTURE * math.log(math.sqrt(growth) / ALPHA)) / sample.deals
    return around(sample.value, radius, -1.0, 1.0)


def ratio(total: Sum, scale: float = 1) -> float | None:
    """A mean without an interval, for description."""
    return total.x / total.n / scale if total.n else None


def variance_of_mean(total: Sum) -> float:
    return _Sample.of(total, 1).variance() if total.n else 0.0
