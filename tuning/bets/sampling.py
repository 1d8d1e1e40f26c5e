"""Games in which some searches put their bets on trial."""

import io
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from eval.weights.file import Weights
from plywood_base.errors import InputError
from plywood_base.jit.records import allocate_array, dtype_of
from tuning.data.making.player import QuickGame
from tuning.match.game.openings import Opening
from uci_engine.search.bets.file import Bets
from uci_engine.search.bets.samples import Sample

Samples = NDArray[Any]

FILE_PATTERN = "samples-*.npz"
GAMES_PER_FILE = 4
QUICK_NODES, TRIAL_NODES = 3000, 200_000
PLIES_APART = 7  # Between searches with trials. It is odd, so that both sides get some.
LONGEST_GAME, DECIDED = 140, 900  # Plies, and centipawns.
NODE_SHARE, MOVE_SHARE, DEEPEST = 100, 30, 10
CAPACITY = 4 * TRIAL_NODES
# Most bets turn out as expected, and tell little. One in so many of those is kept, and it stands for the others.
THINNING = 6


class SampleTask(NamedTuple):
    name: str
    openings: list[Opening]
    weights: Weights
    bets: Bets
    seed: tuple[int, int]


def is_surprise(samples: Samples) -> NDArray[np.bool_]:
    return np.asarray(samples["surprise"] > 0)


def counts_of(samples: Samples) -> NDArray[np.float64]:
    """How many trials each sample stands for."""
    return np.where(is_surprise(samples), 1.0, THINNING)


def thinned(samples: Samples, rng: np.random.Generator) -> Samples:
    is_drawn = rng.integers(THINNING, size=len(samples)) == 0
    return np.compress(is_surprise(samples) | is_drawn, samples)


def _try_bets(game: QuickGame, log: Samples, rng: np.random.Generator) -> Samples:
    trials = game.searcher.state.trials
    trials.capacity, trials.length, trials.dice = len(log), 0, int(rng.integers(1 << 62))
    trials.node_share, trials.move_share, trials.deepest = NODE_SHARE, MOVE_SHARE, DEEPEST
    trials.address = log.ctypes.data
    game.searcher.begin(TRIAL_NODES)
    for _ in game.searcher.deepen(game.legal_moves):
        pass
    trials.address = 0
    return thinned(log[: trials.length], rng)


def sample_games(task: SampleTask) -> tuple[str, bytes]:
    """The task's name, and the content of its file."""
    game, rng = QuickGame(task.weights, task.bets), np.random.default_rng(task.seed)
    log = allocate_array(Sample, CAPACITY)
    found = [log[:0]]
    for opening in task.openings:
        game.restart(opening.board())
        for ply in range(LONGEST_GAME):
            if game.result():
                break
            if ply % PLIES_APART == PLIES_APART - 1:
                found.append(_try_bets(game, log, rng))
            best = game.think(QUICK_NODES)[0]
            if abs(best.score) > DECIDED:
                break
            game.push(best.moves[0])
    buffer = io.BytesIO()
    np.savez(buffer, samples=np.concatenate(found).astype(dtype_of(Sample)).view(np.uint8))
    return task.name, buffer.getvalue()


def read_samples(path: Path) -> Samples:
    try:
        with np.load(path) as archive:
            return np.asarray(archive["samples"].view(dtype_of(Sample)))
    except Exception:  # A damaged archive can fail in any way.
        raise InputError(f"{path} is damaged; delete it, and the same command makes it again") from None
