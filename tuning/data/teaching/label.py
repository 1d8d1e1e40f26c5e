"""`plywood-lab label`: a folder of positions with a teacher's scores."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from eval.weights.file import Weights, weights_fingerprint
from plywood_base.errors import InputError
from plywood_base.terminal import ProgressBar, warn
from tuning.data.formats.conventions import Format
from tuning.data.formats.extent import OPEN_ENDED, record_extent
from tuning.data.formats.packs import PACK_PATTERN, Pack, pack_length, pack_path
from tuning.data.formats.sources import read_unlabelled, sources_fingerprint
from tuning.data.making.positions import PackTask, Selection, make_positions, pack_tasks
from tuning.data.samples import MATE_SCORES, Positions, Samples
from tuning.data.teaching.teacher import Teacher
from tuning.runs.folder import RunFolder
from tuning.runs.settings import as_stored
from tuning.runs.workers import WorkerConfig


@dataclass(frozen=True)
class LabelTask:
    number: int
    samples: Samples
    teacher: Teacher


def teach(task: LabelTask) -> tuple[Pack, list[str]]:
    """The task that workers run. Returns the positions that got a score, and what went wrong."""
    samples = task.samples.copy()
    samples["score"], faults = task.teacher.score(samples)
    return Pack.of(task.number, samples[np.abs(samples["score"]) < MATE_SCORES]), faults


def _chosen(positions: Positions, shares: list[int], rng: np.random.Generator) -> Iterator[Samples]:
    for chunk, share in zip(positions.chunks(), shares, strict=True):
        yield chunk if share == len(chunk) else chunk[np.sort(rng.choice(len(chunk), share, replace=False))]


def _pieces(chunks: Iterable[Samples], teacher: Teacher) -> Iterator[Samples]:
    size = teacher.pack_size
    return (chunk[start : start + size] for chunk in chunks for start in range(0, len(chunk), size))


def _collect(packs: Iterable[tuple[Pack, list[str]]], out: Path, total: int | None) -> int:
    """Store packs as they come, and return the number of positions in the folder."""
    done, restarts = sum(map(pack_length, out.glob(PACK_PATTERN))), 0
    with ProgressBar("Labels", total, done) as bar:
        for pack, faults in packs:
            restarts += len(faults)
            pack.write(out)
            done += pack.count
            bar.update(done)
    if restarts:
        warn(f"the teacher was restarted {restarts:,} times")
    if not done:
        raise InputError("the teacher scored none of the positions")
    return done


def run_label(
    sources: list[Path],
    read_as: Format | None,
    teacher: Teacher,
    count: int | None,
    seed: int,
    out: Path,
    where: WorkerConfig,
) -> str:
    settings = {"data": sources_fingerprint(sources), "read_as": read_as, "count": count, "seed": seed}
    positions = Positions.joined([read_unlabelled(source, read_as) for source in sources])
    total, rng = min(len(positions), count or len(positions)), np.random.default_rng(seed)
    shares = positions.lengths if count is None else rng.multivariate_hypergeometric(positions.lengths, total).tolist()
    with where.open() as workers:
        teacher, described = teacher.examined(workers)
        with RunFolder(out, "label", described | settings, [PACK_PATTERN]):
            record_extent(out, sum(math.ceil(share / teacher.pack_size) for share in shares))
            pieces = enumerate(_pieces(_chosen(positions, shares, rng), teacher))
            tasks = (
                LabelTask(number, piece, teacher) for number, piece in pieces if not pack_path(out, number).exists()
            )
            done = _collect(workers.run(teach, tasks), out, total)
    rest = f" {total - done:,} got no score: in check, mates, or faults of the teacher." if done < total else ""
    return f"{done:,} positions in {out}, labelled by {as_stored(described['teacher'])} ({described['limit']}).{rest}"


def make_and_teach(task: tuple[PackTask, Teacher]) -> tuple[Pack, list[str]]:
    return teach(LabelTask(task[0].number, make_positions(task[0]), task[1]))


def label_new_positions(
    out: Path, weights: Weights, teacher: Teacher, seed: int, where: WorkerConfig, wants_more: Callable[[int], bool]
) -> int:
    """`positions` and `label` in one, for as long as `wants_more` than so many. Returns the folder's positions."""
    with where.open() as workers:
        teacher, described = teacher.examined(workers)
        settings = {**described, "weights": weights_fingerprint(weights), "seed": seed}
        with RunFolder(out, OPEN_ENDED, settings, [PACK_PATTERN]):
            tasks = pack_tasks(None, None, weights, seed, Selection(), teacher.pack_size)
            waiting = (task for task in tasks if not pack_path(out, task.number).exists())
            wanted = itertools.takewhile(lambda task: not task.number or wants_more(task.number * task.count), waiting)
            return _collect(workers.run(make_and_teach, ((task, teacher) for task in wanted)), out, None)
