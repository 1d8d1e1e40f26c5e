"""The game on the board in words, as they are said to the person who plays it."""

import chess

from chess_core.facts.outcome import Outcome, Termination
from coach.review.judging.judgement import Judgement
from coach.review.output.phrases import why
from uci_engine.version import NAME

HOW = {
    Termination.CHECKMATE: "By checkmate.",
    Termination.STALEMATE: "By stalemate.",
    Termination.INSUFFICIENT_MATERIAL: "Neither side has enough left to mate.",
    Termination.FIFTY_MOVES: "By the fifty-move rule.",
    Termination.THREEFOLD_REPETITION: "By repetition.",
    Termination.RESIGNATION: "By resignation.",
    Termination.AGREEMENT: "By agreement.",
    Termination.TIME: "On time.",
}


def headline(outcome: Outcome, person: chess.Color) -> str:
    if outcome.winner is None:
        return "A draw"
    return "You won" if outcome.winner == person else "You lost"


def how_it_ended(outcome: Outcome) -> str:
    if outcome.termination == Termination.TIME and outcome.winner is None:
        return "A flag fell, but the other side had no way to mate."
    return HOW[outcome.termination]


def advice(warning: Judgement) -> str:
    board, move = warning.board, warning.played.line.moves[0]
    cause = why(board, warning.reason) if warning.reason else "is a blunder"
    return f"Careful: {board.san(move)} {cause}."


def cause_of(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error) or type(error).__name__


def save_failure(error: OSError) -> str:
    return f"The game could not be saved ({cause_of(error)}). You can play on, and {NAME} keeps trying to save it."


def opponent_failure(error: Exception) -> str:
    return f"The engine failed to move ({cause_of(error)}). The clocks are stopped."


def coach_failure(error: Exception) -> str:
    return f"The coach failed to check your move ({cause_of(error)})."
