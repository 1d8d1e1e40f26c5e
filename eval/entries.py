"""The way from Python into the compiled evaluation."""

from chess_core.constants import KING, PAWN, SIDES, SQUARES
from chess_core.makemove import complete
from chess_core.position import Position
from eval.accumulator import Accumulator, EvalState, linear_score, start
from eval.board.sinks import WeightSum, empty
from eval.pairs.totals import MEN, man_of
from eval.themes.placement import by_enemy_king, by_own_king
from plywood_base.jit.decorators import entry
from plywood_base.jit.records import Block, Record, Table

FIRST_PAWN_SQUARE = 8  # The rows of those before it stay zero.
BY_KING = Block(0, (SIDES, SQUARES, MEN))


class Scorer(Record):
    """All that it takes to score a position without a search."""

    state: EvalState
    accumulator: Accumulator


@entry
def static_scores(scorer: Scorer, positions: Table[Position], out: Table[int]) -> None:
    """The linear scores, for the side to move, of positions that the bridge has filled."""
    for index in range(len(positions)):
        pos = positions[index]
        complete(pos)
        start(scorer.state, scorer.accumulator, pos)
        out[index] = linear_score(scorer.state, scorer.accumulator, pos)


@entry
def weigh_men_by_kings(sink: WeightSum, out: Table[int]) -> None:
    """The square tables as pairs: for each king and each other man, the packed weights for White."""
    for king_side in range(SIDES):
        for king in range(SQUARES):
            for side in range(SIDES):
                for kind in range(KING):
                    for square in range(FIRST_PAWN_SQUARE if kind == PAWN else 0, SQUARES):
                        empty(sink)
                        if side == king_side:
                            by_own_king(sink, side, kind, square, king)
                        else:
                            by_enemy_king(sink, side, kind, square, king)
                        out[BY_KING[king_side, king, man_of(side, kind, square)]] = sink.total
