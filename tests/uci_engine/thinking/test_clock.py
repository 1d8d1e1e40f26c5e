import random

import chess
import pytest

from eval.weights.sources import load_weights
from uci_engine import Limit
from uci_engine.settings import search_parameters
from uci_engine.thinking.clock import TimeStretch, plan_budget

PARAMS = search_parameters(load_weights("default"))


def test_the_budget_stays_within_the_clock():
    rng = random.Random(3)
    for _ in range(2000):
        clock, overhead = rng.choice([-1, 0, 0.005, 0.1, 3, 7200]), rng.choice([0, 0.01, 1])
        limit = Limit(black_clock=clock, white_clock=1000, black_inc=rng.choice([0, 0.03, 60]))
        limit.remaining_moves = rng.choice([None, 0, 1, 2, 40])
        budget = plan_budget(limit, chess.BLACK, overhead, rng.random() < 0.5, PARAMS)
        assert 0 <= budget.soft <= budget.hard <= 0.9 * max(clock - overhead, 0)
        assert budget.soft > 0 or clock <= overhead


@pytest.mark.parametrize(
    ("clock", "increment", "least", "most"), [(60, 0, 2, 4), (3, 0.03, 0.1, 0.25), (1, 2, 0.5, 0.9)]
)
def test_the_budget_uses_the_clock(clock, increment, least, most):
    budget = plan_budget(Limit(white_clock=clock, white_inc=increment), chess.WHITE, 0.01, False, PARAMS)
    assert least < budget.soft < most and budget.hard >= min(3 * budget.soft, 0.6 * clock)


@pytest.mark.parametrize(("clock", "increment", "moves_to_go"), [(60, 0, None), (3, 0.03, None), (60, 0, 40)])
def test_forty_moves_take_most_of_the_clock_and_never_all(clock, increment, moves_to_go):
    left = clock
    for move in range(40):
        limit = Limit(white_clock=left, white_inc=increment, remaining_moves=moves_to_go and moves_to_go - move)
        left -= plan_budget(limit, chess.WHITE, 0.01, False, PARAMS).soft + 0.01
        assert left > 0
        left += increment
    assert left < clock / 4


def last_factor(moves, scores, node_share):
    stretch = TimeStretch(PARAMS)
    return [
        stretch.factor(depth, *found, node_share) for depth, found in enumerate(zip(moves, scores, strict=True), 1)
    ][-1]


def test_the_pace_hurries_when_the_move_is_clear_and_slows_in_trouble():
    steady, level = [1] * 12, [20] * 12
    usual = last_factor(steady, level, 0.6)
    assert last_factor(steady, level, 0.95) < 0.6 < usual < 1.1
    assert last_factor([*steady[1:], 2], level, 0.6) > 1.5 * usual
    assert last_factor(steady, [*level[1:], -20], 0.6) > 1.3 * usual
    assert last_factor(steady, [*level[1:], 200], 0.6) == usual
    assert last_factor([1, 2, 3], [0, -100, -200], 0.1) == 1
