"""Why a game is over, and who has won."""

from dataclasses import dataclass
from enum import StrEnum, auto

import chess

from chess_core.constants import SHORTEST_CYCLE

WHITE_WINS, DRAW, BLACK_WINS = "1-0", "1/2-1/2", "0-1"


class Termination(StrEnum):
    # The board shows these.
    CHECKMATE = auto()
    STALEMATE = auto()
    INSUFFICIENT_MATERIAL = auto()
    FIFTY_MOVES = auto()
    THREEFOLD_REPETITION = auto()
    # The players or their clocks decide these.
    RESIGNATION = auto()
    AGREEMENT = auto()
    TIME = auto()
    # A referee of engines decides these.
    ADJUDICATION = auto()
    TABLEBASE = auto()
    MOVE_LIMIT = auto()
    ILLEGAL_MOVE = auto()
    OUTPUT_FLOOD = auto()
    CRASH = auto()
    STALLED = auto()


@dataclass(frozen=True)
class Outcome:
    termination: Termination
    winner: chess.Color | None = None

    @property
    def result(self) -> str:
        """As PGN writes it."""
        if self.winner is None:
            return DRAW
        return WHITE_WINS if self.winner == chess.WHITE else BLACK_WINS


def draw_by_rule(board: chess.Board) -> Termination | None:
    """Any draw but stalemate, as soon as it stands on the board. A checkmate would outrank it."""
    if board.is_insufficient_material():
        return Termination.INSUFFICIENT_MATERIAL
    if board.is_fifty_moves():
        return Termination.FIFTY_MOVES
    is_repeated = board.halfmove_clock >= 2 * SHORTEST_CYCLE and board.is_repetition()
    return Termination.THREEFOLD_REPETITION if is_repeated else None


def outcome_of(board: chess.Board) -> Outcome | None:
    """The end that the board shows. A draw that could be claimed counts as claimed."""
    if not any(board.legal_moves):
        return Outcome(Termination.CHECKMATE, not board.turn) if board.is_check() else Outcome(Termination.STALEMATE)
    draw = draw_by_rule(board)
    return Outcome(draw) if draw else None
