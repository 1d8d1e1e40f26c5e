"""Which cells of the weight vector belong to a pair of men, or to a theme."""

from collections.abc import Callable, Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chess_core.constants import KINDS, SQUARES
from eval.build import PAIRS_BUILD
from eval.pairs import entries
from eval.pairs.cells import decode
from eval.pairs.totals import MEN, PAIRS
from eval.terms import PAIR_TERMS, TERMS, Term, Theme, pair_theme

PAIR_THEMES = np.array([[pair_theme(first, second) for second in range(KINDS)] for first in range(KINDS)])


def pair_codes(term: Term) -> NDArray[np.int32]:
    """For each layout and two men, as `pairs/cells.py` numbers them."""
    PAIRS_BUILD.load()
    codes = np.zeros(PAIRS.size, np.int32)
    count = entries.number_pair_cells(PAIR_TERMS.index(term), np.zeros_like(codes), codes)
    assert count == term.size, f"{term.name} has {count} cells"
    return codes


def for_each_cell(of_term: Callable[[Term], object]) -> NDArray[Any]:
    """What is said of its term."""
    return np.repeat(np.array([of_term(term) for term in TERMS]), [term.size for term in TERMS])


def cells_of(themes: Collection[Theme]) -> NDArray[np.bool_]:
    chosen = for_each_cell(lambda term: term.theme in themes)
    kinds = np.arange(MEN) // SQUARES % KINDS
    in_themes = np.isin(PAIR_THEMES, list(themes))[np.ix_(kinds, kinds)]
    for term in PAIR_TERMS if in_themes.any() else ():
        cells, signs = decode(pair_codes(term).reshape(PAIRS.shape)[:, in_themes])
        chosen[term.offset + cells[signs != 0]] = True
    return chosen
