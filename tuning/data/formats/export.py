"""`plywood-lab export`: any positions as EPD, bulletformat or marlinformat."""

import math
from collections import Counter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from plywood_base.errors import InputError
from plywood_base.files import atomic_file, check_output, plain_suffix
from plywood_base.terminal import ProgressBar, compile_with_progress
from tuning.data.formats.binary import encode
from tuning.data.formats.conventions import Conventions, ExportFormat, Missing
from tuning.data.formats.drops import FORMATS_BUILD, Drops
from tuning.data.formats.epd import FORMAT_VERSION, HEADER, game_id, labelled
from tuning.data.formats.sources import is_packed, read_labelled, read_unlabelled, source_files
from tuning.data.samples import Positions, Samples, epds_of

RESULT_TEXTS = {1.0: "1-0", 0.5: "1/2-1/2", 0.0: "0-1"}
FORMATS_BY_SUFFIX = {".epd": ExportFormat.EPD, ".bf": ExportFormat.BULLET}
BINARY_SUFFIXES = (".bin", ".data")
UNWRITTEN_SUFFIXES = (".csv", ".tsv", ".pgn", ".jsonl", ".plain", ".binpack", ".npz")
STAND_INS = {"score": "a score of zero", "result": "a draw"}


def _as_epd(samples: Samples) -> bytes:
    movers_scores = (samples["score"] * (1 - 2 * samples["side"])).tolist()
    rows = zip(epds_of(samples), samples["result"].tolist(), movers_scores, samples["game"].tolist(), strict=True)
    lines = []
    for epd, result, score, game in rows:
        result_text = None if math.isnan(result) else RESULT_TEXTS.get(result, f"{result:.4f}")
        lines.append(labelled(epd, result_text, None if math.isnan(score) else round(score), game_id(game)))
    return "".join(lines).encode()


def _read(sources: list[Path], conventions: Conventions) -> Positions:
    with ProgressBar("Reading", None) as bar:
        return Positions.joined(
            [read_unlabelled(one) if is_packed(one) else read_labelled(one, conventions, bar.update) for one in sources]
        )


def _format_for(out: Path, told: ExportFormat | None) -> ExportFormat:
    suffix = plain_suffix(out)
    shown = FORMATS_BY_SUFFIX.get(suffix)
    if suffix in UNWRITTEN_SUFFIXES:
        raise InputError(f"export writes EPD, bulletformat or marlinformat, and no {suffix} file")
    if told and shown and told != shown:
        raise InputError(f"a name that ends in {suffix} is for --format {shown}, not {told}")
    if not told and suffix in BINARY_SUFFIXES:
        raise InputError(f"a name that ends in {suffix} leaves the format open; give --format bullet or marlin")
    return told or shown or ExportFormat.EPD


def _lacking(samples: Samples) -> dict[str, NDArray[np.bool_]]:
    """The binary formats have only whole and half points."""
    return {"score": np.isnan(samples["score"]), "result": ~np.isin(samples["result"], list(RESULT_TEXTS))}


def _check_labels(positions: Positions, form: ExportFormat, missing: Missing) -> None:
    lacks, absent, count = Counter[str](), Counter[str](), len(positions)
    for samples in positions.chunks():
        lacks.update({label: int(rows.sum()) for label, rows in _lacking(samples).items()})
        absent.update({label: int(np.isnan(samples[label]).sum()) for label in STAND_INS})
    if absent["score"] == absent["result"] == count:
        raise InputError(f"{form}format needs labels; score the positions with `plywood-lab label`")
    for label in (+lacks) if missing != Missing.DROP else ():
        fault = f"{lacks[label]:,} of {count:,} positions have no {label}, and {form}format cannot leave one out"
        if absent[label] < count:
            raise InputError(f"{fault}; export the sources apart or as EPD, or give --missing drop")
        if missing == Missing.REFUSE:
            advice = f"if your trainer ignores {label}s, --missing fill gives all {STAND_INS[label]}"
            raise InputError(f"{fault}; export them as EPD, or, {advice}")


def _complete(samples: Samples, drops: Drops) -> Samples:
    lacks = np.logical_or(*_lacking(samples).values())
    drops["without both labels"] += int(lacks.sum())
    return samples[~lacks]


def run_export(
    sources: list[Path], conventions: Conventions, told: ExportFormat | None, missing: Missing, out: Path
) -> int:
    form = _format_for(out, told)
    check_output(out, *(path for source in sources for path in source_files(source)))
    positions, is_epd = _read(sources, conventions), form == ExportFormat.EPD
    count, drops = 0, Drops()
    if not is_epd:
        _check_labels(positions, form, missing)
        compile_with_progress(FORMATS_BUILD)
    with atomic_file(out) as file, ProgressBar("Positions", len(positions)) as bar:
        if is_epd:
            file.write(f"{HEADER}{FORMAT_VERSION}\n".encode())
        for chunk in positions.chunks():
            samples = _complete(chunk, drops) if missing == Missing.DROP else chunk
            if len(samples):
                file.write(_as_epd(samples) if is_epd else encode(samples, form, drops))
            count += len(chunk)
            bar.update(count)
        drops.report(str(out), count - drops.total())
    return count - drops.total()
