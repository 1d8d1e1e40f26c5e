"""Bradley-Terry ratings from the results between many players.

The plain fit is infinite after a sweep, and a prior that cures this shrinks all ratings. So the prior is a normal
curve as wide as the field turns out to be, and each rating is then divided by the share of it that its games decided.
With many games the result is the plain fit's.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywood_base.logistic import sigmoid
from tuning.match.scores.statistics import ELO_PER_LOGIT

Matrix = NDArray[np.float64]

MOST_STEPS, LONGEST_STEP, SETTLED = 100, 1.0, 1e-3
# The field's variance, in logits: a first guess that counts as much as so many players, and its bounds.
USUAL_VARIANCE, USUAL_PLAYERS, VARIANCE_RANGE = 0.8, 6, (0.2, 12)
MADE_UP_GAMES, LEAST_DECISIVENESS = 2, 0.02  # Decisive ones, so that a few draws do not look certain.
DAMPING = 0.32  # How much less an uncertain lead counts. Set by simulation, for the least bias.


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


def enter_games(wins: Matrix, draws: Matrix, white: int, black: int, white_points: float, count: int = 1) -> None:
    if white_points == 1:
        wins[white, black] += count
    elif white_points == 0:
        wins[black, white] += count
    else:
        draws[[white, black], [black, white]] += count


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


def _evidence(logits: Matrix, covariance: Matrix, wins: Matrix, draws: Matrix) -> tuple[Matrix, Matrix]:
    """The gradient of the log-likelihood, and the information matrix."""
    games, points, variances = wins + wins.T + draws, wins + draws / 2, covariance.diagonal()
    damping = 1 / np.sqrt(1 + DAMPING * (variances[:, None] + variances - 2 * covariance))
    expected = sigmoid((logits[:, None] - logits) * damping)
    slopes = games * expected * (1 - expected) * damping
    # A game's variance is its slope less a quarter of the chance of a draw, so draws narrow the error.
    decisiveness = max(1 - draws.sum() / (4 * slopes.sum() + 2 * MADE_UP_GAMES), LEAST_DECISIVENESS)
    return (points - games * expected).sum(axis=1) / decisiveness, _laplacian(slopes) / decisiveness


def fit(wins: Matrix, draws: Matrix) -> Fitted:
    """For one group of two or more."""
    count, centring, variance = len(wins), 1 / len(wins), USUAL_VARIANCE
    logits: Matrix = np.zeros(count)
    covariance: Matrix = np.zeros((count, count))
    for _ in range(MOST_STEPS):  # Newton's method.
        gradient, information = _evidence(logits, covariance, wins, draws)
        covariance = np.asarray(np.linalg.inv(information + np.eye(count) / variance))
        step = covariance @ (gradient - logits / variance)
        logits += step / max(np.abs(step).max() / LONGEST_STEP, 1)
        decided = (1 - covariance.diagonal() / variance) / (1 - centring)
        if np.abs(step).max() < SETTLED:
            break
        squares = logits @ logits + USUAL_PLAYERS * USUAL_VARIANCE
        variance = float(np.clip(squares / (decided.sum() * (1 - centring) + USUAL_PLAYERS), *VARIANCE_RANGE))
    ratings = ELO_PER_LOGIT * logits / decided
    return Fitted(ratings - ratings.mean(), ELO_PER_LOGIT**2 * (np.linalg.inv(information + centring) - centring))


def ratings(wins: Matrix, draws: Matrix) -> list[float]:
    """Each group has mean zero."""
    found = np.zeros(len(wins))
    for group in groups(wins + wins.T + draws):
        if len(group) > 1:
            among = np.ix_(group, group)
            found[group] = fit(wins[among], draws[among]).ratings
    return list(found.tolist())
