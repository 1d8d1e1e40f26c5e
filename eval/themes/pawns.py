"""Pawn structure. All of this depends on pawns and kings alone, so the search caches it."""

from chess_core.attacks import pawn_attacks
from chess_core.bitboards import (
    FIRST_RANK,
    G_FILE,
    SIXTH_RANK,
    ahead,
    beside,
    bit,
    contains,
    distance,
    edge_distance,
    file_of,
    files_of,
    forward,
    pawn_step,
    relative_rank,
    without_lowest,
)
from chess_core.constants import BLACK, KING, PAWN, WHITE
from chess_core.position import Position, king_square, men_of
from eval import terms
from eval.board.attack_maps import BEHIND_OWN_PAWN, FACING_PAWN, IN_PAWNS_REACH, AttackMaps, Structure
from eval.board.sinks import NO_MEN, Sink, add, add_each, add_scale, focus_on, mark
from eval.board.viewpoint import is_mirrored, king_cell, mirror_for
from eval.themes.placement import rammed_pawns, square_tables
from plywood_base.jit.decorators import inline
from plywood_base.jit.intrinsics import lowest_bit, popcount, reversed_bytes
from plywood_base.jit.records import Block

FARTHEST = len(terms.DISTANCE.labels) - 1
MOST_LOPSIDED, MOST_RAMMED = len(terms.LOPSIDED.labels) - 1, terms.SCALE_BY_STRUCTURE.shape[-2] - 1
PAWN_STATES = Block(0, (2, 2, 2, 2))
RANK_STATES = SIXTH_RANK + 1
BYTE_BITS, BYTE = 8, 0xFF


@inline
def survey_pawns(pos: Position, structure: Structure) -> None:
    """The foremost passed pawns follow, as they are found."""
    white, black = men_of(pos, WHITE, PAWN), men_of(pos, BLACK, PAWN)
    structure.lopsided_files = min(popcount(files_of(white) ^ files_of(black)), MOST_LOPSIDED)
    structure.rammed = min(popcount(rammed_pawns(pos, WHITE)), MOST_RAMMED)
    structure.foremost[WHITE] = structure.foremost[BLACK] = FIRST_RANK


@inline
def passed_pawn(sink: Sink, pos: Position, structure: Structure, us: int, square: int, connected: bool) -> None:
    rank, stop = relative_rank(us, square), square + pawn_step(us)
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
def is_candidate(pos: Position, us: int, pawn: int) -> bool:
    """For a pawn with a free file, and enemy pawns on the files beside it."""
    ours, theirs = men_of(pos, us, PAWN), men_of(pos, us ^ 1, PAWN)
    levers, push_levers = theirs & pawn_attacks(us, pawn), theirs & pawn_attacks(us, forward(us, pawn))
    sentries = theirs & beside(ahead(us, pawn))
    return (sentries == levers | push_levers) & (popcount(ours & beside(pawn)) >= popcount(push_levers))


@inline
def one_pawn(sink: Sink, pos: Position, maps: AttackMaps, us: int, square: int) -> None:
    """Its sets of squares are the same for all of a side's pawns, so the compiler works them out once."""
    them, pawn = us ^ 1, bit(square)
    ours, theirs = men_of(pos, us, PAWN), men_of(pos, them, PAWN)
    rank, edge = relative_rank(us, square), edge_distance(file_of(square))
    passable = beside(ours | ahead(us, ours))  # With a neighbour level or behind.
    lonely = ~passable & ~beside(maps.posts[us, BEHIND_OWN_PAWN])
    held_back = ~passable & ~lonely & forward(them, pawn_attacks(them, theirs))
    is_isolated, is_doubled = contains(lonely, square), contains(maps.posts[us, BEHIND_OWN_PAWN], square)
    is_open, is_rammed = contains(~maps.posts[us, FACING_PAWN], square), contains(forward(them, theirs), square)
    in_phalanx, support = contains(beside(ours), square), ours & pawn_attacks(them, pawn)

    add(sink, us, terms.ISOLATED[is_open, edge], is_isolated)
    add(sink, us, terms.BACKWARD[is_open, rank], contains(held_back, square))
    add(sink, us, terms.DOUBLED[is_isolated, edge], is_doubled)
    add(sink, us, terms.PHALANX[is_open, rank], in_phalanx)
    add_each(sink, us, terms.SUPPORTED[is_open, rank], support)
    add(sink, us, terms.RAMMED[rank], is_rammed)
    state = PAWN_STATES[support != 0, is_rammed, is_open, in_phalanx]
    pawn_by_kings(sink, pos, us, square, state)
    seen = square ^ mirror_for(us, king_square(pos, us))
    add_scale(sink, terms.SCALE_BY_PAWN[contains(maps.passed, square), is_isolated, state, seen])


@inline
def free_pawns(sink: Sink, pos: Position, maps: AttackMaps, us: int) -> None:
    """Those with no pawn ahead on their file."""
    ours = men_of(pos, us, PAWN)
    pawns = ours & ~(maps.posts[us, BEHIND_OWN_PAWN] | maps.posts[us, FACING_PAWN])
    while pawns:
        square = lowest_bit(pawns)
        is_supported = contains(pawn_attacks(us, ours), square)
        focus_on(sink, bit(square))
        if contains(maps.posts[us, IN_PAWNS_REACH], square):
            add(sink, us, terms.CANDIDATE[is_supported, relative_rank(us, square)], is_candidate(pos, us, bit(square)))
        else:
            passed_pawn(sink, pos, maps.structure, us, square, is_supported | contains(beside(ours), square))
        pawns = without_lowest(pawns)


@inline
def pawn_structure(sink: Sink, pos: Position, maps: AttackMaps, us: int) -> None:
    pawns = men_of(pos, us, PAWN)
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
    free_pawns(sink, pos, maps, us)
    focus_on(sink, men_of(pos, us, KING))
    add(sink, us, terms.KING_PAWN_DISTANCE[False, to_our_king])
    focus_on(sink, men_of(pos, us ^ 1, KING))
    add(sink, us ^ 1, terms.KING_PAWN_DISTANCE[True, to_their_king])


@inline
def hindmost_ranks(pos: Position, us: int) -> int:
    """A byte for each file, with the rank of the side's hindmost pawn on it, up to the sixth."""
    pawns = men_of(pos, us, PAWN)
    hindmost, ranks = pawns & ~ahead(us, pawns), 0
    while hindmost:
        square = lowest_bit(hindmost)
        ranks |= min(relative_rank(us, square), SIXTH_RANK) << BYTE_BITS * file_of(square)
        hindmost = without_lowest(hindmost)
    return ranks


@inline
def three_files(sink: Sink, pos: Position, us: int, our_ranks: int, their_ranks: int) -> None:
    files = our_ranks * RANK_STATES + their_ranks  # Each byte is an index for the axis FILE_PAWNS.
    if is_mirrored(king_square(pos, us)):
        files = reversed_bytes(files)
    focus_on(sink, NO_MEN)
    for first in range(G_FILE):
        left, middle, right = files & BYTE, files >> BYTE_BITS & BYTE, files >> 2 * BYTE_BITS & BYTE
        mark(sink, pos.by_kind[PAWN])
        add(sink, us, terms.THREE_FILES[first, left, middle, right])
        files >>= BYTE_BITS
