import random

import chess
import chess.engine

from eval.weights.sources import load_weights
from uci_engine import Limit
from uci_engine.settings import search_parameters
from uci_engine.thinking.clock import plan_budget


def test_the_budget_stays_within_the_clock():
    rng, params = random.Random(3), search_parameters(load_weights("default"))
    for _ in range(2000):
        clock, overhead = rng.choice([-1, 0, 0.005, 0.1, 3, 7200]), rng.choice([0, 0.01, 1])
        limit = Limit(black_clock=clock, white_clock=1000, black_inc=rng.choice([0, 0.03, 60]))
        limit.remaining_moves = rng.choice([None, 0, 1, 2, 40])
        budget = plan_budget(limit, chess.BLACK, overhead, rng.random() < 0.5, params)
        assert 0 <= budget.soft <= budget.hard <= 0.9 * max(clock - overhead, 0)
        assert budget.soft > 0 or clock <= overhead
