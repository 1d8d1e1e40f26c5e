import random

import pytest

from helpers import random_games, scattered_board


@pytest.fixture(scope="session")
def boards():
    rng = random.Random(1)
    played = [board.copy(stack=False) for board in random_games(seed=1, count=60, plies=120)]
    return played + [scattered_board(rng, rng.randrange(1, 30)) for _ in range(1000)]
