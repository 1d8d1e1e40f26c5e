"""Hash keys. They are the Polyglot book format's, so python-chess can check them."""

from chess.polyglot import POLYGLOT_RANDOM_ARRAY

from chess_core.bitboards import LIGHT_SQUARES, contains, file_of, without_lowest
from chess_core.constants import BISHOP, KINDS, SIDES, SQUARES, WHITE
from chess_core.position import Position, king_square
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.intrinsics import lowest_bit
from plywood_base.jit.records import Block, constant, signed

KEYS = constant([signed(key) for key in POLYGLOT_RANDOM_ARRAY])
PIECE_KEYS = Block(0, (KINDS, SIDES, SQUARES))
CASTLING_KEYS = Block(PIECE_KEYS.span.stop, (SIDES, 2))
EN_PASSANT_KEYS = Block(CASTLING_KEYS.span.stop, (8,))
WHITE_TO_MOVE_KEY = int(KEYS[EN_PASSANT_KEYS.span.stop])


@inline
def key_at(index: int) -> int:
    return KEYS[index]


@inline
def piece_key(side: int, kind: int, square: int) -> int:
    return key_at(PIECE_KEYS[kind, side == WHITE, square])


@inline
def material_key(side: int, kind: int, square: int) -> int:
    """These are added up, since twins would cancel under XOR."""
    return piece_key(side, kind, (kind == BISHOP) & contains(LIGHT_SQUARES, square))


@inline
def en_passant_key(square: int) -> int:
    return key_at(EN_PASSANT_KEYS[file_of(square)])


@kernel
def castling_key(pos: Position) -> int:
    key = 0
    for side in range(SIDES):
        rooks = pos.castling & pos.by_side[side]
        while rooks:
            key ^= key_at(CASTLING_KEYS[side, lowest_bit(rooks) < king_square(pos, side)])
            rooks = without_lowest(rooks)
    return key
