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
FOR_WHITE = "Counts, results and scores must all be for White, whoever is to move"


def _sizes_go_together(leads: Floats, labels: Floats, games: Floats) -> bool:
    """If so, the labels are no noise, whatever their signs."""
    is_known = np.isfinite(labels)
    lead_sizes, label_sizes = np.abs(leads[is_known]), np.abs(labels[is_known])
    covariance = (lead_sizes - lead_sizes.mean()) * (label_sizes - label_sizes.mean())
    return GroupedMean.of(covariance, games[is_known]).is_above(0)


def check_signs(sample: LineBatch, start: Vector) -> None:
    games = sample.lines["game"]
    labels = {"results": sample.lines["result"] - EVEN_GAME, "scores": sample.lines["score"]}
    agreed = agreement(labels["scores"], labels["results"], games)
    if is_contradiction(agreed):
        cause = "One of them is reversed" if agreed.is_below(CHANCE) else "Most likely one follows the side to move"
        raise InputError(
            f"the scores contradict the results: the side that is scored far ahead wins only {agreed.value:.0%} of "
            f"the time. {cause}. {FOR_WHITE}, unlike EPD's ce"
        )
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
