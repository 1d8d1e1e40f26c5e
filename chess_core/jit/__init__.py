"""All of Numba's tricks. Code outside this package uses only the names below."""

from chess_core.jit.decorators import Entry, by_record, disjoint, entry, inline, kernel
from chess_core.jit.intrinsics import (
    address_of,
    atomic_load,
    highest_bit,
    lowest_bit,
    multiply_high,
    popcount,
    prefetch,
    record_at,
    shift_right,
)

__all__ = [
    "Entry",
    "address_of",
    "atomic_load",
    "by_record",
    "disjoint",
    "entry",
    "highest_bit",
    "inline",
    "kernel",
    "lowest_bit",
    "multiply_high",
    "popcount",
    "prefetch",
    "record_at",
    "shift_right",
]
