from collections import Counter

import chess
import chess.polyglot
import chess.syzygy
import pytest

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


def test_skill_levels_rise_to_full_strength_and_yield_to_an_elo(engine):
    def nodes():
        engine.new_game()
        return engine.play(chess.Board(), Limit(nodes=30_000)).lines[-1].nodes

    counts = [engine.set_option("Skill Level", level) or nodes() for level in (20, 19, 16, 13)]
    assert counts == sorted(set(counts), reverse=True) and counts[0] >= 30_000
    engine.set_option("UCI_LimitStrength", True)
    engine.set_option("UCI_Elo", 3900)
    assert nodes() == counts[0]


@pytest.mark.parametrize("board", [chess.Board("7k/8/8/8/8/8/8/KN6 w"), chess.Board("kn6/8/8/8/8/8/8/7K b")])
def test_contempt_is_the_players_own_and_is_off_in_analysis(engine, board):
    engine.set_option("Contempt", 40)
    assert engine.play(board, Limit(depth=4)).score.relative.score() == -40
    assert engine.analyse(board, Limit(depth=4)).wait().score.relative.score() == 0
    engine.set_option("UCI_AnalyseMode", True)
    assert engine.play(board, Limit(depth=4)).score.relative.score() == 0
