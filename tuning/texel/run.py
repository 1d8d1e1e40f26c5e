"""`plywood-lab texel`: from data files to a weights file and a report."""

from pathlib import Path

import numpy as np

from eval.terms import IDLE_TERMS
from eval.weights.file import Weights, format_weights, weights_fingerprint
from eval.weights.vector import to_vector, to_weights
from plywood_base.files import write_atomically
from plywood_base.terminal import ProgressBar, compile_with_progress, inform
from tuning.data.formats.sources import read_labelled, sources_fingerprint
from tuning.data.samples import Positions
from tuning.runs.folder import RunFolder
from tuning.texel.checkpoint import CHECKPOINT_FILE
from tuning.texel.constraints import frozen_mask, with_presets, without
from tuning.texel.dataset import Dataset, HeldOut, Survey
from tuning.texel.fit import Fit
from tuning.texel.loss_change import LossChange
from tuning.texel.objective import THEMES_PART, TUNER_BUILD, SampleObjective
from tuning.texel.recipe import Recipe
from tuning.texel.report import OwnFit, write_report
from tuning.texel.step_rules import own_step_rules
from tuning.texel.summary import REPORT_FILE
from tuning.texel.targets import LabelScale, fit_label_scale, reliance_on_results
from tuning.weights.calibration import calibrated

WEIGHTS_FILE = "weights.toml"


def _read(sources: list[Path], recipe: Recipe) -> list[Positions]:
    read: list[Positions] = []

    def show(count: int) -> None:
        bar.update(sum(map(len, read)) + count)

    with ProgressBar("Reading", None) as bar:
        for source in sources:
            read.append(read_labelled(source, recipe.conventions, show))
        bar.update(sum(map(len, read)), "positions")
    return read


def _label_scales(surveys: list[Survey], weights: Weights, recipe: Recipe) -> list[LabelScale]:
    objective = SampleObjective(weights.has_pairs)
    vector = with_presets(to_vector(weights))
    scales = []
    for found in surveys:
        our_scores = objective.scores(found.sample, vector)
        scales.append(fit_label_scale(found.sample, our_scores, recipe.score_weight, recipe.scale))
        if bonus := scales[-1].turn_bonus:
            inform(f"{found.source.name}: taking off {bonus:.0f} centipawns that its scores give for the move")
    return scales


def run_texel(sources: list[Path], given: Weights, recipe: Recipe, out: Path) -> OwnFit:
    start = without(given, recipe.drop or [])
    frozen = frozen_mask(start, recipe)
    settings = {"data": sources_fingerprint(sources), "start": weights_fingerprint(given), **recipe.settings()}
    surveys = list(map(Survey, _read(sources, recipe)))
    held_out = HeldOut(np.concatenate([found.games for found in surveys]), recipe.held_out, recipe.seed)
    compile_with_progress(TUNER_BUILD)
    first = with_presets(to_vector(start))
    with_pairs = start.has_pairs or not frozen[THEMES_PART.stop :].all()
    with_idle_terms = start.has_idle_terms or not all(frozen[term.slots].all() for term in IDLE_TERMS)
    objective = SampleObjective(with_pairs, with_idle_terms)
    scales = _label_scales(surveys, given, recipe)
    objective.steepness = 1 / np.array([scale.ours for scale in scales])
    with_results = [reliance_on_results(found.sample, recipe.score_weight) for found in surveys]
    results = float(np.average(with_results, weights=[len(found.source) for found in surveys]))

    outputs = [WEIGHTS_FILE, REPORT_FILE, CHECKPOINT_FILE]
    with RunFolder(out, "texel", settings, outputs), Dataset(surveys, recipe.held_out, out) as data:
        with ProgressBar("Shuffling", data.total) as bar:
            data.fill(scales, held_out, recipe.seed, bar.update)
        rules = own_step_rules(objective, data.training, first, frozen, recipe, results)
        fit = Fit(objective, data.training, data.validation, rules, recipe)
        fit.finish(out / CHECKPOINT_FILE)
        counts = [(found.source.name, len(found.source), found.source.skipped) for found in surveys]
        fitted = calibrated(to_weights(fit.progress.best, start.search), start)
        unseen = data.validation.load(0)
        before, after = (objective.expected_results(unseen, vector) for vector in (first, fit.progress.best))
        gain = LossChange.of(before, after, unseen["result"], unseen["game"])
        summary = OwnFit(counts, scales, fit.progress, gain, given, fitted)
        write_atomically(out / WEIGHTS_FILE, format_weights(summary.after))
        write_report(out / REPORT_FILE, summary, objective, unseen)
    return summary
