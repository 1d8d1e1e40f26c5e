"""Material at 1/3/3/5/9, on python-chess's boards."""

import chess

from chess_core.constants import PIECE_POINTS


def points(piece_type: int | None) -> int:
    return PIECE_POINTS[piece_type - 1] if piece_type else 0


def points_of(board: chess.Board, side: chess.Color) -> int:
    return sum(points(kind) * board.pieces_mask(kind, side).bit_count() for kind in chess.PIECE_TYPES)


def points_ahead(board: chess.Board, side: chess.Color) -> int:
    return points_of(board, side) - points_of(board, not side)


def piece_points_of(board: chess.Board, side: chess.Color) -> int:
    return points_of(board, side) - len(board.pieces(chess.PAWN, side))
