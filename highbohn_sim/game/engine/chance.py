"""Random streams (SplitMix64) whose whole state is one integer in a record."""

from typing import Any

from numba import types

from highbohn_sim.compiled import Record
from highbohn_sim.compiled.marks import lowers

GOLDEN = 0x9E3779B97F4A7C15 - 2**64
MIXERS = (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)


class Stream(Record):
    state: int


def _signed(value: int) -> int:
    return (value + 2**63) % 2**64 - 2**63


def _add(one: int, other: int) -> int:
    return _signed(one + other)


def _mix(value: int) -> int:
    value %= 2**64
    for shift, factor in MIXERS:
        value = (value ^ value >> shift) * factor % 2**64
    return _signed(value ^ value >> 31)


# Python's integers never wrap and numba's must not, so these two are spelt out for each.
lowers(_add, types.int64(types.int64, types.int64))(lambda builder, x, y: builder.add(x, y))


@lowers(_mix, types.int64(types.int64))
def _emit_mix(builder: Any, value: Any) -> Any:
    word = value.type
    for shift, factor in MIXERS:
        value = builder.mul(builder.xor(value, builder.lshr(value, word(shift))), word(factor))
    return builder.xor(value, builder.lshr(value, word(31)))


def derive(key: int, label: int) -> int:
    """A key for an unrelated stream. Adding two mixes leaves no easy way back to `key`."""
    mixed = _mix(_add(key, GOLDEN))
    return _add(_mix(_add(mixed, label)), mixed)


def random_bits(stream: Stream) -> int:
    """62 random bits."""
    stream.state = _add(stream.state, GOLDEN)
    return _mix(stream.state) >> 2 & 0x3FFF_FFFF_FFFF_FFFF


def random_below(stream: Stream, limit: int) -> int:
    """A whole number from 0 to `limit` - 1, for limits of up to a million."""
    return (random_bits(stream) >> 22) * limit >> 40


def random_fraction(stream: Stream) -> float:
    """A number from 0 up to but not including 1."""
    return (random_bits(stream) >> 9) * 2.0**-53
