"""A labelled position in 48 bytes, for keeping millions. A square's code has its four bits in four bitboards."""

from typing import Annotated

from chess_core.constants import BISHOP, BLACK, KING, KNIGHT, PAWN, QUEEN, ROOK, WHITE
from chess_core.makemove import complete
from chess_core.position import Position
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.records import Float32, Int8, Int16, Int32, Record, Table

# A code's place in this text. The lower three bits are 1 + the kind, or 7 for a rook that may castle.
CODE_LETTERS = ".PNBRQKR.pnbrqkr"
CASTLING_ROOK, BLACK_PLANE, PLANES = 7, 3, 4


class Sample(Record):
    """A position and its labels, which are from White's side, and NaN where there is none."""

    planes: Annotated[Table[int], PLANES]
    score: Float32
    result: Float32
    game: Int32  # Positions of one game are too alike to train on some and validate on others.
    side: Int8
    en_passant: Int8
    source: Int16  # Which of a fit's data sets it is from.


@inline
def squares_with_code(sample: Sample, code: int) -> int:
    squares = -1
    for plane in range(BLACK_PLANE):
        squares &= sample.planes[plane] if code >> plane & 1 else ~sample.planes[plane]
    return squares


@kernel
def unpack(sample: Sample, pos: Position) -> None:
    for kind in (PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING):
        pos.by_kind[kind] = squares_with_code(sample, 1 + kind)
    pos.castling = squares_with_code(sample, CASTLING_ROOK)
    pos.by_kind[ROOK] |= pos.castling
    pos.by_side[BLACK] = sample.planes[BLACK_PLANE]
    pos.by_side[WHITE] = ~squares_with_code(sample, 0) ^ pos.by_side[BLACK]
    pos.side, pos.en_passant, pos.halfmove_clock = sample.side, sample.en_passant, 0
    complete(pos)


@kernel
def pack(pos: Position, sample: Sample) -> None:
    for plane in range(BLACK_PLANE):
        squares = pos.castling
        for kind in (PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING):
            squares |= pos.by_kind[kind] if (1 + kind) >> plane & 1 else 0
        sample.planes[plane] = squares
    sample.planes[BLACK_PLANE] = pos.by_side[BLACK]
    sample.side, sample.en_passant = pos.side, pos.en_passant
