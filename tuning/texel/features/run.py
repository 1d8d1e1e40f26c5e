"""From files of features to their weights and a report."""

from contextlib import ExitStack
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from eval.terms import ENDGAME, PHASE_COUNT
from eval.weights.vector import Vector
from plywood_base.errors import InputError
from plywood_base.files import write_atomically
from plywood_base.fingerprints import file_fingerprint, unordered_fingerprint
from plywood_base.terminal import ProgressBar, compile_with_progress, inform, warn
from tuning.data.formats.conventions import PointOfView
from tuning.runs.folder import RunFolder, stored_settings
from tuning.runs.settings import UNKNOWN, Added
from tuning.texel.checkpoint import CHECKPOINT_FILE
from tuning.texel.dataset import HeldOut
from tuning.texel.features.cross_validation import ChosenPulls, CrossValidation
from tuning.texel.features.files import FILES, FittedWeights, format_files
from tuning.texel.features.labels import check_signs, label_scale
from tuning.texel.features.names import TermIndex
from tuning.texel.features.objective import FeatureObjective
from tuning.texel.features.prior import Prior, Pull, Strengths
from tuning.texel.features.reader import READER_BUILD, SHARD_COUNTS, FeatureReader, FeatureShards, FeatureSurvey
from tuning.texel.features.records import LineBatch
from tuning.texel.features.report import FeaturesFit, write_report
from tuning.texel.features.start import StartFile, Values
from tuning.texel.fit import PER_CENT, Fit, StepRules
from tuning.texel.loss_change import LossChange
from tuning.texel.recipe import Recipe
from tuning.texel.summary import REPORT_FILE
from tuning.texel.targets import Floats, LabelScale, reliance_on_results

# Rare weights may start from nothing, so they get many long steps. The rate is in logits.
RATE, SLOWNESS = 0.02, 8
FINEST_WHOLE_SCALE = 20  # With fewer units to a logit, whole numbers would be too coarse.
# The first guesses, in positions. A game's positions share one result, so results call for more smoothing than scores.
START_PULL, SCORES_SMOOTHING, RESULTS_SMOOTHING = 0.1, 10, 1000
CROSS_VALIDATED = "cross-validated"  # A setting that folders from before version 5.0.0 lack.


@dataclass(frozen=True)
class PenalisedObjective:
    """Each batch bears its share of the prior."""

    objective: FeatureObjective
    prior: Prior
    strengths: Strengths
    positions: int
    tied_cells: NDArray[np.int64]  # One value serves both of their phases.

    def squared_error(self, batch: LineBatch, vector: Vector) -> float:
        return self.objective.squared_error(batch, vector)

    def gradient(self, batch: LineBatch, vector: Vector) -> tuple[float, Vector]:
        loss, gradient = self.objective.gradient(batch, vector)
        gradient += self.prior.gradient(vector, self.strengths) * (len(batch) / self.positions)
        _tie(gradient, self.tied_cells)
        return loss, gradient


def _tie(vector: Vector, cells: NDArray[np.int64]) -> None:
    pairs = vector.reshape(-1, PHASE_COUNT)
    pairs[cells] = pairs[cells].mean(axis=1, keepdims=True)


def _starting_vector(reader: FeatureReader, given: Values) -> tuple[Vector, dict[str, slice]]:
    """This completes the index. Returns the vector, and its parts as a checkpoint names them."""
    index = reader.index
    for place in given:
        index.add(place)
    named = PHASE_COUNT * len(index.cells)
    index.fill_boards()
    vector = np.zeros((len(index.cells), PHASE_COUNT), np.float32)
    for place, values in given.items():
        if len(values) > 1 and not reader.is_tapered:
            raise InputError(f"the starting weights have two values for {place}, but the lines have no phase=")
        vector[index.cells[place]] = values
    return vector.ravel(), {"features": slice(0, named), "unseen squares": slice(named, vector.size)}


def _free_weights(reader: FeatureReader, recipe: Recipe) -> NDArray[np.bool_]:
    is_free = ~np.array(reader.index.chosen("--freeze", recipe.freeze))
    if recipe.only:
        is_free &= reader.index.chosen("--only", recipe.only)
    by_phase = np.repeat(is_free[:, None], PHASE_COUNT, axis=1)
    by_phase[:, ENDGAME] &= reader.is_tapered
    return by_phase.ravel()


def _typical_counts(index: TermIndex, sample: LineBatch) -> Floats:
    """For each weight, the root mean square of its table's counts. A step or a pull then acts alike on any term."""
    _, tables = np.unique([place.table for place in index.cells], return_inverse=True)
    counts = sample.counts[sample.counts["value"] != 0]
    uses = np.bincount(tables[counts["cell"]], minlength=tables.max() + 1)
    squares = np.bincount(tables[counts["cell"]], np.square(counts["value"], dtype=float), len(uses))
    typical = np.sqrt(np.divide(squares, uses, out=np.ones(len(uses)), where=uses > 0))
    return np.repeat(typical[tables], PHASE_COUNT)


