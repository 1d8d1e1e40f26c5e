"""The way in for any file or folder of positions."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from plywood_base.errors import InputError
from plywood_base.fingerprints import file_fingerprint, fingerprint
from plywood_base.terminal import ProgressBar
from tuning.data.formats.conventions import Conventions
from tuning.data.formats.epd import BATCH_PATTERN
from tuning.data.formats.packs import PACK_PATTERN, Positions
from tuning.data.formats.text import TextReader
from tuning.data.samples import material

CHECKED_PARTS = 50
CLEAR_REVERSAL = -3.0  # Standard errors.


def _check_direction(positions: Positions) -> None:
    """More material should go with better labels, whoever is to move."""
    spread = Positions("", positions.parts[:: len(positions.parts) // CHECKED_PARTS + 1])
    samples = np.concatenate(list(spread.chunks()))
    if np.isnan(samples["result"]).all() and np.isnan(samples["score"]).all():
        raise InputError(f"{positions.name} has no labels; score its positions with `plywood-lab label`")
    lead = np.concatenate([np.sign(material(chunk)) for chunk in spread.chunks()])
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
    if not files:
        raise InputError(f"{source} holds no {PACK_PATTERN} or {BATCH_PATTERN} files")
    return files


def sources_fingerprint(sources: list[Path]) -> list[str]:
    return [fingerprint(map(file_fingerprint, source_files(source))) for source in sources]


def _read(source: Path, reader: TextReader) -> Positions:
    files = source_files(source)
    if files[0].suffix == Path(PACK_PATTERN).suffix:
        return Positions(str(source), files)
    for path in files:
        reader.read(path)
    return reader.finish(str(source))


def read_unlabelled(source: Path) -> Positions:
    """Any positions, and of a PGN file every one. Only results in EPD's `c9` or PGN's tag are kept."""
    with ProgressBar(f"Reading {source.name}", None) as bar:
        return _read(source, TextReader(None, bar.update))


def read_labelled(
    source: Path,
    conventions: Conventions = Conventions(),  # noqa: B008
    on_progress: Callable[[int], None] = lambda count: None,
) -> Positions:
    """Read a file, or a folder that the lab wrote. Unreadable lines are reported and skipped.

    By default an EPD `ce` score is the mover's, as the standard says, and a score in a column is White's.
    """
    positions = _read(source, TextReader(conventions, on_progress))
    _check_direction(positions)
    return positions
