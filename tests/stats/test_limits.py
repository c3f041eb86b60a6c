"""Tests against a limit, looked at after every few deals."""

import numpy as np
import pytest

from highbohn_sim.stats.limits import Side, mean_side, rough_share_side, share_side
from tests.analysis.tools import summed

ALPHA, RUNS = 0.05, 200


def first_sure(side_of, draws):
    for count in np.unique(np.geomspace(5, len(draws), 60).astype(int)):
        if (side := side_of(summed(draws[:count]))).is_sure:
            return side
    raise AssertionError("It was never decided.")


def side_of_mean(total, alpha=ALPHA):
    return mean_side(total, 10, limit=1.2, zone=0.4, alpha=alpha)


@pytest.mark.parametrize("truth", [0.79, 1.61])
def test_a_mean_just_outside_the_zone_is_seldom_misjudged(truth):
    rng = np.random.default_rng(1)
    draws = (np.round(10 * rng.normal(truth, 4, 20_000)) for _ in range(RUNS))
    sides = [first_sure(side_of_mean, each) for each in draws]
    assert sum(side.is_over != (truth > 1.2) for side in sides) <= ALPHA * RUNS


@pytest.mark.parametrize("truth", [0.029, 0.071])
@pytest.mark.parametrize("test", [share_side, rough_share_side])
def test_a_share_just_outside_the_zone_is_seldom_misjudged(test, truth):
    rng = np.random.default_rng(2)
    sides = [
        first_sure(lambda total: test(total, 0.05, 0.02, ALPHA), rng.random(20_000) < truth)
        for _ in range(RUNS)
    ]
    assert sum(side.is_over != (truth > 0.05) for side in sides) <= ALPHA * RUNS


def test_a_mean_at_the_limit_is_decided_and_mostly_borderline():
    rng = np.random.default_rng(3)
    draws = (np.round(rng.normal(12, 40, 20_000)) for _ in range(100))
    sides = [first_sure(lambda total: side_of_mean(total, ALPHA / 100), each) for each in draws]
    assert sum(side.is_borderline for side in sides) > 65


def test_a_few_equal_values_settle_nothing():
    assert side_of_mean(summed([30] * 5)) == Side(is_over=True)
    assert side_of_mean(summed([])) == Side()
    assert side_of_mean(summed([30] * 500)) == Side(is_over=True, is_sure=True)
