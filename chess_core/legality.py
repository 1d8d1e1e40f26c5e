"""Whether one given move is legal, without generating them all."""

from chess_core.attacks import between, line, pawn_attacks_from, piece_attacks
from chess_core.bitboards import (
    ALL_SQUARES,
    C_FILE,
    D_FILE,
    F_FILE,
    G_FILE,
    LAST_RANK,
    SECOND_RANK,
    bit,
    contains,
    forward,
    pawn_step,
    rank_of,
    relative_rank,
    several,
    square_at,
    without_lowest,
)
from chess_core.constants import KING, PAWN
from chess_core.moves import CASTLING, DOUBLE_PUSH, EN_PASSANT, NORMAL, flag_of, is_promotion, origin_of, target_of
from chess_core.position import Position, attackers, king_square, occupied, pinned_men
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.intrinsics import lowest_bit


@inline
def castled_squares(king: int, rook: int) -> tuple[int, int]:
    """Where king and rook end up, in Chess960 as in the ordinary game."""
    rank = rank_of(king)
    if rook > king:
        return square_at(G_FILE, rank), square_at(F_FILE, rank)
    return square_at(C_FILE, rank), square_at(D_FILE, rank)


@kernel
def can_castle(pos: Position, king: int, rook: int) -> bool:
    king_target, rook_target = castled_squares(king, rook)
    others = occupied(pos) ^ bit(king) ^ bit(rook)
    king_path = between(king, king_target) | bit(king_target)
    if pos.checkers or others & (king_path | between(rook, rook_target) | bit(rook_target)):
        return False
    while king_path:
        if attackers(pos, pos.side ^ 1, lowest_bit(king_path), others):
            return False
        king_path = without_lowest(king_path)
    return True


@kernel
def can_take_en_passant(pos: Position, origin: int, target: int) -> bool:
    """Two pawns leave the rank at once, so the ordinary pin test is not enough."""
    victim = bit(target - pawn_step(pos.side))
    after = occupied(pos) ^ bit(origin) ^ victim | bit(target)
    return attackers(pos, pos.side ^ 1, king_square(pos, pos.side), after) & ~victim == 0


@inline
def is_safe_for_king(pos: Position, king: int, target: int) -> bool:
    return attackers(pos, pos.side ^ 1, target, occupied(pos) ^ bit(king)) == 0


@inline
def check_answers(pos: Position, king: int) -> int:
    """The squares on which a man other than the king leaves no check standing."""
    if not pos.checkers:
        return ALL_SQUARES
    return 0 if several(pos.checkers) else pos.checkers | between(king, lowest_bit(pos.checkers))


@inline
def pawn_can_play(pos: Position, move: int) -> bool:
    us, origin, target = pos.side, origin_of(move), target_of(move)
    push = forward(us, bit(origin)) & ~occupied(pos)
    if flag_of(move) == DOUBLE_PUSH:
        return relative_rank(us, origin) == SECOND_RANK and contains(forward(us, push) & ~occupied(pos), target)
    captures = pawn_attacks_from(us, origin) & pos.by_side[us ^ 1]
    return contains(push | captures, target) and is_promotion(move) == (relative_rank(us, target) == LAST_RANK)


@kernel
def is_legal(pos: Position, move: int) -> bool:
    """Safe for any 15 bits, as a move from the hash table may belong to another position."""
    us, origin, target, flag = pos.side, origin_of(move), target_of(move), flag_of(move)
    if not contains(pos.by_side[us], origin):
        return False
    kind, king = pos.kind_on[origin], king_square(pos, us)
    if flag == CASTLING:
        return kind == KING and contains(pos.castling & pos.by_side[us], target) and can_castle(pos, king, target)
    if flag == EN_PASSANT:
        reaches = kind == PAWN and target == pos.en_passant and contains(pawn_attacks_from(us, origin), target)
        return reaches and can_take_en_passant(pos, origin, target)
    if kind == PAWN:
        if not pawn_can_play(pos, move):
            return False
    elif flag != NORMAL or not contains(piece_attacks(kind, origin, occupied(pos)) & ~pos.by_side[us], target):
        return False
    if kind == KING:
        return is_safe_for_king(pos, king, target)
    if contains(pinned_men(pos, us), origin) and not contains(line(king, origin), target):
        return False
    return contains(check_answers(pos, king), target)
