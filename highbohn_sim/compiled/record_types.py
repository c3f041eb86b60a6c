"""Records and rows in numba: each is a bare pointer, and each field a load at a fixed offset.

Numbers widen to 64 bits as they are read, so compiled arithmetic equals Python's.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils, errors
from numba.core.imputils import (
    RefType,
    iternext_impl,
    lower_builtin,
    lower_cast,
    lower_getattr_generic,
    lower_setattr_generic,
)
from numba.core.typeconv import Conversion
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    infer_getattr,
    infer_global,
)
from numba.extending import NativeValue, models, register_model, typeof_impl, unbox

from highbohn_sim.compiled.records import CodesMeta, Layout, LinkTo, Record, RowOf, dtype_of

POINTER = ir.IntType(8).as_pointer()
WORD = ir.IntType(64)


class RecordType(types.Type):
    def __init__(self, record: type[Record]) -> None:
        self.record = record
        super().__init__(record.__name__)

    @property
    def key(self) -> type[Record]:
        return self.record

    def __reduce__(self) -> Any:
        # Cached code needs only the name, and a plug-in's class may not be importable.
        return types.Opaque, (self.name,)

    def can_convert_to(self, context: Any, other: Any) -> Any:
        inherits = isinstance(other, RecordType) and issubclass(self.record, other.record)
        return Conversion.safe if inherits else None


class RowType(types.IterableType):
    def __init__(self, layout: RowOf, sealed: bool) -> None:
        self.layout, self.sealed = layout, sealed
        self.item = type_of(layout.item, sealed)
        super().__init__(f"row of {layout.length} {self.item}")

    @property
    def key(self) -> tuple[RowOf, bool]:
        return self.layout, self.sealed

    @property
    def iterator_type(self) -> "RowIteratorType":
        return RowIteratorType(self)


class RowIteratorType(types.SimpleIteratorType):
    def __init__(self, row: RowType) -> None:
        self.row = row
        super().__init__(f"iterator over {row} {id(row)}", row.item)


class ClassType(types.Dummy):
    """A class used as a value: a `Codes` enumeration, or the argument of `scratch`."""

    def __init__(self, cls: type) -> None:
        self.cls = cls
        super().__init__(f"class {cls.__name__}")

    @property
    def key(self) -> type:
        return self.cls


def type_of(layout: Layout, sealed: bool = False) -> Any:
    """The type that compiled code gets by reading something with this layout."""
    if isinstance(layout, np.dtype):
        return {"b": types.boolean, "f": types.float64}.get(layout.kind, types.int64)
    if isinstance(layout, RowOf):
        return RowType(layout, sealed)
    return RecordType(layout.record if isinstance(layout, LinkTo) else layout)


for _type in RecordType, RowType, ClassType:
    register_model(_type)(models.OpaqueModel)
typeof_impl.register(CodesMeta)(lambda cls, _: ClassType(cls))
lower_cast(RecordType, RecordType)(lambda context, builder, child, parent, value: value)


@register_model(RowIteratorType)
class _RowIteratorModel(models.StructModel):
    def __init__(self, manager: Any, iterator: RowIteratorType) -> None:
        members = [("row", iterator.row), ("index", types.EphemeralPointer(types.int64))]
        super().__init__(manager, iterator, members)


@unbox(RecordType)
def _unbox_record(_: RecordType, record: Any, c: Any) -> Any:
    address = c.pyapi.object_getattr_string(record, "address")
    pointer = c.pyapi.long_as_voidptr(address)
    c.pyapi.decref(address)
    return NativeValue(pointer, is_error=c.pyapi.c_api_error())


def _load(context: Any, builder: Any, layout: Layout, pointer: Any) -> Any:
    if isinstance(layout, LinkTo):
        return builder.load(builder.bitcast(pointer, POINTER.as_pointer()))
    if not isinstance(layout, np.dtype):
        return pointer
    stored = from_dtype(layout)
    slot = builder.bitcast(pointer, context.get_data_type(stored).as_pointer())
    value = context.unpack_value(builder, stored, slot)
    return context.cast(builder, value, stored, type_of(layout))


def _store(
    context: Any, builder: Any, layout: Layout, pointer: Any, given: Any, value: Any
) -> None:
    if isinstance(layout, LinkTo):
        builder.store(value, builder.bitcast(pointer, POINTER.as_pointer()))
        return
    if not isinstance(layout, np.dtype):
        raise errors.TypingError("a whole row or record cannot be assigned; set its items")
    if isinstance(given, types.Float) and layout.kind != "f":
        raise errors.TypingError("a fraction is stored where a whole number belongs; use int(...)")
    stored = from_dtype(layout)
    slot = builder.bitcast(pointer, context.get_data_type(stored).as_pointer())
    context.pack_value(builder, stored, context.cast(builder, value, given, stored), slot)


def _refuse_if_sealed(context: Any, sealed: bool) -> None:
    if sealed and context.enable_boundscheck:
        raise errors.TypingError("a hook may change only its memory and its quote")


def _field(builder: Any, record: RecordType, pointer: Any, name: str) -> Any:
    return builder.gep(pointer, [WORD(record.record.offsets[name])], inbounds=True)


def _item(context: Any, builder: Any, row: RowType, pointer: Any, index: Any) -> Any:
    if context.enable_boundscheck:
        with cgutils.if_unlikely(
            builder, builder.icmp_unsigned(">=", index, WORD(row.layout.length))
        ):
            context.call_conv.return_user_exc(builder, IndexError, ("index is out of range",))
    offset = builder.mul(index, WORD(dtype_of(row.layout.item).itemsize), flags=["nsw"])
    return builder.gep(pointer, [offset], inbounds=True)


@infer_getattr
class _RecordFields(AttributeTemplate):
    key = RecordType

    def generic_resolve(self, record: RecordType, name: str) -> Any:
        layout = record.record.layouts.get(name)
        return None if layout is None else type_of(layout, record.record.sealed)


@infer_getattr
class _CodeNames(AttributeTemplate):
    key = ClassType

    def generic_resolve(self, codes: ClassType, name: str) -> Any:
        return types.int64 if name in getattr(codes.cls, "__members__", ()) else None


@lower_getattr_generic(ClassType)
def _get_code(context: Any, builder: Any, codes: ClassType, _: Any, name: str) -> Any:
    return WORD(int(getattr(codes.cls, name)))


@lower_getattr_generic(RecordType)
def _get_field(context: Any, builder: Any, record: RecordType, pointer: Any, name: str) -> Any:
    return _load(
        context, builder, record.record.layouts[name], _field(builder, record, pointer, name)
    )


@lower_setattr_generic(RecordType)
def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    record, given = signature.args
    _refuse_if_sealed(context, record.record.sealed)
    slot = _field(builder, record, args[0], name)
    _store(context, builder, record.record.layouts[name], slot, given, args[1])


def _is_indexed_row(args: Any) -> bool:
    return isinstance(args[0], RowType) and isinstance(args[1], types.Integer)


@infer_global(operator.getitem)
class _GetItem(AbstractTemplate):
    def generic(self, args: Any, _: Any) -> Any:
        return args[0].item(args[0], types.int64) if _is_indexed_row(args) else None


@infer_global(operator.setitem)
class _SetItem(AbstractTemplate):
    def generic(self, args: Any, _: Any) -> Any:
        if _is_indexed_row(args) and isinstance(args[2], types.Number | types.Boolean):
            return types.none(args[0], types.int64, args[2])
        return None


@infer_global(len)
class _Length(AbstractTemplate):
    def generic(self, args: Any, _: Any) -> Any:
        return types.int64(*args) if isinstance(args[0], RowType) else None


@lower_builtin(operator.getitem, RowType, types.int64)
def _get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    row = signature.args[0]
    return _load(context, builder, row.layout.item, _item(context, builder, row, *args))


@lower_builtin(operator.setitem, RowType, types.int64, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    row, _, given = signature.args
    _refuse_if_sealed(context, row.sealed)
    _store(
        context, builder, row.layout.item, _item(context, builder, row, *args[:2]), given, args[2]
    )
    return context.get_dummy_value()


@lower_builtin(len, RowType)
def _length(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return WORD(signature.args[0].layout.length)


@lower_builtin("getiter", RowType)
def _start_row(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    iterator = context.make_helper(builder, signature.return_type)
    iterator.row, iterator.index = args[0], cgutils.alloca_once_value(builder, WORD(0))
    return iterator._getvalue()


@lower_builtin("iternext", RowIteratorType)
@iternext_impl(RefType.UNTRACKED)
def _next_in_row(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    row, iterator = signature.args[0].row, context.make_helper(builder, signature.args[0], args[0])
    index = builder.load(iterator.index)
    more = builder.icmp_signed("<", index, WORD(row.layout.length))
    result.set_valid(more)
    with builder.if_then(more):
        slot = _item(context, builder, row, iterator.row, index)
        result.yield_(_load(context, builder, row.layout.item, slot))
        builder.store(builder.add(index, WORD(1)), iterator.index)
