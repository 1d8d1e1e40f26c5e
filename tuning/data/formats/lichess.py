"""Lichess's dump of evaluations: a JSON object on each line, with scores for White."""

import json
import tempfile
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import chess
import numpy as np

from chess_core.moves import FLAG_SHIFT, NORMAL, TARGET_SHIFT, TO_QUEEN
from plywood_base.errors import InputError
from plywood_base.jit.records import allocate, dtype_of
from plywood_base.terminal import compile_with_progress
from plywood_base.text import numbered_lines
from tuning.data.formats import entries
from tuning.data.formats.drops import FORMATS_BUILD, REASONS, Drops
from tuning.data.formats.fens import Placement, read_placement, samples_from
from tuning.data.formats.packs import PACK_SIZE
from tuning.data.quiet import Candidate
from tuning.data.sample_record import Sample
from tuning.data.samples import GUESSED_GAME_LENGTH, MATE_SCORES, Positions, Samples

SQUARE_NUMBERS = {name: square for square, name in enumerate(chess.SQUARE_NAMES)}
LINES_TRIED = 100
Row = tuple[Placement, int, int]  # With the score, and the best move.


def _move_code(uci: str) -> int:
    flag = TO_QUEEN if uci[4:] else NORMAL
    return SQUARE_NUMBERS[uci[:2]] | SQUARE_NUMBERS[uci[2:4]] << TARGET_SHIFT | flag << FLAG_SHIFT


def _rows(path: Path, drops: Drops) -> Iterator[Row]:
    fault, has_read = "", False
    for count, (number, line) in enumerate(numbered_lines(path)):
        try:
            record = json.loads(line)
            best = max(record["evals"], key=lambda search: search["depth"])["pvs"][0]
            men, side, rights, en_passant = record["fen"].split()[:4]
            score, move = int(best.get("cp", MATE_SCORES)), _move_code(best["line"].partition(" ")[0])
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
            if count == LINES_TRIED and not has_read:
                break
            drops[REASONS[entries.MALFORMED]] += 1
            fault = "" if line.count("{") <= line.count("}") else f"{path} is cut off: it ends inside line {number:,}"
            continue
        fault, has_read = "", True
        if abs(score) >= MATE_SCORES:
            drops["mates"] += 1
            continue
        try:
            yield read_placement(men, side, rights, en_passant), score, move
        except ValueError:
            drops[REASONS[entries.ILLEGAL]] += 1
    if not has_read:
        raise InputError(f"{path}: this is not one of Lichess's files of evaluations")
    if fault:
        raise InputError(fault)


def _quiet_samples(rows: list[Row], first: int, drops: Drops) -> Samples:
    placements, scores, moves = zip(*rows, strict=True)
    samples, verdicts = samples_from(list(placements)), np.zeros(len(rows), np.int8)
    samples["score"], samples["game"] = scores, np.arange(first, first + len(rows)) // GUESSED_GAME_LENGTH
    entries.judge_quiet(samples, np.array(moves, np.int16), allocate(Candidate), verdicts)
    return samples[drops.kept(verdicts)]


def read_lichess(path: Path, on_progress: Callable[[int], None]) -> Positions:
    """JSON is slow, so it is read once, into a nameless file."""
    compile_with_progress(FORMATS_BUILD)
    spool, drops, lengths, read = tempfile.TemporaryFile(), Drops(), list[int](), 0  # noqa: SIM115
    rows = _rows(path, drops)
    while batch := list(islice(rows, PACK_SIZE)):
        samples = _quiet_samples(batch, read, drops)
        spool.write(samples.tobytes())
        lengths.append(len(samples))
        read += len(batch)
        on_progress(read)
    drops.report(str(path), sum(lengths))

    def chunks() -> Iterator[Samples]:
        offset = 0
        for length in lengths:
            samples = np.empty(length, dtype_of(Sample))
            spool.seek(offset)
            offset += spool.readinto(samples.view(np.uint8).data)
            yield samples

    return Positions(str(path), chunks, lengths, drops.total())
