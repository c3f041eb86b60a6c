"""Estimates of wins, which a tally counts in parts so that a shared win stays a whole number."""

from highbohn_sim.engine.game import WIN
from highbohn_sim.stats.estimates import (
    ALPHA,
    SHARE_SPREAD,
    Estimate,
    Sums,
    at_any_look,
    mean,
    share,
    within,
)


def win_share(total: Sums, alpha: float = ALPHA) -> Estimate | None:
    return share(total, WIN, alpha)


def share_change(total: Sums, alpha: float = ALPHA) -> Estimate | None:
    """The mean of paired differences in wins."""
    return within(mean(total, WIN, SHARE_SPREAD, alpha), -1.0, 1.0)


def win_share_at_any_look(total: Sums) -> Estimate | None:
    return within(at_any_look(total, WIN, SHARE_SPREAD), 0.0, 1.0)


def share_change_at_any_look(total: Sums) -> Estimate | None:
    return within(at_any_look(total, WIN, SHARE_SPREAD), -1.0, 1.0)
