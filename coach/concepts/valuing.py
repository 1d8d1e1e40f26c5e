"""What the concepts are worth to one evaluator."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import chess
import numpy as np

from coach.concepts.finding import Floats, Found, valued
from coach.concepts.fit import Observations, fit_concepts, observe
from coach.concepts.store import concept_weights
from eval.evaluator import Evaluator
from eval.listing import BOARDS_AT_ONCE

_VALUES = WeakKeyDictionary[Evaluator, Floats]()


def observations(evaluator: Evaluator, boards: Sequence[chess.Board]) -> Observations:
    starts = range(0, len(boards), BOARDS_AT_ONCE)
    batches = (evaluator.lister(boards[first : first + BOARDS_AT_ONCE]) for first in starts)
    factors = np.concatenate([batch.scalings["factors"] for batch in batches])
    return observe(boards, factors, evaluator.scores(boards))


def find_concepts(evaluator: Evaluator, board: chess.Board) -> list[Found]:
    if evaluator not in _VALUES:
        _VALUES[evaluator] = concept_weights(
            evaluator.weights, lambda boards: fit_concepts(observations(evaluator, boards))
        )
    return valued(board, _VALUES[evaluator], evaluator.factors(board))
