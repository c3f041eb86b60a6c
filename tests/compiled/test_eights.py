import math

import numpy as np

from highbohn_sim.compiled import Record, Row, row, vector_row
from highbohn_sim.compiled.eights import (
    EIGHT,
    count_labels,
    eight_of,
    gains_of,
    holds_nan,
    keep_two_least,
    leading_ones,
    looked_up,
    losses_of,
    put_eight,
    scaled,
)
from highbohn_sim.compiled.floats import floats
from highbohn_sim.compiled.lanes import WIDTH

LIMIT, NOTHING = 2000, 10**8


class Pile(Record):
    flag: bool
    table: Row[float] = vector_row(WIDTH, dtype=np.float32)
    labels: Row[int] = row(2 * EIGHT, dtype=np.int8)
    weights: Row[float] = row(2 * EIGHT)
    values: Row[float] = row(2 * EIGHT)
    least: Row[int] = row(WIDTH)
    second: Row[int] = row(WIDTH)


def weigh(pile: Pile, start: int, count: int):
    found = looked_up(floats(pile.table), pile.labels, start)
    values = gains_of(found) * eight_of(pile.weights, start) + losses_of(found) * 0.3
    put_eight(pile.values, start, values * leading_ones(count - 1) + 0.1)
    whole = scaled(eight_of(pile.values, start), 1000.0, LIMIT) << 4
    keep_two_least(pile.least, pile.second, whole, pile.labels, start, count)
    pile.flag = holds_nan(eight_of(pile.weights, start), count)
    return count_labels(pile.labels, start, count)


def test_both_modes_agree_with_a_loop_over_the_list(compile_):
    compiled, chance = compile_(weigh), np.random.default_rng(1)
    for trial in range(200):
        table, labels = chance.normal(0, 2, WIDTH), chance.integers(11, WIDTH, 2 * EIGHT)
        weights, start, count = chance.random(2 * EIGHT), EIGHT * (trial % 2), trial % 11
        weights[chance.integers(2 * EIGHT)] = math.nan
        places = range(start, start + min(count, EIGHT))
        for run in weigh, compiled:
            pile, costs = Pile(), [[NOTHING, NOTHING] for _ in range(WIDTH)]
            pile.table.array[:], pile.labels.array[:], pile.weights.array[:] = (
                table,
                labels,
                weights,
            )
            pile.least.array[:] = pile.second.array[:] = NOTHING
            assert run(pile, start, count) == sum(16 ** int(labels[place]) for place in places)
            for place in places:
                found = pile.table[int(labels[place])]
                own = max(found, 0) * weights[place] + min(found, 0) * 0.3
                value = own * (place - start < count - 1) + 0.1
                assert math.isnan(value) or pile.values[place] == value
                whole = -LIMIT if math.isnan(value) else int(np.clip(value * 1000, -LIMIT, LIMIT))
                costs[labels[place]].append(16 * whole + place)
            assert [sorted(each)[:2] for each in costs] == [
                list(pair) for pair in zip(pile.least, pile.second, strict=True)
            ]
            assert pile.flag == any(math.isnan(weights[place]) for place in places)


def test_a_vector_row_starts_on_a_cache_line_wherever_its_record_lies():
    class Outer(Record):
        number: int
        piles: Row[Pile] = row(2)

    assert [pile.table.raw.ctypes.data % 64 for pile in Outer().piles] == [0, 0]
