"""Changing a position. The search copies a position and plays on the copy, so nothing is undone."""

from chess_core.attacks import knight_attacks, pawn_attacks_from
from chess_core.bitboards import bit, contains, pawn_step, without_lowest
from chess_core.constants import KINDS, KING, KNIGHT, NO_PIECE, NO_SQUARE, PAWN, ROOK, SIDES, SQUARES, WHITE
from chess_core.legality import can_take_en_passant, castled_squares
from chess_core.moves import (
    CASTLING,
    DOUBLE_PUSH,
    EN_PASSANT,
    flag_of,
    is_promotion,
    origin_of,
    promoted_kind,
    target_of,
)
from chess_core.position import Position, checks_and_shields, king_square, men_of
from chess_core.zobrist import WHITE_TO_MOVE_KEY, castling_key, en_passant_key, material_key, piece_key
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.intrinsics import lowest_bit


@inline
def toggle_keys(pos: Position, side: int, kind: int, square: int) -> None:
    key = piece_key(side, kind, square)
    pos.key ^= key
    pos.pawn_key ^= key if kind == PAWN else 0
    pos.piece_keys[side] ^= 0 if kind == PAWN else key


@inline
def toggle(pos: Position, side: int, kind: int, square: int) -> None:
    pos.by_kind[kind] ^= bit(square)
    pos.by_side[side] ^= bit(square)
    toggle_keys(pos, side, kind, square)


@inline
def put(pos: Position, side: int, kind: int, square: int) -> None:
    toggle(pos, side, kind, square)
    pos.kind_on[square] = kind


@inline
def lift(pos: Position, side: int, kind: int, square: int) -> None:
    toggle(pos, side, kind, square)
    pos.kind_on[square] = NO_PIECE


@inline
def capture(pos: Position, side: int, kind: int, square: int) -> None:
    lift(pos, side, kind, square)
    pos.material_key -= material_key(side, kind, square)


@inline
def promote(pos: Position, side: int, kind: int, square: int) -> None:
    put(pos, side, kind, square)
    pos.material_key += material_key(side, kind, square) - material_key(side, PAWN, square)


@inline
def find_checks_and_pins(pos: Position) -> None:
    us, them = pos.side, pos.side ^ 1
    king = king_square(pos, us)
    sliders, pos.king_shields[us] = checks_and_shields(pos, us, king)
    _, pos.king_shields[them] = checks_and_shields(pos, them, king_square(pos, them))
    leapers = pawn_attacks_from(us, king) & pos.by_kind[PAWN] | knight_attacks(king) & pos.by_kind[KNIGHT]
    pos.checkers = sliders | leapers & pos.by_side[them]


@kernel
def offer_en_passant(pos: Position, target: int) -> None:
    """Record the square only if the capture is legal, so that equal positions have equal keys."""
    takers = pawn_attacks_from(pos.side ^ 1, target) & men_of(pos, pos.side, PAWN)
    while takers:
        if can_take_en_passant(pos, lowest_bit(takers), target):
            pos.en_passant = target
            pos.key ^= en_passant_key(target)
            return
        takers = without_lowest(takers)


@inline
def pass_turn(pos: Position) -> None:
    if pos.en_passant != NO_SQUARE:
        pos.key ^= en_passant_key(pos.en_passant)
        pos.en_passant = NO_SQUARE
    pos.side ^= 1
    pos.key ^= WHITE_TO_MOVE_KEY
    pos.halfmove_clock += 1
    pos.reversible_plies += 1


@kernel
def drop_castling_rights(pos: Position, lost: int) -> None:
    pos.key ^= castling_key(pos)
    pos.castling &= ~lost
    pos.key ^= castling_key(pos)


@kernel
def make_move(pos: Position, move: int) -> None:
    """Play a legal move."""
    us, origin, target, flag = pos.side, origin_of(move), target_of(move), flag_of(move)
    kind, victim = pos.kind_on[origin], pos.kind_on[target]
    lost_rights = pos.castling & (bit(origin) | bit(target) | (pos.by_side[us] if kind == KING else 0))
    if lost_rights:
        drop_castling_rights(pos, lost_rights)
    pass_turn(pos)
    lift(pos, us, kind, origin)
    if flag == CASTLING:
        king_target, rook_target = castled_squares(origin, target)
        lift(pos, us, ROOK, target)
        put(pos, us, KING, king_target)
        put(pos, us, ROOK, rook_target)
    else:
        if victim != NO_PIECE:
            capture(pos, us ^ 1, victim, target)
        elif flag == EN_PASSANT:
            capture(pos, us ^ 1, PAWN, target - pawn_step(us))
        if is_promotion(move):
            promote(pos, us, promoted_kind(move), target)
        else:
            put(pos, us, kind, target)
        if kind == PAWN or victim != NO_PIECE:
            pos.halfmove_clock = pos.reversible_plies = 0
        if flag == DOUBLE_PUSH:
            offer_en_passant(pos, target - pawn_step(us))
    find_checks_and_pins(pos)


@inline
def likely_key_after(pos: Position, move: int) -> int:
    """Cheap, and right unless the move promotes or touches castling or en passant. The move may be illegal, or none."""
    us, origin, target = pos.side, origin_of(move), target_of(move)
    kind, victim = pos.kind_on[origin], pos.kind_on[target]
    key = pos.key ^ WHITE_TO_MOVE_KEY ^ piece_key(us, kind, origin) ^ piece_key(us, kind, target)
    return key ^ piece_key(us ^ 1, victim, target)


@inline
def make_null_move(pos: Position) -> None:
    """Pass. Not while in check."""
    pass_turn(pos)
    pos.reversible_plies = 0


@kernel
def complete(pos: Position) -> None:
    """Derive the other fields from bitboards, side, castling rights and en passant square."""
    pos.key = castling_key(pos) ^ (WHITE_TO_MOVE_KEY if pos.side == WHITE else 0)
    pos.pawn_key = pos.material_key = pos.reversible_plies = 0
    for side in range(SIDES):
        pos.piece_keys[side] = 0
    for square in range(SQUARES):
        pos.kind_on[square] = NO_PIECE
    for kind in range(KINDS):
        men = pos.by_kind[kind]
        while men:
            square = lowest_bit(men)
            pos.kind_on[square] = kind
            side = int(not contains(pos.by_side[WHITE], square))
            toggle_keys(pos, side, kind, square)
            pos.material_key += material_key(side, kind, square)
            men = without_lowest(men)
    find_checks_and_pins(pos)
    target, pos.en_passant = pos.en_passant, NO_SQUARE
    if target != NO_SQUARE:
        offer_en_passant(pos, target)
