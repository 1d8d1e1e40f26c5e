"""`plywood-lab label`: a folder of positions with a teacher's scores."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from eval.weights.file import Weights
from plywood_base.errors import InputError, quoted
from plywood_base.terminal import ProgressBar, warn
from tuning.data.formats.packs import PACK_PATTERN, PACK_SIZE, Positions, pack_length, pack_path, write_pack
from tuning.data.formats.sources import read_unlabelled, sources_fingerprint
from tuning.data.making.positions import Task, make_pack, pack_tasks
from tuning.data.samples import Samples
from tuning.data.teaching.uci_teacher import Lesson, Teacher, has_static_evaluation, teach
from tuning.match.engines.identity import build_hash
from tuning.match.engines.limits import Limits
from tuning.match.engines.pool import check_engine
from tuning.runs.folder import RunFolder, stored_settings, weights_fingerprint
from tuning.runs.settings import UNKNOWN, Added
from tuning.runs.workers import Site, Workers
from uci_engine.version import NAME

SEARCH_LIMITS = Limits(depth=5)  # For a teacher that has no `eval` command.
STATIC = "static"
SEARCHED_PACK_SIZE = 1000  # Searches are slow, and an interruption loses the packs in hand.


def examine(teacher: Teacher, static: bool, out: Path, workers: Workers) -> tuple[Teacher, dict[str, object]]:
    """Settle how the teacher is asked, and describe it for the folder."""
    if teacher.engine.limits.clock:
        raise InputError("a teacher has no clock: give --static, --depth or --nodes instead of tc=")
    if static and teacher.engine.limits:
        raise InputError("--static takes no depth, nodes or time")
    ((_, name, _),) = workers.run(check_engine, [(teacher.engine, False)])
    if not teacher.engine.limits and not all(workers.run(has_static_evaluation, [teacher])):
        if static:
            raise InputError(f"the teacher {quoted(name)} has no `eval` command that can be read; give --depth")
        warn(f"the teacher {quoted(name)} has no `eval` command that can be read, so it searches to {SEARCH_LIMITS}")
        teacher = replace(teacher, engine=replace(teacher.engine, limits=SEARCH_LIMITS))
    (build,) = workers.run(build_hash, [teacher.engine])
    stored_name = stored_settings(out).get("teacher", "")
    # Plywood's name has its version, which says less than the hash of its build.
    is_plywood = name.startswith(NAME) and stored_name.startswith(NAME)
    return teacher, {
        "teacher": stored_name if is_plywood else name,
        "teacher's build": Added(build, absence=UNKNOWN),
        "limit": str(teacher.engine.limits) or STATIC,
        "engine": teacher.engine.settings(),
    }


def _chosen(positions: Positions, count: int | None, seed: int) -> Iterator[Samples]:
    rng, lengths = np.random.default_rng(seed), positions.lengths()
    shares = lengths if count is None else rng.multivariate_hypergeometric(lengths, min(count, sum(lengths))).tolist()
    for chunk, share in zip(positions.chunks(), shares, strict=True):
        yield chunk if share == len(chunk) else chunk[np.sort(rng.choice(len(chunk), share, replace=False))]


def _pack_size(teacher: Teacher) -> int:
    return SEARCHED_PACK_SIZE if teacher.engine.limits else PACK_SIZE


def _pieces(chunks: Iterable[Samples], teacher: Teacher) -> Iterator[Samples]:
    size = _pack_size(teacher)
    return (chunk[start : start + size] for chunk in chunks for start in range(0, len(chunk), size))


def _collect(packs: Iterable[tuple[int, Samples, list[str]]], out: Path, total: int | None) -> int:
    """Store packs as they come, and return the number of positions in the folder."""
    done = sum(map(pack_length, out.glob(PACK_PATTERN)))
    with ProgressBar("Labels", total, done) as bar:
        for number, samples, faults in packs:
            for fault in faults:
                warn(fault)
            write_pack(pack_path(out, number), samples)
            done += len(samples)
            bar.update(done)
    if not done:
        raise InputError("the teacher scored none of the positions")
    return done


def run_label(
    sources: list[Path], teacher: Teacher, static: bool, count: int | None, seed: int, out: Path, site: Site
) -> str:
    settings = {"data": sources_fingerprint(sources), "count": count, "seed": seed}
    positions = Positions("", [part for source in sources for part in read_unlabelled(source).parts])
    total = min(len(positions), count or len(positions))
    with site.open() as workers:
        teacher, described = examine(teacher, static, out, workers)
        with RunFolder(out, "label", described | settings, [PACK_PATTERN]):
            pieces = enumerate(_pieces(_chosen(positions, count, seed), teacher))
            lessons = (
                Lesson(number, piece, teacher) for number, piece in pieces if not pack_path(out, number).exists()
            )
            done = _collect(workers.run(teach, lessons), out, total)
    rest = f" {total - done:,} got no score: in check, mates, or faults of the teacher." if done < total else ""
    return f"{done:,} positions in {out}, labelled by {described['teacher']} ({described['limit']}).{rest}"


def make_and_teach(task: tuple[Task, Teacher]) -> tuple[int, Samples, list[str]]:
    return teach(Lesson(*make_pack(task[0]), task[1]))


def label_new_positions(
    out: Path, weights: Weights, teacher: Teacher, seed: int, site: Site, has_time: Callable[[], bool]
) -> int:
    """`positions` and `label` in one, until the time is up. Returns the number of positions in the folder."""
    with site.open() as workers:
        teacher, described = examine(teacher, False, out, workers)
        settings = {**described, "weights": weights_fingerprint(weights), "seed": seed}
        with RunFolder(out, "positions and label", settings, [PACK_PATTERN]):
            tasks = pack_tasks(None, [], weights, seed, _pack_size(teacher))
            waiting = (task for task in tasks if not pack_path(out, task.number).exists())
            in_time = itertools.takewhile(lambda task: task.number == 0 or has_time(), waiting)
            return _collect(workers.run(make_and_teach, ((task, teacher) for task in in_time)), out, None)
