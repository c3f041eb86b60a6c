"""Sixteen single-precision numbers worked on at once. They round alike compiled and uncompiled."""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model
from numpy.typing import NDArray

from highbohn_sim.compiled.lanes import INT, INTS, LANES, WIDTH, Lanes, row_types, spread
from highbohn_sim.compiled.marks import lowers
from highbohn_sim.compiled.record_types import WORD, RowType
from highbohn_sim.compiled.records import Row, RowOf

Floats = NDArray[np.float32]

TABLE_SIZE = 2**19  # of the rows that `gather_pairs` reads


def floats(numbers: Row[float]) -> Floats:
    """A row of sixteen. Floats take +, - and * with floats or one number."""
    return numbers.array.copy()


def each(number: float) -> Floats:
    return np.full(WIDTH, number, np.float32)


def put(target: Row[float], values: Floats) -> None:
    target.array[:] = values


def at_least(values: Floats, floors: Floats) -> Floats:
    return np.where(values > floors, values, floors)


def at_most(values: Floats, ceilings: Floats) -> Floats:
    return np.where(values < ceilings, values, ceilings)


def where(members: int, inside: Floats, outside: Floats) -> Floats:
    """`inside` in this set of lanes, and `outside` in the others."""
    return np.where((members & 0xFFFF) >> np.arange(WIDTH) & 1, inside, outside)


def as_floats(values: Lanes) -> Floats:
    return values.astype(np.float32)


def as_lanes(values: Floats) -> Lanes:
    return values.astype(np.int32)


def gather_pairs(table: Row[float], places: Lanes) -> tuple[Floats, Floats]:
    """The numbers at these places, and those that follow them."""
    return table.array[places], table.array[places + 1]


class _FloatsType(types.Type):
    def __init__(self) -> None:
        super().__init__("floats")


FLOAT = ir.FloatType()
SINGLES, DOUBLES = ir.VectorType(FLOAT, WIDTH), ir.VectorType(ir.DoubleType(), WIDTH)
FLOATS = _FloatsType()


@register_model(_FloatsType)
class _FloatsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, floats_type: _FloatsType) -> None:
        super().__init__(manager, floats_type, SINGLES)


@lowers(each, FLOATS(types.float64))
def _each(builder: Any, number: Any) -> Any:
    return spread(builder, builder.fptrunc(number, FLOAT))


for _operator, _name in {operator.add: "fadd", operator.sub: "fsub", operator.mul: "fmul"}.items():
    lowers(_operator, FLOATS(FLOATS, FLOATS))(lambda b, x, y, name=_name: getattr(b, name)(x, y))
    lowers(_operator, FLOATS(FLOATS, types.float64))(
        lambda b, x, y, name=_name: getattr(b, name)(x, _each(b, y))
    )

for _function, _test in (at_least, ">"), (at_most, "<"):
    lowers(_function, FLOATS(FLOATS, FLOATS))(
        lambda b, x, y, test=_test: b.select(b.fcmp_ordered(test, x, y), x, y)
    )

for _row in row_types(np.float32):
    lowers(floats, FLOATS(_row))(
        lambda b, row: b.load(b.bitcast(row, SINGLES.as_pointer()), align=4)
    )

lowers(as_floats, FLOATS(LANES))(lambda builder, values: builder.sitofp(values, SINGLES))
lowers(as_lanes, LANES(FLOATS))(lambda builder, values: builder.fptosi(values, INTS))


@lowers(put, types.none(row_types(np.float32)[0], FLOATS))
def _put(builder: Any, target: Any, values: Any) -> Any:
    builder.store(values, builder.bitcast(target, values.type.as_pointer()), align=4)
    return target


@lowers(put, types.none(row_types(np.float64)[0], FLOATS))
def _put_wide(builder: Any, target: Any, values: Any) -> Any:
    return _put(builder, target, builder.fpext(values, DOUBLES))


@lowers(where, FLOATS(types.int64, FLOATS, FLOATS))
def _where(builder: Any, members: Any, inside: Any, outside: Any) -> Any:
    flags = builder.bitcast(
        builder.trunc(members, ir.IntType(WIDTH)), ir.VectorType(ir.IntType(1), WIDTH)
    )
    return builder.select(flags, inside, outside)


_TABLE = RowType(RowOf(np.dtype(np.float32), TABLE_SIZE), sealed=True)


@lowers(gather_pairs, types.UniTuple(FLOATS, 2)(_TABLE, LANES))
def _gather_pairs(builder: Any, table: Any, places: Any) -> Any:
    # Pair by pair, since a gather instruction is slower than that on many processors.
    pairs, numbers = ir.VectorType(WORD, WIDTH)(None), builder.bitcast(table, FLOAT.as_pointer())
    for lane in map(INT, range(WIDTH)):
        first = builder.gep(numbers, [builder.zext(builder.extract_element(places, lane), WORD)])
        pair = builder.load(builder.bitcast(first, WORD.as_pointer()), align=4)
        pairs = builder.insert_element(pairs, pair, lane)
    both = builder.bitcast(pairs, ir.VectorType(FLOAT, 2 * WIDTH))
    halves = (INTS(list(range(start, 2 * WIDTH, 2))) for start in (0, 1))
    return cgutils.pack_array(builder, [builder.shuffle_vector(both, both, at) for at in halves])
