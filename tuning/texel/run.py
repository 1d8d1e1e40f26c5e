"""`plywood-lab texel`: from data files to a weights file and a report."""

import time
from dataclasses import asdict
from pathlib import Path

import numpy as np

from eval.weight_file import MAX_WEIGHT, Weights, format_weights
from plywood_base.files import write_atomically
from plywood_base.terminal import ProgressBar
from tuning.data.labels import Positions, read_labelled, source_files
from tuning.runs.folder import RunFolder, file_fingerprint, fingerprint, weights_fingerprint
from tuning.texel.dataset import Dataset
from tuning.texel.fit import Fit, Progress, frozen_mask, with_presets
from tuning.texel.recipe import Recipe
from tuning.texel.report import Summary, write_report

WEIGHTS_FILE, REPORT_FILE, CHECKPOINT_FILE = "weights.toml", "report.html", "checkpoint.npz"
CHECKPOINT_SECONDS = 1.0


def _read(sources: list[Path], recipe: Recipe) -> list[Positions]:
    read: list[Positions] = []
    with ProgressBar("Reading", None) as bar:
        for source in sources:
            read.append(
                read_labelled(
                    source,
                    recipe.results_from,
                    recipe.scores_from,
                    lambda count: bar.update(sum(map(len, read)) + count),
                )
            )
        bar.update(sum(map(len, read)), "positions")
    return read


def run_texel(sources: list[Path], start: Weights, recipe: Recipe, out: Path) -> Summary:
    frozen = frozen_mask(recipe.freeze)
    files = [fingerprint(map(file_fingerprint, source_files(source))) for source in sources]
    positions = _read(sources, recipe)
    counts = [(source.name, len(source), source.skipped) for source in positions]
    with ProgressBar("Extracting features", sum(map(len, positions))) as bar:
        data = Dataset(positions, recipe.score_weight, recipe.held_out, recipe.seed, bar.update)
    del positions

    settings = {"data": files, "start": weights_fingerprint(start), **asdict(recipe)}
    with RunFolder(out, "texel", settings, [WEIGHTS_FILE, REPORT_FILE, CHECKPOINT_FILE]):
        first = with_presets(np.array(start.values, np.float64))
        # Fitted once and then held, so that the weights keep the scale that the search margins expect.
        scales = [recipe.scale] * len(sources) if recipe.scale else data.fit_scales(first)
        data.use_scales(scales)
        fit = Fit(data, first, frozen, recipe.regularisation, recipe.seed)
        if (out / CHECKPOINT_FILE).exists():
            fit.progress = Progress.load(out / CHECKPOINT_FILE)
        saved = time.monotonic()
        with ProgressBar("Fitting, epoch", None) as bar:
            for progress in fit.epochs(recipe.epochs):
                if time.monotonic() > saved + CHECKPOINT_SECONDS:
                    progress.save(out / CHECKPOINT_FILE)
                    saved = time.monotonic()
                losses = progress.validation_losses
                bar.update(len(losses) - 1, f"held-out loss {losses[-1]:.6f}, rate {progress.rate:.2f}")
        fit.progress.save(out / CHECKPOINT_FILE)

        values = np.clip(np.rint(fit.progress.best), -MAX_WEIGHT, MAX_WEIGHT).astype(int).tolist()
        summary = Summary(counts, scales, start, Weights(values, start.search), fit.progress)
        write_atomically(out / WEIGHTS_FILE, format_weights(summary.after))
        write_report(out / REPORT_FILE, summary, data)
    return summary
