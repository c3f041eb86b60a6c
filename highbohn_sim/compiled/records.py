"""Records: fixed blocks of memory, declared as annotated classes and laid out by NumPy."""

import ctypes
import enum
import inspect
import typing
import weakref
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")

SCALARS = {int: np.int64, float: np.float64, bool: np.bool_}
ROW_ITEMS = {**SCALARS, int: np.int32}
CACHE_LINE = 64


class CodesMeta(enum.EnumMeta):
    """Marks the enumerations whose members compiled code sees as plain integers."""


class Codes(enum.IntEnum, metaclass=CodesMeta):
    """Named integer constants."""


@dataclass(frozen=True)
class RowOf:
    """The layout of a row: `length` items, each a number, a record or another row."""

    item: "Layout"
    length: int


@dataclass(frozen=True)
class LinkTo:
    """The layout of a pointer to a record that is stored elsewhere."""

    record: type["Record"]


Layout = np.dtype[Any] | type["Record"] | RowOf | LinkTo


@dataclass(frozen=True)
class _Row:
    shape: tuple[int, ...]
    dtype: type | None
    aligned: bool


_LINK = object()


def row(*shape: int, dtype: type | None = None) -> Any:
    """Declare a row of fixed length, or a row of rows. Numbers may be stored in a small `dtype`."""
    return _Row(shape, dtype, False)


def vector_row(*shape: int, dtype: type | None = None) -> Any:
    """A row that starts on a cache line. A vector across two is slow to write and read back."""
    return _Row(shape, dtype, True)


def link() -> Any:
    """Declare a field that points to a record, so that copies share it."""
    return _LINK


def dtype_of(layout: Layout) -> np.dtype[Any]:
    if isinstance(layout, RowOf):
        return np.dtype((dtype_of(layout.item), (layout.length,)))
    if isinstance(layout, LinkTo):
        return np.dtype(np.int64)
    return layout if isinstance(layout, np.dtype) else layout.dtype


def _layout(annotation: Any, default: object) -> Layout:
    if default is _LINK:
        return LinkTo(annotation)
    if isinstance(default, _Row):
        for _ in default.shape:
            (annotation,) = typing.get_args(annotation)
        item: Layout = annotation
        if annotation in ROW_ITEMS:
            item = np.dtype(default.dtype or ROW_ITEMS[annotation])
        for length in reversed(default.shape):
            item = RowOf(item, length)
        return item
    if annotation in SCALARS:
        return np.dtype(SCALARS[annotation])
    if isinstance(annotation, type) and issubclass(annotation, Record):
        return annotation
    raise TypeError(f"a record holds int, float, bool, records and row(...), not {annotation!r}")


def alignment_of(layout: Layout, default: object = None) -> int:
    if isinstance(default, _Row) and default.aligned:
        return CACHE_LINE
    if isinstance(layout, RowOf):
        return alignment_of(layout.item)
    if isinstance(layout, type):
        return max(layout._alignments.values(), default=1)
    return dtype_of(layout).alignment


def _dtype(layouts: dict[str, Layout], alignments: dict[str, int]) -> np.dtype[Any]:
    offsets, end = [], 0
    for name, layout in layouts.items():
        offsets.append(end + -end % alignments[name])
        end = offsets[-1] + dtype_of(layout).itemsize
    formats = list(map(dtype_of, layouts.values()))
    size = end + -end % max(alignments.values(), default=1)
    fields: Any = {"names": list(layouts), "formats": formats, "offsets": offsets, "itemsize": size}
    return typing.cast(np.dtype[Any], np.dtype(fields, align=True))


def _view(layout: Layout, raw: NDArray[np.uint8]) -> Any:
    if isinstance(layout, RowOf):
        return Row(layout, raw)
    return typing.cast(type[Record], layout)(raw)


class Row(Generic[T]):
    """A fixed number of items. Unlike a list, it takes no negative index and no slice."""

    def __init__(self, layout: RowOf, raw: NDArray[np.uint8]) -> None:
        self.layout, self.raw = layout, raw

    @cached_property
    def _items(self) -> Any:
        item = self.layout.item
        if isinstance(item, np.dtype):
            # A memoryview yields Python numbers, which add up as compiled code's do.
            return self.raw.view(item).data
        return [_view(item, part) for part in self.raw.reshape(self.layout.length, -1)]

    def __getitem__(self, index: int) -> T:
        if index < 0:
            raise IndexError("index is out of range")
        return self._items[index]  # type: ignore[no-any-return]

    def __setitem__(self, index: int, value: T) -> None:
        if index < 0:
            raise IndexError("index is out of range")
        self._items[index] = value

    def __len__(self) -> int:
        return self.layout.length

    def __iter__(self) -> Iterator[T]:
        yield from self._items

    def __repr__(self) -> str:
        return repr(list(self))

    @cached_property
    def array(self) -> NDArray[Any]:
        """The same memory as a NumPy array. Not for compiled code."""
        shape, layout = [self.layout.length], self.layout.item
        while isinstance(layout, RowOf):
            shape.append(layout.length)
            layout = layout.item
        return self.raw.view(dtype_of(layout)).reshape(shape)


