"""Fitting the networks to lessons by gradient descent, in a fixed order so that it repeats.

Each lesson is a heading, which holds what each output should have been, and then its features.

Each row's step is scaled by the size of its recent gradients, as in RMSProp. A feature's rows in
all contexts also take a step together, so that each context learns from the others.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from highbohn_sim.compiled import Record, Row, bits, inline, row, scratch, wipe
from highbohn_sim.compiled.cache import native
from highbohn_sim.compiled.vectors import Vector, clipped, load, save, summed, unless_clipped
from highbohn_sim.game.engine.chance import Stream, derive, random_bits
from highbohn_sim.players.expert.layout import CONTEXTS, LAYOUTS, MAX_FEATURES
from highbohn_sim.players.expert.network import (
    DIRECT_BITS,
    DIRECT_FROM,
    DIRECT_TO,
    HIDDEN,
    OUTPUTS,
    TOP,
    WIDTH,
    as_chance,
)
from highbohn_sim.players.expert.weights import Arrays, shapes

CONTEXT, COUNT, TARGETS, HEADING = 0, 1, 2, 5  # places in a lesson; a figure's context is negative
NO_TARGET = -(2**15)
SCALE = 256  # stands for 1 in a target
GAME_WORDS = 200_000  # the most that one game may write; a printed one writes a fifth of it
BATCH_GAMES = 64


class Lessons(Record):
    size: int
    words: Row[int] = row(BATCH_GAMES * GAME_WORDS, dtype=np.int16)


def as_word(target: float) -> int:
    return round(max(min(target * SCALE, 32000.0), -32000.0))


ROUND_WORDS = 2**26
MEMORY = 0.98  # of a row's mean squared gradient, from one step to the next
OWN_STEP = 0.5  # of any one row, as a share of the step that a feature's rows take together
DIRECT = 0.5**DIRECT_BITS
LARGEST_ERROR = 3.0  # so that a wild card's games do not drown the others
WIN_WEIGHT = 4.0  # an error in the chance to win, against one in thalers


def _floats(*shape: int) -> Any:
    return row(*shape, dtype=np.float32)


class Layers(Record):
    rows: Row[Row[Row[float]]] = _floats(CONTEXTS, MAX_FEATURES, WIDTH)
    hidden: Row[Row[float]] = _floats(WIDTH, HIDDEN)
    biases: Row[float] = _floats(HIDDEN)
    outputs: Row[Row[float]] = _floats(OUTPUTS, HIDDEN)


class Fit(Record):
    weights: Layers
    gradients: Layers  # added up over a batch of lessons
    backwards: Row[Row[float]] = _floats(HIDDEN, WIDTH)  # `weights.hidden`, turned round
    row_squares: Row[Row[float]] = _floats(MAX_FEATURES, CONTEXTS + 1)
    squares: Row[float] = _floats(WIDTH + OUTPUTS + 1)
    touched: Row[int] = row(MAX_FEATURES)  # sets of contexts
    haste: Row[float] = _floats(MAX_FEATURES)  # times the rate
    is_markup: bool
    rate: float
    batch: int
    error: float  # the mean square, over the last pass


class Dataset(Record):
    """The lessons of one round of games."""

    size: int
    words: Row[int] = row(ROUND_WORDS, dtype=np.int16)


class Order(Record):
    chance: Stream
    count: int
    starts: Row[int] = row(ROUND_WORDS // HEADING)


class _Work(Record):
    sums: Row[float] = _floats(WIDTH)
    first: Row[float] = _floats(WIDTH)
    hidden: Row[float] = _floats(HIDDEN)
    errors: Row[float] = _floats(WIDTH)  # by output, and then zeros


def train_epoch(fit: Fit, dataset: Dataset, order: Order) -> None:
    """One pass over this network's lessons, in a random order."""
    _shuffle(fit, dataset, order)
    work, total = scratch(_Work), 0.0
    wipe(work)
    _transpose(fit)
    for number in range(order.count):
        total += _learn(fit, dataset, order.starts[number], work)
        if (number + 1) % fit.batch == 0 or number + 1 == order.count:
            _step(fit)
    fit.error = total / max(order.count, 1)


