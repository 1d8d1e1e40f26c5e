"""`plywood-lab positions`: varied, quiet positions without labels."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import chess
import numpy as np

from chess_core.constants import SQUARES
from eval.weights.file import Weights, weights_fingerprint
from plywood_base.errors import InputError
from plywood_base.jit.build import Build
from plywood_base.jit.records import allocate
from plywood_base.terminal import ProgressBar, compile_with_progress
from tuning.data.formats.conventions import Format
from tuning.data.formats.packs import PACK_PATTERN, PACK_SIZE, Pack, pack_length, pack_path
from tuning.data.formats.sources import read_unlabelled, sources_fingerprint
from tuning.data.formats.text import samples_of
from tuning.data.making import wander
from tuning.data.making.player import quick_searcher
from tuning.data.samples import Positions, Samples, blank_samples, codes_of
from tuning.match.game.openings import SHIPPED_BOOK
from tuning.runs.folder import RunFolder
from tuning.runs.settings import Added
from tuning.runs.workers import WorkerConfig
from uci_engine.thinking.build import ENGINE_BUILD

WANDER_BUILD = Build("position maker", wander.__name__, ENGINE_BUILD)

# From an opening the walk has to reach the ending. A user's positions are taken to cover the game.
GAME_PLIES, SHORT_PLIES = 300, 20
CHESS960_STARTS = 960
STARTS_PER_PACK, MOST_STARTS = 4000, 2_000_000
HOPELESS_SCORE, UNEVEN_SCORE = 1500, 400
ALL_STAGES = (2, SQUARES)


@dataclass(frozen=True)
class Selection:
    """Which positions are wanted."""

    men: tuple[int, int] | None = None  # The fewest and the most. Such games are given up once they are uneven.
    detours: int = 1

    def limits(self, plies: int) -> wander.WalkLimits:
        limits = allocate(wander.WalkLimits)
        limits.plies, limits.detours = plies, self.detours
        limits.fewest_men, limits.most_men = self.men or ALL_STAGES
        limits.hopeless_score = UNEVEN_SCORE if self.men else HOPELESS_SCORE
        return limits

    def among(self, starts: Samples) -> Samples:
        if not self.men:
            return starts
        fewest, most = self.men
        men = np.count_nonzero(codes_of(starts), axis=1)
        return np.asarray(starts[(fewest <= men) & (men <= most)])


@dataclass(frozen=True)
class PackTask:
    number: int
    count: int
    starts: Samples
    plies: int
    seed: int
    weights: Weights
    selection: Selection


def make_positions(task: PackTask) -> Samples:
    WANDER_BUILD.load()
    searcher = quick_searcher(task.weights)
    rng = allocate(wander.RandomState)
    rng.state = task.seed
    samples, count = blank_samples(task.count), 0
    while count < task.count:
        found = wander.wander(searcher.worker, rng, task.starts, task.selection.limits(task.plies), samples[count:])
        if not found:
            raise InputError("no quiet position can be reached: the starting positions are all over or decided")
        count += found
    return samples


def make_pack(task: PackTask) -> Pack:
    return Pack.of(task.number, make_positions(task))


def _shipped_starts() -> Samples:
    shuffled = samples_of(map(chess.Board.from_chess960_pos, range(CHESS960_STARTS)))
    return np.concatenate([*read_unlabelled(SHIPPED_BOOK).chunks(), shuffled])


def users_starts(sources: list[Path], read_as: Format | None, selection: Selection) -> Samples:
    """Those that suit the selection, and of very many, an even sample."""
    positions = Positions.joined([read_unlabelled(source, read_as) for source in sources])
    stride = len(positions) // MOST_STARTS + 1
    starts = np.concatenate([selection.among(chunk[::stride]) for chunk in positions.chunks()])
    if not len(starts):
        raise InputError("none of the starting positions has as many men as --men asks for")
    return starts


def pack_tasks(
    count: int | None, given: Samples | None, weights: Weights, seed: int, selection: Selection, each: int = PACK_SIZE
) -> Iterator[PackTask]:
    """With no `count` there is no end."""
    starts = _shipped_starts() if given is None else given
    for number in itertools.count():
        size = each if count is None else min(each, count - number * each)
        if size <= 0:
            return
        rng = np.random.default_rng([seed, number])
        chosen = starts[rng.integers(len(starts), size=STARTS_PER_PACK)]
        if given is None:  # Whole games from one opening soon have nothing in common.
            chosen["game"] = rng.integers(1 << 31, size=len(chosen))
        plies = GAME_PLIES if given is None else SHORT_PLIES
        yield PackTask(number, size, chosen, plies, int(rng.integers(1 << 63)), weights, selection)


def run_positions(
    out: Path,
    count: int,
    sources: list[Path],
    read_as: Format | None,
    weights: Weights,
    seed: int,
    selection: Selection,
    where: WorkerConfig,
) -> int:
    settings = {"count": count, "from": sources_fingerprint(sources), "weights": weights_fingerprint(weights)}
    selected = {"men": selection.men, "detours": Added(selection.detours, absence=Selection.detours)}
    tasks = pack_tasks(count, users_starts(sources, read_as, selection) if sources else None, weights, seed, selection)
    tasks = itertools.chain([next(tasks)], tasks)  # Bad input is found before the folder is claimed.
    waiting = (task for task in tasks if not pack_path(out, task.number).exists())
    with (
        RunFolder(out, "positions", {**settings, **selected, "seed": seed, "read_as": read_as}, [PACK_PATTERN]),
        where.open() as workers,
    ):
        if not where.scheduler:
            compile_with_progress(WANDER_BUILD)
        made = sum(map(pack_length, out.glob(PACK_PATTERN)))
        with ProgressBar("Positions", count, made) as bar:
            for pack in workers.run(make_pack, waiting):
                pack.write(out)
                made += pack.count
                bar.update(made)
    return made
