"""Positions that come with an engine's best move. The quiet ones are kept, in a nameless file, so memory stays flat."""

import tempfile
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

import chess
import numpy as np

from chess_core.moves import FLAG_SHIFT, NORMAL, TARGET_SHIFT, TO_QUEEN
from plywood_base.jit.records import allocate, dtype_of
from plywood_base.terminal import compile_with_progress
from tuning.data.formats import entries
from tuning.data.formats.drops import FORMATS_BUILD, Drops
from tuning.data.formats.fens import Placement, samples_from
from tuning.data.formats.packs import PACK_SIZE
from tuning.data.quiet import Candidate
from tuning.data.sample_record import Sample
from tuning.data.samples import Positions, Samples

SQUARE_NUMBERS = {name: square for square, name in enumerate(chess.SQUARE_NAMES)}


class Searched(NamedTuple):
    placement: Placement
    best_move: int
    score: float  # The labels are as a `Sample` has them.
    result: float
    game: int


def move_code(uci: str) -> int:
    """Enough of a move to tell whether it is quiet. Raises KeyError if it is none."""
    flag = TO_QUEEN if uci[4:] else NORMAL
    return SQUARE_NUMBERS[uci[:2]] | SQUARE_NUMBERS[uci[2:4]] << TARGET_SHIFT | flag << FLAG_SHIFT


def _quiet_samples(batch: list[Searched], drops: Drops) -> Samples:
    placements, moves, scores, results, games = zip(*batch, strict=True)
    samples, verdicts = samples_from(list(placements)), np.zeros(len(batch), np.int8)
    samples["score"], samples["result"], samples["game"] = scores, results, games
    entries.judge_quiet(samples, np.array(moves, np.int16), allocate(Candidate), verdicts)
    return samples[drops.kept(verdicts)]


def quiet_among(name: str, records: Iterator[Searched], drops: Drops, on_progress: Callable[[int], None]) -> Positions:
    compile_with_progress(FORMATS_BUILD)
    file = tempfile.TemporaryFile()  # noqa: SIM115
    lengths, read = list[int](), 0
    while batch := list(islice(records, PACK_SIZE)):
        samples = _quiet_samples(batch, drops)
        file.write(samples.tobytes())
        lengths.append(len(samples))
        read += len(batch)
        on_progress(read)
    drops.report(name, sum(lengths))

    def chunks() -> Iterator[Samples]:
        offset = 0
        for length in lengths:
            samples = np.empty(length, dtype_of(Sample))
            file.seek(offset)
            offset += file.readinto(samples.view(np.uint8).data)
            yield samples

    return Positions(name, chunks, lengths, drops.total())
