"""The material once the exchanges on the whole board are over: a search of captures, at 1/3/3/5/9."""

from typing import NamedTuple

import chess

from chess_core.facts.attacks import after, points_taken, worth
from chess_core.facts.material import points_ahead

MOST_PLIES, PLAIN_PLIES = 8, 6
BEYOND_ALL = 1000  # More points than a board can hold.


class Exchanges(NamedTuple):
    gain: int  # For the side to move.
    moves: list[chess.Move]


def _captures(board: chess.Board, promoting: chess.Bitboard) -> list[chess.Move]:
    """With the promotions to a queen on these squares, and the largest prize first."""
    promotions = board.generate_legal_moves(board.pawns, promoting & ~board.occupied)
    moves = [move for move in (*board.generate_legal_captures(), *promotions) if move.promotion in (None, chess.QUEEN)]
    return sorted(moves, key=lambda move: (-points_taken(board, move), worth(board, move.from_square)))


def _search(board: chess.Board, alpha: int, beta: int, plies: int, promoting: chess.Bitboard) -> Exchanges:
    if plies == 0 or board.is_checkmate():
        return Exchanges(0, [])
    if board.is_check():
        best = Exchanges(-BEYOND_ALL, [])
        moves = sorted(board.legal_moves, key=lambda move: -points_taken(board, move))
    else:
        best = Exchanges(0, [])
        moves = _captures(board, promoting) if beta > 0 else []
    for move in moves:
        alpha = max(alpha, best.gain)
        if alpha >= beta:
            break
        taken = points_taken(board, move)
        if taken <= alpha and not board.is_check():  # The opponent may simply stop.
            break
        reply = _search(after(board, move), taken - beta, taken - alpha, plies - 1, promoting)
        if taken - reply.gain > best.gain:
            best = Exchanges(taken - reply.gain, [move, *reply.moves])
    return best


def exchanges(board: chess.Board) -> Exchanges:
    """The captures that both sides do best to make from here. Either may stop, unless it is in check.

    A capture that loses on its own square counts too, as it may draw a defender away.
    """
    return _search(board, -BEYOND_ALL, BEYOND_ALL, MOST_PLIES, chess.BB_BACKRANKS)


def most_at_stake(board: chess.Board) -> int:
    """What the side to move wins by `exchanges`, or seems to win by a shorter count of captures alone.

    A capture may fail only to a promotion or to a late blow. A player still sees it as pending.
    """
    return max(exchanges(board).gain, _search(board, -BEYOND_ALL, BEYOND_ALL, PLAIN_PLIES, chess.BB_EMPTY).gain)


def settled_lead(board: chess.Board, side: chess.Color) -> int:
    """The points by which a side leads once the exchanges are over."""
    gain = exchanges(board).gain
    return points_ahead(board, side) + (gain if board.turn == side else -gain)
