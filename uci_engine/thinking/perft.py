"""`go perft`: the leaves below each move, counted by the compiled code."""

from collections.abc import Iterator

import chess

from chess_core.bridge import encode_move, fill_position
from chess_core.perft import MAX_PERFT_DEPTH, PerftStack
from plywood_base.errors import InputError
from plywood_base.jit.records import allocate
from uci_engine.search import entries
from uci_engine.thinking.build import ENGINE_BUILD


class Perft:
    def __init__(self, board: chess.Board, depth: int) -> None:
        if not 0 <= depth <= MAX_PERFT_DEPTH:
            raise InputError(f"the perft depth must be from 0 to {MAX_PERFT_DEPTH}")
        ENGINE_BUILD.load()
        self._board, self._depth = board.copy(stack=False), depth
        self._stack = allocate(PerftStack)

    @property
    def stopped(self) -> bool:
        return bool(self._stack.stop[0])

    def stop(self) -> None:
        self._stack.stop[0] = 1

    def divide(self) -> Iterator[tuple[chess.Move, int]]:
        """Each legal move with the number of leaves below it."""
        for move in self._board.legal_moves if self._depth else ():
            fill_position(self._stack.positions[self._depth - 1], self._board)
            leaves = entries.count_leaves(self._stack, encode_move(self._board, move), self._depth - 1)
            if self.stopped:
                return
            yield move, leaves
