"""Logistic regression of one bet's outcomes on its cells, by Newton's method."""

import itertools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from plywood_base.logistic import sigmoid
from tuning.bets.sampling import Samples, counts_of, is_surprise
from uci_engine.search.bets.tables import CELL_COUNT, BetTable

Floats = NDArray[np.float64]

# Penalties on the squares of the weights, and of the steps between neighbours on an ordered axis.
RIDGE, SMOOTHNESS = 0.5, 40.0
LEAST_HARM, LARGEST_SURPRISE = 10, 100  # Centipawns.
MOST_STEPS, SETTLED = 20, 0.05  # It has settled once no weight moves by more.


def _importance(samples: Samples) -> Floats:
    """A large surprise counts for more than a small one, and all together for as many as they are."""
    counts, surprises = counts_of(samples), is_surprise(samples)
    harm = np.minimum(samples["surprise"][surprises], LARGEST_SURPRISE) + LEAST_HARM
    counts[surprises] = harm / harm.mean()
    return counts


def _penalties(tables: Sequence[BetTable]) -> Floats:
    penalties = RIDGE * np.eye(CELL_COUNT)
    for table in tables:
        cells = np.arange(CELL_COUNT)[table.span].reshape(table.shape)
        for index, axis in enumerate(table.axes):
            if axis.is_ordered:
                lower, upper = np.delete(cells, -1, index).ravel(), np.delete(cells, 0, index).ravel()
                for first, second in ((lower, upper), (upper, lower)):
                    penalties[first, first] += SMOOTHNESS
                    penalties[first, second] -= SMOOTHNESS
    return penalties


def _curvature(columns: list[NDArray[np.intp]], variances: Floats) -> Floats:
    half = np.zeros(CELL_COUNT * CELL_COUNT)
    for column in columns:
        np.add.at(half, column * (CELL_COUNT + 1), variances / 2)
    for first, second in itertools.combinations(columns, 2):
        np.add.at(half, first * CELL_COUNT + second, variances)
    square = half.reshape(CELL_COUNT, CELL_COUNT)
    return square + square.T


def fit_bet(samples: Samples, tables: Sequence[BetTable]) -> Floats:
    """A logit for each cell. Those outside `tables` stay at zero."""
    free = np.concatenate([np.arange(CELL_COUNT)[table.span] for table in tables])
    columns = [column.astype(np.intp) for column in samples["cells"].T if np.isin(column, free).any()]
    outcomes, counts = is_surprise(samples), _importance(samples)
    penalties, weights = _penalties(tables), np.zeros(CELL_COUNT)
    for _ in range(MOST_STEPS):
        chances = sigmoid(sum((weights[column] for column in columns), np.zeros(len(samples))))
        errors = counts * (outcomes - chances)
        slope = sum(np.bincount(column, errors, CELL_COUNT) for column in columns) - penalties @ weights
        curvature = _curvature(columns, counts * chances * (1 - chances)) + penalties
        step = np.linalg.solve(curvature[np.ix_(free, free)], slope[free])
        weights[free] += step
        if np.abs(step).max() < SETTLED:
            break
    return weights


def mean_of(weights: Floats, samples: Samples, table: BetTable) -> float:
    """The table's mean weight in the surprises that a rule could have missed."""
    cells = samples["cells"][is_surprise(samples) & ~samples["is_first"]]
    return float(weights[cells[(table.span.start <= cells) & (cells < table.span.stop)]].mean())
