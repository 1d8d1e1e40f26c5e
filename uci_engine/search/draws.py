"""Draws that the rules do not show yet: a repetition one move away, a desperado, and play that gets nowhere."""

from chess_core.attacks import king_attacks, pawn_attacks, piece_attacks
from chess_core.bitboards import contains, forward, several, without_lowest
from chess_core.constants import PAWN, SHORTEST_CYCLE
from chess_core.legality import is_safe_for_king
from chess_core.moves import is_promotion, origin_of
from chess_core.position import Position, is_noisy, king_square, men_of, occupied, pieces_of, straight_sliders
from chess_core.zobrist import WHITE_TO_MOVE_KEY, piece_key
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.intrinsics import lowest_bit, popcount
from uci_engine.search.scores import clamp
from uci_engine.search.state import Node, Worker, ancestor, draw_score

LEAST_SHARE_BITS = 3  # A stalled score keeps an eighth of itself, so that the search can still tell better from worse.


@inline
def is_one_move_from(pos: Position, earlier: Position) -> bool:
    """Whether a quiet move would bring the earlier position back."""
    us = pos.side
    changed = pos.by_side[us] ^ earlier.by_side[us]
    if pos.by_side[us ^ 1] != earlier.by_side[us ^ 1] or popcount(changed) != 2:
        return False
    origin, target = lowest_bit(changed & pos.by_side[us]), lowest_bit(changed & earlier.by_side[us])
    kind = pos.kind_on[origin]
    key = pos.key ^ WHITE_TO_MOVE_KEY ^ piece_key(us, kind, origin) ^ piece_key(us, kind, target)
    return key == earlier.key and contains(piece_attacks(kind, origin, occupied(pos)), target)


@inline
def repetition_cuts_off(worker: Worker, node: Node, beta: int) -> bool:
    """Whether a draw is enough, and the side to move can have one by going back to a position of this search."""
    if not worker.selective or draw_score(worker, node) < beta:
        return False
    back = SHORTEST_CYCLE - 1
    while back <= min(node.pos.reversible_plies, node.ply):
        if is_one_move_from(node.pos, ancestor(worker, node, back).pos):
            return True
        back += 2
    return False


@kernel
def has_king_move(pos: Position) -> bool:
    king = king_square(pos, pos.side)
    targets = king_attacks(king) & ~pos.by_side[pos.side]
    while targets and not is_safe_for_king(pos, king, lowest_bit(targets)):
        targets = without_lowest(targets)
    return targets != 0


@inline
def is_boxed_in(pos: Position) -> bool:
    """Whether the side to move would be stalemated if it gave up its pieces."""
    us = pos.side
    pawns = men_of(pos, us, PAWN)
    if forward(us, pawns) & ~occupied(pos) or pawn_attacks(us, pawns) & pos.by_side[us ^ 1]:
        return False
    return not has_king_move(pos)


@kernel
def can_force_stalemate(pos: Position) -> bool:
    """For a side that `is_boxed_in`: it is stalemated, or its last piece is a desperado that can go on checking.

    The checks may run out, but that is for the search to show.
    """
    pieces = pieces_of(pos, pos.side)
    if not pieces:
        return True
    if several(pieces) or not pieces & straight_sliders(pos):
        return False
    square, king = lowest_bit(pieces), king_square(pos, pos.side ^ 1)
    kind = pos.kind_on[square]
    checks = piece_attacks(kind, square, occupied(pos)) & piece_attacks(kind, king, occupied(pos))
    return checks & ~pos.by_side[pos.side] != 0 and not pieces & pos.king_shields[pos.side]


@inline
def stall_after(worker: Worker, node: Node, move: int) -> int:
    """A capture is progress. A pawn move is only a little, or one kept in reserve would hide any fortress."""
    if is_noisy(node.pos, move) or is_promotion(move):
        return 0
    is_pawn_move = node.pos.kind_on[origin_of(move)] == PAWN
    return max(node.stall + 1 - is_pawn_move * worker.params.stall_pawn_plies, 0)


@inline
def after_stall(worker: Worker, node: Node, score: int) -> int:
    """The longer the line has gone without progress, the nearer to zero. Without pawns, even a sure win is slow."""
    idle_plies = node.stall - worker.patience
    if idle_plies <= 0 or not node.pos.by_kind[PAWN]:
        return score
    loss = min(idle_plies * worker.params.stall_margin, abs(score) - (abs(score) >> LEAST_SHARE_BITS))
    return score - clamp(score, loss)
