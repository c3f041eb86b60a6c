"""Whole records: making, copying and wiping them, and passing them to a function by its address."""

from collections.abc import Callable
from typing import Any, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_builtin
from numba.core.typing.templates import AbstractTemplate, infer_global

from highbohn_sim.compiled.marks import primitive
from highbohn_sim.compiled.record_types import POINTER, WORD, ClassType, RecordType, RowType
from highbohn_sim.compiled.records import Record, Row, alignment_of, dtype_of

R = TypeVar("R", bound=Record)

# What each address means to uncompiled code. Entries stay, since records may still name them.
CALLABLES: dict[int, Callable[..., Any]] = {}


def plain_address(function: Callable[..., Any]) -> int:
    """An address through which uncompiled code, and only that, can `call` a Python function."""
    CALLABLES[id(function)] = function
    return id(function)


@primitive
def call(address: int, *records: Record) -> int:
    """Call the function at `address`. Its exceptions pass through."""
    return CALLABLES[address](*records)  # type: ignore[no-any-return]


@primitive
def scratch(record: type[R]) -> R:
    """A record that lasts until the caller returns. Compiled, it starts with arbitrary contents."""
    return record()


@primitive
def viewed_as(record: type[R], memory: Record) -> R:
    """The same memory as another kind of record."""
    return record.at(memory.address)


@primitive
def copy(target: R, source: R) -> None:
    target.raw[:] = source.raw


@primitive
def same(one: R, other: R) -> bool:
    return one.raw.tobytes() == other.raw.tobytes()


@primitive
def wipe(target: Record | Row[Any]) -> None:
    target.raw[:] = 0


def _typed(function: Any, result: Callable[..., Any]) -> None:
    def generic(self: Any, args: Any, _: Any) -> Any:
        return result(*args)(*args)

    infer_global(function)(type("Typing", (AbstractTemplate,), {"generic": generic}))


def _size(block: RecordType | RowType) -> Any:
    return WORD(dtype_of(block.layout if isinstance(block, RowType) else block.record).itemsize)


_typed(call, lambda *_: types.int64)
_typed(scratch, lambda record: RecordType(record.cls))
_typed(viewed_as, lambda record, _: RecordType(record.cls))
_typed(copy, lambda *_: types.none)
_typed(same, lambda *_: types.boolean)
_typed(wipe, lambda _: types.none)


@lower_builtin(call, types.Integer, types.VarArg(types.Any))
def _call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    # The result's slot starts as zero, so a function may also return a bool or nothing.
    convention, records = context.call_conv, signature.args[1:]
    function = builder.inttoptr(
        args[0], convention.get_function_type(types.int64, records).as_pointer()
    )
    status, result = convention.call_function(builder, function, types.int64, records, args[1:])
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return result


@lower_builtin(scratch, ClassType)
def _scratch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    words = -(-signature.return_type.record.dtype.itemsize // 8)
    with builder.goto_entry_block():
        room = builder.alloca(ir.ArrayType(WORD, words))
        room.align = max(alignment_of(signature.return_type.record), 8)
        return builder.bitcast(room, POINTER)


@lower_builtin(viewed_as, ClassType, RecordType)
def _viewed_as(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return args[1]


@lower_builtin(copy, RecordType, RecordType)
def _copy(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cgutils.raw_memcpy(builder, args[0], args[1], _size(signature.args[0]), 1)
    return context.get_dummy_value()


@lower_builtin(same, RecordType, RecordType)
def _same(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = ir.FunctionType(ir.IntType(32), [POINTER, POINTER, WORD])
    memcmp = cgutils.get_or_insert_function(builder.module, kind, "memcmp")
    return cgutils.is_scalar_zero(builder, builder.call(memcmp, [*args, _size(signature.args[0])]))


@lower_builtin(wipe, RecordType)
@lower_builtin(wipe, RowType)
def _wipe(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cgutils.memset(builder, args[0], _size(signature.args[0]), 0)
    return context.get_dummy_value()
