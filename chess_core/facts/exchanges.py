"""The material once the exchanges on the whole board are over: a search of captures, at 1/3/3/5/9."""

from typing import NamedTuple

import chess

from chess_core.facts.attacks import after, points_taken, worth
from chess_core.facts.material import points_ahead

MOST_PLIES = 8
BEYOND_ALL = 1000  # More points than a board can hold.


class Exchanges(NamedTuple):
    gain: int  # For the side to move.
    moves: list[chess.Move]


def _captures(board: chess.Board) -> list[chess.Move]:
    """With promotions to a queen, and the largest prize first."""
    promotions = board.generate_legal_moves(board.pawns, chess.BB_BACKRANKS & ~board.occupied)
    moves = [move for move in (*board.generate_legal_captures(), *promotions) if move.promotion in (None, chess.QUEEN)]
    return sorted(moves, key=lambda move: (-points_taken(board, move), worth(board, move.from_square)))


def _search(board: chess.Board, alpha: int, beta: int, plies: int) -> Exchanges:
    if plies == 0 or board.is_checkmate():
        return Exchanges(0, [])
    if board.is_check():
        best = Exchanges(-BEYOND_ALL, [])
        moves = sorted(board.legal_moves, key=lambda move: -points_taken(board, move))
    else:
        best = Exchanges(0, [])
        moves = _captures(board) if beta > 0 else []
    for move in moves:
        alpha = max(alpha, best.gain)
        if alpha >= beta:
            break
        taken = points_taken(board, move)
        if taken <= alpha and not board.is_check():  # The opponent may simply stop.
            break
        reply = _search(after(board, move), taken - beta, taken - alpha, plies - 1)
        if taken - reply.gain > best.gain:
            best = Exchanges(taken - reply.gain, [move, *reply.moves])
    return best


def exchanges(board: chess.Board) -> Exchanges:
    """The captures that both sides do best to make from here. Either may stop, unless it is in check.

    A capture that loses on its own square counts too, as it may draw a defender away.
    """
    return _search(board, -BEYOND_ALL, BEYOND_ALL, MOST_PLIES)


def settled_lead(board: chess.Board, side: chess.Color) -> int:
    """The points by which a side leads once the exchanges are over."""
    gain = exchanges(board).gain
    return points_ahead(board, side) + (gain if board.turn == side else -gain)
