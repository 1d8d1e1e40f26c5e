"""A beginner's evaluation in plain Python, for the moves that are played while the engine compiles."""

import chess

from uci_engine.textbook.games import count_material

EXTENDED_CENTRE = sum(chess.BB_FILES[2:6]) & sum(chess.BB_RANKS[2:6])
ROOK_FILES = chess.BB_FILE_A | chess.BB_FILE_H
CASTLED = chess.BB_B1 | chess.BB_C1 | chess.BB_G1
# For White: which men, on which squares, and what each is worth in centipawns.
WITH_QUEENS = (
    (chess.PAWN, chess.BB_CENTER, 35),
    (chess.PAWN, chess.BB_D2 | chess.BB_E2, -10),
    (chess.PAWN, chess.BB_F2 | chess.BB_G2 | chess.BB_H2, 8),
    (chess.KNIGHT, EXTENDED_CENTRE, 15),
    (chess.KNIGHT, ROOK_FILES, -30),
    (chess.KNIGHT, chess.BB_RANK_1, -20),
    (chess.BISHOP, chess.BB_RANK_1, -20),
    (chess.BISHOP, ROOK_FILES, -10),
    (chess.ROOK, chess.BB_FILE_D | chess.BB_FILE_E, 10),
    (chess.QUEEN, chess.BB_RANK_1 | chess.BB_RANK_2, 10),
    (chess.KING, CASTLED, 45),
    (chess.KING, chess.BB_RANK_1 ^ chess.BB_D1 ^ chess.BB_F1, 40),
)
WITHOUT_QUEENS = (
    (chess.PAWN, chess.BB_RANK_4 | chess.BB_RANK_5, 15),
    (chess.PAWN, chess.BB_RANK_6 | chess.BB_RANK_7, 50),
    (chess.KNIGHT, EXTENDED_CENTRE, 20),
    (chess.BISHOP, chess.BB_RANK_1, -20),
    (chess.KING, EXTENDED_CENTRE, 20),
    (chess.KING, ROOK_FILES | chess.BB_BACKRANKS, -15),
)


def rules_of_thumb(board: chess.Board) -> int:
    """Centipawns for the side to move: material, the centre, development and a safe king."""
    lead = 0
    for kind, squares, worth in WITH_QUEENS if board.queens else WITHOUT_QUEENS:
        white = board.pieces_mask(kind, chess.WHITE)
        black = chess.flip_vertical(board.pieces_mask(kind, chess.BLACK))
        lead += worth * ((white & squares).bit_count() - (black & squares).bit_count())
    return count_material(board) + (lead if board.turn == chess.WHITE else -lead)
