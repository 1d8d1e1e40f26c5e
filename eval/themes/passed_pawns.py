"""How the pieces help or hinder passed pawns."""

from chess_core.attacks import rook_attacks
from chess_core.bitboards import (
    LAST_RANK,
    THIRD_RANK,
    ahead,
    bit,
    distance,
    forward,
    rearmost,
    relative_rank,
    several,
    without_lowest,
)
from chess_core.position import Position, king_square, occupied, officers, straight_sliders
from eval import terms
from eval.board.attack_maps import AttackMaps
from eval.board.sinks import Sink, add, focus_on, mark
from plywood_base.jit.decorators import inline
from plywood_base.jit.intrinsics import lowest_bit


@inline
def outruns_king(pos: Position, us: int, rank: int, path: int) -> bool:
    """The rule of the square."""
    them = us ^ 1
    king_steps = distance(king_square(pos, them), rearmost(them, path)) - (pos.side == them)
    return LAST_RANK - max(rank, THIRD_RANK) < king_steps


@inline
def passed_pawns(sink: Sink, pos: Position, maps: AttackMaps, us: int) -> None:
    them = us ^ 1
    passers = maps.passed & pos.by_side[us]
    force = maps.balance.forces[them]
    focus_on(sink, passers)
    add(sink, us, terms.PASSED_SEVERAL[force], several(passers))
    while passers:
        square = lowest_bit(passers)
        pawn, rank = bit(square), relative_rank(us, square)
        stop, path = forward(us, pawn), ahead(us, pawn)
        focus_on(sink, pawn)
        add(sink, us, terms.PASSED[stop & occupied(pos) != 0, stop & maps.once[them] != 0, rank])
        add(sink, us, terms.PASSED_CLEAR_PATH[rank], path & (maps.once[them] | pos.by_side[them]) == 0)
        add(sink, us, terms.PASSED_ESCORTED[rank], stop & maps.once[us] != 0)
        add(sink, us, terms.PASSED_TO_MOVE[stop & (occupied(pos) | maps.once[them]) == 0, rank], pos.side == us)
        add(sink, us, terms.PASSED_AGAINST[force, rank])
        behind = rook_attacks(square, occupied(pos)) & ahead(them, pawn) & straight_sliders(pos)
        mark(sink, behind)
        add(sink, us, terms.PASSED_ROOK[behind & pos.by_side[them] != 0, rank], behind != 0)
        if not officers(pos, them):
            add(sink, us, terms.UNSTOPPABLE[rank], outruns_king(pos, us, rank, path))
        passers = without_lowest(passers)
