"""`plywood-lab texel`: from data files to a weights file and a report."""

import time
from dataclasses import asdict
from pathlib import Path

import numpy as np

from eval.weights.file import Weights, format_weights
from eval.weights.vector import to_vector, to_weights
from plywood_base.files import write_atomically
from plywood_base.terminal import ProgressBar, compile_with_progress, inform
from tuning.data.formats.sources import read_labelled, sources_fingerprint
from tuning.data.samples import Positions
from tuning.runs.folder import RunFolder, weights_fingerprint
from tuning.runs.settings import Added
from tuning.texel.constraints import frozen_mask, with_presets
from tuning.texel.dataset import Dataset, survey
from tuning.texel.fit import Fit
from tuning.texel.model import THEMES_PART, TUNER_BUILD, Model
from tuning.texel.recipe import Recipe
from tuning.texel.report import FitSummary, write_report
from tuning.texel.targets import fit_label_scale

WEIGHTS_FILE, REPORT_FILE, CHECKPOINT_FILE = "weights.toml", "report.html", "checkpoint.npz"
CHECKPOINT_SECONDS = 2.0
PER_CENT = 100


def _read(sources: list[Path], recipe: Recipe) -> list[Positions]:
    read: list[Positions] = []

    def show(count: int) -> None:
        bar.update(sum(map(len, read)) + count)

    with ProgressBar("Reading", None) as bar:
        for source in sources:
            read.append(read_labelled(source, recipe.conventions, show))
        bar.update(sum(map(len, read)), "positions")
    return read


def _optimise(fit: Fit, checkpoint: Path) -> None:
    progress, saved = fit.progress, time.monotonic()
    with ProgressBar("Fitting, per cent", PER_CENT, PER_CENT * max(progress.epoch, 0) / progress.last_epoch) as bar:
        for epoch in fit.run():
            if epoch == progress.epoch and time.monotonic() > saved + CHECKPOINT_SECONDS:
                progress.save(checkpoint)
                saved = time.monotonic()
            bar.update(PER_CENT * epoch / progress.last_epoch, f"held-out loss {progress.validation_losses[-1]:.6f}")
    progress.save(checkpoint)


def run_texel(sources: list[Path], start: Weights, recipe: Recipe, out: Path) -> FitSummary:
    frozen = frozen_mask(recipe.freeze, recipe.only)
    settings = {"data": sources_fingerprint(sources), "start": weights_fingerprint(start), **asdict(recipe)}
    settings["rate"] = Added(recipe.rate, Recipe.rate)
    surveys = survey(_read(sources, recipe), recipe.held_out, recipe.seed)
    compile_with_progress(TUNER_BUILD)
    first = with_presets(to_vector(start))
    model = Model(with_pairs=start.has_pairs or not frozen[THEMES_PART.stop :].all())
    scales = [
        fit_label_scale(found.sample, model.scores(found.sample, first), recipe.score_weight, recipe.scale)
        for found in surveys
    ]
    for found, scale in zip(surveys, scales, strict=True):
        if scale.turn_bonus:
            inform(
                f"{found.source.name}: taking off {scale.turn_bonus:.0f} centipawns that its scores give for the move"
            )
    model.steepness = 1 / np.array([scale.ours for scale in scales])
    with_results = [np.isfinite(found.sample["result"]).mean() for found in surveys]
    results = float(np.average(with_results, weights=[len(found.source) for found in surveys]))

    outputs = [WEIGHTS_FILE, REPORT_FILE, CHECKPOINT_FILE]
    with RunFolder(out, "texel", settings, outputs), Dataset(surveys, recipe.held_out, out) as data:
        with ProgressBar("Shuffling", data.total) as bar:
            data.fill(scales, recipe.seed, bar.update)
        fit = Fit(model, data, first, frozen, recipe, results)
        if (out / CHECKPOINT_FILE).exists():
            fit.progress.resume(out / CHECKPOINT_FILE, recipe.epochs)
        _optimise(fit, out / CHECKPOINT_FILE)
        counts = [(found.source.name, len(found.source), found.source.skipped) for found in surveys]
        summary = FitSummary(counts, scales, start, to_weights(fit.progress.best, start.search), fit.progress)
        write_atomically(out / WEIGHTS_FILE, format_weights(summary.after))
        write_report(out / REPORT_FILE, summary, model, data.validation.pile(0))
    return summary
