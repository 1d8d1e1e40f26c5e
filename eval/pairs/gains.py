"""What a quiet move would do to the pair total, before it is played.

A side's `prospects` say what each of its kinds would be worth on each square, beside the men now on the board. They are
the sum of those men's rows, so from one position to the next only the rows of the men that differ are needed.
"""

from typing import Annotated

from chess_core.attacks import king_attacks
from chess_core.bitboards import QUEEN_SIDE, contains, without_lowest
from chess_core.constants import BLACK, KINDS, KING, SIDES, SQUARES, WHITE
from chess_core.moves import origin_of, target_of
from chess_core.position import Position, king_square, occupied
from eval.pairs.totals import CELL_SHIFT, LAYOUTS, PAIRS, PairTable, man_of, man_on, orientation
from eval.terms import EIGHTHS
from eval.themes.scale import FULL_PHASE, phase_of
from plywood_base.jit.decorators import disjoint, inline
from plywood_base.jit.intrinsics import lowest_bit
from plywood_base.jit.records import Int32, LineRecord, Record, Table
from plywood_base.jit.vectors import loader, nonzero_lanes, store

OWN_MEN = KINDS * SQUARES
MIRRORINGS = 2
FACTOR_BITS = 12

load_board = loader(SQUARES)


class Prospects(LineRecord):
    cells: Annotated[Table[Int32], OWN_MEN]  # Sums that overflow wrap around, and come back.
    worths: Annotated[Table[Int32], OWN_MEN]  # The same, tapered, in centipawns for the side.
    pos: Position  # The one that they were last made for.
    layout: int
    mirror: int


class AllProspects(Record):
    """One for each way that a side can see the board, since a change of view would renew all rows."""

    views: Annotated[Table[Prospects], SIDES, LAYOUTS, MIRRORINGS]


@inline
def add_rows(table: PairTable, prospects: Prospects, pos: Position, side: int, men: int, sign: int) -> None:
    while men:
        row = PAIRS[prospects.layout, man_on(pos, lowest_bit(men), prospects.mirror), side * OWN_MEN]
        for start in range(0, OWN_MEN, SQUARES):
            cells = load_board(table.cells, row + start) * sign
            store(prospects.cells, start, load_board(prospects.cells, start) + cells)
        men = without_lowest(men)


@inline
def changed_squares(pos: Position, earlier: Position) -> int:
    other_kind = nonzero_lanes(load_board(pos.kind_on, 0) - load_board(earlier.kind_on, 0))
    return other_kind | pos.by_side[WHITE] ^ earlier.by_side[WHITE] | pos.by_side[BLACK] ^ earlier.by_side[BLACK]


@inline
def taper(prospects: Prospects, pos: Position) -> None:
    per_phase = (1 if pos.side == WHITE else -1) * ((1 << FACTOR_BITS) // (FULL_PHASE * EIGHTHS))
    middlegame_factor, endgame_factor = per_phase * phase_of(pos), per_phase * (FULL_PHASE - phase_of(pos))
    for start in range(0, OWN_MEN, SQUARES):
        cells = load_board(prospects.cells, start)
        middlegame, endgame = cells << CELL_SHIFT >> CELL_SHIFT, cells >> CELL_SHIFT
        store(prospects.worths, start, (middlegame * middlegame_factor + endgame * endgame_factor) >> FACTOR_BITS)


@inline
def level_other_wing(prospects: Prospects, pos: Position) -> None:
    """A king who crosses the middle changes the view, so the table cannot tell his gain."""
    king = king_square(pos, pos.side)
    worth = prospects.worths[man_of(WHITE, KING, king ^ prospects.mirror)]
    other_wing = ~QUEEN_SIDE if contains(QUEEN_SIDE, king) else QUEEN_SIDE
    targets = (king_attacks(king) | pos.castling & pos.by_side[pos.side]) & other_wing
    while targets:
        prospects.worths[man_of(WHITE, KING, lowest_bit(targets) ^ prospects.mirror)] = worth
        targets = without_lowest(targets)


@disjoint
def update_prospects(table: PairTable, prospects: Prospects, pos: Position) -> None:
    prospects.layout, prospects.mirror = orientation(pos)
    changed = changed_squares(pos, prospects.pos)
    add_rows(table, prospects, prospects.pos, pos.side, changed & occupied(prospects.pos), -1)
    add_rows(table, prospects, pos, pos.side, changed & occupied(pos), 1)
    prospects.pos = pos
    taper(prospects, pos)
    level_other_wing(prospects, pos)


@inline
def prospects_for(everything: AllProspects, pos: Position) -> Prospects:
    layout, mirror = orientation(pos)
    return everything.views[pos.side, layout, int(mirror != 0)]


@inline
def quiet_gain(table: PairTable, prospects: Prospects, pos: Position, move: int) -> int:
    """Centipawns for the mover. On his new square he is paired with himself on the old one, which is taken back."""
    kind, mirror = pos.kind_on[origin_of(move)], prospects.mirror
    origin, target = origin_of(move) ^ mirror, target_of(move) ^ mirror
    change = prospects.worths[man_of(WHITE, kind, target)] - prospects.worths[man_of(WHITE, kind, origin)]
    return change - table.twins[prospects.layout, man_of(pos.side, kind, origin), target]
