"""What is said of a good move, in positions that any search sees through."""

import chess
import chess.pgn

from coach.review.judging.judge import Judge
from coach.review.judging.review import Reviewer
from coach.review.reasons.claims import Rescue
from uci_engine import Engine, Limit


def test_a_perpetual_check_is_praised_once():
    moves = "Qg5+ Kh8 Qf6+ Kg8 Qg5+ Kh8 Qf6+ Kg8"
    board = chess.Board("r4rk1/1pqb1p1p/p2p1Q2/8/3pP3/6P1/PPP3BP/R5K1 w - - 1 23")
    for san in moves.split():
        board.push_san(san)
    game = chess.pgn.Game.from_board(board)
    with Engine() as engine:
        findings = list(Reviewer(engine, Limit(nodes=8000)).review(game, [chess.WHITE]))
    assert sum(finding.praise is not None for finding in findings) == 1


def test_a_poisoned_pawn_is_not_saved():
    def point(fen):
        with Engine() as engine:
            judge = Judge(engine, Limit(nodes=8000))
            board = chess.Board(fen)
            return judge.point(judge.finder.best(board, judge.limit, [board.parse_san("b5")]))

    assert isinstance(point("4r1k1/1p3ppp/p7/8/8/7P/5PP1/1R4K1 b - - 0 1"), Rescue)
    assert point("4r1k1/1p3ppp/p7/8/8/8/5PPP/1R4K1 b - - 0 1") is None  # Rxb7 would allow Re1#.
