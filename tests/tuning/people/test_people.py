import random
import re

import chess
import chess.pgn
import pytest

from tuning.people.games import read_games
from uci_engine import Engine, Limit

from helpers import LAB, refusal, run, slow, write


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    """The weak push pawns, and the strong move pieces."""
    rng, texts = random.Random(1), []
    for number in range(240):
        board, is_weak = chess.Board(), number % 2 == 0
        while board.ply() < 20 and (moves := list(board.legal_moves)):
            liked = [move for move in moves if (board.piece_type_at(move.from_square) == chess.PAWN) == is_weak]
            board.push(rng.choice(liked or moves))
        game = chess.pgn.Game.from_board(board)
        game.headers["WhiteElo"] = game.headers["BlackElo"] = "1200" if is_weak else "2000"
        texts.append(f"{game}\n")
    return write(tmp_path_factory.mktemp("people") / "games.pgn", texts)


@slow
def test_a_model_of_ones_own_plays_as_its_people_did(games, tmp_path):
    said = run(LAB, "people", games, "--out", tmp_path).stdout
    assert (
        re.search(r"1200 to 1399 +\d+ +\d+\.\d%", said) and run(LAB, "people", games, "--out", tmp_path).stdout == said
    )
    board, pawn_moves = chess.Board("rnbqkbnr/pp3ppp/2pp4/4p3/4P3/2PP4/PP3PPP/RNBQKBNR w KQkq - 0 8"), []
    with Engine({"UCI_LimitStrength": True, "PeopleFile": str(tmp_path)}) as engine:
        for elo in (1200, 2000):
            engine.set_option("UCI_Elo", elo)
            moves = [engine.play(board, Limit(time=60)).move for _ in range(30)]
            pawn_moves.append(sum(board.piece_type_at(move.from_square) == chess.PAWN for move in moves))
    assert pawn_moves[0] >= 24 and pawn_moves[1] <= 6


def test_games_without_ratings_are_refused(tmp_path):
    assert "WhiteElo" in refusal(LAB, "people", write(tmp_path / "a.pgn", ["1. e4 e5 *"]), "--out", tmp_path / "out")


@pytest.mark.parametrize("separator", [",", ";", "\t", ", "])
def test_a_table_is_read_however_it_was_saved(separator, tmp_path):
    rows = [
        ("White_Rating", "black_rating", "moves"),
        *(("1617.0", "1342", f"e4 e5 {'Nf3 Nf6 Ng1 Ng8 ' * n}") for n in range(40)),
    ]
    found = read_games([write(tmp_path / "games.csv", map(separator.join, rows))], rated=True)
    assert len(found) == 40 and found[0] == ((1617, 1342), "e4 e5")
