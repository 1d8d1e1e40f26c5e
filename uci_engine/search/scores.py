"""The scale of search scores: centipawns, with mates at both ends."""

from plywood_base.jit.decorators import inline

MAX_PLY = 128
DRAW = 0
MATE = 32_000
INFINITE = MATE + 1
NO_SCORE = MATE + 2
SLOWEST_MATE = MATE - 2 * MAX_PLY


@inline
def mated_in(ply: int) -> int:
    return ply - MATE


@inline
def mate_in(ply: int) -> int:
    return MATE - ply


@inline
def is_win(score: int) -> bool:
    return score >= SLOWEST_MATE


@inline
def is_loss(score: int) -> bool:
    return score <= -SLOWEST_MATE


@inline
def is_mate(score: int) -> bool:
    return abs(score) >= SLOWEST_MATE


@inline
def clamp(value: int, limit: int) -> int:
    return min(max(value, -limit), limit)
