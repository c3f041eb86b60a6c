"""Both networks while they are being fitted, with all that a checkpoint must hold."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from highbohn_sim.compiled.cache import native
from highbohn_sim.engine.chance import derive
from highbohn_sim.learn.fitting import ROUND_WORDS, Course, Fit, Order, study
from highbohn_sim.learn.network import HIDDEN, OUTPUTS, WIDTH
from highbohn_sim.learn.weights import LAYOUTS, Arrays, shapes

BATCHES = {"value": 128, "greed": 512}  # lessons for each step


def first_weights(seed: int) -> Arrays:
    """Small and random, and without any greed."""
    chance = np.random.Generator(np.random.PCG64(seed))
    arrays = {name: np.zeros(shape, np.float32) for name, shape in shapes().items()}
    for network, spread in ("value", 0.02), ("greed", 0.04):
        rows = arrays[f"{network}.rows"]
        rows[:, :, OUTPUTS:] = chance.uniform(-spread, spread, (rows.shape[1], WIDTH - OUTPUTS))
        arrays[f"{network}.hidden"][:] = chance.uniform(-0.25, 0.25, (WIDTH, HIDDEN))
        arrays[f"{network}.biases"][:] = 0.1
    arrays["value.outputs"][:] = chance.uniform(-0.2, 0.2, (OUTPUTS, HIDDEN))
    # Units come in twins that cancel out. Outputs of zero would give the layers no slope to follow.
    arrays["greed.hidden"][:, 1::2] = arrays["greed.hidden"][:, ::2]
    arrays["greed.outputs"][0] = np.resize([0.15, -0.15], HIDDEN)
    return arrays


class Student:
    def __init__(self, start: Arrays) -> None:
        self._fits = {network: Fit() for network in LAYOUTS}
        self._orders = {network: Order() for network in LAYOUTS}
        self._course = Course()
        for network, fit in self._fits.items():
            fit.is_greed, fit.batch = network == "greed", BATCHES[network]
        for name, values in self.weights.items():
            values[:] = start[name]
        # Each step adds noise, which the average over recent rounds is rid of.
        self.average = {name: values.copy() for name, values in self.weights.items()}

    @property
    def weights(self) -> Arrays:
        arrays = {}
        for name, shape in shapes().items():
            network, part = name.split(".")
            arrays[name] = getattr(self._fits[network].weights, part).array[
                tuple(map(slice, shape))
            ]
        return arrays

    @property
    def error(self) -> float:
        """How far its forecasts of its own score were off in the last round, in thalers."""
        return float(self._fits["value"].error ** 0.5)

    def state(self) -> Arrays:
        """The arrays themselves, so that writing to them restores a checkpoint."""
        state = self.weights | {f"average {name}": values for name, values in self.average.items()}
        for network, fit in self._fits.items():
            state |= {
                f"{network} rows' squares": fit.row_squares.array,
                f"{network} squares": fit.squares.array,
            }
        return state

    def learn(
        self, lessons: Sequence[NDArray[Any]], rates: dict[str, float], keeping: float, key: int
    ) -> None:
        """`keeping` is the share of the average that stays."""
        course, run = self._course, native(study).run
        course.size = sum(map(len, lessons))
        assert course.size <= ROUND_WORDS
        np.concatenate(lessons, out=course.words.array[: course.size])
        with ThreadPoolExecutor(len(self._fits)) as threads:
            for number, (network, fit) in enumerate(self._fits.items()):
                fit.rate, order = rates[network], self._orders[network]
                order.chance.state = derive(key, number)
                threads.submit(run, fit, course, order)
        for name, values in self.weights.items():
            self.average[name] *= np.float32(keeping)
            self.average[name] += values * np.float32(1 - keeping)
