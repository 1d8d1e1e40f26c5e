"""Time management: how long to think about one move."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import chess
from chess.engine import Limit

PER_CENT = 100
FIRST_STEADY_DEPTH = 6  # Shallower iterations say too little to scale the time by.
PONDER_BONUS = 1.2  # Ponder hits give time back.
CONTROL_SPREAD = 1.5  # Under moves-to-go, spend ahead of an even share: most moves end early.


@dataclass(frozen=True)
class TimeBudget:
    """Seconds. No iteration starts after `soft`, and the search is cut off at `hard`."""

    soft: float = math.inf
    hard: float = math.inf


def is_unlimited(limit: Limit) -> bool:
    bounds = (limit.time, limit.white_clock, limit.black_clock, limit.depth, limit.nodes, limit.mate)
    return all(bound is None for bound in bounds)


def clock_of(limit: Limit, turn: chess.Color) -> float | None:
    clocks = (limit.white_clock, limit.black_clock)
    clock, other = clocks if turn == chess.WHITE else clocks[::-1]
    return other if clock is None else clock  # Better the wrong clock than thinking for ever.


def plan_budget(
    limit: Limit, turn: chess.Color, overhead: float, ponders: bool, params: Mapping[str, int]
) -> TimeBudget:
    clock = clock_of(limit, turn)
    cap = math.inf if limit.time is None else max(limit.time - overhead, limit.time / 2, 0)
    if clock is None:
        return TimeBudget(hard=cap)

    increment = max((limit.white_inc if turn == chess.WHITE else limit.black_inc) or 0, 0)
    moves: float = params["time_moves"]
    if limit.remaining_moves and limit.remaining_moves > 0:
        moves = min(moves, max(limit.remaining_moves / CONTROL_SPREAD, 1))
    usable = max(clock - overhead, 0)
    # Each coming move loses the overhead too, unless the increment pays for it.
    reserve = min(max(overhead - increment, 0) * (moves - 1), usable / 2)
    soft = (usable - reserve) / moves + increment * params["time_increment"] / PER_CENT
    soft *= PONDER_BONUS if ponders else 1
    hard = min(soft * params["time_hard"] / PER_CENT, usable * params["time_most_of_clock"] / PER_CENT, cap)
    return TimeBudget(min(soft, hard), hard)


class TimeStretch:
    """Stretches the soft limit while the search is unsure, and shrinks it once the best move is clear."""

    def __init__(self, params: Mapping[str, int]) -> None:
        self._params = params
        self._move = 0
        self._stable_iterations = 0
        self._usual_score: float | None = None

    def factor(self, depth: int, move: int, score: int, node_share: float) -> float:
        """Call after each iteration. `node_share` is the part of all nodes spent on the best move."""
        params = self._params
        self._stable_iterations = self._stable_iterations + 1 if move == self._move else 0
        self._move = move
        usual = score if self._usual_score is None else self._usual_score
        self._usual_score = (2 * usual + score) / 3
        if depth < FIRST_STEADY_DEPTH:
            return 1.0
        effort = params["time_node_share_base"] - params["time_node_share_slope"] * node_share
        doubt = params["time_unstable"] - params["time_per_stable_iteration"] * self._stable_iterations
        trouble = PER_CENT + params["time_per_pawn_lost"] * max(usual - score, 0) / PER_CENT
        return effort * max(doubt, params["time_stable"]) * min(trouble, params["time_falling_limit"]) / PER_CENT**3
