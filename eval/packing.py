"""From weights to the tables that the compiled evaluation reads."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from chess_core.constants import KINDS, KING, SIDES, SQUARES
from eval import entries
from eval.build import EVALUATION_BUILD
from eval.pairs import CELL_SHIFT, LARGEST_CELL, PAIRS, PairTable
from eval.sinks import ENDGAME_SHIFT, Tally
from eval.terms import PAIR_TERMS, PAIR_UNIT, PHASES, PairTerm
from eval.weight_file import MAX_PAIR_WEIGHT, Weights
from plywood_base.jit.records import allocate, erase, view

# What is left of a cell's range for the square tables.
ROOM_TO_FOLD = LARGEST_CELL // PAIR_UNIT - len(PAIR_TERMS) * MAX_PAIR_WEIGHT


def pair_codes(term: PairTerm) -> NDArray[np.int32]:
    """For each layout and two men: 2 x their cell, plus 1 if it counts for Black. Cell 0 has no weight."""
    EVALUATION_BUILD.load()
    codes = np.zeros(PAIRS.size, np.int32)
    count = entries.number_pair_cells(term.number, np.zeros_like(codes), codes)
    assert count == term.size, f"{term.name} has {count} cells"
    return codes


def pair_weights(weights: Weights, term: PairTerm) -> NDArray[np.int16]:
    """A row for each cell and a column for each phase, in eighths of a centipawn."""
    return np.frombuffer(weights.pairs.get(term.name) or bytes(term.bytes), "<i2").reshape(-1, len(PHASES))


def pack(phases: NDArray[Any], shift: int) -> NDArray[np.int64]:
    wide = phases.astype(np.int64)
    return wide[..., 0] + (wide[..., 1] << shift)


def unpack(packed: NDArray[Any], shift: int) -> NDArray[np.int64]:
    endgame = (packed.astype(np.int64) + (1 << (shift - 1))) >> shift
    return np.stack([packed - (endgame << shift), endgame], axis=-1)


def sum_pair_terms(weights: Weights) -> PairTable:
    table = allocate(PairTable)
    for term in PAIR_TERMS:
        if term.name in weights.pairs:
            by_code = np.zeros((1 + term.size, 2), np.int32)
            by_code[1:, 0] = pack(pair_weights(weights, term), CELL_SHIFT)
            by_code[:, 1] = -by_code[:, 0]
            view(table.cells)[:] += by_code.take(pair_codes(term))
    return table


class PackedWeights:
    """Keep this alive while a tally uses it: the tally has only the pair table's address."""

    def __init__(self, weights: Weights) -> None:
        self._weights = pack(np.reshape(weights.values, (-1, len(PHASES))), ENDGAME_SHIFT)
        self._pairs = sum_pair_terms(weights) if weights.pairs else None
        self._folded = self._pairs is not None and self._fold_square_tables(self._pairs)

    def install(self, tally: Tally) -> None:
        view(tally.weights)[:] = self._weights
        tally.pair_table = 0 if self._pairs is None else view(self._pairs.cells).ctypes.data
        tally.folded = self._folded
        erase(view(tally.pawn_cache))

    def _fold_square_tables(self, table: PairTable) -> bool:
        """They depend on an officer and a king alone, so the pair table can carry them for nothing, if they fit."""
        tally, totals = allocate(Tally), np.zeros(entries.BY_KING.size, np.int64)
        view(tally.weights)[:] = self._weights
        entries.weigh_officers_by_kings(tally, totals)
        phases = unpack(totals, ENDGAME_SHIFT)
        if np.abs(phases).max() > ROOM_TO_FOLD:
            return False
        cells = view(table.cells).reshape(PAIRS.shape)
        for side, rows in enumerate(pack(phases * PAIR_UNIT, CELL_SHIFT).reshape(SIDES, SQUARES, -1)):
            kings = slice((side * KINDS + KING) * SQUARES, (side + 1) * KINDS * SQUARES)
            cells[:, kings] += rows
            cells[:, :, kings] += rows.T
        return True
