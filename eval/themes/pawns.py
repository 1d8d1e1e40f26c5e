"""Pawn structure. All of this depends on pawns and kings alone, so the search caches it."""

from chess_core.attacks import pawn_attacks
from chess_core.bitboards import (
    FIRST_RANK,
    G_FILE,
    SIXTH_RANK,
    ahead,
    beside,
    bit,
    distance,
    edge_distance,
    file_mask,
    file_of,
    files_of,
    forward,
    pawn_step,
    rearmost_rank,
    relative_rank,
    without_lowest,
)
from chess_core.constants import BLACK, KING, PAWN, WHITE
from chess_core.position import Position, king_square, men_of
from eval import terms
from eval.board.attack_maps import Structure
from eval.board.sinks import NO_MEN, Sink, add, add_each, focus_on, mark
from eval.board.viewpoint import king_cell, mirror_for
from eval.themes.placement import rammed_pawns, square_tables
from plywood_base.jit.decorators import inline
from plywood_base.jit.intrinsics import lowest_bit, popcount
from plywood_base.jit.records import Block

FARTHEST = len(terms.DISTANCE.labels) - 1
MOST_LOPSIDED, MOST_RAMMED = len(terms.LOPSIDED.labels) - 1, terms.SCALE_BY_STRUCTURE.shape[-2] - 1
PAWN_STATES = Block(0, (2, 2, 2, 2))
FILE_STATES = Block(0, (SIXTH_RANK + 1, SIXTH_RANK + 1))


@inline
def survey_pawns(pos: Position, structure: Structure) -> None:
    """The passed pawns follow, as they are found."""
    white, black = men_of(pos, WHITE, PAWN), men_of(pos, BLACK, PAWN)
    structure.lopsided_files = min(popcount(files_of(white) ^ files_of(black)), MOST_LOPSIDED)
    structure.rammed = min(popcount(rammed_pawns(pos, WHITE)), MOST_RAMMED)
    structure.passed = 0
    structure.foremost[WHITE] = structure.foremost[BLACK] = FIRST_RANK


@inline
def passed_pawn(sink: Sink, pos: Position, structure: Structure, us: int, square: int, connected: bool) -> None:
    rank, stop = relative_rank(us, square), square + pawn_step(us)
    structure.passed |= bit(square)
    structure.foremost[us] = max(structure.foremost[us], rank)
    add(sink, us, terms.PASSED_FILE[edge_distance(file_of(square))])
    add(sink, us, terms.PASSED_CONNECTED[rank], connected)
    add(sink, us, terms.PASSED_OWN_KING[rank, distance(stop, king_square(pos, us))])
    add(sink, us, terms.PASSED_ENEMY_KING[rank, distance(stop, king_square(pos, us ^ 1))])


@inline
def pawn_by_kings(sink: Sink, pos: Position, us: int, square: int, state: int) -> None:
    king = king_square(pos, us)
    mirror = mirror_for(us, king)
    add(sink, us, terms.PAWN_BY_OWN_KING[king_cell(us, king), square ^ mirror, state])
    add(sink, us, terms.PAWN_BY_ENEMY_KING[king_square(pos, us ^ 1) ^ mirror, square ^ mirror, state])


@inline
def one_pawn(sink: Sink, pos: Position, structure: Structure, us: int, square: int) -> None:
    them, pawn = us ^ 1, bit(square)
    ours, theirs = men_of(pos, us, PAWN), men_of(pos, them, PAWN)
    rank, edge, path = relative_rank(us, square), edge_distance(file_of(square)), ahead(us, pawn)
    neighbours = ours & beside(file_mask(square))
    phalanx, support = ours & beside(pawn), ours & pawn_attacks(them, pawn)
    levers, push_levers = theirs & pawn_attacks(us, pawn), theirs & pawn_attacks(us, forward(us, pawn))
    is_open, is_rammed = theirs & path == 0, theirs & forward(us, pawn) != 0
    is_backward = (neighbours != 0) & (neighbours & ~beside(path) == 0) & (push_levers != 0)

    add(sink, us, terms.ISOLATED[is_open, edge], neighbours == 0)
    add(sink, us, terms.BACKWARD[is_open, rank], is_backward)
    add(sink, us, terms.DOUBLED[neighbours == 0, edge], ours & path != 0)
    add(sink, us, terms.PHALANX[is_open, rank], phalanx != 0)
    add_each(sink, us, terms.SUPPORTED[is_open, rank], support)
    add(sink, us, terms.RAMMED[rank], is_rammed)
    state = PAWN_STATES[support != 0, is_rammed, is_open, phalanx != 0]
    pawn_by_kings(sink, pos, us, square, state)

    if (ours | theirs) & path:
        return
    sentries = theirs & beside(path)
    if not sentries:
        passed_pawn(sink, pos, structure, us, square, phalanx | support != 0)
    elif sentries == levers | push_levers and popcount(phalanx) >= popcount(push_levers):
        add(sink, us, terms.CANDIDATE[support != 0, rank])


@inline
def pawn_structure(sink: Sink, pos: Position, structure: Structure, us: int) -> None:
    pawns = men_of(pos, us, PAWN)
    to_our_king = to_their_king = FARTHEST
    while pawns:
        square = lowest_bit(pawns)
        focus_on(sink, bit(square))
        if not sink.folded:
            square_tables(sink, pos, us, PAWN, square)
        one_pawn(sink, pos, structure, us, square)
        to_our_king = min(to_our_king, distance(square, king_square(pos, us)))
        to_their_king = min(to_their_king, distance(square, king_square(pos, us ^ 1)))
        pawns = without_lowest(pawns)
    focus_on(sink, men_of(pos, us, KING))
    add(sink, us, terms.KING_PAWN_DISTANCE[False, to_our_king])
    focus_on(sink, men_of(pos, us ^ 1, KING))
    add(sink, us ^ 1, terms.KING_PAWN_DISTANCE[True, to_their_king])


@inline
def pawns_on(pos: Position, us: int, file: int) -> int:
    """An index for the axis FILE_PAWNS."""
    pawns = pos.by_kind[PAWN] & file_mask(file)
    ours, theirs = rearmost_rank(us, pawns & pos.by_side[us]), rearmost_rank(us ^ 1, pawns & pos.by_side[us ^ 1])
    return FILE_STATES[min(ours, SIXTH_RANK), min(theirs, SIXTH_RANK)]


@inline
def three_files(sink: Sink, pos: Position, us: int) -> None:
    mirror = file_of(mirror_for(us, king_square(pos, us)))
    left, middle = pawns_on(pos, us, mirror), pawns_on(pos, us, 1 ^ mirror)
    focus_on(sink, NO_MEN)
    for first in range(G_FILE):
        right = pawns_on(pos, us, (first + 2) ^ mirror)
        mark(sink, pos.by_kind[PAWN])
        add(sink, us, terms.THREE_FILES[first, left, middle, right])
        left, middle = middle, right
