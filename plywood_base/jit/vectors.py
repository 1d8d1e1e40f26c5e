"""Many integers at once. Usable only in compiled code.

LLVM's vector code becomes whatever instructions the CPU has, or plain arithmetic. A vector may
be wider than a register: LLVM splits it, which keeps several registers busy.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any, Protocol, Self, cast

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.extending import intrinsic, overload, register_model

from plywood_base.jit.intrinsics import INT32, INT64
from plywood_base.jit.records import Table

INT8, INT16 = ir.IntType(8), ir.IntType(16)
AVX2_BITS = 256
BYTES_PER_LANE = 4  # In `dot_products`.


class Vector(Protocol):
    """Arithmetic is lane by lane, and wraps around. A plain number stands for itself in each lane."""

    def __add__(self, other: Self | int, /) -> Self: ...
    def __sub__(self, other: Self | int, /) -> Self: ...
    def __mul__(self, other: Self | int, /) -> Self: ...
    def __and__(self, other: Self | int, /) -> Self: ...
    def __lshift__(self, other: Self | int, /) -> Self: ...
    def __rshift__(self, other: Self | int, /) -> Self: ...


class VectorType(types.Type):
    def __init__(self, bits: int, lanes: int) -> None:
        self.bits, self.lanes = bits, lanes
        super().__init__(f"Vector({lanes} x int{bits})")

    @property
    def llvm(self) -> Any:
        return ir.VectorType(ir.IntType(self.bits), self.lanes)


@register_model(VectorType)
class VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: VectorType) -> None:
        super().__init__(manager, vector, vector.llvm)


def _call(builder: Any, name: str, result: Any, *args: Any) -> Any:
    signature = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), args)


def _indices(lanes: Sequence[int]) -> Any:
    return ir.Constant(ir.VectorType(INT32, len(lanes)), list(lanes))


def _pick(builder: Any, vector: Any, lanes: Sequence[int]) -> Any:
    return builder.shuffle_vector(vector, vector, _indices(lanes))


def _as_vector(builder: Any, value: Any, kind: Any) -> Any:
    if isinstance(value.type, ir.VectorType):
        return value
    first = builder.insert_element(ir.Constant(kind, None), builder.trunc(value, kind.element), INT32(0))
    return _pick(builder, first, [0] * kind.count)


def _clipped(builder: Any, vector: Any, low: Any, high: Any) -> Any:
    for comparison, bound in ((">", low), ("<", high)):
        bounds = _as_vector(builder, bound, vector.type)
        vector = builder.select(builder.icmp_signed(comparison, vector, bounds), vector, bounds)
    return vector


def _compared(builder: Any, comparison: str, vector: Any, value: Any) -> Any:
    flags = builder.icmp_signed(comparison, vector, _as_vector(builder, value, vector.type))
    return builder.zext(builder.bitcast(flags, ir.IntType(vector.type.count)), INT64)


def _pointer(context: Any, builder: Any, table_type: Any, table: Any, index: Any, vector: VectorType) -> Any:
    array = context.make_array(table_type)(context, builder, table)
    if context.enable_boundscheck:
        length = vector.bits * vector.lanes // table_type.dtype.bitwidth
        for end in (index, builder.add(index, INT64(length - 1))):
            cgutils.do_boundscheck(context, builder, end, array.nitems)
    return builder.bitcast(builder.gep(array.data, [index]), vector.llvm.as_pointer())


def loader(lanes: int) -> Callable[[Table[int], int], Vector]:
    """An intrinsic that loads so many elements of a flat table, from an index on."""
    assert lanes.bit_count() == 1, "LLVM takes any other vector apart to compare it"

    def typer(typing_context: Any, table: Any, index: Any) -> Any:
        vector = VectorType(table.dtype.bitwidth, lanes)

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.load(_pointer(context, builder, table, args[0], args[1], vector), typ=vector.llvm, align=1)

        return vector(table, types.int64), emit

    return cast(Callable[[Table[int], int], Vector], intrinsic(typer))


@intrinsic
def _store(typing_context: Any, table: Any, index: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], _pointer(context, builder, table, args[0], args[1], vector), align=1)
        return context.get_dummy_value()

    return types.none(table, types.int64, vector), emit


def _define(operators: tuple[Any, ...], instruction: str) -> None:
    @intrinsic
    def apply(typing_context: Any, left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return getattr(builder, instruction)(args[0], _as_vector(builder, args[1], left.llvm))

        return left(left, left if isinstance(right, VectorType) else types.int64), emit

    def choose(left: Any, right: Any) -> Any:
        return (lambda left, right: apply(left, right)) if isinstance(left, VectorType) else None

    for function in operators:
        overload(function, inline="always", strict=False)(choose)


_define((operator.add, operator.iadd), "add")
_define((operator.sub, operator.isub), "sub")
_define((operator.mul,), "mul")
_define((operator.and_,), "and_")
_define((operator.lshift,), "shl")
_define((operator.rshift,), "ashr")


@intrinsic
def _clip(typing_context: Any, vector: Any, low: Any, high: Any) -> Any:
    return vector(vector, types.int64, types.int64), lambda context, builder, _, args: _clipped(builder, *args)


@intrinsic
def _low_bytes(typing_context: Any, vector: Any) -> Any:
    result = VectorType(INT8.width, vector.lanes)
    return result(vector), lambda context, builder, _, args: builder.trunc(args[0], result.llvm)


@intrinsic
def _nonzero_lanes(typing_context: Any, vector: Any) -> Any:
    return types.int64(vector), lambda context, builder, _, args: _compared(builder, "!=", args[0], INT64(0))


@intrinsic
def _lanes_with(typing_context: Any, vector: Any, value: Any) -> Any:
    return types.int64(vector, types.int64), lambda context, builder, _, args: _compared(builder, "==", *args)


@intrinsic
def _largest(typing_context: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        name = f"llvm.vector.reduce.smax.v{vector.lanes}i{vector.bits}"
        return builder.sext(_call(builder, name, vector.llvm.element, *args), INT64)

    return types.int64(vector), emit


def _dot_products_by_avx2(builder: Any, four_bytes: Any, weights: Any) -> Any:
    """LLVM does not find these two instructions by itself, and without them this takes eight times as long."""
    octets, words, lanes = (ir.VectorType(kind, AVX2_BITS // kind.width) for kind in (INT8, INT16, INT32))
    inputs, ones = builder.bitcast(_as_vector(builder, four_bytes, lanes), octets), _as_vector(builder, INT64(1), words)
    parts = []
    for start in range(0, weights.type.count, octets.count):
        factors = _pick(builder, weights, range(start, start + octets.count))
        pairs = _call(builder, "llvm.x86.avx2.pmadd.ub.sw", words, inputs, factors)
        parts.append(_call(builder, "llvm.x86.avx2.pmadd.wd", lanes, pairs, ones))
    while len(parts) > 1:
        order = _indices(range(2 * parts[0].type.count))
        parts = [builder.shuffle_vector(low, high, order) for low, high in zip(parts[::2], parts[1::2], strict=True)]
    return parts[0]


def _dot_products_plainly(builder: Any, four_bytes: Any, weights: Any) -> Any:
    kind = ir.VectorType(INT32, weights.type.count // BYTES_PER_LANE)
    total = ir.Constant(kind, None)
    for place in range(BYTES_PER_LANE):
        byte = builder.and_(builder.lshr(four_bytes, INT64(INT8.width * place)), INT64(0xFF))
        factors = builder.sext(_pick(builder, weights, range(place, weights.type.count, BYTES_PER_LANE)), kind)
        total = builder.add(total, builder.mul(factors, _as_vector(builder, byte, kind)))
    return total


@intrinsic
def _dot_products(typing_context: Any, four_bytes: Any, weights: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        has_avx2 = "+avx2" in context.codegen().magic_tuple()[-1].split(",")
        return (_dot_products_by_avx2 if has_avx2 else _dot_products_plainly)(builder, *args)

    return VectorType(INT32.width, weights.lanes // BYTES_PER_LANE)(types.int64, weights), emit


store: Callable[[Table[int], int, Vector], None] = _store  # The table's elements may be of another width.
clip: Callable[[Vector, int, int], Vector] = _clip
low_bytes: Callable[[Vector], Vector] = _low_bytes
largest: Callable[[Vector], int] = _largest
nonzero_lanes: Callable[[Vector], int] = _nonzero_lanes  # A bit for each, of up to 64.
lanes_with: Callable[[Vector, int], int] = _lanes_with  # A bit for each that holds the value.

# Of four bytes below 128, held in one number, with each four signed bytes of a vector.
dot_products: Callable[[int, Vector], Vector] = _dot_products
