import numpy as np

from highbohn_sim.compiled import Record, Row, row
from highbohn_sim.compiled.lanes import (
    WIDTH,
    above,
    lanes,
    largest_of,
    not_numbers,
    scale_into,
    sum_of_gains,
)


class Rows(Record):
    a: Row[int] = row(WIDTH)
    b: Row[int] = row(WIDTH)
    fractions: Row[float] = row(WIDTH)


def measure(rows: Rows, number: int, chosen: int):
    a, b = lanes(rows.a), lanes(rows.b)
    gains = sum_of_gains(a + b, a - number, number - b, (a >> 3) & b)
    return above(a, number), largest_of(b, chosen), gains


def scale(rows: Rows):
    scale_into(rows.a, rows.fractions, 1000.0, 5000)
    return not_numbers(rows.fractions)


def test_lanes_give_what_a_loop_would(compile_):
    compiled, rows, chance = compile_(measure), Rows(), np.random.default_rng(1)
    for _ in range(200):
        a, b = chance.integers(-99, 99, (2, WIDTH)).tolist()
        number, chosen = int(chance.integers(-99, 99)), int(chance.integers(2**WIDTH))
        rows.a.array[:], rows.b.array[:] = a, b
        terms = [(x + y, x - number, number - y, (x >> 3) & y) for x, y in zip(a, b, strict=True)]
        expected = (
            sum(2**lane for lane in range(WIDTH) if a[lane] > number),
            max([0] + [b[lane] for lane in range(WIDTH) if chosen >> lane & 1]),
            sum(max(term, 0) for each in terms for term in each),
        )
        assert measure(rows, number, chosen) == compiled(rows, number, chosen) == expected


def test_scaling_cuts_off_fractions_and_extremes(compile_):
    for run in scale, compile_(scale):
        rows = Rows()
        rows.fractions.array[:7] = 0.0019, -0.0019, 7, -1e300, np.inf, np.nan, 2.5
        assert run(rows) == 2**5
        assert list(rows.a)[:7] == [1, -1, 5000, -5000, 5000, -5000, 2500]
