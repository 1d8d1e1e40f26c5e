"""Replaying a line, and counting its men."""

from collections.abc import Iterable
from itertools import pairwise

import chess

POINTS = {"pawn": 1, "knight": 3, "bishop": 3, "rook": 5, "queen": 9, "king": 100}
CAPTURE_PLIES = 6


def replayed(board: chess.Board, line: Iterable[str]) -> list[chess.Board]:
    """The board before each move, and after the last. An illegal move raises `ValueError`."""
    boards = [board]
    for move in line:
        boards.append(boards[-1].copy())
        boards[-1].push_uci(move)
    return boards


def passed(board: chess.Board) -> chess.Board:
    return replayed(board, ["0000"])[-1]


def name_at(board: chess.Board, square: chess.Square) -> str | None:
    kind = board.piece_type_at(square)
    return chess.piece_name(kind) if kind else None


def points_at(board: chess.Board, square: chess.Square) -> int:
    return POINTS.get(name_at(board, square) or "", 0)


def lead(board: chess.Board, side: chess.Color) -> int:
    own, other = (chess.SquareSet(board.occupied_co[colour]) for colour in (side, not side))
    return sum(points_at(board, square) for square in own) - sum(points_at(board, square) for square in other)


def _prize(board: chess.Board, move: chess.Move) -> int:
    promotion = POINTS[chess.piece_name(move.promotion)] - 1 if move.promotion else 0
    return promotion + (1 if board.is_en_passant(move) else points_at(board, move.to_square))


def _captures_win(board: chess.Board, squares: chess.Bitboard, low: int, high: int, plies: int) -> int:
    if plies == 0 or board.is_checkmate():
        return 0
    must_answer = board.is_check() and squares == chess.BB_ALL
    moves = board.legal_moves if must_answer else board.generate_legal_captures(to_mask=squares)
    best = -POINTS["king"] if must_answer else 0
    for move in sorted(moves, key=lambda move: (-_prize(board, move), points_at(board, move.from_square))):
        prize, low = _prize(board, move), max(low, best)
        if low >= high or (prize <= low and not must_answer):
            break
        board.push(move)
        best = max(best, prize - _captures_win(board, squares, prize - high, prize - low, plies - 1))
        board.pop()
    return best


def captures_win(board: chess.Board, squares: chess.Bitboard = chess.BB_ALL) -> int:
    """The points that the side to move wins if both sides go on capturing on these squares, or stop."""
    plies = CAPTURE_PLIES if squares == chess.BB_ALL else len(board.piece_map())  # One square is counted to the end.
    return _captures_win(board.copy(stack=False), squares, -POINTS["king"], POINTS["king"], plies)


def hangs(board: chess.Board, square: chess.Square) -> bool:
    """Whoever is to move."""
    board = passed(board) if board.color_at(square) == board.turn else board
    return captures_win(board, chess.BB_SQUARES[square]) > 0


def calm_gains(boards: list[chess.Board], side: chess.Color) -> list[int]:
    """What a side has gained at each place of a line where no check stands and no capture follows."""
    calm = []
    for board, following in pairwise(boards[1:]):
        if not board.is_check() and lead(board, side) == lead(following, side):
            calm.append(lead(board, side) - lead(boards[0], side))
    return calm
