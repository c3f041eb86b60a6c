"""A small network in whole numbers, so that every processor gets the same values.

Its input is a short list of active features. Their rows add up to the first layer, so a part of a
position that has not changed need not be added again.
"""

import numpy as np

from highbohn_sim.compiled import Record, Row, inline, link, rarely, row, scratch, vector_row, wipe
from highbohn_sim.compiled.vectors import Vector, clipped, load, save, summed, weighed
from highbohn_sim.players.expert.layout import CONTEXTS, MAX_ACTIVE, MAX_FEATURES, Block

WIDTH, HIDDEN, OUTPUTS = 64, 32, 3
UNIT = 512  # stands for 1 in a row and in a layer
WEIGHT_BITS = 10  # the same for a weight between layers
DIRECT_BITS = 2  # a quarter of the first sums goes straight to the outputs
TOP = 8  # a layer's values lie between 0 and this, which keeps all sums within 32 bits
# The sums that go straight to the outputs are mostly scores, so their 16 bits span this range.
DIRECT_FROM, DIRECT_TO = -32, 96
NOTHING = MAX_FEATURES  # a row of zeros


class Features(Record):
    count: int
    active: Row[int] = row(MAX_ACTIVE, dtype=np.int16)


class Network(Record):
    rows: Row[Row[Row[int]]] = vector_row(CONTEXTS, NOTHING + 1, WIDTH, dtype=np.int16)
    pairs: Row[Row[int]] = row(WIDTH // 2, 2 * HIDDEN, dtype=np.int16)
    biases: Row[int] = row(HIDDEN)
    outputs: Row[Row[int]] = row(OUTPUTS, HIDDEN)
    # By feature: its number in the weights, whose beans and cards may be others, or NONE.
    sources: Row[int] = row(MAX_FEATURES, dtype=np.int16)


class Networks(Record):
    """One expert's, in one block, which is large enough for the system's huge pages."""

    value: Network
    markup: Network


class Sums(Record):
    """The first layer, or a part's share in it."""

    values: Row[int] = vector_row(WIDTH, dtype=np.int16)


class Outputs(Record):
    values: Row[float] = row(OUTPUTS)


class Accumulator(Record):
    """The sum of the active features' rows, which grows as each is noted.

    It stays in registers as long as it is a `scratch` that only `inline` functions get.
    """

    sums: Sums
    network: Network = link()
    context: int
    is_adding: bool
    is_listing: bool
    listed: Features = link()


@inline
def open_accumulator(acc: Accumulator, network: Network, context: int) -> Accumulator:
    acc.network, acc.context, acc.is_adding, acc.is_listing = network, context, True, False
    wipe(acc.sums)
    return acc


@inline
def open_list(acc: Accumulator, features: Features) -> Accumulator:
    """An accumulator that only lists the features."""
    acc.is_adding = False
    list_in(acc, features)
    return acc


@inline
def list_in(acc: Accumulator, features: Features) -> None:
    """From now on, make a list of the features too."""
    acc.is_listing, acc.listed, features.count = True, features, 0


@inline
def add_part(acc: Accumulator, part: Sums) -> None:
    save(acc.sums.values, load(acc.sums.values) + load(part.values))


@inline
def keep_part(part: Sums, acc: Accumulator) -> None:
    save(part.values, load(acc.sums.values))


@inline
def note(acc: Accumulator, block: Block, a: int, b: int = 0, c: int = 0, d: int = 0) -> None:
    """Make one feature of the block active. A figure beyond its axis counts as the last."""
    note_if(True, acc, block, a, b, c, d)


@inline
def note_if(
    holds: bool, acc: Accumulator, block: Block, a: int, b: int = 0, c: int = 0, d: int = 0
) -> None:
    """Adding a row of zeros costs less than a branch that is hard to predict."""
    start, along_a, along_b, along_c, along_d = block
    place = (min(a, along_a - 1) * along_b + min(b, along_b - 1)) * along_c + min(c, along_c - 1)
    feature = start + place * along_d + min(d, along_d - 1)
    if acc.is_adding:
        activate(acc, feature if holds else NOTHING)
    if acc.is_listing:
        acc.listed.active[acc.listed.count] = feature
        acc.listed.count += holds


@inline
def activate(acc: Accumulator, feature: int) -> None:
    save(acc.sums.values, load(acc.sums.values) + load(acc.network.rows[acc.context][feature]))


@inline
def run(network: Network, sums: Sums, outputs: Outputs) -> None:
    """Outputs that nobody reads cost nothing, since there is no loop."""
    first, second, third = _direct(sums, 0), _direct(sums, 1), _direct(sums, 2)
    inputs = load(sums.values)
    if max(first, second, third) >= 2**15:
        inputs = _unwrapped(inputs)
    weighted = weighed(network.pairs, clipped(inputs, TOP * UNIT - 1))
    hidden = clipped((weighted + load(network.biases)) >> WEIGHT_BITS, TOP * UNIT - 1)
    outputs.values[0] = _output(hidden, network.outputs[0], first)
    outputs.values[1] = _output(hidden, network.outputs[1], second)
    outputs.values[2] = _output(hidden, network.outputs[2], third)


@inline
def _direct(sums: Sums, output: int) -> int:
    return (sums.values[output] - DIRECT_FROM * UNIT & 0xFFFF) + DIRECT_FROM * UNIT


@rarely
def _unwrapped(inputs: Vector) -> Vector:
    """A direct sum that 16 bits show as negative may lie above the top."""
    sums = scratch(Sums)
    save(sums.values, inputs)
    for output in range(OUTPUTS):
        sums.values[output] = min(_direct(sums, output), TOP * UNIT)
    return load(sums.values)


@inline
def _output(hidden: Vector, weights: Row[int], direct: int) -> float:
    total: int = summed(hidden * load(weights)) + (direct << WEIGHT_BITS - DIRECT_BITS)
    return total * (1 / (UNIT << WEIGHT_BITS))


def as_chance(output: float) -> float:
    """From 0 to 1. A square root rounds alike everywhere, which an exponential does not."""
    return 0.5 + 0.5 * output / float(np.sqrt(1 + output * output))
