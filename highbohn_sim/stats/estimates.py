"""Means and shares with intervals that stay honest at the extremes and for a few deals.

The deal is the sample throughout. docs/statistics.md gives the methods.
"""

import functools
import json
import math
from dataclasses import dataclass
from typing import Any, Protocol

ALPHA = 0.05

# About how far one deal may lie from the mean. A sample is taken to have missed two such deals,
# which keeps a handful of equal values from passing for certainty.
SPREAD = 4.0
SHARE_SPREAD = 0.7
UNSEEN_DEALS = 2

MANY = 10**13  # trials; far beyond this, the beta distribution's quantiles lose their accuracy

# Sets the number of deals at which the confidence sequence is tightest: some thousands.
MIXTURE = 0.05


class Sums(Protocol):
    """For the mean x / n. The products are of each deal's own x and n."""

    deals: int
    x: int
    n: int
    xx: int
    xn: int
    nn: int


@dataclass(frozen=True)
class Estimate:
    """A measured figure with its interval, which is one of 95% unless said otherwise."""

    value: float
    low: float
    high: float

    @property
    def half_width(self) -> float:
        return (self.high - self.low) / 2

    def shifted(self, by: float) -> "Estimate":
        return Estimate(self.value + by, self.low + by, self.high + by)

    def __truediv__(self, scale: float) -> "Estimate":
        return Estimate(self.value / scale, self.low / scale, self.high / scale)

    def __neg__(self) -> "Estimate":
        return Estimate(0.0 - self.value, -self.high, -self.low)

    def __contains__(self, figure: float) -> bool:
        return self.low <= figure <= self.high

    def __format__(self, style: str) -> str:
        """As in "1.2 (1.0 to 1.4)"."""
        return f"{self.value:{style}} ({self.low:{style}} to {self.high:{style}})"


def as_json(data: Any) -> Any:
    """Plain data, in which each estimate is a dict."""
    return json.loads(json.dumps(data, default=vars))


def with_estimates(data: Any) -> Any:
    """The reverse of `as_json`. The keys of a strategy's `params` are its author's."""
    if isinstance(data, list):
        return [with_estimates(item) for item in data]
    if not isinstance(data, dict):
        return data
    if data.keys() == {"value", "low", "high"} and isinstance(data["value"], int | float):
        return Estimate(**data)
    return {key: item if key == "params" else with_estimates(item) for key, item in data.items()}


def exact(value: float) -> Estimate:
    return Estimate(value, value, value)


def half_width(estimate: Estimate | None) -> float:
    """Without data, the interval is endless."""
    return estimate.half_width if estimate else math.inf


def simultaneous(count: int) -> float:
    """The error rate for each of `count` intervals that are to hold all at once."""
    return ALPHA / max(count, 1)


def around(
    value: float, radius: float, floor: float = -math.inf, ceiling: float = math.inf
) -> Estimate:
    return Estimate(value, max(value - radius, floor), min(value + radius, ceiling))


def within(
    estimate: Estimate | None, floor: float = -math.inf, ceiling: float = math.inf
) -> Estimate | None:
    return estimate and around(estimate.value, half_width(estimate), floor, ceiling)


@dataclass(frozen=True)
class _Sample:
    value: float
    deals: int
    scatter: float  # the sum of the deals' squared deviations

    @classmethod
    def of(cls, total: Sums, scale: float) -> "_Sample":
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
    total: Sums, scale: float = 1, spread: float = SPREAD, alpha: float = ALPHA
) -> Estimate | None:
    """Of a quantity with either sign."""
    if not total.n:
        return None
    sample = _Sample.of(total, scale)
    error = math.sqrt(sample.variance(UNSEEN_DEALS * spread**2))
    return around(sample.value, sample.quantile(alpha) * error)


def amount(total: Sums, scale: float = 1, spread: float = SPREAD) -> Estimate | None:
    """The mean of a quantity that is never negative."""
    return within(mean(total, scale, spread), floor=0.0)


def share(total: Sums, scale: float = 1, alpha: float = ALPHA) -> Estimate | None:
    """Clopper and Pearson's interval, for as many independent trials as the deals are worth."""
    if not total.n:
        return None
    sample = _Sample.of(total, scale)
    p, trials = sample.value, total.n**2 / total.nn
    if 0 < p < 1:
        # Korn and Graubard's correction, for a variance that is itself only estimated.
        doubt = (t_quantile(MANY, alpha) / sample.quantile(alpha)) ** 2
        worth = doubt * p * (1 - p) / sample.variance(p * (1 - p))
        # A deal is worth one trial at the least, however alike its games are.
        trials = min(max(worth, trials), MANY)
    hits, misses = p * trials, (1 - p) * trials
    low, high = least_rate(hits, misses, alpha), 1 - least_rate(misses, hits, alpha)
    return Estimate(p, min(low, p), max(high, p))


def at_any_look(
    total: Sums, scale: float = 1, spread: float = SPREAD, alpha: float = ALPHA
) -> Estimate | None:
    """Like `mean`, but it holds however often one looks: a normal-mixture confidence sequence."""
    if not total.n:
        return None
    sample, mixture = _Sample.of(total, scale), MIXTURE * (SHARE_SPREAD / spread) ** 2
    growth = mixture * sample.scatter + 1
    radius = math.sqrt(2 * growth / mixture * math.log(math.sqrt(growth) / alpha)) / sample.deals
    return around(sample.value, radius)


def ratio(total: Sums, scale: float = 1) -> float | None:
    """A mean without an interval, for description."""
    return total.x / total.n / scale if total.n else None


def variance_of_mean(total: Sums) -> float:
    return _Sample.of(total, 1).variance() if total.n else 0.0


@functools.lru_cache(maxsize=4096)
def t_quantile(degrees: int, alpha: float) -> float:
    """The value that |t| exceeds with probability `alpha`."""
    from scipy.special import stdtrit

    return float(stdtrit(degrees, 1 - alpha / 2))


def least_rate(hits: float, misses: float, alpha: float) -> float:
    """Clopper and Pearson's lower limit, for counts that need not be whole."""
    from scipy.special import betaincinv

    return float(betaincinv(hits, misses + 1, alpha / 2)) if hits else 0.0
