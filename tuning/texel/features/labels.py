"""The labels of a file of features: whether their signs can be right, and what units they are in."""

import numpy as np

from eval.terms import CENTIPAWNS_PER_LOGIT
from eval.weights.vector import Vector
from plywood_base.errors import InputError
from plywood_base.estimates import GroupedMean
from tuning.data.making.signs import agreement, is_contradiction
from tuning.texel.features.objective import FeatureObjective
from tuning.texel.features.records import LineBatch
from tuning.texel.loss_change import EVEN_GAME
from tuning.texel.recipe import Recipe
from tuning.texel.targets import Floats, LabelScale, fit_scale

CHANCE = 0.5  # Of two unrelated signs agreeing.
# For a rough fit, where there are no starting weights. The pull toward zero is in lines.
ROUGH_LINES, ROUGH_TERMS, ROUGH_PULL = 20_000, 200, 100
FOR_WHITE = "Counts, results and scores must all be for White, whoever is to move"


def _sizes_go_together(leads: Floats, labels: Floats, games: Floats) -> bool:
    """If so, the labels are no noise, whatever their signs."""
    is_known = np.isfinite(labels)
    lead_sizes, label_sizes = np.abs(leads[is_known]), np.abs(labels[is_known])
    covariance = (lead_sizes - lead_sizes.mean()) * (label_sizes - label_sizes.mean())
    return GroupedMean.of(covariance, games[is_known]).is_above(0)


def _signed_labels(sample: LineBatch) -> dict[str, Floats]:
    return {"results": sample.lines["result"] - EVEN_GAME, "scores": sample.lines["score"]}


def _commonest_counts(sample: LineBatch) -> Floats:
    """By line and term."""
    counts = sample.own_counts()
    rows = np.repeat(np.arange(len(sample)), sample.lines["length"])
    uses = np.bincount(counts["cell"], counts["value"] != 0)
    columns = np.argsort(np.argsort(-uses))[counts["cell"]]
    is_common = columns < ROUGH_TERMS
    table = np.zeros((len(sample), min(len(uses), ROUGH_TERMS)))
    table[rows[is_common], columns[is_common]] = counts["value"][is_common]
    return table


def _rough_predictions(counts: Floats, targets: Floats, games: Floats) -> Floats:
    """How far each target is above the mean, by least squares on the other half of the games."""
    counts, targets = counts - counts.mean(axis=0), targets - targets.mean()
    is_odd = np.unique(games, return_inverse=True)[1] % 2 == 1
    predictions = np.zeros(len(targets))
    for half in (is_odd, ~is_odd):
        known = counts[~half]
        products = known.T @ known + ROUGH_PULL * np.eye(counts.shape[1])
        predictions[half] = counts[half] @ np.linalg.solve(products, known.T @ targets[~half])
    return predictions


def _check_signs_by_counts(sample: LineBatch) -> None:
    """Counts for the side to move tell how large a lead is, but not whose it is."""
    sample = sample.take(np.arange(0, len(sample), len(sample) // ROUGH_LINES + 1))
    all_counts = _commonest_counts(sample)
    for name, labels in _signed_labels(sample).items():
        is_known = np.isfinite(labels)
        if not is_known.any():
            continue
        counts, games = all_counts[is_known], sample.lines["game"][is_known]
        values = np.tanh(labels[is_known] / _spread(labels[is_known]))  # So that a few mates decide nothing.
        agreed = agreement(_rough_predictions(counts, values, games), values, games)
        if agreed.is_above(CHANCE) or not is_contradiction(agreed):
            continue
        sizes = _rough_predictions(np.abs(counts), np.abs(values), games)
        if _sizes_go_together(sizes - sizes.min(), values, games):
            raise InputError(
                f"the signs follow the side to move, it seems: the counts tell how one-sided the {name} are, but they "
                f"name the better side in only {agreed.value:.0%} of cases. {FOR_WHITE}. If they are, give --start"
            )


def check_signs(sample: LineBatch, start: Vector) -> None:
    games = sample.lines["game"]
    labels = _signed_labels(sample)
    agreed = agreement(labels["scores"], labels["results"], games)
    if is_contradiction(agreed):
        cause = "One of them is reversed" if agreed.is_below(CHANCE) else "Most likely one follows the side to move"
        raise InputError(
            f"the scores contradict the results: the side that is scored far ahead wins only {agreed.value:.0%} of "
            f"the time. {cause}. {FOR_WHITE}, unlike EPD's ce"
        )
    if not start.any():
        _check_signs_by_counts(sample)
    leads = FeatureObjective().scores(sample, start)
    for name, values in labels.items():
        agreed = agreement(leads, values, games)
        found = f"the side that the starting weights put far ahead has the better {name} in {agreed.value:.0%} of cases"
        if agreed.is_below(CHANCE):
            raise InputError(f"the signs are reversed: {found}. {FOR_WHITE}")
        if is_contradiction(agreed) and _sizes_go_together(leads, values, games):
            raise InputError(f"the signs follow the side to move: {found}. {FOR_WHITE}")


def _spread(scores: Floats) -> float:
    """A size that few scores exceed by much, in whatever units they are."""
    return float(np.quantile(np.abs(scores[scores != 0]), 0.9)) if scores.any() else CENTIPAWNS_PER_LOGIT


def _scale_of(scores: Floats, targets: Floats) -> float:
    unit = _spread(scores) / CENTIPAWNS_PER_LOGIT
    return unit * fit_scale(scores / unit, targets)


def label_scale(sample: LineBatch, start: Vector, recipe: Recipe, in_start_units: bool) -> LabelScale:
    """Weights get the units of the scores, or with no scores or `in_start_units` those of the start."""
    scores, results = sample.lines["score"].astype(float), sample.lines["result"].astype(float)
    is_scored = np.isfinite(scores)
    has_both = is_scored & np.isfinite(results)
    if 2 * has_both.sum() > is_scored.sum():
        theirs = _scale_of(scores[has_both], results[has_both])
    elif in_start_units:
        theirs = CENTIPAWNS_PER_LOGIT  # They are a UCI engine's.
    else:
        theirs = recipe.scale or _spread(scores[is_scored])
    leads = FeatureObjective().scores(sample, start)
    ours = theirs
    if leads.any() and (in_start_units or not is_scored.any()):
        ours = _scale_of(leads, LabelScale(theirs, theirs, recipe.score_weight).targets(sample.lines).astype(float))
    return LabelScale(theirs, recipe.scale or ours, recipe.score_weight)
