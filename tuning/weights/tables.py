"""Weights as the data of `templates/tables.js`, which draws them."""

import base64
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eval.board.phases import unpack
from eval.pairs.totals import CELL_SHIFT, PAIRS
from eval.terms import EIGHTHS, SQUARE, TERMS, Term
from eval.weights.file import STORED, Weights
from eval.weights.packing import sum_pair_terms
from plywood_base.jit.records import view


def _packed(centipawns: NDArray[Any]) -> str:
    return base64.b64encode(zlib.compress(np.rint(centipawns).astype(STORED).tobytes())).decode()


def _pairs(weights: Weights) -> NDArray[Any]:
    """Each pair once, with its lower man first."""
    cells = np.triu(view(sum_pair_terms(weights).cells).reshape(PAIRS.shape))
    return unpack(cells, CELL_SHIFT) / EIGHTHS


def _is_drawn(term: Term) -> bool:
    return not term.is_large or term.axes[-1] == SQUARE


def tables_data(weights: Weights, less: Weights | None = None) -> dict[str, object]:
    """With `less`, the difference."""
    less, terms = less or Weights(), []
    for term in filter(_is_drawn, TERMS):
        values = (weights.of(term).astype(int) - less.of(term)) / term.steps_per_centipawn
        if values.any():
            axes = [[axis.title, list(map(str, axis.labels))] for axis in term.axes]
            fields = {"name": term.name, "meaning": term.meaning, "theme": term.theme, "axes": axes}
            terms.append(fields | {"onBoards": term.axes[-1:] == (SQUARE,), "values": _packed(values)})
    pairs = _pairs(weights) - _pairs(less) if weights.has_pairs or less.has_pairs else np.zeros(1)
    return {"terms": terms, "pairs": _packed(pairs) if pairs.any() else None}
