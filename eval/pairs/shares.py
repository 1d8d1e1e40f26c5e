"""What the pair terms give each side in each theme."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from chess_core.constants import KINDS, SQUARES
from eval.board.phases import unpack
from eval.pairs.totals import CELL_SHIFT, PAIRS, Lineup, PairTable
from eval.terms import EIGHTHS, Theme, pair_theme
from plywood_base.jit.records import view

THEMES = np.array([[pair_theme(first, second) for second in range(KINDS)] for first in range(KINDS)])


def men_of(lineup: Lineup) -> NDArray[np.int64]:
    return view(lineup.men)[: lineup.length].astype(np.int64)


class PairShares:
    def __init__(self, table: PairTable) -> None:
        self._cells = view(table.cells).reshape(PAIRS.shape)

    def phases(self, layout: int, men: NDArray[np.int64], others: NDArray[np.int64]) -> NDArray[np.float64]:
        """Centipawns for White, by man, other man and phase."""
        return unpack(self._cells[layout][np.ix_(men, others)], CELL_SHIFT) / EIGHTHS

    def split(
        self, layout: int, men: NDArray[np.int64], factors: NDArray[np.float64]
    ) -> Iterator[tuple[Theme, float, float]]:
        """A pair is credited to the side of its higher man, and between equals half to each."""
        is_white, kinds = men < KINDS * SQUARES, men // SQUARES % KINDS
        credited = self.phases(layout, men, men) @ factors * (1 + np.sign(kinds[:, None] - kinds)) / 2
        themes = THEMES[np.ix_(kinds, kinds)]
        for theme in set(THEMES.flat):
            by_man = (credited * (themes == theme)).sum(axis=1)
            yield Theme(theme), float(by_man[is_white].sum()), -float(by_man[~is_white].sum())
