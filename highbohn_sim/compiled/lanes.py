"""Sixteen integers worked on at once: a NumPy array uncompiled, vector instructions compiled."""

import functools
import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model
from numpy.typing import NDArray

from highbohn_sim.compiled.marks import lowers
from highbohn_sim.compiled.record_types import WORD, RowType
from highbohn_sim.compiled.records import Row, RowOf

WIDTH = 16

Lanes = NDArray[np.int32]


def lanes(numbers: Row[int]) -> Lanes:
    """A row of sixteen integers. Lanes take +, -, &, << and >> with lanes or one integer."""
    return numbers.array.copy()


def nibbles(packed: int) -> Lanes:
    """Sixteen counts of four bits each, the lowest first."""
    return np.array([packed >> 4 * lane & 15 for lane in range(WIDTH)], np.int32)


def keep(target: Row[int], values: Lanes) -> None:
    target.array[:] = values


def total(values: Lanes) -> int:
    return int(values.sum())


def only(lane: int, value: int, others: int) -> Lanes:
    """`value` in this lane, and `others` in the rest."""
    return np.where(np.arange(WIDTH) == lane, value, others).astype(np.int32)


def scale_into(target: Row[int], numbers: Row[float], factor: float, limit: int) -> None:
    """Store each number times `factor`, cut to a whole number within ±`limit`."""
    target.array[:] = np.fmin(np.fmax(numbers.array * factor, -limit), limit)


def not_numbers(numbers: Row[float]) -> int:
    """The set of places that hold NaN."""
    return _as_set(np.isnan(numbers.array))


def above(values: Lanes, floor: int) -> int:
    """The set of lanes that hold more than `floor`."""
    return _as_set(values > floor)


def sum_of_gains(a: Lanes, b: Lanes, c: Lanes, d: Lanes) -> int:
    """The sum of all positive lanes."""
    return int(np.maximum([a, b, c, d], 0).sum())


def largest_of(values: Lanes, chosen: int) -> int:
    """The largest value among the `chosen` set of lanes, and at least 0."""
    return max([0, *(int(value) for lane, value in enumerate(values) if chosen >> lane & 1)])


def _as_set(flags: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("lanes")


INT = ir.IntType(32)
INTS, FLOATS = ir.VectorType(INT, WIDTH), ir.VectorType(ir.DoubleType(), WIDTH)
LANES = _LanesType()


def row_types(dtype: type) -> list[RowType]:
    """The type of a row of sixteen in an open record, then in a sealed one."""
    return [RowType(RowOf(np.dtype(dtype), WIDTH), sealed) for sealed in (False, True)]


INT_ROW, SEALED_INT_ROW = row_types(np.int32)
FLOAT_ROW = row_types(np.float64)[0]


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes_type: _LanesType) -> None:
        super().__init__(manager, lanes_type, INTS)


def spread(builder: Any, value: Any) -> Any:
    """The same number in every lane."""
    if value.type == WORD:
        value = builder.trunc(value, INT)
    first = builder.insert_element(ir.VectorType(value.type, WIDTH)(None), value, INT(0))
    return builder.shuffle_vector(first, first, INTS(None))


def _read(builder: Any, row: Any, vector: Any) -> Any:
    return builder.load(builder.bitcast(row, vector.as_pointer()), align=4)


def _write(builder: Any, row: Any, values: Any) -> Any:
    builder.store(values, builder.bitcast(row, INTS.as_pointer()), align=4)
    return row


def _to_set(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(WIDTH)), WORD)


def _reduce(builder: Any, operation: str, values: Any) -> Any:
    name = f"llvm.vector.reduce.{operation}.v{WIDTH}i32"
    function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(INT, [INTS]), name)
    return builder.sext(builder.call(function, [values]), WORD)


def _positive(builder: Any, values: Any) -> Any:
    return builder.select(builder.icmp_signed(">", values, INTS(None)), values, INTS(None))


_OPERATORS = {
    operator.add: "add",
    operator.sub: "sub",
    operator.and_: "and_",
    operator.rshift: "ashr",
    operator.lshift: "shl",
}
for _operator, _name in _OPERATORS.items():
    lowers(_operator, LANES(LANES, LANES))(lambda b, x, y, name=_name: getattr(b, name)(x, y))
    lowers(_operator, LANES(LANES, types.int64))(
        lambda b, x, y, name=_name: getattr(b, name)(x, spread(b, y))
    )
lowers(operator.sub, LANES(types.int64, LANES))(lambda b, x, y: b.sub(spread(b, x), y))


@lowers(nibbles, LANES(types.int64))
def _nibbles(builder: Any, packed: Any) -> Any:
    halves = builder.bitcast(packed, ir.VectorType(INT, 2))
    words = builder.shuffle_vector(halves, halves, INTS([lane // 8 for lane in range(WIDTH)]))
    shifted = builder.lshr(words, INTS([4 * (lane % 8) for lane in range(WIDTH)]))
    return builder.and_(shifted, INTS([15] * WIDTH))


lowers(keep, types.none(INT_ROW, LANES))(_write)
lowers(total, types.int64(LANES))(lambda builder, values: _reduce(builder, "add", values))


@lowers(lanes, LANES(SEALED_INT_ROW))
@lowers(lanes, LANES(INT_ROW))
def _lanes(builder: Any, numbers: Any) -> Any:
    return _read(builder, numbers, INTS)


@lowers(only, LANES(types.int64, types.int64, types.int64))
def _only(builder: Any, lane: Any, value: Any, others: Any) -> Any:
    chosen = builder.icmp_signed("==", spread(builder, lane), INTS(list(range(WIDTH))))
    return builder.select(chosen, spread(builder, value), spread(builder, others))


@lowers(scale_into, types.none(INT_ROW, FLOAT_ROW, types.float64, types.int64))
def _scale_into(builder: Any, target: Any, numbers: Any, factor: Any, limit: Any) -> Any:
    values = builder.fmul(_read(builder, numbers, FLOATS), spread(builder, factor))
    for keep, bound in (">", builder.neg(limit)), ("<", limit):
        bounds = spread(builder, builder.sitofp(bound, ir.DoubleType()))
        values = builder.select(builder.fcmp_ordered(keep, values, bounds), values, bounds)
    return _write(builder, target, builder.fptosi(values, INTS))


@lowers(not_numbers, types.int64(FLOAT_ROW))
def _not_numbers(builder: Any, numbers: Any) -> Any:
    values = _read(builder, numbers, FLOATS)
    return _to_set(builder, builder.fcmp_unordered("uno", values, values))


@lowers(above, types.int64(LANES, types.int64))
def _above(builder: Any, values: Any, floor: Any) -> Any:
    return _to_set(builder, builder.icmp_signed(">", values, spread(builder, floor)))


@lowers(sum_of_gains, types.int64(LANES, LANES, LANES, LANES))
def _sum_of_gains(builder: Any, *each: Any) -> Any:
    gains = functools.reduce(builder.add, (_positive(builder, values) for values in each))
    return _reduce(builder, "add", gains)


@lowers(largest_of, types.int64(LANES, types.int64))
def _largest_of(builder: Any, values: Any, chosen: Any) -> Any:
    own_bit = builder.and_(spread(builder, chosen), INTS([1 << lane for lane in range(WIDTH)]))
    kept = builder.select(builder.icmp_signed("!=", own_bit, INTS(None)), values, INTS(None))
    return _reduce(builder, "smax", _positive(builder, kept))
