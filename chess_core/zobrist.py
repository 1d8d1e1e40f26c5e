"""Hash keys. They are the Polyglot book format's, so python-chess can check them."""

from chess.polyglot import POLYGLOT_RANDOM_ARRAY

from chess_core.bitboards import LIGHT_SQUARES, contains, file_of, without_lowest
from chess_core.constants import BISHOP, KINDS, NO_PIECE, SIDES, SQUARES, WHITE
from chess_core.position import Position, king_square
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.intrinsics import lowest_bit
from plywood_base.jit.records import Block, constant, signed

KEYS = constant([signed(key) for key in POLYGLOT_RANDOM_ARRAY])
PIECE_KEYS = Block(0, (KINDS, SIDES, SQUARES))
CASTLING_KEYS = Block(PIECE_KEYS.span.stop, (SIDES, 2))
EN_PASSANT_KEYS = Block(CASTLING_KEYS.span.stop, (8,))
WHITE_TO_MOVE_KEY = int(KEYS[EN_PASSANT_KEYS.span.stop])


def _keys_of(side: int, kind: int) -> list[int]:
    return [0 if kind == NO_PIECE else KEYS[PIECE_KEYS[kind, side == WHITE, square]] for square in range(SQUARES)]


# The same keys, laid out so that finding one needs no test.
KEYS_BY_MAN = constant([[_keys_of(side, kind) for side in range(SIDES)] for kind in range(NO_PIECE + 1)])


@inline
def key_at(index: int) -> int:
    return KEYS[index]


@inline
def piece_key(side: int, kind: int, square: int) -> int:
    """Zero for NO_PIECE."""
    return KEYS_BY_MAN[kind, side, square]


@inline
def material_key(side: int, kind: int, square: int) -> int:
    """These are added up, since twins would cancel under XOR."""
    is_light_bishop = (kind == BISHOP) & contains(LIGHT_SQUARES, square)
    return piece_key(side, kind, int(is_light_bishop))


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
