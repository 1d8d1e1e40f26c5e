import random
import re

import chess
import chess.pgn
import numpy as np
import pytest

from eval.weights.file import weights_fingerprint
from eval.weights.sources import load_weights
from tuning.people import run as people_run
from tuning.people.games import RatedGame, playable, read_games
from tuning.runs.workers import WorkerConfig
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
    assert len(found) == 40 and found[0] == RatedGame((1617, 1342), "e4 e5")


FILLERS = [f"e4 e5 {'Nf3 Nf6 Ng1 Ng8 ' * n}" for n in range(1, 40)]


def test_a_faulty_row_is_named_and_costs_no_other(tmp_path, capsys):
    rows = [
        "white_rating,black_rating,moves",
        "1500,1500,e4 e5 Sf3",
        '1500,1500,"d4 d5',
        "1500,1500,a2a4 b7b5 a4b5 c8b7 b5b6 e7e6 b6a7 f8e7 a7b8q g8f6 g1f3 e8g8",
        '1500,1500,"1. c4 c5',
        '2. Nc3 1-0"',
        "1500,1500,e4,e5",
        "1500,1500,e4 e5 Ke3 Ke7",
        *(f'1500,1500,"{moves}"' for moves in FILLERS),
    ]
    promotion, wrapped, *others = playable(read_games([write(tmp_path / "games.csv", rows)], rated=True))
    assert len(list(promotion.plies())) == 12 and wrapped.moves == "c4 c5 Nc3" and len(others) == len(FILLERS)
    said = capsys.readouterr().err
    for fault in ("2: cannot read 'Sf3'", "3: a quote is never closed", "7: it has 4 columns", "8: illegal san: 'Ke3'"):
        assert f"games.csv:{fault}" in said
    assert "3 unreadable" in said and "1 with an illegal move" in said


def test_bots_and_faulty_games_are_left_out_and_counted(tmp_path, capsys):
    def game(moves, tag=""):
        return f'[WhiteElo "1500"]\n[BlackElo "1500"]\n{tag}\n\n{moves} *\n'

    texts = [game("d4", '[WhiteTitle "BOT"]'), game("c4", '[BlackTitle "BOT"]'), game("b3", '[BlackTitle "GM"]')]
    texts += [game("e4 e5 Sf3"), game("e4 (d4"), game("a3", '[Variant "Atomic"]'), *map(game, FILLERS)]
    found = read_games([write(tmp_path / "games.pgn", texts)], rated=True)
    assert found[0].moves == "b3" and len(found) == 1 + len(FILLERS)
    assert "2 played by a bot, 2 unreadable, 1 not from the usual start" in capsys.readouterr().err


def test_examples_of_other_weights_are_made_again(tmp_path):
    (task,) = people_run._tasks("training", [RatedGame((1500, 1500), "e4 e5 Nf3 Nc6 Bb5 a6")], 1)

    def static_scores():
        return people_run._examples([task], tmp_path, WorkerConfig(1), "").choices["static"].tolist()

    right = static_scores()
    with np.load(tmp_path / task.name) as archive:
        stored = dict(archive)
    stored["choices"]["static"] = 7
    np.savez(tmp_path / task.name, **stored)
    assert set(static_scores()) == {7}
    np.savez(tmp_path / task.name, **stored | {"weights": weights_fingerprint(load_weights("classic"))})
    assert static_scores() == right
