"""From a place in a table to its result.

A symbol stands for one result, or for a pair of symbols. Blocks hold symbols in Huffman's code.
Whatever the file says is checked before it is used as an offset, so damage gives UNKNOWN.
"""

from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.intrinsics import record_at, shift_right
from plywood_base.jit.records import Int8, Record
from uci_engine.syzygy.layout import CODE_BITS, LOST, UNKNOWN, Subtable

SPARSE_ENTRY_BYTES, BLOCK_NUMBER_BYTES, LENGTH_BYTES, PAIR_BYTES = 6, 4, 2, 3
SYMBOL_BITS = 12
LAST_SYMBOL = (1 << SYMBOL_BITS) - 1  # As the right half of a pair, it marks a plain result.
NOWHERE = -1


class Byte(Record):
    value: Int8


byte_at = record_at(Byte)


@inline
def read_byte(address: int) -> int:
    return byte_at(address).value & 0xFF


@inline
def little_endian(address: int, size: int) -> int:
    value = 0
    for place in range(size):
        value |= read_byte(address + place) << 8 * place
    return value


@inline
def next_bits(address: int, skipped: int) -> int:
    """CODE_BITS of them. The checksum at a file's end leaves room to read past the last block."""
    value = 0
    for place in range(8):
        value = value << 8 | read_byte(address + (skipped >> 3) + place)
    return shift_right(value << (skipped & 7), 64 - CODE_BITS)


@inline
def block_length(subtable: Subtable, block: int) -> int:
    return 1 + little_endian(subtable.block_lengths + LENGTH_BYTES * block, LENGTH_BYTES)


@inline
def run_length(subtable: Subtable, symbol: int) -> int:
    return 1 + read_byte(subtable.run_lengths + symbol)


@inline
def find_block(subtable: Subtable, index: int) -> tuple[int, int]:
    """The block, and the place in it. The sparse index gives both for the middle of each span."""
    span = 1 << subtable.span_bits
    sparse_entry = subtable.sparse_index + SPARSE_ENTRY_BYTES * (index >> subtable.span_bits)
    block = little_endian(sparse_entry, BLOCK_NUMBER_BYTES)
    place = little_endian(sparse_entry + BLOCK_NUMBER_BYTES, LENGTH_BYTES)
    place += (index & (span - 1)) - (span >> 1)
    while place < 0 < block <= subtable.listed_blocks:
        block -= 1
        place += block_length(subtable, block)
    while block < subtable.block_count and place >= block_length(subtable, block):
        place -= block_length(subtable, block)
        block += 1
    return block if block < subtable.block_count and place >= 0 else NOWHERE, place


@inline
def find_symbol(subtable: Subtable, block: int, place: int) -> tuple[int, int]:
    """The symbol whose run covers the place, and the place in that run."""
    start, skipped = subtable.blocks + (block << subtable.block_bits), 0
    while skipped < 8 << subtable.block_bits:
        code, extra = next_bits(start, skipped), 0
        while code < subtable.least_codes[extra]:  # The last is zero.
            extra += 1
        code_length = subtable.shortest + extra
        symbol = subtable.first_symbols[extra] + ((code - subtable.least_codes[extra]) >> (CODE_BITS - code_length))
        if symbol >= subtable.symbol_count:
            break
        if place < run_length(subtable, symbol):
            return symbol, place
        place -= run_length(subtable, symbol)
        skipped += code_length
    return NOWHERE, 0


@kernel
def stored_result(subtable: Subtable, index: int) -> int:
    if subtable.only_result != UNKNOWN:
        return subtable.only_result
    block, place = find_block(subtable, index)
    symbol, place = (NOWHERE, 0) if block == NOWHERE else find_symbol(subtable, block, place)
    while symbol != NOWHERE:
        pair = little_endian(subtable.pairs + PAIR_BYTES * symbol, PAIR_BYTES)
        left, right = pair & LAST_SYMBOL, pair >> SYMBOL_BITS
        if right == LAST_SYMBOL:
            return min(LOST + left, UNKNOWN)
        if place < run_length(subtable, left):
            symbol = left
        else:
            symbol = right
            place -= run_length(subtable, left)
    return UNKNOWN
