"""bulletformat and marlinformat: records of 32 bytes, with no header."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from chess_core.position import Position
from plywood_base.errors import InputError
from plywood_base.jit.records import Record, allocate, dtype_of
from plywood_base.terminal import compile_with_progress, inform
from plywood_base.text import unpacked, unreadable
from tuning.data.formats import entries
from tuning.data.formats.conventions import Format
from tuning.data.formats.drops import FORMATS_BUILD, Drops
from tuning.data.formats.packs import PACK_SIZE
from tuning.data.samples import GUESSED_GAME_LENGTH, MATE_SCORES, Positions, Samples, blank_samples

RECORD_BYTES = 32
MOST_MALFORMED = 0.1  # A file in the other format has a few records that pass by chance.
FEWEST_ALIKE = 200  # So many labels that are all the same stand for none.
PLACEHOLDERS = {"score": 0, "result": 0.5}


class Layout(NamedTuple):
    record: type[Record]
    read: Callable[..., None]
    write: Callable[..., None]


LAYOUTS: dict[str, Layout] = {
    Format.BULLET: Layout(entries.BulletRecord, entries.read_bullet, entries.write_bullet),
    Format.MARLIN: Layout(entries.MarlinRecord, entries.read_marlin, entries.write_marlin),
}


def _blocks(path: Path) -> Iterator[bytes]:
    try:
        with unpacked(path) as stream:
            yield from iter(lambda: stream.read(PACK_SIZE * RECORD_BYTES), b"")
    except Exception as error:  # Each decompressor has errors of its own.
        raise unreadable(path, error) from None


def _decoded(block: bytes, form: str) -> tuple[Samples, Any]:
    records = np.frombuffer(bytearray(block), dtype_of(LAYOUTS[form].record), len(block) // RECORD_BYTES)
    samples, verdicts = blank_samples(len(records)), np.zeros(len(records), np.int8)
    LAYOUTS[form].read(records, allocate(Position), samples, verdicts)
    return samples, verdicts


def _fits(verdicts: Any) -> bool:
    return bool(np.count_nonzero(verdicts == entries.MALFORMED) <= MOST_MALFORMED * len(verdicts))


def _refuse(path: Path, block: bytes, form: str, first: int) -> InputError:
    if first:
        return InputError(f"{path} is damaged: many records from number {first + 1:,} on are not {form}format")
    other = next((other for other in LAYOUTS if _fits(_decoded(block, other)[1])), None)
    return InputError(f"{path} is not {form}format" + (f"; give --read-as {other}" if other else ""))


def _chunks(path: Path, form: str, drops: Drops, absent: set[str]) -> Iterator[Samples]:
    first = 0
    for block in _blocks(path):
        samples, verdicts = _decoded(block, form)
        if not _fits(verdicts):
            raise _refuse(path, block, form, first)
        if len(block) % RECORD_BYTES:
            raise InputError(f"{path} is cut off: it ends inside record {first + len(samples) + 1:,}")
        samples["game"] = np.arange(first, first + len(samples)) // GUESSED_GAME_LENGTH
        samples["score"][np.abs(samples["score"]) >= MATE_SCORES] = np.nan
        for label in absent:
            samples[label] = np.nan
        first += len(samples)
        kept = drops.kept(verdicts)
        yield samples if kept.all() else samples[kept]


def read_binary(path: Path, form: str, on_progress: Callable[[int], None]) -> Positions:
    """One pass checks and counts the records. Each use of them reads the file again, so memory stays flat."""
    compile_with_progress(FORMATS_BUILD)
    drops, lengths, count, absent = Drops(), [], 0, set(PLACEHOLDERS)
    for chunk in _chunks(path, form, drops, set()):
        absent = {label for label in absent if (chunk[label] == PLACEHOLDERS[label]).all()}
        lengths.append(len(chunk))
        count += len(chunk)
        on_progress(count)
    drops.report(str(path), count)
    absent = absent if count >= FEWEST_ALIKE else set()
    for label in absent:
        inform(f"{path}: every {label} is {'a draw' if label == 'result' else 'zero'}, so they are taken as none")
    return Positions(str(path), lambda: _chunks(path, form, Drops(), absent), lengths, drops.total())


def encode(samples: Samples, form: str, drops: Drops) -> bytes:
    records, verdicts = np.zeros(len(samples), dtype_of(LAYOUTS[form].record)), np.zeros(len(samples), np.int8)
    LAYOUTS[form].write(samples, allocate(Position), records, verdicts)
    return records.view(f"V{RECORD_BYTES}")[drops.kept(verdicts)].tobytes()
