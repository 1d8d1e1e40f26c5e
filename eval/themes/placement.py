"""Where each man stands: square tables, outposts, files and diagonals."""

from chess_core.attacks import bishop_attacks, pawn_attacks
from chess_core.bitboards import (
    CENTRE,
    FIFTH_RANK,
    FOURTH_RANK,
    LAST_RANK,
    SIXTH_RANK,
    ahead,
    file_mask,
    file_of,
    forward,
    rank_mask,
    relative_rank,
    same_colour,
    several,
)
from chess_core.constants import BISHOP, KING, KNIGHT, PAWN, ROOK
from chess_core.position import Position, king_square, men_of, shields
from eval import terms
from eval.board.attack_maps import AttackMaps
from eval.board.balance import count_pawns
from eval.board.sinks import NO_MEN, Sink, add, add_each, focus_on, mark
from eval.board.viewpoint import mirror_for
from plywood_base.jit.decorators import inline

CLOSED, RAMMED, HALF_OPEN, OPEN = range(4)


@inline
def offset_from(us: int, square: int, king: int) -> tuple[int, int]:
    """Indices for the axes RANKS_AHEAD and FILES_APART."""
    ranks = relative_rank(us, square) - relative_rank(us, king)
    return ranks + LAST_RANK, abs(file_of(square) - file_of(king))


@inline
def by_own_king(sink: Sink, us: int, kind: int, square: int, king: int) -> None:
    add(sink, us, terms.PIECE_SQUARE[kind, square ^ mirror_for(us, king)])
    if kind != KING:
        ranks, files = offset_from(us, square, king)
        add(sink, us, terms.NEAR_OWN_KING[kind, ranks, files])


@inline
def by_enemy_king(sink: Sink, us: int, kind: int, square: int, king: int) -> None:
    ranks, files = offset_from(us, square, king)
    add(sink, us, terms.NEAR_ENEMY_KING[kind, ranks, files])


@inline
def square_tables(sink: Sink, pos: Position, us: int, kind: int, square: int) -> None:
    by_own_king(sink, us, kind, square, king_square(pos, us))
    if kind != KING:
        by_enemy_king(sink, us, kind, square, king_square(pos, us ^ 1))


@inline
def rammed_pawns(pos: Position, us: int) -> int:
    return men_of(pos, us, PAWN) & forward(us ^ 1, men_of(pos, us ^ 1, PAWN))


@inline
def minor_posts(sink: Sink, pos: Position, maps: AttackMaps, us: int) -> None:
    them = us ^ 1
    their_pawns = men_of(pos, them, PAWN)
    advanced = rank_mask(us, FOURTH_RANK) | rank_mask(us, FIFTH_RANK) | rank_mask(us, SIXTH_RANK)
    outposts = advanced & ~pawn_attacks(them, their_pawns | ahead(them, their_pawns))
    supported = outposts & maps.by_kind[us, PAWN]
    focus_on(sink, NO_MEN)
    for kind in range(KNIGHT, ROOK):
        minors, row = men_of(pos, us, kind), kind - KNIGHT
        if not minors:
            continue
        add_each(sink, us, terms.OUTPOST[row, False], minors & outposts & ~supported)
        add_each(sink, us, terms.OUTPOST[row, True], minors & supported)
        in_reach = maps.by_kind[us, kind] & supported & ~pos.by_side[us]
        mark(sink, in_reach)
        add(sink, us, terms.OUTPOST_IN_REACH[row], in_reach != 0)
        add_each(sink, us, terms.BEHIND_PAWN[row], minors & forward(them, pos.by_kind[PAWN]))


@inline
def bishop_placement(sink: Sink, pos: Position, us: int, square: int) -> None:
    colour = same_colour(square)
    add(sink, us, terms.BISHOP_PAWNS[count_pawns(men_of(pos, us, PAWN) & colour)])
    add_each(sink, us, terms.BISHOP_RAMMED_PAWNS[0], rammed_pawns(pos, us) & colour)
    add_each(sink, us, terms.BISHOP_TARGETS[0], men_of(pos, us ^ 1, PAWN) & colour)
    add(sink, us, terms.LONG_DIAGONAL[0], several(bishop_attacks(square, pos.by_kind[PAWN]) & CENTRE))


@inline
def file_state(pos: Position, us: int, square: int) -> int:
    file = file_mask(square)
    with_own_pawn = RAMMED if file & rammed_pawns(pos, us) else CLOSED
    without = HALF_OPEN if file & pos.by_kind[PAWN] else OPEN
    return with_own_pawn if file & men_of(pos, us, PAWN) else without


@inline
def piece_placement(sink: Sink, pos: Position, us: int, kind: int, square: int, attacks: int) -> None:
    if not sink.folded:
        square_tables(sink, pos, us, kind, square)
    if kind == KNIGHT:
        add(sink, us, terms.KNIGHT_CLOSEDNESS[count_pawns(rammed_pawns(pos, us))])
    elif kind == BISHOP:
        bishop_placement(sink, pos, us, square)
    elif kind == ROOK:
        add(sink, us, terms.ROOK_FILE[file_state(pos, us, square)])
        add(sink, us, terms.ROOKS_CONNECTED[0], attacks & men_of(pos, us, ROOK) != 0)
    else:
        add(sink, us, terms.QUEEN_EXPOSED[0], shields(pos, us, square) != 0)
