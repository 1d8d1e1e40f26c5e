"""Weights as the one vector of centipawns that `eval/features.py` takes."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from eval.features import Features
from eval.pairs.cells import decode
from eval.terms import PAIR_TERMS, PHASE_COUNT, TERMS, Term
from eval.weights.cells import pair_codes
from eval.weights.file import Weights
from plywood_base.jit.records import allocate

Vector = NDArray[np.float32]
*COARSE_TERMS, FINEST_TERM = PAIR_TERMS


class Grouping(NamedTuple):
    """A term that no list of features names. Each cell of a finer term stands for one of its cells too."""

    coarse: Term
    fine: Term
    cells: NDArray[np.int32]  # For each of the fine term's.
    signs: NDArray[np.int32]


@cache
def _finest_codes() -> NDArray[np.int32]:
    return pair_codes(FINEST_TERM)


@cache
def groupings() -> list[Grouping]:
    cells, signs = decode(_finest_codes())
    example = np.empty(FINEST_TERM.size, np.int64)  # For each cell, a pair that has it for White.
    example[cells[signs > 0]] = np.flatnonzero(signs > 0)
    return [Grouping(term, FINEST_TERM, *decode(pair_codes(term)[example])) for term in COARSE_TERMS]


def new_features(with_pairs: bool = True, with_idle_terms: bool = True) -> Features:
    features = allocate(Features)
    features.listed.with_idle_terms = with_idle_terms
    features.pair_codes = _finest_codes().ctypes.data if with_pairs else 0
    return features


def to_vector(weights: Weights) -> Vector:
    return np.concatenate([weights.values[term.slots] / term.steps_per_centipawn for term in TERMS], dtype=np.float32)


def to_weights(vector: Vector, search: dict[str, int]) -> Weights:
    weights = Weights(search=search)
    for term in TERMS:
        centipawns = np.clip(vector[term.slots], -term.limit, term.limit)
        weights.values[term.slots] = np.rint(centipawns * term.steps_per_centipawn)
    return weights


def merged(vector: Vector) -> Vector:
    """With each coarse term added to its fine one, so that a listed cell has its whole weight."""
    cells = vector.reshape(-1, PHASE_COUNT).copy()
    for coarse, fine, parents, signs in groupings():
        cells[fine.span] += cells[coarse.span][parents] * signs[:, None]
    return cells.ravel()
