"""Running an analysis without a folder, and sums of made-up deals."""

import contextlib

import numpy as np

from highbohn_sim.analysis.base import analysis_of
from highbohn_sim.command.registry import options_of
from highbohn_sim.runs.inputs import Inputs
from highbohn_sim.simulation.executors import Threads
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.simulation.sums import Sum
from highbohn_sim.stats.estimates import Estimate, as_json, with_estimates


@contextlib.contextmanager
def a_runner():
    with contextlib.closing(Threads(1)) as threads:
        yield Runner(threads)


def prepare(command, **options):
    """The quick look judges unless a test says otherwise, since the panel is slow."""
    if command in ("balance", "whatif", "rebalance"):
        options.setdefault("strategy", "balanced")
    return analysis_of(options_of(command).parse(options), Inputs())


def analyse(command, **options):
    """The results as plain data, as `--json` prints them."""
    with a_runner() as runner:
        return as_json(prepare(command, **options).run(runner))


def summed(x, n=1):
    """The sum of deals with these totals and counts."""
    x = np.asarray(x, np.int64)
    n = np.broadcast_to(n, x.shape).astype(np.int64)
    total = Sum()
    total.deals, total.x, total.n = int(np.count_nonzero(n)), int(x.sum()), int(n.sum())
    total.xx, total.xn, total.nn = int(x @ x), int(x @ n), int(n @ n)
    return total


def covers(estimate, truth):
    return truth in with_estimates(estimate)


def near(estimate, truth):
    """Within two half-widths, which chance exceeds once in ten thousand seeds."""
    estimate = with_estimates(estimate)
    return abs(estimate.value - truth) <= 2 * estimate.half_width


def interval(value, radius):
    return Estimate(value, value - radius, value + radius)
