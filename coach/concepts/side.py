"""A position as one side sees it. For Black the board is mirrored, so `ours` are always White's men."""

from typing import NamedTuple

import chess
from chess import BB_SQUARES, Bitboard

from chess_core.facts.material import piece_points_of, points_ahead
from chess_core.facts.stage import is_ending
from coach.concepts.table import Concept

ENOUGH_TO_ATTACK = 13  # Points of pieces, if a queen is not among them.
OUR_HALF = chess.BB_RANK_1 | chess.BB_RANK_2 | chess.BB_RANK_3 | chess.BB_RANK_4


class Sighting(NamedTuple):
    concept: Concept
    men: Bitboard
    squares: Bitboard = 0  # Others that show it.
    grade: int = 0
    amount: float = 1


def beside(squares: Bitboard) -> Bitboard:
    return chess.shift_left(squares) | chess.shift_right(squares)


def ahead(squares: Bitboard) -> Bitboard:
    squares <<= 8
    for step in (8, 16, 32):
        squares |= squares << step
    return squares & chess.BB_ALL


def behind(squares: Bitboard) -> Bitboard:
    return chess.flip_vertical(ahead(chess.flip_vertical(squares)))


def file_of(square: chess.Square) -> Bitboard:
    return chess.BB_FILES[chess.square_file(square)]


class Army:
    def __init__(self, board: chess.Board, colour: chess.Color) -> None:
        self.men = board.occupied_co[colour]
        self.pawns, self.king = board.pawns & self.men, chess.lsb(board.kings & self.men)
        self.pieces = self.men & ~(board.pawns | board.kings)
        self.attacks = {square: board.attacks_mask(square) for square in chess.scan_forward(self.men)}
        self.by_kind, self.once, self.twice = dict.fromkeys(chess.PIECE_TYPES, 0), 0, 0
        for square, attacks in self.attacks.items():
            self.by_kind[board.piece_type_at(square) or chess.PAWN] |= attacks
            self.twice |= self.once & attacks
            self.once |= attacks
        self.has_queen = bool(board.queens & self.men)
        self.can_attack = self.has_queen or piece_points_of(board, colour) >= ENOUGH_TO_ATTACK

    def cheaper_than(self, kind: chess.PieceType) -> Bitboard:
        """What its men attack that are worth less."""
        attacks = self.by_kind[chess.PAWN] if kind > chess.PAWN else 0
        attacks |= self.by_kind[chess.KNIGHT] | self.by_kind[chess.BISHOP] if kind > chess.BISHOP else 0
        return attacks | (self.by_kind[chess.ROOK] if kind > chess.ROOK else 0)

    def hits(self, squares: Bitboard) -> int:
        return sum((attacks & squares).bit_count() for attacks in self.attacks.values())


class Side:
    def __init__(self, board: chess.Board, colour: chess.Color) -> None:
        self.board = board = board if colour == chess.WHITE else board.mirror()
        self.ours, self.theirs = Army(board, chess.WHITE), Army(board, chess.BLACK)
        self.is_moving, self.is_ending = board.turn == chess.WHITE, is_ending(board)
        self.lead = points_ahead(board, chess.WHITE)
        self.king = BB_SQUARES[self.ours.king]

    def kind_on(self, square: chess.Square) -> chess.PieceType:
        return self.board.piece_type_at(square) or chess.PAWN
