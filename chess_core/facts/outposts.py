"""Outposts."""

import chess

from chess_core.facts.pawns import front_span

INNER_FILES = chess.BB_ALL & ~(chess.BB_FILE_A | chess.BB_FILE_H)
FOURTH_RANK = {chess.WHITE: chess.BB_RANK_4, chess.BLACK: chess.BB_RANK_5}
FIFTH_AND_SIXTH_RANKS = {chess.WHITE: chess.BB_RANK_5 | chess.BB_RANK_6, chess.BLACK: chess.BB_RANK_4 | chess.BB_RANK_3}


def pawn_support(board: chess.BaseBoard, side: chess.Color, square: chess.Square) -> chess.Bitboard:
    """The pawns of a side that guard a square."""
    return chess.BB_PAWN_ATTACKS[not side][square] & board.pieces_mask(chess.PAWN, side)


def is_outpost(board: chess.BaseBoard, side: chess.Color, square: chess.Square) -> bool:
    """No enemy pawn can advance to attack the square, which is on the side's fifth or sixth rank and off the rim.

    A square on the fourth rank counts too, if a pawn guards it.
    """
    ranks = FIFTH_AND_SIXTH_RANKS[side]
    if pawn_support(board, side, square):
        ranks |= FOURTH_RANK[side]
    neighbouring_files = front_span(side, square) & ~chess.BB_FILES[chess.square_file(square)]
    can_be_attacked = neighbouring_files & board.pieces_mask(chess.PAWN, not side)
    return bool(chess.BB_SQUARES[square] & ranks & INNER_FILES) and not can_be_attacked
