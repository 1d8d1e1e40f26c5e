import json

import chess
import numpy as np
import pytest

from chess_core.bridge import fill_position
from plywood_base.jit.records import allocate, mirror
from uci_engine import Engine, InputError, Limit
from uci_engine.search.bets import tables
from uci_engine.search.bets.file import even_bets, load_bets, save_bets, shipped_bets

from helpers import random_games
from probes import Surveyed, take_survey


def surveyed(board):
    record = allocate(Surveyed)
    fill_position(mirror(record).pos, board)
    take_survey(record)
    return record


def squares(bits):
    return chess.SquareSet(int(bits) & chess.BB_ALL)


def test_the_survey_agrees_with_python_chess_on_attacks_and_checks():
    checks = 0
    for board in (board for number, board in enumerate(random_games(seed=7, count=8)) if number % 5 == 0):
        found = surveyed(board)
        for control, side in ((found.theirs, not board.turn), (found.survey.own, board.turn)):
            counts = [len(board.attackers(side, square)) for square in chess.SQUARES]
            assert squares(control.once) == chess.SquareSet(square for square in chess.SQUARES if counts[square])
            assert all(square in squares(control.twice) for square in chess.SQUARES if counts[square] > 1)
            assert all(square in squares(control.thrice) for square in chess.SQUARES if counts[square] > 2)
        for move in board.legal_moves:
            kind = board.piece_type_at(move.from_square) - 1
            if move.to_square in squares(found.survey.arrivals[kind, tables.CHECKS]) and not move.promotion:
                assert board.gives_check(move), (board.fen(), move)
                checks += 1
    assert checks > 100


@pytest.mark.parametrize(
    "fen, san, arrival",
    [
        ("4k3/8/8/8/8/8/8/R3K3 w", "Ra2", ("none", "free")),
        ("4k3/8/1p6/8/8/8/8/R3K3 w", "Ra5", ("none", "lost")),
        ("3rk3/8/8/8/8/8/8/R3K3 w", "Rd1", ("none", "held")),
        ("3rk3/3r4/8/8/8/8/8/R3K3 w", "Rd1", ("none", "outnumbered")),
        ("4k3/8/8/8/8/8/8/R3K3 w", "Ra8+", ("check", "free")),
        ("4k3/7n/8/8/8/8/8/R3K3 w", "Ra7", ("threat", "free")),
        ("r3k3/8/8/3N4/8/8/8/4K3 w", "Nc7+", ("both", "free")),
    ],
)
def test_what_a_square_is_to_a_man_who_goes_there(fen, san, arrival):
    board = chess.Board(fen)
    move = board.parse_san(san)
    bits = surveyed(board).survey.arrivals[board.piece_type_at(move.from_square) - 1]
    index = sum((move.to_square in squares(mask)) << place for place, mask in enumerate(bits))
    assert tables.ARRIVAL.labels[index] == arrival


def test_the_dearest_hanging_man_is_left_hanging_unless_he_moves():
    survey = surveyed(chess.Board("4k3/8/1b6/8/p7/1N6/8/4K1R1 w")).survey
    assert squares(survey.departures[tables.HANGING]) == chess.SquareSet([chess.B3, chess.G1])
    assert squares(survey.dearest) == chess.SquareSet([chess.G1])
    assert survey.left_hanging.tolist() == [tables.A_MAJOR, tables.A_MINOR]


def test_a_bets_file_is_in_force_until_it_is_unset(tmp_path):
    def nodes(engine):
        engine.new_game()
        return engine.play(chess.Board(), Limit(depth=6)).lines[0].nodes

    save_bets(tmp_path / "bets.json", even_bets())  # Even odds prune nothing.
    with Engine() as engine:
        usual = nodes(engine)
        engine.set_option("BetsFile", tmp_path)
        assert nodes(engine) > 3 * usual
        engine.set_option("BetsFile", "")
        assert nodes(engine) == usual


@pytest.mark.parametrize(
    "spoil, complaint",
    [
        (lambda content: content.update(version=2), "later version"),
        (lambda content: content["bets"]["move"].pop("quiet_hope"), "needs a table quiet_hope"),
        (lambda content: content["bets"]["move"]["hash"]["weights"].append(0), "needs a table hash"),
        (lambda content: content["bets"]["move"]["hash"].update(mean=10**30), "small numbers"),
    ],
)
def test_a_spoilt_bets_file_is_refused(tmp_path, spoil, complaint):
    path = tmp_path / "mine.json"
    save_bets(path, shipped_bets(True))
    assert np.array_equal(load_bets(path), shipped_bets(True))
    content = json.loads(path.read_text())
    spoil(content)
    path.write_text(json.dumps(content))
    with pytest.raises(InputError, match=complaint):
        load_bets(path)
