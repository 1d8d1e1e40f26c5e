"""Machine instructions that Python has no operator for. Usable only in compiled code."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from plywood_base.jit.records import Record, Table, dtype_of

R = TypeVar("R", bound=Record)

INT32, INT64, INT128 = ir.IntType(32), ir.IntType(64), ir.IntType(128)
ZERO_IS_UNDEFINED = cgutils.true_bit


def _unary(emit: Callable[[Any, Any], Any], result: Any = types.int64) -> Any:
    def typer(typing_context: Any, value: Any) -> Any:
        return result(types.int64), lambda context, builder, _, args: emit(builder, *args)

    return intrinsic(typer)


def _binary(emit: Callable[[Any, Any, Any], Any]) -> Any:
    def typer(typing_context: Any, left: Any, right: Any) -> Any:
        return types.int64(types.int64, types.int64), lambda context, builder, _, args: emit(builder, *args)

    return intrinsic(typer)


def _emit_multiply_high(builder: Any, left: Any, right: Any) -> Any:
    product = builder.mul(builder.zext(left, INT128), builder.zext(right, INT128))
    return builder.trunc(builder.lshr(product, INT128(64)), INT64)


def _emit_prefetch(builder: Any, address: Any) -> Any:
    signature = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, INT32, INT32, INT32])
    function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
    for_reading, keep_close, data_cache = INT32(0), INT32(3), INT32(1)
    builder.call(function, [builder.inttoptr(address, cgutils.voidptr_t), for_reading, keep_close, data_cache])
    return address


@intrinsic
def _address_of(typing_context: Any, table: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        start = builder.ptrtoint(context.make_array(table)(context, builder, args[0]).data, INT64)
        return builder.add(start, builder.mul(args[1], INT64(table.dtype.bitwidth // 8)))

    return types.int64(table, types.int64), emit


@intrinsic
def _atomic_load(typing_context: Any, cell: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load_atomic(context.make_array(cell)(context, builder, args[0]).data, "monotonic", 8)

    return types.int64(cell), emit


popcount: Callable[[int], int] = _unary(lambda builder, bits: builder.ctpop(bits))
reversed_bytes: Callable[[int], int] = _unary(lambda builder, bits: builder.bswap(bits))

# The index of a set bit. The argument must not be zero.
lowest_bit: Callable[[int], int] = _unary(lambda builder, bits: builder.cttz(bits, ZERO_IS_UNDEFINED))
highest_bit: Callable[[int], int] = _unary(
    lambda builder, bits: builder.xor(builder.ctlz(bits, ZERO_IS_UNDEFINED), INT64(63))
)

# Bitboards are int64, on which >> would copy the sign bit.
shift_right: Callable[[int, int], int] = _binary(lambda builder, bits, count: builder.lshr(bits, count))

# The upper half of the unsigned 128-bit product: maps a hash onto 0..n without a division.
multiply_high: Callable[[int, int], int] = _binary(_emit_multiply_high)

# The address of an element of a 1-D table, and a hint to start loading from an address.
address_of: Callable[[Table[Any], int], int] = _address_of
prefetch: Callable[[int], int] = _unary(_emit_prefetch)

# Reads a one-element table that another thread writes. A plain load could be hoisted out of a loop.
atomic_load: Callable[[Table[int]], int] = _atomic_load


def record_at(kind: type[R]) -> Callable[[int], R]:
    """An intrinsic that takes an address as a record of this kind, for memory that threads share."""
    record = numba.from_dtype(dtype_of(kind))

    def typer(typing_context: Any, address: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.inttoptr(args[0], context.get_value_type(record))

        return record(types.int64), emit

    return cast(Callable[[int], R], intrinsic(typer))
