"""Eight figures of a list at once, in double precision, so that a short list needs no loop.

A list's items have labels, which are numbers under sixteen. Compiled code reads all eight places,
so what lies beyond a list's end must be cut off by its `count`.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import models, register_model
from numpy.typing import NDArray

from highbohn_sim.compiled.floats import FLOATS, Floats
from highbohn_sim.compiled.lanes import INT, INTS, LANES, WIDTH, Lanes, spread
from highbohn_sim.compiled.marks import lowers, lowers_for
from highbohn_sim.compiled.record_types import WORD, RowType
from highbohn_sim.compiled.records import Row

EIGHT = 8

Eight = NDArray[np.float64]


def eight_of(numbers: Row[float], start: int) -> Eight:
    """They take + and * with eight others or one number."""
    return numbers.array[start : start + EIGHT]


def put_eight(target: Row[float], start: int, values: Eight) -> None:
    target.array[start : start + EIGHT] = values


def looked_up(table: Floats, labels: Row[int], start: int) -> Eight:
    return np.array(table[labels.array[start : start + EIGHT]], np.float64)


def gains_of(values: Eight) -> Eight:
    return np.maximum(values, 0.0)


def losses_of(values: Eight) -> Eight:
    return np.minimum(values, 0.0)


def leading_ones(count: int) -> Eight:
    """So many ones, and then zeros."""
    return (np.arange(EIGHT) < count).astype(np.float64)


def holds_nan(values: Eight, count: int) -> bool:
    return bool(np.isnan(values[:count]).any())


def scaled(values: Eight, factor: float, limit: int) -> Lanes:
    """Each times `factor`, cut to a whole number within ±`limit`."""
    whole: Lanes = np.fmin(np.fmax(values * factor, -limit), limit).astype(np.int32)
    return whole


def count_labels(labels: Row[int], start: int, count: int) -> int:
    """How often each label comes up, in four bits each."""
    return sum(1 << 4 * labels[start + place] for place in range(min(count, EIGHT)))


def keep_two_least(
    least: Row[int], second: Row[int], values: Lanes, labels: Row[int], start: int, count: int
) -> None:
    """By label, bring the two least values so far up to date. Each has its place added first."""
    for place, value in enumerate(values[:count].tolist(), start):
        label, value = labels[place], value + place
        second[label] = min(second[label], max(least[label], value))
        least[label] = min(least[label], value)


class _EightType(types.Type):
    def __init__(self) -> None:
        super().__init__("eight")


DOUBLES, WORDS = ir.VectorType(ir.DoubleType(), EIGHT), ir.VectorType(WORD, EIGHT)
_EIGHT, _WHOLE, _NUMBER = _EightType(), types.int64, types.float64


@register_model(_EightType)
class _EightModel(models.PrimitiveModel):
    def __init__(self, manager: Any, eight_type: _EightType) -> None:
        super().__init__(manager, eight_type, DOUBLES)


def _each(builder: Any, value: Any) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, EIGHT)(None), value, INT(0))
    return builder.shuffle_vector(first, first, ir.VectorType(INT, EIGHT)(None))


def _at(builder: Any, row: Any, start: Any, item: Any) -> Any:
    first = builder.gep(builder.bitcast(row, item.as_pointer()), [start])
    return builder.bitcast(first, ir.VectorType(item, EIGHT).as_pointer())


def _labels(builder: Any, row: Any, start: Any) -> Any:
    return builder.load(_at(builder, row, start, ir.IntType(8)), align=1)


def _leading(builder: Any, count: Any) -> Any:
    return builder.icmp_signed("<", WORDS(list(range(EIGHT))), _each(builder, count))


def _bounded(builder: Any, test: str, values: Any, bounds: Any) -> Any:
    return builder.select(builder.fcmp_ordered(test, values, bounds), values, bounds)


for _operator, _name in {operator.add: "fadd", operator.mul: "fmul"}.items():
    lowers(_operator, _EIGHT(_EIGHT, _EIGHT))(lambda b, x, y, name=_name: getattr(b, name)(x, y))
    lowers(_operator, _EIGHT(_EIGHT, _NUMBER))(
        lambda b, x, y, name=_name: getattr(b, name)(x, _each(b, y))
    )
lowers(gains_of, _EIGHT(_EIGHT))(lambda b, values: _bounded(b, ">", values, DOUBLES(None)))
lowers(losses_of, _EIGHT(_EIGHT))(lambda b, values: _bounded(b, "<", values, DOUBLES(None)))
lowers(leading_ones, _EIGHT(_WHOLE))(lambda b, count: b.uitofp(_leading(b, count), DOUBLES))


@lowers_for(eight_of, _EIGHT, RowType, _WHOLE)
def _eight_of(builder: Any, row: Any, start: Any) -> Any:
    return builder.load(_at(builder, row, start, DOUBLES.element), align=8)


@lowers_for(put_eight, types.none, RowType, _WHOLE, _EIGHT)
def _put_eight(builder: Any, row: Any, start: Any, values: Any) -> Any:
    builder.store(values, _at(builder, row, start, DOUBLES.element), align=8)
    return row


@lowers_for(looked_up, _EIGHT, FLOATS, RowType, _WHOLE)
def _looked_up(builder: Any, table: Any, row: Any, start: Any) -> Any:
    """In the shape that LLVM turns into one shuffle."""
    labels = builder.zext(_labels(builder, row, start), ir.VectorType(INT, EIGHT))
    labels = builder.and_(labels, labels.type([WIDTH - 1] * EIGHT))
    found = ir.VectorType(table.type.element, EIGHT)(None)
    for place in map(INT, range(EIGHT)):
        value = builder.extract_element(table, builder.extract_element(labels, place))
        found = builder.insert_element(found, value, place)
    return builder.fpext(found, DOUBLES)


@lowers(holds_nan, types.boolean(_EIGHT, _WHOLE))
def _holds_nan(builder: Any, values: Any, count: Any) -> Any:
    flags = builder.and_(builder.fcmp_unordered("uno", values, values), _leading(builder, count))
    return builder.icmp_unsigned("!=", builder.bitcast(flags, ir.IntType(EIGHT)), ir.IntType(8)(0))


@lowers(scaled, LANES(_EIGHT, _NUMBER, _WHOLE))
def _scaled(builder: Any, values: Any, factor: Any, limit: Any) -> Any:
    values = builder.fmul(values, _each(builder, factor))
    for test, bound in (">", builder.neg(limit)), ("<", limit):
        bounds = _each(builder, builder.sitofp(bound, DOUBLES.element))
        values = _bounded(builder, test, values, bounds)
    whole = builder.fptosi(values, ir.VectorType(INT, EIGHT))
    return builder.shuffle_vector(whole, whole.type(None), INTS(list(range(WIDTH))))


@lowers_for(count_labels, _WHOLE, RowType, _WHOLE, _WHOLE)
def _count_labels(builder: Any, row: Any, start: Any, count: Any) -> Any:
    shifts = builder.shl(builder.zext(_labels(builder, row, start), WORDS), WORDS([2] * EIGHT))
    ones = builder.shl(WORDS([1] * EIGHT), builder.and_(shifts, WORDS([63] * EIGHT)))
    ones = builder.select(_leading(builder, count), ones, WORDS(None))
    add = builder.module.declare_intrinsic(
        f"llvm.vector.reduce.add.v{EIGHT}i64", fnty=ir.FunctionType(WORD, [WORDS])
    )
    return builder.call(add, [ones])


@lowers_for(keep_two_least, types.none, RowType, RowType, LANES, RowType, _WHOLE, _WHOLE)
def _keep_two_least(
    builder: Any, least_row: Any, second_row: Any, values: Any, row: Any, start: Any, count: Any
) -> Any:
    def either(test: str, one: Any, other: Any) -> Any:
        return builder.select(builder.icmp_signed(test, one, other), one, other)

    rows = [builder.bitcast(each, INTS.as_pointer()) for each in (least_row, second_row)]
    numbers = INTS(list(range(WIDTH)))
    values = builder.add(values, builder.add(numbers, spread(builder, start)))
    is_listed = builder.icmp_signed("<", numbers, spread(builder, count))
    values = builder.select(is_listed, values, INTS([2**31 - 1] * WIDTH))
    labels = _labels(builder, row, start)

    def take(places: range) -> None:
        least, second = (builder.load(each, align=4) for each in rows)
        for place in places:
            label = builder.shuffle_vector(labels, labels, INTS([place] * WIDTH))
            value = builder.shuffle_vector(values, values, INTS([place] * WIDTH))
            is_own = builder.icmp_unsigned("==", label, label.type(list(range(WIDTH))))
            second = builder.select(is_own, either("<", second, either(">", least, value)), second)
            least = builder.select(is_own, either("<", least, value), least)
        for each, kept in zip(rows, (least, second), strict=True):
            builder.store(kept, each, align=4)

    take(range(EIGHT // 2))
    with builder.if_then(builder.icmp_signed(">", count, WORD(EIGHT // 2))):
        take(range(EIGHT // 2, EIGHT))
    return row
