"""From files of features to their weights and a report."""

import tempfile
from dataclasses import asdict
from pathlib import Path

import numpy as np

from chess_core.pages import write_board_page
from eval.terms import CENTIPAWNS_PER_LOGIT, PHASE_COUNT
from eval.weights.vector import Vector
from plywood_base.errors import InputError
from plywood_base.files import write_atomically
from plywood_base.fingerprints import file_fingerprint, unordered_fingerprint
from plywood_base.logistic import sigmoid
from plywood_base.terminal import ProgressBar, compile_with_progress
from tuning.runs.folder import RunFolder
from tuning.texel.checkpoint import CHECKPOINT_FILE
from tuning.texel.dataset import HeldOut
from tuning.texel.features import entries
from tuning.texel.features.files import FILES, Fitted, Values, format_files, read_values
from tuning.texel.features.names import SQUARES
from tuning.texel.features.spool import READER_BUILD, Batch, Share, Spool
from tuning.texel.fit import RESULTS_PULL, Course, Fit, pull_of
from tuning.texel.recipe import Recipe
from tuning.texel.summary import REPORT_FILE, FitSummary, calibration_plot, loss_plot
from tuning.texel.targets import SCALE_SAMPLES, Floats, LabelScale, fit_scale, reliance_on_results
from tuning.weights.tables import drawn_term

# Weights may start from nothing, so they get many long steps. The rate is in logits.
RATE, SLOWNESS = 0.02, 8
LEAST_PULL = 0.1  # In positions.
FINEST_WHOLE_SCALE = 20  # With fewer units to a logit, whole numbers would be too coarse.
SHOWN_PARTS = 100  # The page then shows hundredths.
NO_GRADIENT = np.zeros(0, np.float32)


class Model:
    def __init__(self, steepness: float) -> None:
        self._steepness = steepness

    def _visit(self, batch: Batch, vector: Vector, gradient: Vector) -> tuple[float, Floats]:
        scores = np.empty(len(batch))
        return entries.visit(batch.lines, batch.starts, batch.counts, vector, self._steepness, scores, gradient), scores

    def scores(self, batch: Batch, vector: Vector) -> Floats:
        return self._visit(batch, vector, NO_GRADIENT)[1]

    def squared_error(self, batch: Batch, vector: Vector) -> float:
        return self._visit(batch, vector, NO_GRADIENT)[0]

    def gradient(self, batch: Batch, vector: Vector) -> tuple[float, Vector]:
        gradient = np.zeros_like(vector)
        return self._visit(batch, vector, gradient)[0], gradient


def _spread(scores: Floats) -> float:
    """A size that few scores exceed by much, in whatever units they are."""
    return float(np.quantile(np.abs(scores[scores != 0]), 0.9)) if scores.any() else CENTIPAWNS_PER_LOGIT


def _scale_of(scores: Floats, results: Floats) -> float:
    unit = _spread(scores) / CENTIPAWNS_PER_LOGIT
    return unit * fit_scale(scores / unit, results)


def _label_scale(sample: Batch, start: Vector, recipe: Recipe) -> LabelScale:
    """Weights keep the units of the scores. Without scores, they keep those of the start."""
    scores, results = (sample.lines[label][:SCALE_SAMPLES].astype(float) for label in ("score", "result"))
    scored = np.isfinite(scores)
    both = scored & np.isfinite(results)
    if 2 * both.sum() > scored.sum():
        theirs = _scale_of(scores[both], results[both])
        return LabelScale(theirs, recipe.scale or theirs, recipe.score_weight)
    own = Model(1).scores(sample, start)[:SCALE_SAMPLES]
    found = _spread(scores[scored]) if scored.any() else _scale_of(own, results) if own.any() else CENTIPAWNS_PER_LOGIT
    return LabelScale(recipe.scale or found, recipe.scale or found, recipe.score_weight)


def _starting_vector(spool: Spool, start: Values) -> Vector:
    for place in start:
        spool.tables.add(place)
    vector = np.zeros((len(spool.tables.cells), PHASE_COUNT), np.float32)
    for place, values in start.items():
        if len(values) > 1 and not spool.is_tapered:
            raise InputError(f"--start: {place} has two values, but the lines have no phase=")
        vector[spool.tables.cells[place]] = values
    return vector.ravel()


