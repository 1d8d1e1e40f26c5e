"""A review's scores are plain numbers: centipawns, or MATE less the moves to mate."""

import chess
from chess.engine import Cp, Mate, PovScore

from chess_core.constants import PLAIN_MATE
from plywood_base.logistic import sigmoid

MATE, LONGEST_MATE = PLAIN_MATE, 1000
SHORT_MATE = 3  # Moves.
WIN_CHANCE_SCALE = 300  # The lead in centipawns that gives odds of e to 1, between people.
DECIDED = 500  # A win that is still this large is only slower, and a game this bad was lost anyway.


def moves_to_mate(score: int) -> int | None:
    """For the side whose score it is."""
    return MATE - score if score > MATE - LONGEST_MATE else None


def mates_within(score: int, moves: int) -> bool:
    return score >= MATE - moves


def expected_points(score: int) -> float:
    return sigmoid(score / WIN_CHANCE_SCALE)


def for_side(side: chess.Color, score: int) -> int:
    """White's score as this side's, or the other way round."""
    return score if side == chess.WHITE else -score


def as_pov_score(for_white: int) -> PovScore:
    moves = moves_to_mate(abs(for_white))
    if moves is None:
        return PovScore(Cp(for_white), chess.WHITE)
    return PovScore(Mate(-moves), for_white < 0)  # The loser's, since a checkmate has no sign.
