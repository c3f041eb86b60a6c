"""Whole rows of numbers worked on at once, for networks.

Uncompiled they are NumPy arrays. Compiled they use the processor's widest instructions, and since
no sum is ever reordered, every processor gets the same results.
"""

import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_builtin
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import models, register_model
from numpy.typing import NDArray

from highbohn_sim.compiled.marks import primitive
from highbohn_sim.compiled.record_types import WORD, RowType
from highbohn_sim.compiled.records import Row

Vector = NDArray[Any]
CHAINS = 4  # of sums side by side in `weighed`, so that none waits for the one before


def load(row: Row[Any]) -> Vector:
    """Vectors take +, - and * with each other, * with a number, and whole ones >>."""
    return row.array.copy()


def save(row: Row[Any], values: Vector) -> None:
    row.array[:] = values


def clipped(values: Vector, top: float) -> Vector:
    """Each value, brought within 0 and `top`."""
    return np.minimum(np.maximum(values, 0), top)


def unless_clipped(values: Vector, gates: Vector, top: float) -> Vector:
    """Each value whose gate lies strictly between 0 and `top`, and 0 for the others."""
    return np.where((gates > 0) & (gates < top), values, 0)


def above_zero(values: Vector) -> int:
    """The set of places that hold more than 0, among at most 32 whole numbers."""
    return sum(1 << int(place) for place in np.flatnonzero(values > 0))


def summed(values: Vector) -> Any:
    """By halves, so the length must be a power of two."""
    while len(values) > 1:
        values = values[: len(values) // 2] + values[len(values) // 2 :]
    return values[0].item()


def weighed(pairs: Row[Row[int]], values: Vector) -> Vector:
    """A matrix times a vector, from 16 bits into 32.

    `pairs[n]` holds, output by output, the weights of values 2n and 2n + 1.
    """
    weights = pairs.array.reshape(len(pairs), -1, 2).astype(np.int32)
    return np.einsum("nop,np->o", weights, values.reshape(-1, 2).astype(np.int32))  # type: ignore[no-any-return]


class _VectorType(types.Type):
    def __init__(self, dtype: Any, length: int) -> None:
        self.dtype, self.length = np.dtype(dtype), length
        super().__init__(f"vector of {length} {self.dtype}")

    @property
    def is_float(self) -> bool:
        return bool(self.dtype.kind == "f")

    @property
    def form(self) -> Any:
        item = ir.FloatType() if self.is_float else ir.IntType(8 * self.dtype.itemsize)
        return ir.VectorType(item, self.length)


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _VectorType) -> None:
        super().__init__(manager, vector, vector.form)


def _defines(function: Any, *kinds: Any, gives: Callable[..., Any]) -> Callable[[Any], Any]:
    """Give the instructions for arguments of these kinds, as `emit(builder, types, *arguments)`."""

    def generic(self: Any, args: Any, _: Any) -> Any:
        fits = len(args) == len(kinds) and all(map(isinstance, args, kinds))
        return gives(*args)(*map(types.unliteral, args)) if fits else None

    def register(emit: Any) -> Any:
        primitive(function)
        infer_global(function)(type("Typing", (AbstractTemplate,), {"generic": generic}))
        lower_builtin(function, *kinds)(lambda _, b, sig, args: emit(b, sig.args, *args))
        return emit

    return register


def _first(vector: Any, *_: Any) -> Any:
    return vector


def _vector_of(row: Any) -> _VectorType:
    return _VectorType(row.layout.item, row.layout.length)


def _pick(builder: Any, values: Any, places: Any) -> Any:
    places = list(places)
    return builder.shuffle_vector(
        values, values, ir.VectorType(ir.IntType(32), len(places))(places)
    )


def _spread(builder: Any, vector: _VectorType, number: Any) -> Any:
    narrow = builder.fptrunc if vector.is_float else builder.trunc
    first = builder.insert_element(vector.form(None), narrow(number, vector.form.element), WORD(0))
    return _pick(builder, first, [0] * vector.length)


def _above(builder: Any, vector: _VectorType, one: Any, other: Any) -> Any:
    return (builder.fcmp_ordered if vector.is_float else builder.icmp_signed)(">", one, other)


def _operate(name: str, builder: Any, kinds: Any, one: Any, other: Any) -> Any:
    other = other if isinstance(kinds[1], _VectorType) else _spread(builder, kinds[0], other)
    return getattr(builder, "f" * kinds[0].is_float + name)(one, other)


