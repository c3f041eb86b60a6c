"""Whether a figure is over a limit, by tests that hold however often one looks.

Around the limit lies a zone in which both answers are right. An answer is sure once the far edge
of the zone is ruled out, so a figure outside it is misjudged with a probability of at most `alpha`.
"""

import math
from dataclasses import dataclass

from highbohn_sim.stats.estimates import SPREAD, Estimate, Sums, at_any_look, mean, share


@dataclass(frozen=True)
class Side:
    is_over: bool = False  # the best guess, until it is sure
    is_sure: bool = False
    is_borderline: bool = False  # its interval holds the limit, and lies within the zone


def mean_side(
    total: Sums, scale: float, limit: float, zone: float, alpha: float, spread: float = SPREAD
) -> Side:
    # Only one end of the sequence can misjudge a given truth, so each may take all of alpha.
    shown, sequence = mean(total, scale, spread), at_any_look(total, scale, spread, 2 * alpha)
    if not (shown and sequence):
        return Side()
    is_over = shown.value > limit
    is_sure = sequence.low > limit - zone if is_over else sequence.high < limit + zone
    return _placed(shown, limit, zone, is_over, is_sure)


def share_side(total: Sums, limit: float, zone: float, alpha: float) -> Side:
    """For one trial in each deal. A share of nothing is over no limit."""
    shown, rough = share(total), rough_share_side(total, limit, zone, alpha)
    return _placed(shown, limit, zone, rough.is_over, rough.is_sure) if shown else rough


def rough_share_side(total: Sums, limit: float, zone: float, alpha: float) -> Side:
    """Sure as soon as the far edge is ruled out, for a limit that no report shows."""
    if not total.n:
        return Side()
    is_over = total.x > limit * total.n
    edge = limit - zone if is_over else limit + zone
    return Side(is_over, not 0 < edge < 1 or _evidence(total.x, total.n, edge) > -math.log(alpha))


def _evidence(hits: int, trials: int, rate: float) -> float:
    """The log of how much better a uniform mixture of all rates explains the hits than this one."""
    misses = trials - hits
    mixture = math.lgamma(hits + 1) + math.lgamma(misses + 1) - math.lgamma(trials + 2)
    return mixture - hits * math.log(rate) - misses * math.log1p(-rate)


def _placed(shown: Estimate, limit: float, zone: float, is_over: bool, is_sure: bool) -> Side:
    """The interval that a reader sees must bear the answer out as well."""
    clears = shown.low > limit or shown.high < limit
    is_in_zone = limit - zone <= shown.low and shown.high <= limit + zone
    is_sure = is_sure and (clears or is_in_zone)
    return Side(is_over, is_sure, is_sure and not clears)
