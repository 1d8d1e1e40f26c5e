import random

import chess
import numpy as np
import pytest

from chess_core.bridge import encode_move
from plywood_base.jit.records import allocate, dtype_of
from uci_engine.people.model import shipped_model
from uci_engine.people.records import Choice
from uci_engine.people.scoring import _situation
from uci_engine.people.softmax import Candidates, find_chances
from uci_engine.people.tables import TABLE_COUNT, TABLES
from uci_engine.thinking.build import PEOPLE_BUILD

TABLE_OF_CELL = np.repeat(np.arange(TABLE_COUNT), [table.size for table in TABLES.values()])


def mirrored(move):
    return chess.Move(chess.square_mirror(move.from_square), chess.square_mirror(move.to_square), move.promotion)


def cells_of(board, moves, scores):
    choices, candidates = np.zeros(len(moves), dtype_of(Choice)), allocate(Candidates)
    choices["move"] = [encode_move(board, move) for move in moves]
    choices["static"], choices["quiet"], choices["shallow"], choices["deep"] = scores
    situation = _situation(board, 1500, len(moves))
    find_chances(candidates, situation, choices, shipped_model().weights, np.zeros(len(moves)))
    return candidates["cells"][: len(moves)].copy()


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