for _operator, _name, _other in (
    (operator.add, "add", _VectorType),
    (operator.sub, "sub", _VectorType),
    (operator.mul, "mul", _VectorType),
    (operator.mul, "mul", types.Float),
    (operator.rshift, "ashr", types.Integer),
):
    _defines(_operator, _VectorType, _other, gives=_first)(functools.partial(_operate, _name))


@_defines(load, RowType, gives=_vector_of)
def _load(builder: Any, kinds: Any, row: Any) -> Any:
    return builder.load(builder.bitcast(row, _vector_of(kinds[0]).form.as_pointer()), align=1)


@_defines(save, RowType, _VectorType, gives=lambda *_: types.none)
def _save(builder: Any, kinds: Any, row: Any, values: Any) -> Any:
    assert _vector_of(kinds[0]) == kinds[1]
    builder.store(values, builder.bitcast(row, values.type.as_pointer()), align=1)
    return row


@_defines(clipped, _VectorType, types.Number, gives=_first)
def _clipped(builder: Any, kinds: Any, values: Any, top: Any) -> Any:
    zero, tops = values.type(None), _spread(builder, kinds[0], top)
    values = builder.select(_above(builder, kinds[0], values, zero), values, zero)
    return builder.select(_above(builder, kinds[0], tops, values), values, tops)


@_defines(unless_clipped, _VectorType, _VectorType, types.Number, gives=_first)
def _unless_clipped(builder: Any, kinds: Any, values: Any, gates: Any, top: Any) -> Any:
    zero, tops = values.type(None), _spread(builder, kinds[0], top)
    is_open = builder.and_(
        _above(builder, kinds[0], gates, zero), _above(builder, kinds[0], tops, gates)
    )
    return builder.select(is_open, values, zero)


@_defines(above_zero, _VectorType, gives=lambda _: types.int64)
def _above_zero(builder: Any, kinds: Any, values: Any) -> Any:
    flags = _above(builder, kinds[0], values, values.type(None))
    return builder.zext(builder.bitcast(flags, ir.IntType(kinds[0].length)), WORD)


@_defines(summed, _VectorType, gives=lambda v: types.float64 if v.is_float else types.int64)
def _summed(builder: Any, kinds: Any, values: Any) -> Any:
    while (half := values.type.count // 2) > 0:
        halves = _pick(builder, values, range(half)), _pick(builder, values, range(half, 2 * half))
        values = _operate("add", builder, kinds * 2, *halves)
    total = builder.extract_element(values, WORD(0))
    return builder.fpext(total, ir.DoubleType()) if kinds[0].is_float else builder.sext(total, WORD)


@_defines(
    weighed,
    RowType,
    _VectorType,
    gives=lambda pairs, _: _VectorType(np.int32, pairs.layout.item.length // 2),
)
def _weighed(builder: Any, kinds: Any, pairs: Any, values: Any) -> Any:
    """A loop, since LLVM would make one long chain of straight code, and shuffle for each pair."""
    layout, int32 = kinds[0].layout, ir.IntType(32)
    rows = builder.bitcast(pairs, ir.VectorType(ir.IntType(16), layout.item.length).as_pointer())
    words = builder.bitcast(cgutils.alloca_once_value(builder, values), int32.as_pointer())
    nothing = ir.VectorType(int32, layout.item.length // 2)(None)
    sums = [cgutils.alloca_once_value(builder, nothing) for _ in range(CHAINS)]
    assert layout.length % CHAINS == 0
    with cgutils.for_range_slice(builder, WORD(0), WORD(layout.length), WORD(CHAINS)) as (first, _):
        for chain, total in enumerate(sums):
            pair = [builder.add(first, WORD(chain))]
            weights = builder.load(builder.gep(rows, pair), align=1)
            share = _weighed_pair(builder, weights, builder.load(builder.gep(words, pair)))
            builder.store(builder.add(builder.load(total), share), total)
    return functools.reduce(builder.add, map(builder.load, sums))


def _weighed_pair(builder: Any, weights: Any, pair: Any) -> Any:
    """In the shape that LLVM turns into one multiply-and-add instruction for each register."""
    length = weights.type.count
    first = builder.insert_element(ir.VectorType(pair.type, length // 2)(None), pair, WORD(0))
    both = builder.bitcast(_pick(builder, first, [0] * (length // 2)), weights.type)
    wide = ir.VectorType(pair.type, length)
    products = builder.mul(builder.sext(both, wide), builder.sext(weights, wide))
    return builder.add(*(_pick(builder, products, range(start, length, 2)) for start in (0, 1)))
