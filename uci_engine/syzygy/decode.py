"""From a place in a table to its result.

A symbol stands for one result, or for a pair of symbols. Blocks hold symbols in Huffman's code.
Whatever the file says is checked before it is used as an offset, so damage gives UNKNOWN.
"""

from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.intrinsics import record_at, shift_right
from plywood_base.jit.records import Int8, Record
from uci_engine.syzygy.layout import CODE_BITS, LOST, UNKNOWN, Subtable

SIGNPOST_BYTES, BLOCK_NUMBER_BYTES, LENGTH_BYTES, PAIR_BYTES = 6, 4, 2, 3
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
def block_length(part: Subtable, block: int) -> int:
    return 1 + little_endian(part.block_lengths + LENGTH_BYTES * block, LENGTH_BYTES)


@inline
def run_length(part: Subtable, symbol: int) -> int:
    return 1 + read_byte(part.run_lengths + symbol)


@inline
def find_block(part: Subtable, index: int) -> tuple[int, int]:
    """The block, and the place in it. A signpost gives both for the middle of its stretch."""
    stretch = 1 << part.signpost_bits
    signpost = part.signposts + SIGNPOST_BYTES * (index >> part.signpost_bits)
    block = little_endian(signpost, BLOCK_NUMBER_BYTES)
    place = little_endian(signpost + BLOCK_NUMBER_BYTES, LENGTH_BYTES) + (index & (stretch - 1)) - (stretch >> 1)
    while place < 0 < block <= part.listed_blocks:
        block -= 1
        place += block_length(part, block)
    while block < part.block_count and place >= block_length(part, block):
        place -= block_length(part, block)
        block += 1
    return block if block < part.block_count and place >= 0 else NOWHERE, place


@inline
def find_symbol(part: Subtable, block: int, place: int) -> tuple[int, int]:
    """The symbol whose run covers the place, and the place in that run."""
    start, skipped = part.blocks + (block << part.block_bits), 0
    while skipped < 8 << part.block_bits:
        code, extra = next_bits(start, skipped), 0
        while code < part.least_codes[extra]:  # The last is zero.
            extra += 1
        symbol = part.first_symbols[extra] + ((code - part.least_codes[extra]) >> CODE_BITS - part.shortest - extra)
        if symbol >= part.symbol_count:
            break
        if place < run_length(part, symbol):
            return symbol, place
        place -= run_length(part, symbol)
        skipped += part.shortest + extra
    return NOWHERE, 0


@kernel
def stored_result(part: Subtable, index: int) -> int:
    if part.only_result != UNKNOWN:
        return part.only_result
    block, place = find_block(part, index)
    symbol, place = (NOWHERE, 0) if block == NOWHERE else find_symbol(part, block, place)
    while symbol != NOWHERE:
        pair = little_endian(part.pairs + PAIR_BYTES * symbol, PAIR_BYTES)
        left, right = pair & LAST_SYMBOL, pair >> SYMBOL_BITS
        if right == LAST_SYMBOL:
            return min(LOST + left, UNKNOWN)
        symbol, place = (left, place) if place < run_length(part, left) else (right, place - run_length(part, left))
    return UNKNOWN