def _shuffle(fit: Fit, dataset: Dataset, order: Order) -> None:
    start = order.count = 0
    while start < dataset.size:
        if (dataset.words[start + CONTEXT] < 0) == fit.is_markup:
            place = random_bits(order.chance) % (order.count + 1)
            order.starts[order.count] = order.starts[place]
            order.starts[place] = start
            order.count += 1
        start += HEADING + dataset.words[start + COUNT]


def _learn(fit: Fit, dataset: Dataset, start: int, work: _Work) -> float:
    """Add one lesson's gradients, and return its squared error."""
    words, weights, gradients = dataset.words, fit.weights, fit.gradients
    context = ~words[start + CONTEXT] if fit.is_markup else words[start + CONTEXT]
    first, stop = start + HEADING, start + HEADING + words[start + COUNT]
    sums = load(weights.rows[context][words[first]])
    for place in range(first + 1, stop):
        sums = sums + load(weights.rows[context][words[place]])
    save(work.sums, sums)
    save(work.first, clipped(sums, 1.0 * TOP))
    inputs = load(weights.biases)
    for unit in range(WIDTH):
        inputs = inputs + load(weights.hidden[unit]) * work.first[unit]
    hidden = clipped(inputs, 1.0 * TOP)

    delta = hidden * 0.0
    for output in range(OUTPUTS):
        value = summed(hidden * load(weights.outputs[output])) + DIRECT * work.sums[output]
        error = _error(fit, output, value, words[start + TARGETS + output])
        work.errors[output] = error + _overshoot(work.sums[output])
        save(gradients.outputs[output], load(gradients.outputs[output]) + hidden * error)
        delta = delta + load(weights.outputs[output]) * error
    delta = unless_clipped(delta, inputs, 1.0 * TOP)
    save(work.hidden, delta)
    save(gradients.biases, load(gradients.biases) + delta)
    for unit in range(WIDTH):
        save(gradients.hidden[unit], load(gradients.hidden[unit]) + delta * work.first[unit])
    earlier = sums * 0.0
    for unit in range(HIDDEN):
        earlier = earlier + load(fit.backwards[unit]) * work.hidden[unit]
    earlier = unless_clipped(earlier, sums, 1.0 * TOP) + load(work.errors) * DIRECT
    for place in range(first, stop):
        gradient = gradients.rows[context][words[place]]
        save(gradient, load(gradient) + earlier)
        fit.touched[words[place]] |= 1 << context
    return work.errors[0] * work.errors[0]


def _overshoot(direct: float) -> float:
    """Near the ends of its range in play, a sum is pushed back, and the layers take over."""
    return direct - min(max(direct, 0.8 * DIRECT_FROM), 0.8 * DIRECT_TO)


def _error(fit: Fit, output: int, value: float, word: int) -> float:
    if word == NO_TARGET:
        return 0.0
    if output == OUTPUTS - 1:
        return WIN_WEIGHT * (as_chance(value) - word / SCALE)
    return max(min(value - word / SCALE, LARGEST_ERROR), -LARGEST_ERROR)


@inline
def _scaled(gradient: Vector, squares: Row[float], place: int, length: int, rate: float) -> Vector:
    square = summed(gradient * gradient) / length
    squares[place] = MEMORY * squares[place] + (1 - MEMORY) * square if squares[place] else square
    return gradient * (rate / float(np.sqrt(squares[place] + 1e-9)))


def _descend(fit: Fit, weights: Row[float], gradients: Row[float], place: int) -> None:
    save(
        weights,
        load(weights) - _scaled(load(gradients), fit.squares, place, HIDDEN, fit.rate * OWN_STEP),
    )
    wipe(gradients)


