"""The way in for any file or folder of positions."""

import codecs
from collections.abc import Callable
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

import numpy as np

from chess_core.notation import Source
from plywood_base.errors import InputError
from plywood_base.files import plain_suffix
from plywood_base.fingerprints import file_fingerprint, fingerprint
from plywood_base.terminal import ProgressBar
from plywood_base.text import unpacked
from tuning.data.formats.binary import read_binary
from tuning.data.formats.conventions import Conventions, Format
from tuning.data.formats.epd import BATCH_PATTERN, warn_of_old_extraction
from tuning.data.formats.extent import check_finished
from tuning.data.formats.lichess import read_lichess
from tuning.data.formats.packs import PACK_PATTERN, pack_length, read_pack
from tuning.data.formats.plain import PlainReader, is_plain
from tuning.data.formats.text import TextReader
from tuning.data.samples import Positions, material

CHECKED_CHUNKS, SNIFFED_LINES = 10, 20
KNOWN_BY_NAME = {".bf": Format.BULLET, ".jsonl": Format.LICHESS}
TEXT_SUFFIXES = (".epd", ".fen", ".pgn", ".csv", ".tsv", ".txt", ".plain")
BINPACK_START, SNIFFED_BYTES = b"BINP", 1024
CLEAR_REVERSAL = -3.0  # Standard errors.


def _check_direction(positions: Positions) -> None:
    """More material should go with better labels, whoever is to move."""
    samples = np.concatenate(list(islice(positions.chunks(), CHECKED_CHUNKS)))
    if np.isnan(samples["result"]).all() and np.isnan(samples["score"]).all():
        raise InputError(f"{positions.name} has no labels; score its positions with `plywood-lab label`")
    lead = np.sign(material(samples))
    results, scores = (np.sign(np.nan_to_num(labels)) for labels in (samples["result"] - 0.5, samples["score"]))
    for kind, votes in (("results", lead * results), ("scores", lead * scores), ("scores", results * scores)):
        by_turn = [votes[samples["side"] == black] for black in (0, 1)]
        reversed_for = [part.sum() < CLEAR_REVERSAL * np.sqrt(np.count_nonzero(part)) for part in by_turn]
        if reversed_for[0]:
            raise InputError(
                f"{positions.name}: the {kind} look reversed: they favour the side with less material, or the loser"
            )
        if reversed_for[1]:
            raise InputError(
                f"{positions.name}: the {kind} look reversed when Black is to move; "
                f"say whose side they are from with --{kind}-from white or --{kind}-from mover"
            )


def source_files(source: Path) -> list[Path]:
    files = sorted(source.glob(PACK_PATTERN)) or sorted(source.glob(BATCH_PATTERN)) if source.is_dir() else [source]
    if source.is_dir():
        check_finished(source, files)
    if not files:
        raise InputError(f"{source} holds no {PACK_PATTERN} or {BATCH_PATTERN} files")
    return files


def sources_fingerprint(sources: list[Path]) -> list[str]:
    return [fingerprint(map(file_fingerprint, source_files(source))) for source in sources]


def _format_of(path: Path, told: Format | None) -> Format | None:
    """None for text."""
    suffix, head = plain_suffix(path), b""
    if path.is_file():  # A pipe can be read only once.
        with suppress(Exception), unpacked(path) as stream:  # The reader will say what is wrong.
            head = stream.read(SNIFFED_BYTES)
    if head.startswith(BINPACK_START) or suffix == ".binpack":
        raise InputError(f"{path} is Stockfish's binpack, which Plywood does not read; convert it to bulletformat")
    if suffix in TEXT_SUFFIXES:
        return None
    form = told or KNOWN_BY_NAME.get(suffix)
    if (
        not form
        and b"\0\0" in head
        and not head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE))
    ):
        raise InputError(f"{path} is not text; give --read-as bullet or --read-as marlin if it is one of those")
    if not form and head.startswith(b"{") and b'"evals"' in head:
        return Format.LICHESS
    if form and path.exists() and not path.is_file():
        raise InputError(f"{path} is a pipe or a device, and this format is read twice; save it to a file")
    return form


def is_packed(source: Path) -> bool:
    return source_files(source)[0].suffix == Path(PACK_PATTERN).suffix


def _read(source: Path, told: Format | None, conventions: Conventions | None, show: Callable[[int], None]) -> Positions:
    files = source_files(source)
    if is_packed(source):
        return Positions(str(source), lambda: map(read_pack, files), list(map(pack_length, files)))
    if source.is_dir():
        warn_of_old_extraction(source)
    elif form := _format_of(source, told):
        return read_lichess(source, show) if form == Format.LICHESS else read_binary(source, form, show)
    reader = TextReader(conventions, show)
    for text in map(Source, files):
        head = list(islice(text.lines, SNIFFED_LINES))
        text.lines = chain(head, text.lines)
        if is_plain(head):
            return PlainReader(conventions or Conventions()).read(str(source), text.lines, show)
        reader.read(text)
    return reader.finish(str(source))


def read_unlabelled(source: Path, read_as: Format | None = None) -> Positions:
    """Any positions, and of a PGN file every one. Of text, only results in EPD's `c9` or PGN's tag are kept."""
    with ProgressBar(f"Reading {source.name}", None) as bar:
        return _read(source, read_as, None, bar.update)


def read_labelled(
    source: Path,
    conventions: Conventions = Conventions(),  # noqa: B008
    on_progress: Callable[[int], None] = lambda count: None,
) -> Positions:
    """Read a file, or a folder that the lab wrote. Unreadable records are reported and skipped.

    By default an EPD `ce` score is the mover's, as the standard says, and a score in a column is White's.
    """
    positions = _read(source, conventions.read_as, conventions, on_progress)
    _check_direction(positions)
    return positions
