"""A small network in whole numbers, so that every processor gets the same values.

Its input is a short list of active features. Their rows add up to the first layer, so a part of a
position that has not changed need not be added again.
"""

import numpy as np

from highbohn_sim.compiled import Record, Row, inline, rarely, row
from highbohn_sim.compiled.vectors import clipped, load, save, summed, weighed
from highbohn_sim.learn.layout import CONTEXTS, MAX_ACTIVE, MAX_FEATURES, Block

WIDTH, HIDDEN, OUTPUTS = 64, 32, 3
UNIT = 512  # stands for 1 in a row and in a layer
WEIGHT_BITS = 10  # the same for a weight between layers
DIRECT_BITS = 2  # a quarter of the first sums goes straight to the outputs
TOP = 8  # a layer's values lie between 0 and this, which keeps all sums within 32 bits
# The sums that go straight to the outputs are mostly scores, so their 16 bits span this range.
DIRECT_FROM, DIRECT_TO = -32, 96


class Features(Record):
    count: int
    active: Row[int] = row(MAX_ACTIVE, dtype=np.int16)


class Network(Record):
    rows: Row[Row[Row[int]]] = row(CONTEXTS, MAX_FEATURES, WIDTH, dtype=np.int16)
    pairs: Row[Row[int]] = row(WIDTH // 2, 2 * HIDDEN, dtype=np.int16)
    biases: Row[int] = row(HIDDEN)
    outputs: Row[Row[int]] = row(OUTPUTS, HIDDEN)


class Sums(Record):
    """The first layer, or a part's share in it."""

    values: Row[int] = row(WIDTH, dtype=np.int16)


class Outputs(Record):
    values: Row[float] = row(OUTPUTS)


@inline
def note(features: Features, block: Block, a: int, b: int = 0, c: int = 0, d: int = 0) -> None:
    """Make one feature of the block active. A figure beyond its axis counts as the last."""
    start, along_a, along_b, along_c, along_d = block
    place = (min(a, along_a - 1) * along_b + min(b, along_b - 1)) * along_c + min(c, along_c - 1)
    features.active[features.count] = start + place * along_d + min(d, along_d - 1)
    features.count += 1


@rarely
def add_up(network: Network, context: int, features: Features, sums: Sums) -> None:
    rows = network.rows[context]
    total = load(rows[features.active[0]])
    for place in range(1, features.count):
        total = total + load(rows[features.active[place]])
    save(sums.values, total)


@rarely
def run(network: Network, sums: Sums, outputs: Outputs) -> None:
    """This uses the sums up."""
    for output in range(OUTPUTS):
        direct = (sums.values[output] - DIRECT_FROM * UNIT & 0xFFFF) + DIRECT_FROM * UNIT
        outputs.values[output] = direct << WEIGHT_BITS - DIRECT_BITS
        sums.values[output] = min(direct, TOP * UNIT)
    weighted = weighed(network.pairs, clipped(load(sums.values), TOP * UNIT - 1))
    hidden = clipped((weighted + load(network.biases)) >> WEIGHT_BITS, TOP * UNIT - 1)
    for output in range(OUTPUTS):
        total = summed(hidden * load(network.outputs[output])) + outputs.values[output]
        outputs.values[output] = total * (1 / (UNIT << WEIGHT_BITS))


def as_chance(output: float) -> float:
    """From 0 to 1. A square root rounds alike everywhere, which an exponential does not."""
    return 0.5 + 0.5 * output / float(np.sqrt(1 + output * output))
