"""The factors that all weights are multiplied by: the game's phase, and how drawish the material is.

The side that leads is picked by counting pieces, never by the score, so the factors depend on the
position alone. Rules give a first scale, and the scale terms correct it.
"""

from chess_core.bitboards import FIRST_RANK, LIGHT_SQUARES, QUEEN_SIDE, SIXTH_RANK, rearmost, relative_rank
from chess_core.constants import BISHOP, BLACK, KNIGHT, PAWN, PIECE_POINTS, QUEEN, ROOK, SIDES, WHITE
from chess_core.position import Position, men_of
from eval import terms
from eval.board.attack_maps import AttackMaps
from eval.board.balance import (
    FULL_PAWNS,
    Balance,
    army_of,
    can_force_mate,
    count_pawns,
    count_pieces,
    force_of,
    material_lead,
    piece_kinds,
    piece_points,
)
from eval.board.sinks import Sink, add_scale
from eval.themes import book_endings
from eval.themes.known_draws import is_known_draw
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.intrinsics import popcount

# The phase falls from FULL_PHASE to 0 as pieces go. A minor counts 1.
ROOK_PHASE, QUEEN_PHASE, FULL_PHASE = 2, 4, 24

# Scale factors, in parts of FULL_SCALE.
FULL_SCALE = 64
TAPER = FULL_PHASE * FULL_SCALE
CANNOT_MATE, SLIM_PAWNLESS_LEAD = 2, 10
BASE_SCALE, SCALE_PER_PAWN = 40, 6
OPPOSITE_BISHOPS, OPPOSITE_BISHOPS_PER_PAWN, OPPOSITE_BISHOPS_WITH_PIECES = 12, 4, 6

MINOR_POINTS = PIECE_POINTS[BISHOP]
CLEAR_LEAD, MANY_PAWNS = (length - 1 for length in terms.SCALE_BY_LEAD.shape[1:])
LEVEL = terms.STANDING.labels.index("level")
MOST_PIECES, MOST_PASSERS = len(terms.ALL_PIECES.labels) - 1, len(terms.PASSERS.labels) - 1
NO_LEADER = terms.SCALE_BY_RACE.axes[0].labels.index("none")
MOST_RUNNERS = terms.SCALE_BY_RUNNER.shape[0] - 1
# The scale terms' sum is a correction in per cent, within these bounds.
UNCORRECTED, LEAST_SCALE, MOST_SCALE = 100, 2, 250


@inline
def has_opposite_bishops(pos: Position) -> bool:
    bishops = pos.by_kind[BISHOP]
    one_each = popcount(bishops) == 2 and popcount(bishops & pos.by_side[WHITE]) == 1
    return one_each and popcount(bishops & LIGHT_SQUARES) == 1


@inline
def winning_chances(pos: Position, leader: int) -> int:
    """How much of its endgame score the side ahead in material can expect to keep."""
    pawns = popcount(men_of(pos, leader, PAWN))
    ours, theirs = piece_points(pos, leader), piece_points(pos, leader ^ 1)
    if pawns == 0 and not can_force_mate(pos, leader):
        return CANNOT_MATE
    if pawns == 0 and ours - theirs <= MINOR_POINTS:
        return SLIM_PAWNLESS_LEAD
    if ours - theirs > MINOR_POINTS or ours == 0:
        return FULL_SCALE
    scale = min(BASE_SCALE + SCALE_PER_PAWN * pawns, FULL_SCALE)
    if has_opposite_bishops(pos):
        if ours == theirs == MINOR_POINTS:
            return min(OPPOSITE_BISHOPS + OPPOSITE_BISHOPS_PER_PAWN * pawns, FULL_SCALE)
        return scale - OPPOSITE_BISHOPS_WITH_PIECES
    return scale


@inline
def pick_leader(pos: Position, balance: Balance) -> None:
    """With level material, any choice will do that does not depend on the colours."""
    lead = material_lead(pos)
    white, black = force_of(pos, WHITE), force_of(pos, BLACK)
    pawns = popcount(men_of(pos, WHITE, PAWN)) - popcount(men_of(pos, BLACK, PAWN))
    balance.leader = WHITE if (lead or pawns or white - black) > 0 else BLACK
    balance.lead, balance.forces[WHITE], balance.forces[BLACK] = abs(lead), white, black
    steps = min(max(lead, -LEVEL), LEVEL)
    balance.standing[WHITE], balance.standing[BLACK] = LEVEL + steps, LEVEL - steps