def _number_field(dtype: np.dtype[Any], offset: int) -> property:
    view, index = f"_as_{dtype.name}", offset // dtype.itemsize

    def read(record: "Record") -> Any:
        return getattr(record, view)[index]

    def write(record: "Record", value: Any) -> None:
        getattr(record, view)[index] = value

    return property(read, write)


def _link_field(name: str, target: type["Record"], offset: int) -> property:
    def read(record: "Record") -> Record:
        address = record._as_int64[offset // 8]
        if not address:
            raise ValueError(f"{name} is not set")
        return _linked.get((address, target)) or target.at(address)

    def write(record: "Record", value: "Record") -> None:
        record._as_int64[offset // 8] = value.address
        _linked[value.address, target] = value
        vars(record)[f"_keeps_{name}"] = value

    return property(read, write)


def _nested_field(layout: Layout, offset: int) -> "cached_property[Any]":
    end = offset + dtype_of(layout).itemsize
    return cached_property(lambda record: _view(layout, record.raw[offset:end]))


class Record:
    """Named fields in one block of memory, all zero at first.

    A subclass adds its fields after its parent's, so it can stand in for the parent.
    Users' hooks may read a `sealed` record, but do not compile if they write to it.
    """

    dtype: ClassVar[np.dtype[Any]] = np.dtype([])
    layouts: ClassVar[dict[str, Layout]] = {}
    offsets: ClassVar[dict[str, int]] = {}
    sealed: ClassVar[bool] = False
    _alignments: ClassVar[dict[str, int]] = {}

    def __init_subclass__(cls, sealed: bool | None = None) -> None:
        own = {
            name: _layout(annotation, vars(cls).get(name))
            for name, annotation in inspect.get_annotations(cls, eval_str=True).items()
            if not str(annotation).startswith("typing.ClassVar")
        }
        if taken := [name for name in own if name == "raw" or hasattr(Record, name)]:
            raise TypeError(f"{cls.__name__} cannot have a field named {taken[0]}")
        cls.sealed = cls.sealed if sealed is None else sealed
        cls.layouts = {**cls.layouts, **own}
        cls._alignments = cls._alignments | {
            name: alignment_of(layout, vars(cls).get(name)) for name, layout in own.items()
        }
        cls.dtype = _dtype(cls.layouts, cls._alignments)
        cls.offsets = {name: field[1] for name, field in (cls.dtype.fields or {}).items()}
        for name, layout in own.items():
            if isinstance(layout, np.dtype):
                setattr(cls, name, _number_field(layout, cls.offsets[name]))
            elif isinstance(layout, LinkTo):
                setattr(cls, name, _link_field(name, layout.record, cls.offsets[name]))
            else:
                nested = _nested_field(layout, cls.offsets[name])
                setattr(cls, name, nested)
                nested.__set_name__(cls, name)

    def __init__(self, raw: NDArray[np.uint8] | None = None) -> None:
        size = self.dtype.itemsize
        if raw is None:
            # Whole cache lines, so that two threads' records never share one.
            block = np.zeros(size + 2 * CACHE_LINE, np.uint8)
            raw = block[-block.ctypes.data % CACHE_LINE :]
        self.raw = raw[:size]

    @classmethod
    def at(cls, address: int) -> Self:
        """View the memory at `address`, which someone else must keep alive."""
        memory = (ctypes.c_uint8 * cls.dtype.itemsize).from_address(address)
        return cls(np.frombuffer(memoryview(memory), np.uint8))

    @cached_property
    def address(self) -> int:
        return int(self.raw.ctypes.data)

    @cached_property
    def _as_int64(self) -> Any:
        return self.raw.view(np.int64).data

    @cached_property
    def _as_float64(self) -> Any:
        return self.raw.view(np.float64).data

    @cached_property
    def _as_bool(self) -> Any:
        return self.raw.view(np.bool_).data

    def __repr__(self) -> str:
        numbers = (name for name, layout in self.layouts.items() if isinstance(layout, np.dtype))
        return f"{type(self).__name__}({', '.join(f'{n}={getattr(self, n)}' for n in numbers)})"


_linked: weakref.WeakValueDictionary[tuple[int, type], Record] = weakref.WeakValueDictionary()
