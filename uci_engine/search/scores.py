"""The scale of search scores: centipawns, then wins by the tablebases, then mates."""

import math

from plywood_base.jit.decorators import inline

MAX_PLY = 128
DRAW = 0
MATE = 32_000
INFINITE = MATE + 1
NO_SCORE = MATE + 2
SLOWEST_MATE = MATE - 2 * MAX_PLY
TABLE_WIN = SLOWEST_MATE - 1
SLOWEST_WIN = TABLE_WIN - 2 * MAX_PLY


@inline
def mated_in(ply: int) -> int:
    return ply - MATE


@inline
def mate_in(ply: int) -> int:
    return MATE - ply


@inline
def is_win(score: int) -> bool:
    return score >= SLOWEST_WIN


@inline
def is_loss(score: int) -> bool:
    return score <= -SLOWEST_WIN


@inline
def is_decisive(score: int) -> bool:
    return abs(score) >= SLOWEST_WIN


@inline
def clamp(value: int, limit: int) -> int:
    return min(max(value, -limit), limit)


@inline
def quotient(value: int, parameter: int) -> int:
    """As `//`. Many processors divide floats several times faster than 64-bit integers."""
    return math.floor(value / parameter)
