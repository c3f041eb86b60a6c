"""Intervals against known truths. Bounds on simulated coverage leave four standard errors."""

import math

import numpy as np
import pytest
from scipy import stats

from highbohn_sim.analysis.strategies.compare.run import FIRST_LOOK, verdict_on
from highbohn_sim.game.engine.game import WIN
from highbohn_sim.simulation.outcomes import share_change, share_change_at_any_look, win_share
from highbohn_sim.simulation.sequential import grown
from highbohn_sim.simulation.sums import Sum
from highbohn_sim.stats.estimates import (
    Estimate,
    amount,
    at_any_look,
    half_width,
    mean,
    share,
    simultaneous,
)
from tests.analysis.tools import covers, interval, summed

TRIALS = 2000
LEAST = 0.93


def coverage(estimate_of, truth):
    rng = np.random.default_rng(1)
    return np.mean([covers(estimate_of(rng), truth) for _ in range(TRIALS)])


@pytest.mark.parametrize("estimate", [mean, amount, share, win_share, share_change, at_any_look])
def test_no_data_gives_no_estimate(estimate):
    assert estimate(Sum()) is None


@pytest.mark.parametrize("deals", [1, 2, 5, 30, 400])
def test_a_share_is_covered_whatever_its_true_value(deals):
    found = [share(summed(np.arange(deals) < hits)) for hits in range(deals + 1)]
    rare = np.geomspace(0.01, 0.5 * deals, 60) / deals
    for truth in [0, *rare, *(1 - rare), 1]:
        chances = stats.binom.pmf(range(deals + 1), deals, truth)
        assert chances @ [covers(each, truth) for each in found] >= 0.95


def test_none_and_all_are_not_certainties():
    bound = 0.025 ** (1 / 100)
    assert share(summed([0] * 100)) == pytest.approx(Estimate(0, 0, 1 - bound))
    assert share(summed([1] * 100)) == pytest.approx(Estimate(1, bound, 1))


def test_a_common_share_is_covered_about_95_times_in_100():
    assert LEAST < coverage(lambda rng: share(summed(rng.random(2000) < 0.25)), 0.25) < 0.975


def test_games_on_one_deal_that_go_alike_count_once():
    hits = np.random.default_rng(1).random(1000) < 0.3
    assert share(summed(4 * hits, 4)) == pytest.approx(share(summed(hits)))


@pytest.mark.parametrize("deals", [2, 10, 500])
def test_a_win_share_is_covered_when_some_deals_favour_a_player(deals):
    def estimate(rng):
        return win_share(summed(WIN * rng.binomial(4, rng.beta(1, 3, deals)), 4))

    assert coverage(estimate, 0.25) > LEAST


def test_a_win_share_that_hardly_varies_is_covered():
    """A near clone wins one rotation of nearly every deal."""

    def estimate(rng):
        return win_share(summed(WIN * (1 + (rng.random(200) < 0.01)), 4))

    assert coverage(estimate, 0.2525) > LEAST


@pytest.mark.parametrize(("deals", "most"), [(1, 1), (3, 1), (20, 1), (1000, 0.975)])
def test_a_mean_is_covered(deals, most):
    def estimate(rng):
        return mean(summed(rng.poisson(6, deals) - rng.poisson(4, deals)))

    assert LEAST < coverage(estimate, 2) <= most


@pytest.mark.parametrize("deals", [5, 50, 500])
def test_an_effect_that_is_mostly_zero_is_covered(deals):
    def estimate(rng):
        return mean(summed((rng.random(deals) < 0.03) * rng.poisson(4, deals)))

    assert coverage(estimate, 0.12) > LEAST


def test_a_mean_over_purchases_is_covered_when_deals_have_unequal_numbers():
    def estimate(rng):
        buyers = rng.integers(0, 4, 600)
        return mean(summed(buyers * rng.poisson(buyers), buyers))

    assert LEAST < coverage(estimate, (1 + 4 + 9) / (1 + 2 + 3)) < 0.975


def test_simultaneous_intervals_hold_for_a_whole_table():
    rng, alarms = np.random.default_rng(1), {0.05: 0, simultaneous(36): 0}
    for _ in range(200):
        table = [summed(rng.integers(-9, 10, 200)) for _ in range(36)]
        for alpha in alarms:
            alarms[alpha] += not all(covers(mean(total, alpha=alpha), 0) for total in table)
    assert alarms[0.05] > 140
    assert alarms[simultaneous(36)] < 23


def looks_at(differences):
    deals = FIRST_LOOK
    while deals <= len(differences):
        yield summed(differences[:deals], 4)
        deals = grown(deals, FIRST_LOOK)


@pytest.mark.parametrize("differing", [1.0, 0.01])
def test_looking_again_and_again_raises_few_false_alarms(differing):
    rng, runs, sequence, ordinary = np.random.default_rng(1), 300, 0, 0
    for _ in range(runs):
        wins = rng.binomial(4, 0.25, (2, 30_000))
        looks = list(looks_at(WIN * (wins[0] - wins[1]) * (rng.random(30_000) < differing)))
        sequence += not all(covers(share_change_at_any_look(look), 0) for look in looks)
        ordinary += not all(covers(share_change(look), 0) for look in looks)
    assert sequence / runs <= 0.05 < ordinary / runs


def test_a_real_gap_is_found_early_and_its_interval_holds():
    rng, covered = np.random.default_rng(1), 0
    for _ in range(200):
        differences = WIN * (rng.binomial(4, 0.3, 20_000) - rng.binomial(4, 0.25, 20_000))
        estimates = map(share_change_at_any_look, looks_at(differences))
        first = next(each for each in estimates if verdict_on(each, 0.01) != "undecided")
        assert verdict_on(first, 0.01) == "better"
        covered += covers(first, 0.05)
    assert covered >= 190


@pytest.mark.parametrize(
    ("value", "radius", "verdict"),
    [
        (0.03, 0.01, "better"),
        (-0.03, 0.01, "worse"),
        (0.005, 0.001, "equivalent"),
        (0.012, 0.005, "undecided"),
        (0.0, 0.02, "undecided"),
    ],
)
def test_size_comes_before_significance(value, radius, verdict):
    assert verdict_on(interval(value, radius), 0.01) == verdict


def test_ten_billion_games_lose_no_precision():
    few = summed([14, 15, 15, 16])
    many = Sum()
    many.raw.view(np.int64)[:] = few.raw.view(np.int64) * 2_500_000_000
    assert mean(many).value == 15
    assert half_width(mean(many)) == pytest.approx(1.96 * math.sqrt(0.5 / 1e10), rel=1e-3)
    many.raw.view(np.int64)[:] = summed([WIN, 0, 0, 0]).raw.view(np.int64) * 2_500_000_000
    assert half_width(win_share(many)) == pytest.approx(1.96 * math.sqrt(0.1875 / 1e10), rel=1e-3)
