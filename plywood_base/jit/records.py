"""State shared by Python and compiled code: NumPy records declared as annotated classes.

A record reaches a kernel as one pointer. Integers are all signed, since Numba turns a mix of
signed and unsigned into floats. NumPy is imported late so that declarations cost no start-up time.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, Protocol, TypeVar, cast, get_args, get_origin, get_type_hints

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Int8 = Annotated[int, "int8"]
Int16 = Annotated[int, "int16"]
Int32 = Annotated[int, "int32"]
Float32 = Annotated[float, "float32"]

CACHE_LINE = 64
HUGE_PAGE = 2 << 20

T = TypeVar("T")
R = TypeVar("R", bound="Record")


class Table(Protocol[T]):
    """An array. As a field it has a shape, `Annotated[Table[Int16], 2, 64]`; as an argument it is 1-D."""

    def __getitem__(self, index: int | tuple[int, ...], /) -> T: ...
    def __setitem__(self, index: int | tuple[int, ...], value: T, /) -> None: ...
    def __len__(self) -> int: ...


class Record:
    """Base of the classes whose annotations describe a record. Make instances with `allocate`."""


class LineRecord(Record):
    """Starts on a cache line, and is padded to whole lines."""


@dataclass(frozen=True)
class Block:
    """A shaped stretch of a flat array. `block[row, column]` is the flat index, also in kernels."""

    offset: int
    shape: tuple[int, ...]

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def span(self) -> slice:
        return slice(self.offset, self.offset + self.size)

    @property
    def strides(self) -> tuple[int, ...]:
        return tuple(math.prod(self.shape[axis + 1 :]) for axis in range(len(self.shape)))

    def __getitem__(self, index: int | tuple[int, ...]) -> int:
        indices = index if isinstance(index, tuple) else (index,)
        return self.offset + sum(i * stride for i, stride in zip(indices, self.strides, strict=True))


def _rounded_up(size: int, alignment: int) -> int:
    return size + -size % alignment


@cache
def _alignment(annotation: Any) -> int:
    if get_origin(annotation) is Annotated and get_origin(table := get_args(annotation)[0]) is Table:
        return _alignment(get_args(table)[0])
    if isinstance(annotation, type) and issubclass(annotation, Record):
        fields = get_type_hints(annotation, include_extras=True).values()
        return CACHE_LINE if issubclass(annotation, LineRecord) else max(map(_alignment, fields))
    return _layout(annotation).alignment


@cache
def _layout(annotation: Any) -> "np.dtype[Any]":
    import numpy as np

    if get_origin(annotation) is Annotated:
        base, *details = get_args(annotation)
        if get_origin(base) is Table:
            return np.dtype((_layout(get_args(base)[0]), tuple(details)))
        return np.dtype(str(details[0]))
    if issubclass(annotation, Record):
        hints = get_type_hints(annotation, include_extras=True)
        if hidden := [name for name in hints if hasattr(np.record, name)]:
            raise TypeError(f"{annotation.__name__}: NumPy's own attributes would hide the fields {hidden}")
        offsets, end = [], 0
        for hint in hints.values():
            offsets.append(_rounded_up(end, _alignment(hint)))
            end = offsets[-1] + _layout(hint).itemsize
        formats, size = list(map(_layout, hints.values())), _rounded_up(end, _alignment(annotation))
        return np.dtype({"names": list(hints), "formats": formats, "offsets": offsets, "itemsize": size})
    return np.dtype({int: "int64", float: "float64", bool: "bool"}[annotation])


@cache
def _with_attributes(layout: "np.dtype[Any]") -> "np.dtype[Any]":
    """The same layout, with fields that Python can read as attributes at every level."""
    import numpy as np

    if layout.subdtype:
        return np.dtype((_with_attributes(layout.base), layout.shape))
    if not layout.fields:
        return layout
    formats = [_with_attributes(field[0]) for field in layout.fields.values()]
    offsets = [field[1] for field in layout.fields.values()]
    fields = np.dtype({"names": [*layout.fields], "formats": formats, "offsets": offsets, "itemsize": layout.itemsize})
    return np.dtype((np.record, fields))


def dtype_of(annotation: Any) -> "np.dtype[Any]":
    """The NumPy type that an annotation stands for."""
    return _with_attributes(_layout(annotation))


def allocate_array(kind: type[Record], count: int) -> "NDArray[Any]":
    """`count` zeroed records, starting on a cache line, or if they are many on a huge page."""
    import numpy as np

    size = dtype_of(kind).itemsize * count
    alignment = HUGE_PAGE if size >= HUGE_PAGE else CACHE_LINE
    memory = np.zeros(size + 2 * alignment, np.uint8)
    start = -memory.ctypes.data % alignment
    return memory[start : start + size].view(dtype_of(kind))


def allocate(kind: type[R]) -> R:
    """One zeroed record."""
    return cast(R, allocate_array(kind, 1)[0])


def address_of_record(record: Record) -> int:
    """Of one from `allocate`. Numba takes longer to pass a large record to an entry than to search fifty nodes."""
    return int(cast(Any, record).base.ctypes.data)


@cache
def _ctypes_layout(layout: "np.dtype[Any]") -> Any:
    import numpy as np

    return np.ctypeslib.as_ctypes_type(layout)


def mirror(record: R) -> R:
    """The same memory through ctypes, whose fields Python reaches far sooner. Keep the record alive."""
    return cast(R, _ctypes_layout(cast(Any, record).dtype).from_address(address_of_record(record)))


def view(table: Table[Any]) -> "NDArray[Any]":
    """A table as the NumPy array that it is, for slicing in Python."""
    return cast("NDArray[Any]", table)


def erase(array: "NDArray[Any]") -> None:
    array.view("uint8").fill(0)


def constant(values: "Sequence[Any] | NDArray[Any]", dtype: str = "int64") -> Table[int]:
    """A look-up table for kernels. Numba freezes it into the code if it is under 1 MB."""
    import numpy as np

    return cast(Table[int], np.array(values, dtype))


def signed(bits: int) -> int:
    """An unsigned 64-bit value as the int64 with the same bits."""
    return bits - (1 << 64) if bits >> 63 else bits
