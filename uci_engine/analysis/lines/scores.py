"""A review's scores are plain numbers: centipawns, or MATE less the moves to mate."""

from chess_core.constants import PLAIN_MATE
from plywood_base.logistic import sigmoid

MATE, LONGEST_MATE = PLAIN_MATE, 1000
CENTIPAWNS_PER_LOGIT = 300
DECIDED = 500  # A win that is still this large is only slower, and a game this bad was lost anyway.


def moves_to_mate(score: int) -> int | None:
    """For the side whose score it is."""
    return MATE - score if score > MATE - LONGEST_MATE else None


def expected_points(score: int) -> float:
    return sigmoid(score / CENTIPAWNS_PER_LOGIT)
