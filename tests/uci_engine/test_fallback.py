import math

import chess
import pytest

from uci_engine import Limit
from uci_engine.fallback import waiting_budget
from uci_engine.thinking.clock import TimeBudget
from uci_engine.thinking.job import Job


@pytest.mark.parametrize(
    ("limit", "usual", "seconds"),
    [
        (Limit(white_clock=300), TimeBudget(10, 50), 225),
        (Limit(white_clock=60), TimeBudget(2, 10), 40),
        (Limit(white_clock=10, black_clock=600), TimeBudget(0.4, 2), 0.4),
        (Limit(white_clock=300, time=5), TimeBudget(5, 5), 5),
        (Limit(), TimeBudget(), math.inf),
    ],
)
def test_only_time_that_can_be_spared_goes_to_waiting(limit, usual, seconds):
    assert waiting_budget(usual, Job(chess.Board(), limit, None, 1, {})).hard == seconds
