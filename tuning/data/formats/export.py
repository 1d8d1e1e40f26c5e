"""`plywood-lab export`: any positions as EPD."""

import math
from pathlib import Path

from plywood_base.errors import InputError
from plywood_base.files import atomic_file, check_output
from plywood_base.terminal import ProgressBar
from tuning.data.formats.epd import FORMAT_VERSION, HEADER, labelled
from tuning.data.formats.packs import PACK_PATTERN, read_pack
from tuning.data.formats.sources import source_files
from tuning.data.samples import epds_of

RESULT_TEXTS = {1.0: "1-0", 0.5: "1/2-1/2", 0.0: "0-1"}


def run_export(sources: list[Path], out: Path) -> int:
    files = [path for source in sources for path in source_files(source)]
    check_output(out, *files)
    for path in files:
        if path.suffix != Path(PACK_PATTERN).suffix:
            raise InputError(f"{path} is not a file of packed positions, as `positions` and `label` write them")
    count = 0
    with atomic_file(out) as file, ProgressBar("Positions", None) as bar:
        file.write(f"{HEADER}{FORMAT_VERSION}\n".encode())
        for samples in map(read_pack, files):
            movers_scores = (samples["score"] * (1 - 2 * samples["side"])).tolist()
            rows = zip(
                epds_of(samples), samples["result"].tolist(), movers_scores, samples["game"].tolist(), strict=True
            )
            for epd, result, score, game in rows:
                line = labelled(epd, RESULT_TEXTS.get(result), None if math.isnan(score) else round(score), game)
                file.write(line.encode())
            count += len(samples)
            bar.update(count)
    return count
