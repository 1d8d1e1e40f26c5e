"""Sets of squares, as White sees the board."""

import chess
from chess import Bitboard

OUR_HALF = chess.BB_RANK_1 | chess.BB_RANK_2 | chess.BB_RANK_3 | chess.BB_RANK_4
ONE_TWO_AND_FOUR_RANKS = (8, 16, 32)  # As shifts.


def beside(squares: Bitboard) -> Bitboard:
    return chess.shift_left(squares) | chess.shift_right(squares)


def ahead(squares: Bitboard) -> Bitboard:
    squares = chess.shift_up(squares)
    for shift in ONE_TWO_AND_FOUR_RANKS:
        squares |= squares << shift
    return squares & chess.BB_ALL


def behind(squares: Bitboard) -> Bitboard:
    return chess.flip_vertical(ahead(chess.flip_vertical(squares)))


def file_of(square: chess.Square) -> Bitboard:
    return chess.BB_FILES[chess.square_file(square)]


def island_count(pawns: Bitboard) -> int:
    files = behind(pawns) & chess.BB_RANK_1
    leftmost_files = files & ~chess.shift_right(files)
    return leftmost_files.bit_count()
