import numpy as np
import pytest

from highbohn_sim.game.rules import load_rules
from highbohn_sim.players.expert.weights import Weights, shapes


@pytest.fixture(scope="package")
def weights():
    """Mostly zero, so that they pack quickly, but with a mark in every row and both extremes."""
    chance, arrays = np.random.default_rng(1), {}
    for name, shape in shapes().items():
        arrays[name] = values = np.zeros(shape, np.int16)
        values[..., 0] = chance.integers(1, 2**15, shape[:-1])
        values.flat[1:3] = -(2**15), 2**15 - 1
    return Weights((arrays,), load_rules("highbohn"), 4, "highbohn train --seed 1")
