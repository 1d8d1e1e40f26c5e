"""`Evaluation.summary`, and the sentences that other rooms ask for."""

import json
import pickle

import chess

from coach.explain.position import explain_in_sentences
from uci_engine import Engine

from helpers import PLYWOOD, run, shared

SEVENTH_RANK = "r3r1k1/pppR1ppp/8/8/8/7P/PPP2PP1/5RK1 b - - 0 1"


def test_the_summary_is_that_of_the_command_and_outlives_its_engine():
    with Engine({"UCI_LimitStrength": True, "UCI_Elo": 800}) as engine:
        evaluation = engine.evaluate(chess.Board(SEVENTH_RANK))
    copy = pickle.loads(pickle.dumps(evaluation))
    printed = json.loads(run(PLYWOOD, "explain", SEVENTH_RANK, "--json").stdout)
    assert copy.summary == printed["summary"] == " ".join(claim["text"] for claim in printed["claims"])
    assert [concept.name for concept in copy.concepts] == [concept["name"] for concept in printed["concepts"]]


def test_a_busy_engine_explains_too(engine):
    board = chess.Board("6k1/5ppp/8/8/8/8/qq6/3R3K w")
    with engine.analyse(chess.Board()):
        sentences = explain_in_sentences(engine, board)
    assert sentences == ["White has mate in one.", "White's best move is Rd8#, which is checkmate."]


def test_a_repetition_in_the_game_counts(engine):
    board = chess.Board()
    for move in 2 * ["Nf3", "Nf6", "Ng1", "Ng8"]:
        board.push_san(move)
    assert engine.evaluate(board).summary == "The game is a draw by rule: this position has occurred three times."


def test_the_shared_cases(engine):
    def value(evaluation, key, square):
        return sum(seen.value for seen in evaluation.concepts if seen.key == key and square in seen.squares)

    boards = [chess.Board.from_epd(line)[0] for line in shared("cases/concepts.epd").read_text().splitlines()]
    isolated, outpost, hole, ending, seventh, gambit, mate = map(engine.evaluate, boards)
    assert value(isolated, "isolated", "d4") < 0 < value(hole, "backward", "d6")
    assert "White's knight has an outpost on d5" in outpost.summary and value(hole, "outpost", "d5") > 0
    assert value(ending, "outside_passed", "a4") > 0 and "attackers" not in [seen.key for seen in ending.concepts]
    assert value(seventh, "seventh_rank", "c7") > 0 and "White has a lead in development" in gambit.summary
    assert mate.summary == "Black is checkmated, so the game is over." and not mate.concepts