@inline
def runners_rank(pos: Position, side: int) -> int:
    return relative_rank(side, rearmost(side ^ 1, men_of(pos, side, PAWN)))


@inline
def phase_of(pos: Position) -> int:
    phase = popcount(pos.by_kind[KNIGHT] | pos.by_kind[BISHOP])
    phase += ROOK_PHASE * popcount(pos.by_kind[ROOK]) + QUEEN_PHASE * popcount(pos.by_kind[QUEEN])
    return min(phase, FULL_PHASE)


@inline
def scale_by_material(sink: Sink, pos: Position, balance: Balance) -> None:
    us, them = balance.leader, balance.leader ^ 1
    pawns, their_pawns = count_pawns(men_of(pos, us, PAWN)), count_pawns(men_of(pos, them, PAWN))
    add_scale(sink, terms.SCALE_BY_FORCES[balance.forces[us], balance.forces[them], min(pawns, MANY_PAWNS)])
    add_scale(sink, terms.SCALE_BY_LEAD[balance.forces[us], min(balance.lead, CLEAR_LEAD), min(pawns, MANY_PAWNS)])
    add_scale(sink, terms.SCALE_BY_PAWNS[has_opposite_bishops(pos), pawns, their_pawns])
    armies = army_of(pos, WHITE), army_of(pos, BLACK)
    add_scale(sink, terms.SCALE_BY_ARMIES[max(armies), min(armies)])


@inline
def count_passers(passers: int) -> int:
    return min(popcount(passers), MOST_PASSERS)


@inline
def has_both_wings(pos: Position) -> bool:
    return (pos.by_kind[PAWN] & QUEEN_SIDE != 0) & (pos.by_kind[PAWN] & ~QUEEN_SIDE != 0)


@inline
def runner_cell(pos: Position, balance: Balance) -> int:
    if not balance.lacks_pawns:
        return terms.SCALE_BY_RUNNER[0, FIRST_RANK]
    them = balance.leader ^ 1
    return terms.SCALE_BY_RUNNER[min(popcount(men_of(pos, them, PAWN)), MOST_RUNNERS), runners_rank(pos, them)]


@inline
def scale_by_structure(sink: Sink, pos: Position, maps: AttackMaps) -> None:
    balance, structure = maps.balance, maps.structure
    pieces, foremost = balance.all_pieces, structure.foremost
    pairs, passers = min(popcount(pos.by_kind[PAWN]) >> 1, FULL_PAWNS), count_passers(maps.passed)
    wings, lopsided = has_both_wings(pos), structure.lopsided_files
    add_scale(sink, terms.SCALE_BY_STRUCTURE[pieces, wings, pairs, lopsided, structure.rammed, passers])
    us = balance.leader if balance.lead else pos.side
    turn = int(us == pos.side) if balance.lead else NO_LEADER
    add_scale(sink, terms.SCALE_BY_RACE[turn, pieces, foremost[us], foremost[us ^ 1]])
    add_scale(sink, runner_cell(pos, balance))
    cell = book_endings.book_cell(pos, balance) if pieces <= book_endings.MOST_PIECES else terms.NO_CELL
    if cell != terms.NO_CELL:
        add_scale(sink, cell)


@kernel
def weigh_material(pos: Position, balance: Balance) -> None:
    """All that follows from the material key alone."""
    pick_leader(pos, balance)
    for side in range(SIDES):
        balance.piece_points[side] = piece_points(pos, side)
        balance.kinds[side] = piece_kinds(pos, side)
    balance.all_pieces = min(count_pieces(pos, WHITE) + count_pieces(pos, BLACK), MOST_PIECES)
    balance.phase = phase_of(pos)
    balance.chances = winning_chances(pos, balance.leader)
    balance.lacks_pawns = balance.chances <= SLIM_PAWNLESS_LEAD and pos.by_kind[PAWN] != 0
    if balance.lead == 0:
        balance.chances = max(balance.chances, winning_chances(pos, balance.leader ^ 1))


@inline
def settle_scale(pos: Position, balance: Balance) -> None:
    """The rest, for which it matters where the men stand."""
    scale, them = int(balance.chances), balance.leader ^ 1
    if balance.lacks_pawns and runners_rank(pos, them) >= SIXTH_RANK:
        scale = max(scale, winning_chances(pos, them))
    if balance.phase <= 2 * QUEEN_PHASE and is_known_draw(pos, balance.leader):
        scale = 0
    balance.middlegame = balance.phase * (scale if scale <= SLIM_PAWNLESS_LEAD else FULL_SCALE)
    balance.endgame = (FULL_PHASE - balance.phase) * scale