def _course(spool: Spool, start: Vector, scale: LabelScale, count: int, recipe: Recipe) -> Course:
    tables = spool.tables
    is_free = ~np.array(tables.chosen("--freeze", recipe.freeze))
    is_free &= tables.chosen("--only", recipe.only) if recipe.only else True
    typical = spool.typical_counts(len(is_free))  # A step or a pull then acts alike on the score, for any term.
    rates = is_free * (recipe.rate or RATE * scale.ours) / typical
    positions = recipe.regularisation
    if positions is None:
        positions = LEAST_PULL + RESULTS_PULL * reliance_on_results(spool.lines, recipe.score_weight)
    pulls = pull_of(positions, 1 / scale.ours, count) * typical**2
    both_rates, both_pulls = (np.repeat(values, PHASE_COUNT).astype(np.float32) for values in (rates, pulls))
    return Course(start, start, both_rates, both_pulls, {"features": slice(0, len(start))}, slowness=SLOWNESS)


def _write_report(path: Path, summary: FitSummary, fitted: Fitted, start: Vector, held_out: Batch) -> None:
    steepness, stages = 1 / summary.scales[0].ours, {"after": summary.progress.best, "before": start}
    predictions = {name: sigmoid(steepness * Model(1).scores(held_out, vector)) for name, vector in stages.items()}
    plots = [loss_plot(summary.progress), calibration_plot(predictions, held_out.lines["result"])]
    terms = [
        drawn_term(
            name,
            "",
            "Your terms",
            [(f"index {axis}", range(size)) for axis, size in enumerate(array.shape[:-1], 1)],
            array * (1 if fitted.are_whole else SHOWN_PARTS),
            on_boards=array.shape[-2:-1] == (SQUARES,),
        )
        for name, array in fitted.arrays().items()
    ]
    data = {"terms": terms, "pairs": None, "phaseCount": len(fitted.phases)}
    packages = ["tuning.texel", "tuning.weights"]
    write_board_page(path, packages, "features.html", data, summary=summary, plots=plots, whole=fitted.are_whole)


def run_features(paths: list[Path], start_file: Path | None, recipe: Recipe, out: Path) -> FitSummary:
    given = read_values(start_file) if start_file else {}
    settings = {"features": list(map(file_fingerprint, paths)), "start": unordered_fingerprint(given.items())}
    compile_with_progress(READER_BUILD)
    # Beside the output, since the system's temporary folder may be in memory.
    with tempfile.TemporaryFile(
        dir=next(folder for folder in (out, *out.absolute().parents) if folder.is_dir())
    ) as file:
        with ProgressBar("Reading", None) as bar:
            spool = Spool(paths, file, bar.update)
        start = _starting_vector(spool, given)
        is_held_out = HeldOut(spool.lines["game"], recipe.held_out, recipe.seed).among(spool.lines["game"])
        scale = _label_scale(next(iter(Share(spool, ~is_held_out))), start, recipe)
        course = _course(spool, start, scale, int((~is_held_out).sum()), recipe)
        spool.lines["result"] = scale.targets(spool.lines)
        validation = Share(spool, is_held_out)
        with RunFolder(out, "texel", settings | asdict(recipe), [*FILES, REPORT_FILE, CHECKPOINT_FILE]):
            fit = Fit(Model(1 / scale.ours), Share(spool, ~is_held_out), validation, course, recipe)
            fit.finish(out / CHECKPOINT_FILE)
            values = fit.progress.best.astype(float).reshape(-1, PHASE_COUNT)[
                :, : PHASE_COUNT if spool.is_tapered else 1
            ]
            fitted = Fitted(spool.tables, values, are_whole=scale.ours >= FINEST_WHOLE_SCALE)
            for name, text in format_files(fitted).items():
                write_atomically(out / name, text)
            sources = [(str(path), length, 0) for path, length in zip(paths, spool.lengths, strict=True)]
            summary = FitSummary(sources, [scale] * len(paths), fit.progress)
            _write_report(out / REPORT_FILE, summary, fitted, start, next(iter(validation)))
    return summary
