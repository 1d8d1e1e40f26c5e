"""Which cells of the weight vector belong to a pair of men, or to a theme."""

from collections.abc import Callable, Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chess_core.constants import KINDS, SQUARES
from eval.build import PAIRS_BUILD
from eval.pairs import entries
from eval.pairs.shares import THEMES
from eval.pairs.totals import MEN, PAIRS
from eval.terms import PAIR_TERMS, TERMS, Term, Theme


def pair_codes(term: Term) -> NDArray[np.int32]:
    """For each layout and two men: 2 x their cell, plus 1 if it counts for Black. Cell 0 has no weight."""
    PAIRS_BUILD.load()
    codes = np.zeros(PAIRS.size, np.int32)
    count = entries.number_pair_cells(PAIR_TERMS.index(term), np.zeros_like(codes), codes)
    assert count == term.size, f"{term.name} has {count} cells"
    return codes


def for_each_cell(of_term: Callable[[Term], object]) -> NDArray[Any]:
    """What is said of its term."""
    return np.repeat(np.array([of_term(term) for term in TERMS]), [term.size for term in TERMS])


def cells_of(themes: Collection[Theme]) -> NDArray[np.bool_]:
    cells = for_each_cell(lambda term: term.theme in themes)
    kinds = np.arange(MEN) // SQUARES % KINDS
    in_themes = np.isin(THEMES, list(themes))[np.ix_(kinds, kinds)]
    for term in PAIR_TERMS if in_themes.any() else ():
        numbers = pair_codes(term).reshape(PAIRS.shape)[:, in_themes] >> 1
        cells[term.offset + numbers[numbers > 0] - 1] = True
    return cells
