"""Static exchange evaluation (SEE): what a move wins if both sides keep capturing on its square."""

from chess_core.attacks import between, bishop_attacks, line, rook_attacks
from chess_core.bitboards import bit, pawn_step
from chess_core.constants import KING, PAWN, PIECE_POINTS
from chess_core.moves import CASTLING, EN_PASSANT, flag_of, is_promotion, origin_of, promoted_kind, target_of
from chess_core.position import (
    Position,
    attackers,
    captured_kind,
    diagonal_sliders,
    king_square,
    occupied,
    pinned_men,
    straight_sliders,
)
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.intrinsics import lowest_bit
from plywood_base.jit.records import constant

PIECE_VALUES = constant([100 * points for points in PIECE_POINTS])


@inline
def piece_value(kind: int) -> int:
    return PIECE_VALUES[kind]


@inline
def immediate_gain(pos: Position, move: int) -> int:
    gain = piece_value(captured_kind(pos, move))
    if is_promotion(move):
        gain += piece_value(promoted_kind(move)) - piece_value(PAWN)
    return gain


@inline
def tied_defenders(pos: Position, origin: int, target: int) -> int:
    """The opponent's men whom a pin keeps from the target, unless it is the pinner that moves."""
    them = pos.side ^ 1
    king = king_square(pos, them)
    return pinned_men(pos, them) & ~line(king, target) & ~between(king, origin)


@kernel
def wins_at_least(pos: Position, move: int, threshold: int) -> bool:
    """Whether the exchange gains `threshold` centipawns or more. Only the opponent's pins count, as they are now."""
    if flag_of(move) == CASTLING:
        return threshold <= 0
    origin, target = origin_of(move), target_of(move)
    surplus = immediate_gain(pos, move) - threshold
    if surplus < 0:
        return False
    surplus -= piece_value(promoted_kind(move) if is_promotion(move) else pos.kind_on[origin])
    if surplus >= 0:
        return True

    standing = occupied(pos) ^ bit(origin)
    if flag_of(move) == EN_PASSANT:
        standing ^= bit(target - pawn_step(pos.side))
    side = pos.side ^ 1  # To capture next. The side that has to stop has lost the exchange.
    ready = attackers(pos, side, target, standing)
    if not ready:
        return True
    ready |= attackers(pos, side ^ 1, target, standing)
    tied = tied_defenders(pos, origin, target)
    while True:
        ready &= standing & ~tied
        ours = ready & pos.by_side[side]
        if not ours:
            break
        kind = PAWN
        while not ours & pos.by_kind[kind]:
            kind += 1
        if kind == KING and ready & ~ours:
            break
        side ^= 1
        surplus = -surplus - 1 - piece_value(kind)
        if surplus >= 0:
            break
        standing ^= bit(lowest_bit(ours & pos.by_kind[kind]))
        ready |= bishop_attacks(target, standing) & diagonal_sliders(pos)
        ready |= rook_attacks(target, standing) & straight_sliders(pos)
    return side != pos.side