def _choose_pulls(
    objective: FeatureObjective, prior: Prior, sample: LineBatch, scale: LabelScale, recipe: Recipe
) -> ChosenPulls:
    smoothing = SCORES_SMOOTHING + RESULTS_SMOOTHING * reliance_on_results(sample.lines, recipe.score_weight)
    strengths = dict.fromkeys(prior.links, smoothing)
    strengths[Pull.START] = START_PULL if recipe.regularisation is None else recipe.regularisation
    open_pulls = list(strengths if recipe.regularisation is None else prior.links)
    sample.lines["result"] = scale.targets(sample.lines)
    with ProgressBar("Choosing the pulls, per cent", PER_CENT) as bar:
        folds = CrossValidation(objective, prior, sample)
        return folds.choose(strengths, open_pulls, lambda share: bar.update(PER_CENT * share))


def _fill(
    reader: FeatureReader,
    paths: list[Path],
    scale: LabelScale,
    held_out: HeldOut,
    shards: list[FeatureShards],
    seed: int,
) -> None:
    training, validation = shards
    rng = np.random.default_rng(seed)
    with ProgressBar("Shuffling", None) as bar:
        for _, block in reader.blocks(paths):
            block.lines["result"] = scale.targets(block.lines)
            is_held_out = held_out.among(block.lines["game"])
            training.add(block.take(np.flatnonzero(~is_held_out)), rng)
            validation.add(block.take(np.flatnonzero(is_held_out)), rng)
            bar.update(len(training) + len(validation))


def _surer_gain(held_out: LossChange, cross_validated: LossChange) -> LossChange:
    """The folds have more games, but lack the rarest terms. Only the held-out games show a fit that went astray."""
    return held_out if held_out.is_clear or held_out.over_start.is_below(0) else cross_validated


def run_features(
    paths: list[Path], start_path: Path | None, recipe: Recipe, out: Path, keeps_form: bool = False
) -> FeaturesFit:
    """With `keeps_form`, the weights can replace the start: they keep its units, and one value where it has one."""
    fingerprints = list(map(file_fingerprint, paths))
    compile_with_progress(READER_BUILD)
    reader = FeatureReader()
    with ProgressBar("Reading", None) as bar:
        survey = FeatureSurvey(reader, paths, bar.update)
    index = reader.index
    given: Values = {}
    if start_path:
        start_file = StartFile(start_path, index)
        start_file.check_terms(is_rewritten=keeps_form)
        given = start_file.values
    start, layout = _starting_vector(reader, given)
    for table, length in index.lengthened().items():
        inform(f"{table} has indices up to {length - 1}, and is taken for a table of the 64 squares")
    is_free = _free_weights(reader, recipe)
    held_out = HeldOut(survey.games, recipe.held_out, recipe.seed)
    sample = survey.sample.take(np.flatnonzero(~held_out.among(survey.sample.lines["game"])))
    check_signs(survey.sample, start)
    scale = label_scale(sample, start, recipe, keeps_form)
    objective = FeatureObjective(1 / scale.ours)
    typical_counts = _typical_counts(index, survey.sample)
    prior = Prior(index, start, is_free, typical_counts, objective.steepness)
    tied = [place for place, values in given.items() if keeps_form and reader.is_tapered and len(values) == 1]
    tied_cells = np.array([index.cells[place] for place in tied], int)

    settings = {"features": fingerprints, "start": unordered_fingerprint(given.items()), **asdict(recipe)}
    settings["results_from"] = PointOfView.WHITE
    settings[CROSS_VALIDATED] = Added(True, absence=UNKNOWN)
    with RunFolder(out, "texel", settings, [*FILES, REPORT_FILE, CHECKPOINT_FILE]), ExitStack() as closer:
        shard_count = survey.count_total / SHARD_COUNTS
        training = FeatureShards(shard_count * (1 - recipe.held_out), out, closer)
        validation = FeatureShards(shard_count * recipe.held_out, out, closer)
        _fill(reader, paths, scale, held_out, [training, validation], recipe.seed)
        choice = _choose_pulls(objective, prior, sample, scale, recipe)
        first = choice.weights
        _tie(first, tied_cells)
        rates = np.where(is_free, (recipe.rate or RATE * scale.ours) / typical_counts, 0).astype(np.float32)
        rules = StepRules(start, first, rates, np.zeros_like(start), layout, slowness=SLOWNESS, stops_early=False)
        penalised = PenalisedObjective(objective, prior, choice.strengths, len(training), tied_cells)
        fit = Fit(penalised, training, validation, rules, recipe)
        fit.finish(out / CHECKPOINT_FILE)

        values = fit.progress.best.astype(float).reshape(-1, PHASE_COUNT)
        fitted = FittedWeights(index, values if reader.is_tapered else values[:, :1], scale.ours >= FINEST_WHOLE_SCALE)
        for name, text in format_files(fitted).items():
            write_atomically(out / name, text)
        unseen = validation.load(0)
        before, after = (objective.expected_results(unseen, vector) for vector in (start, fit.progress.best))
        gain = LossChange.of(before, after, unseen.lines["result"], unseen.lines["game"])
        if CROSS_VALIDATED in stored_settings(out):
            gain = _surer_gain(gain, choice.gain)
        else:
            warn(f"{out} was begun before version 5.0.0, whose fits made weights too small; use a new folder")
        sources = [(str(path), length, 0) for path, length in zip(paths, survey.lengths, strict=True)]
        summary = FeaturesFit(sources, [scale] * len(paths), fit.progress, gain, fitted, choice.strengths)
        write_report(out / REPORT_FILE, summary, {"after": after, "before": before}, unseen.lines["result"])
    return summary
