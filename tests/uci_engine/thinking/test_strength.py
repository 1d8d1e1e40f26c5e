from collections import Counter

import chess
import chess.polyglot
import chess.syzygy

from uci_engine import Engine, Limit


def test_a_higher_level_beats_a_lower_one():
    points = 0
    with (
        Engine({"UCI_LimitStrength": True, "UCI_Elo": 2100}) as strong,
        Engine({"UCI_LimitStrength": True, "UCI_Elo": 900}) as weak,
    ):
        for colour in chess.COLORS * 2:
            board = chess.Board()
            while not board.is_game_over():
                board.push((strong if board.turn == colour else weak).play(board, Limit(depth=30)).move)
            points += {colour: 1, None: 0.5}.get(board.outcome().winner, 0)
    assert points >= 3


def test_the_weakest_level_gives_no_queen_away():
    board = chess.Board("rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3")
    with Engine({"UCI_LimitStrength": True, "UCI_Elo": 600}) as engine:
        assert Counter(engine.play(board, Limit(depth=9)).move.uci() for _ in range(30))["f3h4"] >= 27
