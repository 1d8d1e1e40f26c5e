"""The stage that a game has reached."""

from enum import StrEnum, auto

import chess

from chess_core.facts.material import piece_points_of

MOST_ENDGAME_POINTS = 26  # Of both sides' pieces.
FEWEST_OPENING_POINTS = 50  # Of the 62 that both sides' pieces start with.
FEWEST_OPENING_PAWNS = 12
FEWEST_UNDEVELOPED = 3  # Knights and bishops on their first rank, of both sides.


class Stage(StrEnum):
    OPENING = auto()
    MIDDLEGAME = auto()
    ENDGAME = auto()


def undeveloped(board: chess.Board, side: chess.Color) -> chess.Bitboard:
    """The knights and bishops that stand on their first rank."""
    first_rank = chess.BB_RANK_1 if side == chess.WHITE else chess.BB_RANK_8
    return (board.knights | board.bishops) & board.occupied_co[side] & first_rank


def stage_of(board: chess.Board) -> Stage:
    """By the men alone, since a FEN's move number is often made up."""
    points = sum(piece_points_of(board, side) for side in chess.COLORS)
    if points <= MOST_ENDGAME_POINTS:
        return Stage.ENDGAME
    at_home = undeveloped(board, chess.WHITE) | undeveloped(board, chess.BLACK)
    is_crowded = points >= FEWEST_OPENING_POINTS and board.pawns.bit_count() >= FEWEST_OPENING_PAWNS
    return Stage.OPENING if is_crowded and at_home.bit_count() >= FEWEST_UNDEVELOPED else Stage.MIDDLEGAME


def is_ending(board: chess.Board) -> bool:
    return stage_of(board) == Stage.ENDGAME
