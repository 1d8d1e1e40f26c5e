"""How bad a move is, by the share of a point that it throws away.

Scores here are plain numbers: centipawns, or MATE less the moves to mate.
"""

import math
from enum import StrEnum

import chess.pgn

from chess_core.constants import PLAIN_MATE
from plywood_base.logistic import sigmoid

MATE, LONGEST_MATE = PLAIN_MATE, 1000
CENTIPAWNS_PER_LOGIT = 300
DECIDED = 500  # A win that is still this large is only slower, and a game this bad was lost anyway.
ACCURACY_FALL = 0.15  # The loss at which a move's accuracy has fallen to 1/e.


class Verdict(StrEnum):
    BLUNDER = "Blunder"
    MISTAKE = "Mistake"
    INACCURACY = "Inaccuracy"
    MISSED_MATE = "Missed mate"  # No blame, as the game is still won.


LEAST_LOSS = {Verdict.BLUNDER: 0.20, Verdict.MISTAKE: 0.13, Verdict.INACCURACY: 0.07}
NAGS = {
    Verdict.BLUNDER: chess.pgn.NAG_BLUNDER,
    Verdict.MISTAKE: chess.pgn.NAG_MISTAKE,
    Verdict.INACCURACY: chess.pgn.NAG_DUBIOUS_MOVE,
}
SYMBOLS = {Verdict.BLUNDER: "??", Verdict.MISTAKE: "?", Verdict.INACCURACY: "?!", Verdict.MISSED_MATE: ""}


def mate_in(score: int) -> int | None:
    """For the side whose score it is."""
    return MATE - score if score > MATE - LONGEST_MATE else None


def format_score(score: int) -> str:
    moves = mate_in(abs(score))
    return f"{score / 100:+.2f}" if moves is None else f"#{'-' * (score < 0)}{moves}"


def expected_points(score: int) -> float:
    return sigmoid(score / CENTIPAWNS_PER_LOGIT)


def share_lost(best: int, played: int) -> float:
    """Both scores are the mover's."""
    if played >= DECIDED or best <= -DECIDED:
        return 0.0
    return max(expected_points(best) - expected_points(played), 0.0)


def verdict_on(loss: float) -> Verdict | None:
    return next((verdict for verdict, least in LEAST_LOSS.items() if loss >= least), None)


def accuracy(losses: list[float]) -> float:
    """Per cent."""
    return 100 * sum(math.exp(-loss / ACCURACY_FALL) for loss in losses) / len(losses)
