import random

import chess
import numpy as np
import pytest

from chess_core.bridge import encode_move
from plywood_base.jit.records import allocate, dtype_of
from uci_engine.people.model import shipped_model
from uci_engine.people.records import Choice
from uci_engine.people.scoring import _situation
from uci_engine.people.softmax import MoveCells, find_chances
from uci_engine.people.tables import TABLE_COUNT, TABLES
from uci_engine.thinking.build import PEOPLE_BUILD

TABLE_OF_CELL = np.repeat(np.arange(TABLE_COUNT), [table.size for table in TABLES.values()])


def mirrored(move):
    return chess.Move(chess.square_mirror(move.from_square), chess.square_mirror(move.to_square), move.promotion)


def choices_of(board, moves, scores):
    choices = np.zeros(len(moves), dtype_of(Choice))
    choices["move"] = [encode_move(board, move) for move in moves]
    choices["static"], choices["quiet"], choices["shallow"], choices["deep"] = scores
    return choices


def cells_of(board, moves, scores):
    listed, situation = allocate(MoveCells), _situation(board, 1500, len(moves))
    find_chances(listed, situation, choices_of(board, moves, scores), shipped_model().weights, np.zeros(len(moves)))
    return listed["cells"][: len(moves)].copy()


@pytest.mark.parametrize("seed", range(4))
def test_a_move_has_one_cell_in_each_table_and_the_same_for_both_colours(seed):
    PEOPLE_BUILD.load()
    rng, board, twin = random.Random(seed), chess.Board(), chess.Board().mirror()
    while board.ply() < 200 and (moves := list(board.legal_moves)):
        scores = np.random.default_rng(board.ply()).integers(-900, 900, (4, len(moves)))
        cells = cells_of(board, moves, scores)
        assert (np.sort(TABLE_OF_CELL[cells]) == np.arange(TABLE_COUNT)).all()
        twin.fullmove_number = board.fullmove_number
        assert (cells == cells_of(twin, list(map(mirrored, moves)), scores)).all(), board.fen()
        move = rng.choice(moves)
        board.push(move)
        twin.push(mirrored(move))


# The opening, a recapture, a mate threat, and a race of passed pawns, with release 4's three likeliest moves.
PINNED = [
    (chess.STARTING_FEN, "e4 c5 Nf3", {"e6": 0.3366267006, "Nc6": 0.2122998605, "d6": 0.1048050062}),
    (
        chess.STARTING_FEN,
        "d4 d5 c4 e6 Nc3 Nf6 Bg5 Be7 e3 O-O Bxf6",
        {"Bxf6": 0.8859326226, "gxf6": 0.0273952742, "dxc4": 0.0109599131},
    ),
    (
        "r1b2rk1/pp2qppp/2n1p3/3pP3/3P4/3B1N2/PP3PPP/R2Q1RK1 w - - 0 14",
        "Ng5 a6 Qh5",
        {"h6": 0.2364561028, "g6": 0.1804294878, "Bd7": 0.0984877752},
    ),
    (
        "8/5pk1/6p1/P6p/2p4P/r5P1/5PK1/3R4 w - - 0 41",
        "Rd7 c3",
        {"Ra7": 0.1524450082, "Rc7": 0.1376446746, "Rxf7+": 0.0907771043},
    ),
]


@pytest.mark.parametrize(("fen", "moves", "expected"), PINNED)
def test_the_chances_for_given_scores_are_those_of_release_4(fen, moves, expected):
    PEOPLE_BUILD.load()
    board = chess.Board(fen)
    for san in moves.split():
        board.push_san(san)
    legal = sorted(board.legal_moves, key=chess.Move.uci)
    scores = [[(index * step) % 101 for index in range(len(legal))] for step in (7, 13, 29, 31)]
    chances = shipped_model().chances(_situation(board, 1700, len(legal)), choices_of(board, legal, scores))
    likeliest = {board.san(legal[index]): chances[index] for index in np.argsort(-chances)[:3]}
    assert likeliest == pytest.approx(expected, abs=1e-9)
