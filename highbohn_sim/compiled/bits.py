"""Small sets (of seats, fields, beans or cards) kept as the bits of one integer."""

from collections.abc import Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl, lower_builtin
from numba.extending import models, register_model

from highbohn_sim.compiled.marks import lowers
from highbohn_sim.compiled.record_types import WORD

FALSE = ir.IntType(1)(0)


def bit(member: int) -> int:
    """The set that holds only `member`."""
    return 1 << member


def has(members: int, member: int) -> bool:
    """Whether `member` is in the set. NONE never is."""
    return bool(members >> (member & 63) & 1)


def count_bits(members: int) -> int:
    """How many members the set has."""
    return members.bit_count()


def lowest_bit(members: int) -> int:
    """The smallest member, or 64 if the set is empty."""
    return (members & -members).bit_length() - 1 if members else 64


def bits(members: int) -> Iterator[int]:
    """Each member of the set, smallest first."""
    while members:
        yield lowest_bit(members)
        members &= members - 1


class _BitsType(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("bits", types.int64)


@register_model(_BitsType)
class _BitsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, iterator: _BitsType) -> None:
        super().__init__(manager, iterator, WORD.as_pointer())


@lowers(bit, types.int64(types.int64))
def _bit(builder: Any, member: Any) -> Any:
    return builder.shl(WORD(1), builder.and_(member, WORD(63)))


@lowers(has, types.boolean(types.int64, types.int64))
def _has(builder: Any, members: Any, member: Any) -> Any:
    return builder.trunc(builder.lshr(members, builder.and_(member, WORD(63))), ir.IntType(1))


@lowers(count_bits, types.int64(types.int64))
def _count_bits(builder: Any, members: Any) -> Any:
    return builder.ctpop(members)


@lowers(lowest_bit, types.int64(types.int64))
def _lowest_bit(builder: Any, members: Any) -> Any:
    return builder.cttz(members, FALSE)


@lowers(bits, _BitsType()(types.int64))
def _bits(builder: Any, members: Any) -> Any:
    return cgutils.alloca_once_value(builder, members)


@lower_builtin("iternext", _BitsType)
@iternext_impl(RefType.UNTRACKED)
def _next_bit(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    left = builder.load(args[0])
    result.set_valid(builder.icmp_unsigned("!=", left, WORD(0)))
    result.yield_(builder.cttz(left, FALSE))
    builder.store(builder.and_(left, builder.sub(left, WORD(1))), args[0])
