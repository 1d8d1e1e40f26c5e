"""`plywood-lab export`: any positions as EPD, bulletformat or marlinformat."""

import math
from collections import Counter
from pathlib import Path

import numpy as np

from plywood_base.errors import InputError
from plywood_base.files import atomic_file, check_output
from plywood_base.terminal import ProgressBar, compile_with_progress, warn
from tuning.data.formats.binary import encode
from tuning.data.formats.conventions import Conventions, ExportFormat
from tuning.data.formats.drops import FORMATS_BUILD, Drops
from tuning.data.formats.epd import FORMAT_VERSION, HEADER, labelled
from tuning.data.formats.sources import is_packed, read_labelled, read_unlabelled, source_files
from tuning.data.samples import Positions, Samples, epds_of

RESULT_TEXTS = {1.0: "1-0", 0.5: "1/2-1/2", 0.0: "0-1"}
STAND_INS = {"score": "a score of zero", "result": "a draw"}


def _as_epd(samples: Samples) -> bytes:
    movers_scores = (samples["score"] * (1 - 2 * samples["side"])).tolist()
    rows = zip(epds_of(samples), samples["result"].tolist(), movers_scores, samples["game"].tolist(), strict=True)
    lines = []
    for epd, result, score, game in rows:
        result_text = None if math.isnan(result) else RESULT_TEXTS.get(result, f"{result:.4f}")
        lines.append(labelled(epd, result_text, None if math.isnan(score) else round(score), game))
    return "".join(lines).encode()


def _read(sources: list[Path], conventions: Conventions) -> Positions:
    with ProgressBar("Reading", None) as bar:
        return Positions.joined(
            [read_unlabelled(one) if is_packed(one) else read_labelled(one, conventions, bar.update) for one in sources]
        )


def _check_labels(missing: Counter[str], count: int, form: ExportFormat) -> None:
    if missing["score"] == missing["result"] == count:
        raise InputError(f"{form}format needs labels; score the positions with `plywood-lab label`")
    for label, stand_in in STAND_INS.items():
        if missing[label]:
            warn(f"{missing[label]:,} positions have no {label}, and got {stand_in}: give that no weight in training")


def run_export(sources: list[Path], conventions: Conventions, form: ExportFormat, out: Path) -> int:
    check_output(out, *(path for source in sources for path in source_files(source)))
    positions, is_epd = _read(sources, conventions), form == ExportFormat.EPD
    count, drops, missing = 0, Drops(), Counter[str]()
    if not is_epd:
        compile_with_progress(FORMATS_BUILD)
    with atomic_file(out) as file, ProgressBar("Positions", len(positions)) as bar:
        if is_epd:
            file.write(f"{HEADER}{FORMAT_VERSION}\n".encode())
        for samples in filter(len, positions.chunks()):
            file.write(_as_epd(samples) if is_epd else encode(samples, form, drops))
            missing.update({label: int(np.isnan(samples[label]).sum()) for label in STAND_INS})
            count += len(samples)
            bar.update(count)
        if not is_epd:
            _check_labels(missing, count, form)
        drops.report(str(out), count - drops.total())
    return count - drops.total()
