import pickle

import chess
import pytest

from helpers import shared


@pytest.mark.parametrize(
    ("fen", "words"),
    [
        ("7k/5Q2/6K1/8/8/8/8/8 b", "Black is stalemated"),
        ("R5k1/5ppp/8/8/8/8/8/4K3 b", "Black is checkmated"),
        ("6k1/5ppp/8/8/8/8/qq6/3R3K w", "White mates in one: 1. Rd8#"),
        ("r3k3/pp5p/8/3N4/8/8/PP5P/4K3 w", "a tactic outweighs that: after 1. Nc7+"),
        ("4k3/pp5p/8/8/8/8/PP5P/R3K3 w", "White is winning"),
    ],
)
def test_the_summary_says(engine, fen, words):
    assert words in engine.evaluate(chess.Board(fen)).summary


def test_a_quiet_position_has_a_verdict_and_reasons_but_no_tactic(engine):
    evaluation = engine.evaluate(chess.Board("r3r1k1/pppR1ppp/8/8/8/7P/PPP2PP1/5RK1 b"))
    assert f"{evaluation.total / 100:.2f} pawns" in evaluation.summary and "short search" not in evaluation.summary
    assert "a rook on the seventh rank, on d7" in evaluation.summary.partition("In Black's favour")[0]
    assert pickle.loads(pickle.dumps(evaluation)).concepts == evaluation.concepts


def values(evaluation, key, square):
    return [one.value for one in evaluation.concepts if one.key == key and square in one.squares]


def test_the_shared_cases(engine):
    boards = [chess.Board.from_epd(line)[0] for line in shared("cases/concepts.epd").read_text().splitlines()]
    isolated, outpost, hole, ending, seventh, gambit, mate = map(engine.evaluate, boards)
    assert values(isolated, "isolated", "d4")[0] < 0 < values(hole, "backward", "d6")[0]
    assert "outpost for the knight on d5" in outpost.summary and "outpost for the knight on d5" in hole.summary
    assert "outside passed pawn on a4" in ending.summary and "attack" not in repr(ending.concepts)
    assert "seventh rank" in seventh.summary and "lead in development" in gambit.summary
    assert "checkmated" in mate.summary and not mate.concepts