def _step(fit: Fit) -> None:
    weights, gradients = fit.weights, fit.gradients
    for feature in range(MAX_FEATURES):
        if fit.touched[feature]:
            _step_feature(fit, feature)
    for unit in range(WIDTH):
        _descend(fit, weights.hidden[unit], gradients.hidden[unit], unit)
    for output in range(OUTPUTS):
        _descend(fit, weights.outputs[output], gradients.outputs[output], WIDTH + output)
    _descend(fit, weights.biases, gradients.biases, WIDTH + OUTPUTS)
    _transpose(fit)


def _step_feature(fit: Fit, feature: int) -> None:
    squares, together = fit.row_squares[feature], load(fit.backwards[0]) * 0.0
    rate = fit.rate * fit.haste[feature]
    for context in bits(fit.touched[feature]):
        weights, gradients = (
            fit.weights.rows[context][feature],
            fit.gradients.rows[context][feature],
        )
        save(
            weights,
            load(weights) - _scaled(load(gradients), squares, context, WIDTH, rate * OWN_STEP),
        )
        together = together + load(gradients)
        wipe(gradients)
    step = _scaled(together, squares, CONTEXTS, WIDTH, rate)
    for context in range(CONTEXTS):
        weights = fit.weights.rows[context][feature]
        save(weights, load(weights) - step)
    fit.touched[feature] = 0


def _transpose(fit: Fit) -> None:
    for unit in range(WIDTH):
        for later in range(HIDDEN):
            fit.backwards[later][unit] = fit.weights.hidden[unit][later]


BATCHES = {"value": 128, "markup": 256}  # lessons for each step


def first_weights(seed: int) -> Arrays:
    """Small and random, and without any markup."""
    chance = np.random.Generator(np.random.PCG64(seed))
    arrays = {name: np.zeros(shape, np.float32) for name, shape in shapes().items()}
    for network, spread in ("value", 0.02), ("markup", 0.04):
        rows = arrays[f"{network}.rows"]
        rows[:, :, OUTPUTS:] = chance.uniform(-spread, spread, (rows.shape[1], WIDTH - OUTPUTS))
        arrays[f"{network}.hidden"][:] = chance.uniform(-0.25, 0.25, (WIDTH, HIDDEN))
        arrays[f"{network}.biases"][:] = 0.1
    arrays["value.outputs"][:] = chance.uniform(-0.2, 0.2, (OUTPUTS, HIDDEN))
    # Units come in twins that cancel out. Outputs of zero would give the layers no gradient.
    arrays["markup.hidden"][:, 1::2] = arrays["markup.hidden"][:, ::2]
    arrays["markup.outputs"][0] = np.resize([0.15, -0.15], HIDDEN)
    arrays["markup.outputs"][1] = np.resize([0.15, -0.15, -0.15, 0.15], HIDDEN)
    return arrays


class Trainer:
    def __init__(self, start: Arrays, haste: Arrays | None = None) -> None:
        """`haste` holds, by network and feature, how many times faster its rows learn."""
        self._fits = {network: Fit() for network in LAYOUTS}
        self._orders = {network: Order() for network in LAYOUTS}
        self._dataset = Dataset()
        for network, fit in self._fits.items():
            fit.is_markup, fit.batch = network == "markup", BATCHES[network]
            fit.haste.array[: LAYOUTS[network].size] = haste[network] if haste else 1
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
        dataset, run = self._dataset, native(train_epoch).run
        dataset.size = sum(map(len, lessons))
        assert dataset.size <= ROUND_WORDS
        np.concatenate(lessons, out=dataset.words.array[: dataset.size])
        with ThreadPoolExecutor(len(self._fits)) as threads:
            for number, (network, fit) in enumerate(self._fits.items()):
                fit.rate, order = rates[network], self._orders[network]
                order.chance.state = derive(key, number)
                threads.submit(run, fit, dataset, order)
        for name, values in self.weights.items():
            self.average[name] *= np.float32(keeping)
            self.average[name] += values * np.float32(1 - keeping)
