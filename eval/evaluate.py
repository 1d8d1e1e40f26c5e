"""The evaluation: a tapered sum of weight times feature."""

from chess_core.constants import BLACK, KING, SIDES, WHITE
from chess_core.position import Position, king_square, men_of
from chess_core.zobrist import piece_key
from eval.board.attack_maps import AttackMaps, map_pawns, start_maps
from eval.board.balance import Balance
from eval.board.caches import recall_material, recall_pawns, remember_material, remember_pawns
from eval.board.phases import endgame_part, middlegame_part
from eval.board.sinks import NO_MEN, Sink, WeightSum, add, focus_on, view_from
from eval.terms import EIGHTHS, TEMPO
from eval.themes.centre import centre
from eval.themes.endings import conversion, hunts_lone_king, lead_by_structure, mop_up
from eval.themes.idle import idle_terms
from eval.themes.king_safety import king_safety
from eval.themes.material import imbalance, material
from eval.themes.mobility import piece_activity
from eval.themes.passed_pawns import passed_pawns, race
from eval.themes.pawns import hindmost_ranks, pawn_structure, survey_pawns, three_files
from eval.themes.placement import outposts_in_reach, pieces_by_squares, square_tables
from eval.themes.scale import (
    LEAST_SCALE,
    MOST_SCALE,
    TAPER,
    UNCORRECTED,
    scale_by_material,
    scale_by_structure,
    settle_scale,
    weigh_material,
)
from eval.themes.shelter import cover, shelter
from eval.themes.threats import exchanges, knight_forks
from plywood_base.jit.decorators import disjoint, inline, kernel, one_copy

WHOLE = TAPER * UNCORRECTED * EIGHTHS


@kernel
@one_copy
def by_material(sink: Sink, pos: Position, balance: Balance) -> None:
    weigh_material(pos, balance)
    for side in range(SIDES):
        material(sink, pos, side)
        imbalance(sink, pos, side)
    conversion(sink, pos, balance)
    scale_by_material(sink, pos, balance)


@disjoint
@one_copy
def pawns_and_king(sink: Sink, pos: Position, maps: AttackMaps, us: int) -> None:
    view_from(sink, us)
    pawn_structure(sink, pos, maps, us)
    focus_on(sink, men_of(pos, us, KING))
    square_tables(sink, pos, us, KING, king_square(pos, us))
    shelter(sink, pos, maps.structure, us)


@inline
def by_pawns_and_kings(sink: Sink, pos: Position, maps: AttackMaps) -> None:
    survey_pawns(pos, maps.structure)
    white, black = hindmost_ranks(pos, WHITE), hindmost_ranks(pos, BLACK)
    three_files(sink, pos, WHITE, white, black)
    three_files(sink, pos, BLACK, black, white)
    pawns_and_king(sink, pos, maps, WHITE)
    pawns_and_king(sink, pos, maps, BLACK)
    view_from(sink, WHITE)


@inline
def pawn_king_key(pos: Position) -> int:
    white_king = piece_key(WHITE, KING, king_square(pos, WHITE))
    return pos.pawn_key ^ white_king ^ piece_key(BLACK, KING, king_square(pos, BLACK))


@disjoint
@one_copy
def with_attacks_known(sink: Sink, pos: Position, maps: AttackMaps, us: int) -> None:
    view_from(sink, us)
    outposts_in_reach(sink, pos, maps, us)
    king_safety(sink, pos, maps, us)
    cover(sink, pos, maps.structure, us)
    centre(sink, pos, maps, us)
    passed_pawns(sink, pos, maps, us)
    knight_forks(sink, pos, maps, us)


@disjoint
@one_copy
def collect_features(sink: Sink, pos: Position, maps: AttackMaps) -> bool:
    """Pour the position's features into an empty sink, and say whether the game is still contested.

    Against a lone king, pair terms and scale terms do not count.
    """
    for side in range(SIDES):
        if hunts_lone_king(pos, side):
            weigh_material(pos, maps.balance)
            settle_scale(pos, maps.balance)
            material(sink, pos, side)
            mop_up(sink, pos, side)
            return False
    if not recall_material(sink, pos.material_key, maps):
        by_material(sink, pos, maps.balance)
        remember_material(sink, pos.material_key, maps)
    settle_scale(pos, maps.balance)
    maps.passed = map_pawns(pos, maps, WHITE) | map_pawns(pos, maps, BLACK)
    key = pawn_king_key(pos)
    if not recall_pawns(sink, key, maps):
        by_pawns_and_kings(sink, pos, maps)
        remember_pawns(sink, key, maps)
    scale_by_structure(sink, pos, maps)
    start_maps(pos, maps, WHITE)
    start_maps(pos, maps, BLACK)
    piece_activity(sink, pos, maps, WHITE)
    piece_activity(sink, pos, maps, BLACK)
    with_attacks_known(sink, pos, maps, WHITE)
    with_attacks_known(sink, pos, maps, BLACK)
    view_from(sink, WHITE)
    exchanges(sink, pos, maps)
    lead_by_structure(sink, pos, maps)
    race(sink, pos, maps)
    focus_on(sink, NO_MEN)
    add(sink, pos.side, TEMPO[0])
    if not sink.folded:
        pieces_by_squares(sink, pos, WHITE)
        pieces_by_squares(sink, pos, BLACK)
    if sink.with_idle_terms:
        idle_terms(sink, pos, maps, WHITE)
        idle_terms(sink, pos, maps, BLACK)
    return True


@inline
def corrected_scale(correction: int) -> int:
    """Both are in eighths of a per cent."""
    return min(max(UNCORRECTED * EIGHTHS + correction, LEAST_SCALE * EIGHTHS), MOST_SCALE * EIGHTHS)


@inline
def factors(sink: WeightSum, balance: Balance) -> tuple[int, int]:
    """For middlegame and endgame weights, in parts of WHOLE."""
    middlegame, endgame = corrected_scale(middlegame_part(sink.scale)), corrected_scale(endgame_part(sink.scale))
    return balance.middlegame * middlegame, balance.endgame * endgame


@inline
def blend(packed: int, factors: tuple[int, int]) -> int:
    return middlegame_part(packed) * factors[0] + endgame_part(packed) * factors[1]


@inline
def blended_score(sink: WeightSum, pos: Position, balance: Balance, pair_total: int) -> int:
    """Centipawns for the side to move."""
    total = sink.total + pair_total
    blended = blend(total if pos.side == WHITE else -total, factors(sink, balance))
    return (blended + WHOLE * EIGHTHS // 2) // (WHOLE * EIGHTHS)
