"""Pawn structure. All of this depends on pawns and kings alone, so the search caches it."""

from chess_core.attacks import pawn_attacks
from chess_core.bitboards import (
    ahead,
    beside,
    bit,
    distance,
    edge_distance,
    file_mask,
    file_of,
    forward,
    pawn_step,
    relative_rank,
    without_lowest,
)
from chess_core.constants import KING, PAWN
from chess_core.position import Position, king_square, pieces
from eval import terms
from eval.board.attack_maps import AttackMaps
from eval.board.sinks import Sink, add, add_each, focus_on
from eval.themes.placement import square_tables
from plywood_base.jit.decorators import inline
from plywood_base.jit.intrinsics import lowest_bit, popcount

FARTHEST = len(terms.DISTANCE.labels) - 1


@inline
def passed_pawn(sink: Sink, pos: Position, maps: AttackMaps, us: int, square: int, connected: bool) -> None:
    rank, stop = relative_rank(us, square), square + pawn_step(us)
    maps.passed |= bit(square)
    add(sink, us, terms.PASSED_FILE[edge_distance(file_of(square))])
    add(sink, us, terms.PASSED_CONNECTED[rank], connected)
    add(sink, us, terms.PASSED_OWN_KING[rank, distance(stop, king_square(pos, us))])
    add(sink, us, terms.PASSED_ENEMY_KING[rank, distance(stop, king_square(pos, us ^ 1))])


@inline
def one_pawn(sink: Sink, pos: Position, maps: AttackMaps, us: int, square: int) -> None:
    them, pawn = us ^ 1, bit(square)
    ours, theirs = pieces(pos, us, PAWN), pieces(pos, them, PAWN)
    rank, edge, path = relative_rank(us, square), edge_distance(file_of(square)), ahead(us, pawn)
    neighbours = ours & beside(file_mask(square))
    phalanx, support = ours & beside(pawn), ours & pawn_attacks(them, pawn)
    levers, push_levers = theirs & pawn_attacks(us, pawn), theirs & pawn_attacks(us, forward(us, pawn))
    is_open = theirs & path == 0
    is_backward = (neighbours != 0) & (neighbours & ~beside(path) == 0) & (push_levers != 0)

    add(sink, us, terms.ISOLATED[is_open, edge], neighbours == 0)
    add(sink, us, terms.BACKWARD[is_open, rank], is_backward)
    add(sink, us, terms.DOUBLED[neighbours == 0, edge], ours & path != 0)
    add(sink, us, terms.PHALANX[is_open, rank], phalanx != 0)
    add_each(sink, us, terms.SUPPORTED[is_open, rank], support)
    add(sink, us, terms.RAMMED[rank], theirs & forward(us, pawn) != 0)

    if (ours | theirs) & path:
        return
    sentries = theirs & beside(path)
    if not sentries:
        passed_pawn(sink, pos, maps, us, square, phalanx | support != 0)
    elif sentries == levers | push_levers and popcount(phalanx) >= popcount(push_levers):
        add(sink, us, terms.CANDIDATE[support != 0, rank])


@inline
def pawn_structure(sink: Sink, pos: Position, maps: AttackMaps, us: int) -> None:
    pawns = pieces(pos, us, PAWN)
    to_our_king = to_their_king = FARTHEST
    while pawns:
        square = lowest_bit(pawns)
        focus_on(sink, bit(square))
        if not sink.folded:
            square_tables(sink, pos, us, PAWN, square)
        one_pawn(sink, pos, maps, us, square)
        to_our_king = min(to_our_king, distance(square, king_square(pos, us)))
        to_their_king = min(to_their_king, distance(square, king_square(pos, us ^ 1)))
        pawns = without_lowest(pawns)
    focus_on(sink, pieces(pos, us, KING))
    add(sink, us, terms.KING_PAWN_DISTANCE[False, to_our_king])
    focus_on(sink, pieces(pos, us ^ 1, KING))
    add(sink, us ^ 1, terms.KING_PAWN_DISTANCE[True, to_their_king])
