import chess
import numpy as np

from chess_core.bridge import encode_move, fill_position
from chess_core.position import Position
from eval.board.phases import unpack
from eval.pairs.gains import AllProspects
from eval.pairs.totals import CELL_SHIFT, PAIRS
from eval.terms import EIGHTHS
from eval.weights.packing import PackedWeights
from eval.weights.sources import load_weights
from plywood_base.jit.records import allocate, mirror, view

from helpers import random_games
from probes import gains_of

PHASE = {chess.KNIGHT: 1, chess.BISHOP: 1, chess.ROOK: 2, chess.QUEEN: 4}


def pair_total(cells, board):
    """Centipawns for White, summed afresh."""
    flip = 7 * (chess.square_file(board.king(chess.WHITE)) < 4)
    layout = int(chess.square_file(board.king(chess.BLACK) ^ flip) < 4)
    pieces = board.piece_map()
    men = [((not man.color) * 6 + man.piece_type - 1) * 64 + (square ^ flip) for square, man in pieces.items()]
    middlegame, endgame = np.tril(cells[layout][np.ix_(men, men)].transpose(2, 0, 1), -1).sum((1, 2))
    phase = min(sum(PHASE.get(man.piece_type, 0) for man in pieces.values()), 24)
    return (middlegame * phase + endgame * (24 - phase)) / 24 / EIGHTHS


def gains(packed, prospects, board, moves):
    pos, found = allocate(Position), np.zeros(len(moves), np.int64)
    fill_position(mirror(pos), board)
    gains_of(packed._pairs, prospects, pos, np.array([encode_move(board, move) for move in moves], np.int16), found)
    return found


def is_plain(board, move):
    crosses = board.king(board.turn) == move.from_square and (move.from_square ^ move.to_square) & 4
    return not (board.is_capture(move) or board.is_castling(move) or move.promotion or crosses)


def test_a_gain_is_close_to_the_change_in_the_pair_total():
    packed, prospects, foreseen, actual = PackedWeights(load_weights("default")), allocate(AllProspects), [], []
    cells = unpack(view(packed._pairs.cells).reshape(PAIRS.shape), CELL_SHIFT)
    for board in (board for number, board in enumerate(random_games(seed=5, count=6)) if number % 9 == 0):
        moves = [move for move in board.legal_moves if is_plain(board, move)][::3]
        foreseen += list(gains(packed, prospects, board, moves))
        before, sign = pair_total(cells, board), 1 if board.turn else -1
        for move in moves:
            after = board.copy(stack=False)
            after.push(move)
            actual.append(sign * (pair_total(cells, after) - before))
    errors = np.abs(np.array(foreseen) - actual)
    assert len(errors) > 300 and np.std(actual) > 20
    assert np.median(errors) < 2.5 and np.percentile(errors, 95) < 12


def test_gains_do_not_depend_on_the_positions_that_came_before():
    packed, used = PackedWeights(load_weights("default")), allocate(AllProspects)
    for number, board in enumerate(random_games(seed=6, count=6)):
        moves = [move for move in board.legal_moves if not board.is_capture(move)]
        found = gains(packed, used, board, moves)
        if number % 10 == 0:
            assert found.tolist() == gains(packed, allocate(AllProspects), board, moves).tolist(), board.fen()
