"""The position record, and questions about it."""

from typing import Annotated

from chess_core.attacks import (
    between,
    bishop_attacks,
    bishop_rays,
    king_attacks,
    knight_attacks,
    pawn_attacks_from,
    piece_attacks,
    rook_attacks,
    rook_rays,
)
from chess_core.bitboards import bit, contains, several, without_lowest
from chess_core.constants import BISHOP, BLACK, KINDS, KING, KNIGHT, NO_PIECE, PAWN, QUEEN, ROOK, SIDES, SQUARES, WHITE
from chess_core.moves import CASTLING, EN_PASSANT, TO_QUEEN, flag_of, origin_of, target_of
from plywood_base.jit.decorators import inline
from plywood_base.jit.intrinsics import lowest_bit
from plywood_base.jit.records import Int8, Int16, Record, Table


class Position(Record):
    by_kind: Annotated[Table[int], KINDS]
    by_side: Annotated[Table[int], SIDES]
    kind_on: Annotated[Table[Int8], SQUARES]
    key: int
    pawn_key: int
    piece_keys: Annotated[Table[int], SIDES]  # Each side's men other than pawns.
    material_key: int  # How many there are of each man, with bishops by their colour.
    castling: int  # The rooks that may still castle.
    checkers: int
    king_shields: Annotated[Table[int], SIDES]  # Men of either colour that alone keep a slider from the side's king.
    side: Int16
    en_passant: Int16  # NO_SQUARE unless the capture is legal.
    halfmove_clock: Int16
    reversible_plies: Int16  # How far back a repetition can lie.


@inline
def occupied(pos: Position) -> int:
    return pos.by_side[WHITE] | pos.by_side[BLACK]


@inline
def men_of(pos: Position, side: int, kind: int) -> int:
    return pos.by_side[side] & pos.by_kind[kind]


@inline
def king_square(pos: Position, side: int) -> int:
    return lowest_bit(men_of(pos, side, KING))


@inline
def pieces_of(pos: Position, side: int) -> int:
    """Knights, bishops, rooks and queens."""
    return pos.by_side[side] & ~(pos.by_kind[PAWN] | pos.by_kind[KING])


@inline
def diagonal_sliders(pos: Position) -> int:
    return pos.by_kind[BISHOP] | pos.by_kind[QUEEN]


@inline
def straight_sliders(pos: Position) -> int:
    return pos.by_kind[ROOK] | pos.by_kind[QUEEN]


@inline
def attackers(pos: Position, side: int, square: int, blockers: int) -> int:
    """The men of `side` that attack a square, when `blockers` are what stands in the way."""
    return pos.by_side[side] & (
        pawn_attacks_from(side ^ 1, square) & pos.by_kind[PAWN]
        | knight_attacks(square) & pos.by_kind[KNIGHT]
        | bishop_attacks(square, blockers) & diagonal_sliders(pos)
        | rook_attacks(square, blockers) & straight_sliders(pos)
        | king_attacks(square) & pos.by_kind[KING]
    )


@inline
def attacks_by(pos: Position, side: int, kind: int) -> int:
    """All that one side's pieces of a kind attack. Not for pawns."""
    attacks = 0
    men = men_of(pos, side, kind)
    while men:
        attacks |= piece_attacks(kind, lowest_bit(men), occupied(pos))
        men = without_lowest(men)
    return attacks


@inline
def checks_and_shields(pos: Position, side: int, square: int) -> tuple[int, int]:
    """The other side's sliders that attack a square, and the men of either colour that alone keep one from it."""
    aimed = bishop_rays(square) & diagonal_sliders(pos) | rook_rays(square) & straight_sliders(pos)
    snipers = aimed & pos.by_side[side ^ 1]
    checks = shields = 0
    while snipers:
        in_the_way = between(square, lowest_bit(snipers)) & occupied(pos)
        checks |= 0 if in_the_way else bit(lowest_bit(snipers))
        shields |= 0 if several(in_the_way) else in_the_way
        snipers = without_lowest(snipers)
    return checks, shields


@inline
def pinned_men(pos: Position, side: int) -> int:
    return pos.king_shields[side] & pos.by_side[side]


@inline
def captured_kind(pos: Position, move: int) -> int:
    if flag_of(move) == EN_PASSANT:
        return PAWN
    return NO_PIECE if flag_of(move) == CASTLING else pos.kind_on[target_of(move)]


@inline
def is_noisy(pos: Position, move: int) -> bool:
    """A capture or a queen promotion: the moves of the quiescence search."""
    return captured_kind(pos, move) != NO_PIECE or flag_of(move) == TO_QUEEN


@inline
def gives_direct_check(pos: Position, move: int) -> bool:
    """A quick test that misses discovered checks, and checks by promotion or castling."""
    kind, target = pos.kind_on[origin_of(move)], target_of(move)
    attacks = pawn_attacks_from(pos.side, target) if kind == PAWN else piece_attacks(kind, target, occupied(pos))
    return attacks & men_of(pos, pos.side ^ 1, KING) != 0


@inline
def may_give_check(pos: Position, move: int) -> bool:
    """True of every check, and of a few other moves."""
    if flag_of(move) >= CASTLING or gives_direct_check(pos, move):
        return True
    return contains(pos.king_shields[pos.side ^ 1], origin_of(move))


@inline
def has_bare_king(pos: Position) -> bool:
    return not (several(pos.by_side[WHITE]) and several(pos.by_side[BLACK]))
