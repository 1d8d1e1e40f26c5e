"""How the pieces help or hinder passed pawns."""

from chess_core.attacks import rook_attacks
from chess_core.bitboards import (
    LAST_RANK,
    THIRD_RANK,
    ahead,
    bit,
    contains,
    distance,
    forward,
    pawn_step,
    rearmost,
    rearmost_rank,
    relative_rank,
    several,
    without_lowest,
)
from chess_core.position import Position, king_square, occupied, pieces_of, straight_sliders
from eval import terms
from eval.board.attack_maps import AttackMaps
from eval.board.sinks import NO_MEN, Sink, add, focus_on, mark
from eval.board.viewpoint import king_cell, mirror_for
from plywood_base.jit.decorators import inline
from plywood_base.jit.intrinsics import lowest_bit

ALL_THE_WAY = terms.PASSED_BY_RUN.shape[3] - 1


@inline
def outruns_king(pos: Position, us: int, rank: int, path: int) -> bool:
    """The rule of the square."""
    them = us ^ 1
    king_steps = distance(king_square(pos, them), rearmost(them, path)) - (pos.side == them)
    return LAST_RANK - max(rank, THIRD_RANK) < king_steps


@inline
def passer_by_kings(sink: Sink, pos: Position, us: int, square: int, stoppers: int) -> None:
    ours, theirs = king_square(pos, us), king_square(pos, us ^ 1)
    rank, stop, mirror = relative_rank(us, square), square + pawn_step(us), mirror_for(us, ours)
    to_ours, to_theirs = distance(ours, stop), distance(theirs, stop)
    add(sink, us, terms.PASSED_BY_DISTANCES[pos.side == us, stoppers != 0, rank, to_ours, to_theirs])
    add(sink, us, terms.PASSED_BY_OWN_KING[stoppers, king_cell(us, ours), square ^ mirror])
    add(sink, us, terms.PASSED_BY_ENEMY_KING[stoppers, theirs ^ mirror, square ^ mirror])


@inline
def by_run(sink: Sink, pos: Position, maps: AttackMaps, us: int, square: int, path: int) -> None:
    them, rank = us ^ 1, relative_rank(us, square)
    obstacles = path & (occupied(pos) | maps.once[them] & ~maps.once[us])
    steps = rearmost_rank(us, obstacles) - rank - 1 if obstacles else ALL_THE_WAY
    defended, attacked = contains(maps.once[us], square), contains(maps.once[them], square)
    add(sink, us, terms.PASSED_BY_RUN[maps.balance.kinds[them], pos.side == us, rank, steps, defended, attacked])


@inline
def race(sink: Sink, pos: Position, maps: AttackMaps) -> None:
    us, foremost = pos.side, maps.structure.foremost
    focus_on(sink, NO_MEN)
    mark(sink, maps.passed)
    cell = terms.RACE[maps.balance.all_pieces, foremost[us], foremost[us ^ 1]]
    add(sink, us, cell, maps.passed != 0)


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
        is_blocked, is_barred = stop & occupied(pos) != 0, stop & maps.once[them] != 0
        add(sink, us, terms.PASSED[is_blocked, is_barred, rank])
        add(sink, us, terms.PASSED_BY_LEAD[maps.balance.standing[us], pos.side == us, is_blocked, is_barred, rank])
        add(sink, us, terms.PASSED_AGAINST[force, rank])
        passer_by_kings(sink, pos, us, square, maps.balance.kinds[them])
        by_run(sink, pos, maps, us, square, path)
        behind = rook_attacks(square, occupied(pos)) & ahead(them, pawn) & straight_sliders(pos)
        mark(sink, behind)
        add(sink, us, terms.PASSED_ROOK[behind & pos.by_side[them] != 0, rank], behind != 0)
        if not pieces_of(pos, them):
            add(sink, us, terms.UNSTOPPABLE[rank], outruns_king(pos, us, rank, path))
        passers = without_lowest(passers)
