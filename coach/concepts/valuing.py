"""What the concepts are worth to one evaluator."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import chess
import numpy as np

from coach.concepts.finding import Floats, valued
from coach.concepts.fit import ConceptExamples, examples_from, fit_concepts
from coach.concepts.sighting import Sighting
from coach.concepts.store import concept_values
from eval.evaluator import Evaluator
from eval.listing import BOARDS_AT_ONCE

_VALUES = WeakKeyDictionary[Evaluator, Floats]()


def examples_of(evaluator: Evaluator, boards: Sequence[chess.Board]) -> ConceptExamples:
    starts = range(0, len(boards), BOARDS_AT_ONCE)
    batches = (evaluator.lister(boards[first : first + BOARDS_AT_ONCE]) for first in starts)
    factors = np.concatenate([batch.scalings["factors"] for batch in batches])
    return examples_from(boards, factors, evaluator.scores(boards))


def values_in_force(evaluator: Evaluator) -> Floats:
    if evaluator not in _VALUES:
        _VALUES[evaluator] = concept_values(
            evaluator.weights, lambda boards: fit_concepts(examples_of(evaluator, boards))
        )
    return _VALUES[evaluator]


def find_concepts(evaluator: Evaluator, board: chess.Board) -> list[Sighting]:
    return valued(board, values_in_force(evaluator), evaluator.factors(board))
