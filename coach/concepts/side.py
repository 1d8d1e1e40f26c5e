"""A position as one side sees it. For Black the board is mirrored, so `ours` are always White's men."""

import chess
from chess import BB_SQUARES, Bitboard

from chess_core.facts.attacks import attacks_of
from chess_core.facts.material import piece_points_of, points, points_ahead
from chess_core.facts.stage import Stage, stage_of
from coach.concepts.sighting import Sighting
from coach.concepts.table import Concept

ENOUGH_TO_ATTACK = 13  # Points of pieces, if a queen is not among them.


class Army:
    """One colour's men, and what they attack with pins respected."""

    def __init__(self, board: chess.Board, colour: chess.Color) -> None:
        self.men = board.occupied_co[colour]
        self.pawns = board.pawns & self.men
        self.pieces = self.men & ~(board.pawns | board.kings)
        self.king_square = chess.lsb(board.kings & self.men)
        self.king = BB_SQUARES[self.king_square]
        self.has_queen = bool(board.queens & self.men)
        self.can_attack = self.has_queen or piece_points_of(board, colour) >= ENOUGH_TO_ATTACK
        self.attacks = {square: int(attacks_of(board, square)) for square in chess.scan_forward(self.men)}
        self.by_kind = dict.fromkeys(chess.PIECE_TYPES, 0)
        self.once = self.twice = 0
        for square, attacks in self.attacks.items():
            self.by_kind[board.piece_type_at(square) or chess.PAWN] |= attacks
            self.twice |= self.once & attacks
            self.once |= attacks

    def cheaper_than(self, kind: chess.PieceType) -> Bitboard:
        """What its men attack that are worth less."""
        attacks = 0
        for cheaper in (chess.PAWN, chess.KNIGHT, chess.BISHOP, chess.ROOK):
            if points(cheaper) < points(kind):
                attacks |= self.by_kind[cheaper]
        return attacks

    def hits(self, squares: Bitboard) -> int:
        return sum((attacks & squares).bit_count() for attacks in self.attacks.values())


class Side:
    def __init__(self, board: chess.Board, colour: chess.Color) -> None:
        self._real_board, self._colour = board, colour
        self.board = board if colour == chess.WHITE else board.mirror()
        self.ours, self.theirs = Army(self.board, chess.WHITE), Army(self.board, chess.BLACK)
        self.is_moving = board.turn == colour
        self.stage = stage_of(board)
        self.is_ending = self.stage == Stage.ENDGAME
        self.lead = points_ahead(board, colour)

    def kind_on(self, square: chess.Square) -> chess.PieceType:
        return self.board.piece_type_at(square) or chess.PAWN

    def has(self, concept: Concept, *grade: int, men: Bitboard = 0, marks: Bitboard = 0, amount: float = 1) -> Sighting:
        """A sighting for this side, on the real board. `grade` has a place for each of the concept's axes."""
        if self._colour == chess.BLACK:
            men, marks = chess.flip_vertical(men), chess.flip_vertical(marks)
        return Sighting(concept, self._colour, men, marks, grade, amount, self._real_board)
