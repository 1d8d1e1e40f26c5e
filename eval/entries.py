"""The way from Python into the compiled evaluation."""

from chess_core.constants import KING, PAWN, SIDES, SQUARES
from chess_core.makemove import complete
from chess_core.position import Position
from eval.board.attack_maps import AttackMaps
from eval.board.sinks import Tally
from eval.evaluate import evaluate
from eval.pairs.totals import MEN, Lineup, line_up, man_of, pair_table_at
from eval.themes.placement import by_enemy_king, by_own_king
from plywood_base.jit.decorators import entry
from plywood_base.jit.records import Block, Record, Table

FIRST_PAWN_SQUARE = 8  # The rows of those before it stay zero.
BY_KING = Block(0, (SIDES, SQUARES, MEN))


class Weighing(Record):
    """All that it takes to weigh one position."""

    tally: Tally
    maps: AttackMaps
    pos: Position
    lineup: Lineup


@entry
def static_score(weighing: Weighing) -> int:
    """Score the position that the bridge put in the record."""
    tally, pos = weighing.tally, weighing.pos
    complete(pos)
    if tally.pair_table:
        line_up(pair_table_at(tally.pair_table), pos, weighing.lineup)
    return evaluate(tally, pos, weighing.maps, weighing.lineup.total)


@entry
def weigh_men_by_kings(tally: Tally, out: Table[int]) -> None:
    """The square tables as pairs: for each king and each other man, the packed weights for White."""
    for king_side in range(SIDES):
        for king in range(SQUARES):
            for side in range(SIDES):
                for kind in range(KING):
                    for square in range(FIRST_PAWN_SQUARE if kind == PAWN else 0, SQUARES):
                        tally.total = 0
                        if side == king_side:
                            by_own_king(tally, side, kind, square, king)
                        else:
                            by_enemy_king(tally, side, kind, square, king)
                        out[BY_KING[king_side, king, man_of(side, kind, square)]] = tally.total
