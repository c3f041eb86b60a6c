import numpy as np

from highbohn_sim.compiled import Record, Row, row
from highbohn_sim.compiled.floats import (
    TABLE_SIZE,
    as_floats,
    as_lanes,
    at_least,
    at_most,
    each,
    floats,
    gather_pairs,
    put,
    where,
)
from highbohn_sim.compiled.lanes import WIDTH, keep, nibbles, only, total


class Source(Record, sealed=True):
    table: Row[float] = row(TABLE_SIZE, dtype=np.float32)
    numbers: Row[float] = row(WIDTH, dtype=np.float32)


class Target(Record):
    narrow: Row[float] = row(WIDTH, dtype=np.float32)
    wide: Row[float] = row(WIDTH)
    whole: Row[int] = row(WIDTH)


def blend(source: Source, target: Target, packed: int, chosen: int, factor: float):
    counts = nibbles(packed)
    values = floats(source.numbers) * factor + as_floats(counts) - each(0.1)
    put(target.narrow, at_most(at_least(values, each(-2.0)), each(9.0)))
    first, second = gather_pairs(source.table, counts << 3)
    put(target.wide, where(chosen, first - second, values))
    keep(target.whole, as_lanes(values) + only(3, 7, -1))
    return total(counts)


def test_both_modes_round_like_single_precision_numbers(compile_):
    compiled, source, chance = compile_(blend), Source(), np.random.default_rng(1)
    source.table.array[:] = chance.random(TABLE_SIZE)
    for _ in range(100):
        source.numbers.array[:] = chance.normal(0, 3, WIDTH)
        packed, chosen = (int(number) for number in chance.integers(-(2**63), 2**63, 2))
        factor, counts = chance.normal(), [packed >> 4 * lane & 15 for lane in range(WIDTH)]
        values = [
            number * np.float32(factor) + np.float32(count) - np.float32(0.1)
            for number, count in zip(source.numbers.array, counts, strict=True)
        ]
        for run in blend, compiled:
            target = Target()
            assert run(source, target, packed, chosen, float(factor)) == sum(counts)
            for lane, (value, count) in enumerate(zip(values, counts, strict=True)):
                assert target.narrow[lane] == min(max(value, -2), 9)
                assert target.wide[lane] == (
                    -np.diff(source.table.array[8 * count :][:2])[0]
                    if chosen >> lane & 1
                    else value
                )
                assert target.whole[lane] == int(value) + (7 if lane == 3 else -1)
