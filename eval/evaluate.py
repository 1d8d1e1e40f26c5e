"""The evaluation: a tapered sum of weight times feature."""

from chess_core.constants import BLACK, KING, SIDES, WHITE
from chess_core.position import Position, king_square, men_of
from chess_core.zobrist import piece_key
from eval.board.attack_maps import AttackMaps, Structure, start_maps
from eval.board.balance import Balance
from eval.board.caches import recall_material, recall_pawns, remember_material, remember_pawns
from eval.board.phases import endgame_part, middlegame_part
from eval.board.sinks import NO_MEN, Sink, WeightSum, add, focus_on, weight_of
from eval.terms import EIGHTHS, NO_CELL, TEMPO
from eval.themes.centre import centre
from eval.themes.endings import conversion, hunts_lone_king, lead_by_structure, mop_up
from eval.themes.king_safety import king_safety
from eval.themes.material import imbalance, material
from eval.themes.mobility import freedom, piece_activity
from eval.themes.passed_pawns import passed_pawns, race
from eval.themes.pawns import pawn_structure, survey_pawns, three_files
from eval.themes.placement import minor_posts, square_tables
from eval.themes.scale import (
    BY_BOOK,
    LEAST_SCALE,
    MOST_SCALE,
    TAPER,
    UNCORRECTED,
    find_structure_cells,
    settle_scale,
    weigh_material,
)
from eval.themes.shelter import cover, shelter
from eval.themes.threats import threats
from plywood_base.jit.decorators import disjoint, inline, kernel

WHOLE = TAPER * UNCORRECTED * EIGHTHS


@kernel
def by_material(sink: Sink, pos: Position, balance: Balance) -> None:
    weigh_material(pos, balance)
    for side in range(SIDES):
        material(sink, pos, side)
        imbalance(sink, pos, side)
    conversion(sink, pos, balance)


@inline
def pawns_and_king(sink: Sink, pos: Position, structure: Structure, us: int) -> None:
    pawn_structure(sink, pos, structure, us)
    three_files(sink, pos, us)
    focus_on(sink, men_of(pos, us, KING))
    square_tables(sink, pos, us, KING, king_square(pos, us))
    shelter(sink, pos, structure, us)


@inline
def pawn_king_key(pos: Position) -> int:
    white_king = piece_key(WHITE, KING, king_square(pos, WHITE))
    return pos.pawn_key ^ white_king ^ piece_key(BLACK, KING, king_square(pos, BLACK))


@inline
def with_attacks_known(sink: Sink, pos: Position, maps: AttackMaps, us: int) -> None:
    freedom(sink, pos, maps, us)
    minor_posts(sink, pos, maps, us)
    king_safety(sink, pos, maps, us)
    cover(sink, pos, maps.structure, us)
    centre(sink, pos, maps, us)
    passed_pawns(sink, pos, maps, us)
    threats(sink, pos, maps, us)


@disjoint
def collect_features(sink: Sink, pos: Position, maps: AttackMaps) -> bool:
    """Pour the position's features into an empty sink, and say whether the game is still contested.

    Against a lone king, pair terms and scale terms do not count. Each side gets its own copy of the code.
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
    key = pawn_king_key(pos)
    if not recall_pawns(sink, key, maps):
        survey_pawns(pos, maps.structure)
        pawns_and_king(sink, pos, maps.structure, WHITE)
        pawns_and_king(sink, pos, maps.structure, BLACK)
        remember_pawns(sink, key, maps)
    find_structure_cells(pos, maps.structure, maps.balance)
    start_maps(pos, maps, WHITE)
    start_maps(pos, maps, BLACK)
    piece_activity(sink, pos, maps, WHITE)
    piece_activity(sink, pos, maps, BLACK)
    with_attacks_known(sink, pos, maps, WHITE)
    with_attacks_known(sink, pos, maps, BLACK)
    lead_by_structure(sink, pos, maps.structure, maps.balance)
    race(sink, pos, maps)
    focus_on(sink, NO_MEN)
    add(sink, pos.side, TEMPO[0])
    return True


@inline
def corrected_scale(correction: int) -> int:
    """Both are in eighths of a per cent."""
    return min(max(UNCORRECTED * EIGHTHS + correction, LEAST_SCALE * EIGHTHS), MOST_SCALE * EIGHTHS)


@inline
def factors(sink: WeightSum, balance: Balance, contested: bool) -> tuple[int, int]:
    """For middlegame and endgame weights, in parts of WHOLE."""
    correction = 0
    for index in range(len(balance.scale_cells) if contested else 0):
        if index < BY_BOOK or balance.scale_cells[index] != NO_CELL:
            correction += weight_of(sink, balance.scale_cells[index])
    middlegame, endgame = corrected_scale(middlegame_part(correction)), corrected_scale(endgame_part(correction))
    return balance.middlegame * middlegame, balance.endgame * endgame


@inline
def blend(packed: int, factors: tuple[int, int]) -> int:
    return middlegame_part(packed) * factors[0] + endgame_part(packed) * factors[1]


@kernel
def evaluate(sink: WeightSum, pos: Position, maps: AttackMaps, pair_total: int) -> int:
    """Centipawns for the side to move."""
    sink.total = 0
    contested = collect_features(sink, pos, maps)
    total = sink.total + pair_total * contested
    blended = blend(total if pos.side == WHITE else -total, factors(sink, maps.balance, contested))
    return (blended + WHOLE * EIGHTHS // 2) // (WHOLE * EIGHTHS)
