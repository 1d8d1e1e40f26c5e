"""Where each man stands: square tables, and the pawns that bear on a piece."""

from chess_core.bitboards import (
    FIFTH_RANK,
    FOURTH_RANK,
    LAST_RANK,
    SIXTH_RANK,
    bit,
    file_of,
    forward,
    rank_mask,
    relative_rank,
    same_colour,
    without_lowest,
)
from chess_core.constants import BISHOP, KING, KNIGHT, PAWN, ROOK
from chess_core.position import Position, king_square, men_of, pieces_of
from eval import terms
from eval.board.attack_maps import IN_PAWNS_REACH, AttackMaps, post_of
from eval.board.balance import count_pawns
from eval.board.sinks import NO_MEN, Sink, add, add_each, add_scale, focus_on, mark
from eval.board.viewpoint import mirror_for
from plywood_base.jit.decorators import inline, kernel, one_copy
from plywood_base.jit.intrinsics import lowest_bit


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


@kernel
@one_copy
def pieces_by_squares(sink: Sink, pos: Position, us: int) -> None:
    """Kept out of `piece_placement`, which it would slow even for weights whose pair table holds these too."""
    pieces = pieces_of(pos, us)
    while pieces:
        square = lowest_bit(pieces)
        focus_on(sink, bit(square))
        square_tables(sink, pos, us, pos.kind_on[square], square)
        pieces = without_lowest(pieces)


@inline
def rammed_pawns(pos: Position, us: int) -> int:
    return men_of(pos, us, PAWN) & forward(us ^ 1, men_of(pos, us ^ 1, PAWN))


@inline
def outposts(maps: AttackMaps, us: int) -> int:
    advanced = rank_mask(us, FOURTH_RANK) | rank_mask(us, FIFTH_RANK) | rank_mask(us, SIXTH_RANK)
    return advanced & ~maps.posts[us, IN_PAWNS_REACH]


@inline
def outposts_in_reach(sink: Sink, pos: Position, maps: AttackMaps, us: int) -> None:
    free = outposts(maps, us) & maps.by_kind[us, PAWN] & ~pos.by_side[us]
    focus_on(sink, NO_MEN)
    for kind in range(KNIGHT, ROOK):
        in_reach = maps.by_kind[us, kind] & free
        mark(sink, in_reach)
        add(sink, us, terms.OUTPOST_IN_REACH[kind - KNIGHT], in_reach != 0)


@inline
def bishop_placement(sink: Sink, pos: Position, us: int, square: int) -> None:
    colour = same_colour(square)
    add(sink, us, terms.BISHOP_PAWNS[count_pawns(men_of(pos, us, PAWN) & colour)])
    add_each(sink, us, terms.BISHOP_RAMMED_PAWNS[0], rammed_pawns(pos, us) & colour)
    add_each(sink, us, terms.BISHOP_TARGETS[0], men_of(pos, us ^ 1, PAWN) & colour)


@inline
def piece_placement(sink: Sink, pos: Position, maps: AttackMaps, us: int, kind: int, square: int) -> None:
    seen = square ^ mirror_for(us, king_square(pos, us))
    add(sink, us, terms.PIECE_POST[kind - KNIGHT, pos.side == us, post_of(maps, us, square), seen])
    add_scale(sink, terms.SCALE_BY_PIECE[maps.balance.standing[us], kind - KNIGHT, seen])


@inline
def minors_by_pawns(sink: Sink, pos: Position, us: int) -> None:
    knights, bishops = men_of(pos, us, KNIGHT), men_of(pos, us, BISHOP)
    while knights:
        focus_on(sink, bit(lowest_bit(knights)))
        add(sink, us, terms.KNIGHT_CLOSEDNESS[count_pawns(rammed_pawns(pos, us))])
        knights = without_lowest(knights)
    while bishops:
        focus_on(sink, bit(lowest_bit(bishops)))
        bishop_placement(sink, pos, us, lowest_bit(bishops))
        bishops = without_lowest(bishops)
