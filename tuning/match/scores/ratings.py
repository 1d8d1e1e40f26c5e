"""Bradley-Terry ratings from the results between many players."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywood_base.logistic import sigmoid
from tuning.match.scores.statistics import ELO_PER_LOGIT

Matrix = NDArray[np.float64]

MOST_STEPS, LONGEST_STEP, SETTLED = 100, 1.0, 1e-7


class Fitted(NamedTuple):
    """In Elo, with mean zero."""

    ratings: Matrix
    covariance: Matrix

    def error_from(self, anchor: int | None) -> Matrix:
        """Each rating's standard error against the anchor's, or against the mean."""
        variance = self.covariance.diagonal()
        if anchor is not None:
            variance = variance + variance[anchor] - 2 * self.covariance[anchor]
        return np.asarray(np.sqrt(np.maximum(variance, 0)))


def groups(games: Matrix) -> list[list[int]]:
    """The players who are linked by games, largest group first."""
    unseen, found = np.ones(len(games), bool), []
    while unseen.any():
        group = [int(unseen.argmax())]
        unseen[group] = False
        for player in group:
            met = np.flatnonzero(unseen & (games[player] > 0))
            unseen[met] = False
            group += met.tolist()
        found.append(sorted(group))
    return sorted(found, key=len, reverse=True)


def _laplacian(links: Matrix) -> Matrix:
    return np.asarray(np.diag(links.sum(axis=1)) - links)


def fit(wins: Matrix, draws: Matrix) -> Fitted:
    """For one group. Each pairing gets one virtual draw, which keeps a clean sweep finite."""
    met = wins + wins.T + draws > 0
    games, points = wins + wins.T + draws + met, wins + (draws + met) / 2
    logits, centring = np.zeros(len(wins)), 1 / len(wins)
    for _ in range(MOST_STEPS):  # Newton's method.
        expected = sigmoid(logits[:, None] - logits)
        information = _laplacian(games * expected * (1 - expected)) + centring
        step = np.linalg.solve(information, (points - games * expected).sum(axis=1))
        logits += step / max(np.abs(step).max() / LONGEST_STEP, 1)
        if np.abs(step).max() < SETTLED:
            break
    # The results' own spread counts, so draws narrow the error. The virtual game counts as decisive.
    spread = wins * (1 - expected) ** 2 + wins.T * expected**2 + draws * (0.5 - expected) ** 2 + met / 4
    inverse = np.linalg.inv(information)
    return Fitted(ELO_PER_LOGIT * logits, ELO_PER_LOGIT**2 * inverse @ _laplacian(spread) @ inverse)


def ratings(points: Sequence[Sequence[float]]) -> list[float]:
    """`points[i][j]` is what i scored against j. Each group has mean zero."""
    won, found = np.array(points, np.float64), np.zeros(len(points))
    for group in groups(won + won.T):
        found[group] = fit(won[np.ix_(group, group)], np.zeros((len(group), len(group)))).ratings
    return list(found.tolist())
