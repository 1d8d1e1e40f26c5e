"""Passed pawns, for python-chess's boards and for compiled code. Both read the one table of spans."""

import chess

from chess_core.bitboards import bit, without_lowest
from chess_core.constants import BLACK, PAWN, WHITE
from chess_core.position import Position, men_of
from plywood_base.jit.decorators import inline
from plywood_base.jit.intrinsics import lowest_bit
from plywood_base.jit.records import constant, signed


def front_span(colour: chess.Color, square: chess.Square) -> chess.Bitboard:
    """The squares ahead of a pawn, on its file and the two beside it. It is passed if no enemy pawn stands there."""
    file, rank = chess.square_file(square), chess.square_rank(square)
    files = sum(chess.BB_FILES[max(file - 1, 0) : file + 2])
    ranks = sum(chess.BB_RANKS[rank + 1 :] if colour == chess.WHITE else chess.BB_RANKS[:rank])
    return files & ranks


def is_passed(board: chess.Board, square: chess.Square) -> bool:
    """Of the pawn on this square."""
    colour = bool(board.color_at(square))
    return not front_span(colour, square) & board.pieces_mask(chess.PAWN, not colour)


COLOUR_OF_SIDE = {WHITE: chess.WHITE, BLACK: chess.BLACK}
FRONT_SPANS = constant(
    [[signed(front_span(colour, square)) for square in chess.SQUARES] for colour in COLOUR_OF_SIDE.values()]
)


@inline
def would_be_passed(pos: Position, side: int, square: int) -> bool:
    """Of a pawn of this side, if it stood on this square."""
    return FRONT_SPANS[side, square] & men_of(pos, side ^ 1, PAWN) == 0


@inline
def passed_pawns(pos: Position, side: int) -> int:
    passed, pawns = 0, men_of(pos, side, PAWN)
    while pawns:
        square = lowest_bit(pawns)
        if would_be_passed(pos, side, square):
            passed |= bit(square)
        pawns = without_lowest(pawns)
    return passed
