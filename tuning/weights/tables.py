"""Weights as the data of `templates/tables.js`, which draws them."""

import base64
import zlib
from collections.abc import Iterable
from typing import Any

import chess
import numpy as np
from numpy.typing import NDArray

from eval.build import EVALUATION_BUILD
from eval.evaluator import Evaluator
from eval.terms import PHASE_COUNT, SQUARE, TERMS, Term
from eval.weights.file import STORED, Weights
from eval.weights.packing import pair_values
from plywood_base.terminal import compile_with_progress
from tuning.weights.ordinary import ordinary_endings, ordinary_middlegames
from tuning.weights.worth import square_worths

LARGEST = np.iinfo(STORED).max


def _packed(centipawns: NDArray[Any]) -> str:
    return base64.b64encode(
        zlib.compress(np.rint(centipawns).clip(-LARGEST, LARGEST).astype(STORED).tobytes())
    ).decode()


def _pairs(weights: Weights) -> NDArray[Any]:
    """Each pair once, with its lower man first."""
    values = pair_values(weights) * weights.units
    return values * np.triu(np.ones(values.shape[1:-1]))[..., None]


def _squares(weights: Weights) -> NDArray[Any]:
    """By kind, square and stage."""
    compile_with_progress(EVALUATION_BUILD)
    evaluator, stages = Evaluator(weights), (ordinary_middlegames(), ordinary_endings())
    worths = [[square_worths(evaluator, boards, kind) for boards in stages] for kind in chess.PIECE_TYPES]
    return np.swapaxes(worths, 1, 2)


def _is_drawn(term: Term) -> bool:
    return not term.is_large or term.axes[-1] == SQUARE


def drawn_term(
    name: str,
    meaning: str,
    theme: str,
    axes: Iterable[tuple[str, Iterable[object]]],
    values: NDArray[Any],
    on_boards: bool,
) -> dict[str, object]:
    labelled = [[title, list(map(str, labels))] for title, labels in axes]
    fields = {"name": name, "meaning": meaning, "theme": theme, "axes": labelled}
    return fields | {"onBoards": on_boards, "values": _packed(values)}


def tables_data(weights: Weights, less: Weights | None = None) -> dict[str, object]:
    """With `less`, the difference."""
    squares = _squares(weights) - _squares(less) if less else _squares(weights)
    less, terms = less or Weights(), []
    for term in filter(_is_drawn, TERMS):
        values = weights.centipawns(term) - less.centipawns(term)
        if values.any():
            axes = [(axis.title, axis.labels) for axis in term.axes]
            on_boards = term.axes[-1:] == (SQUARE,)
            terms.append(drawn_term(term.name, term.meaning, str(term.theme), axes, values, on_boards))
    pairs = _pairs(weights) - _pairs(less) if weights.has_pairs or less.has_pairs else np.zeros(1)
    return {
        "terms": terms,
        "pairs": _packed(pairs) if pairs.any() else None,
        "squares": [None if np.isnan(worth) else round(worth) for worth in squares.ravel().tolist()],
        "phaseCount": PHASE_COUNT,
    }
