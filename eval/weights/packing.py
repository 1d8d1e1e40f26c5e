"""From weights to the tables that the compiled evaluation reads."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from chess_core.constants import KINDS, KING, SIDES, SQUARES
from eval import entries
from eval.accumulator import EvalState
from eval.board.phases import ENDGAME_SHIFT, pack, unpack
from eval.board.sinks import WeightSum, WeightTable
from eval.build import EVALUATION_BUILD
from eval.pairs.cells import decode
from eval.pairs.totals import CELL_SHIFT, LARGEST_CELL, PAIRS, PairTable
from eval.terms import EIGHTHS, MAX_PAIR_WEIGHT, PAIR_TERMS
from eval.weights.cells import pair_codes
from eval.weights.file import STORED, Weights
from eval.weights.network import NetworkWeights
from plywood_base.jit.records import address_of_record, allocate, erase, view

# What is left of a cell's range for the square tables, in centipawns.
ROOM_TO_FOLD = LARGEST_CELL // EIGHTHS - len(PAIR_TERMS) * MAX_PAIR_WEIGHT


def sum_pair_terms(weights: Weights) -> PairTable:
    table = allocate(PairTable)
    for term in PAIR_TERMS:
        if weights.of(term).any():
            cells, signs = decode(np.arange(2 * (1 + term.size), dtype=np.int32))
            by_code = (pack(weights.of(term), CELL_SHIFT)[cells] * signs).astype(np.int32)
            view(table.cells)[:] += by_code.take(pair_codes(term))
    return table


def pair_values(weights: Weights) -> NDArray[np.float64]:
    """Centipawns for White, by layout, two men and phase."""
    return unpack(view(sum_pair_terms(weights).cells).reshape(PAIRS.shape), CELL_SHIFT) / EIGHTHS


class PackedWeights:
    """Keep this alive while a state uses it: the state has only the tables' addresses."""

    def __init__(self, weights: Weights) -> None:
        EVALUATION_BUILD.load()
        self._weights = allocate(WeightTable)
        for term in weights.terms_in_use():
            if term not in PAIR_TERMS:
                packed = pack(weights.of(term), ENDGAME_SHIFT)
                view(self._weights.cells)[term.span] = packed * (EIGHTHS // term.steps_per_centipawn)
        self._has_idle_terms = weights.has_idle_terms
        self._pairs = sum_pair_terms(weights) if weights.has_pairs else None
        self._folded = self._pairs is not None and self._fold_square_tables(self._pairs)

    def install(self, state: EvalState, network: NetworkWeights | None = None) -> None:
        """A network takes the place of these weights, except against a bare king."""
        state.network.address = 0
        if network:
            network.install(state.network)
        sink = state.sink
        sink.weight_table = address_of_record(self._weights)
        sink.pair_table = 0 if self._pairs is None else address_of_record(self._pairs)
        sink.folded, sink.with_idle_terms = self._folded, self._has_idle_terms
        erase(view(sink.material_cache))
        erase(view(sink.pawn_cache))

    def _fold_square_tables(self, table: PairTable) -> bool:
        """They depend on a man and a king alone, so the pair table can carry them for nothing, if they fit."""
        sink, totals = allocate(WeightSum), np.zeros(entries.BY_KING.size, np.int64)
        sink.weight_table = address_of_record(self._weights)
        entries.weigh_men_by_kings(sink, totals)
        phases = unpack(totals, ENDGAME_SHIFT)
        if np.abs(phases).max() > ROOM_TO_FOLD * EIGHTHS:
            return False
        cells = view(table.cells).reshape(PAIRS.shape)
        for side, rows in enumerate(pack(phases, CELL_SHIFT).reshape(SIDES, SQUARES, -1)):
            kings = slice((side * KINDS + KING) * SQUARES, (side + 1) * KINDS * SQUARES)
            cells[:, kings] += rows
            cells[:, :, kings] += rows.T
        return True


@lru_cache(maxsize=2)
def _packed(values: bytes) -> PackedWeights:
    return PackedWeights(Weights(np.frombuffer(values, STORED)))


def pack_weights(weights: Weights) -> PackedWeights:
    """The last are kept: packing takes as long as a fast game, and a worker gets the same weights with each task."""
    return _packed(weights.values.tobytes())
