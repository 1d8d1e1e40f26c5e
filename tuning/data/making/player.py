"""The compiled search without the engine around it, for playing many quick games."""

import chess

from chess_core.bridge import decode_move
from chess_core.facts.outcome import draw_by_rule
from eval.weights.file import Weights
from eval.weights.packing import pack_weights
from plywood_base.jit.records import erase
from uci_engine.settings import search_parameters
from uci_engine.thinking.quick import lone_searcher
from uci_engine.thinking.searcher import Searcher, Variation

HARD_NODE_FACTOR = 8


def quick_searcher(weights: Weights) -> Searcher:
    return lone_searcher(pack_weights(weights), search_parameters(weights))


class QuickGame:
    """A game, and a searcher that follows it."""

    def __init__(self, weights: Weights) -> None:
        self._searcher = quick_searcher(weights)
        self.restart()

    def restart(self) -> None:
        erase(self._searcher.table)
        self._searcher.forget()
        self.board = chess.Board()
        self._mark_irreversible()

    def _mark_irreversible(self) -> None:
        self._start = self.board.copy(stack=False)
        self._played: list[int] = []
        self.legal_moves = self._searcher.set_history(self._start, self._played)

    def push(self, move: int) -> None:
        self.board.push(decode_move(move, chess960=False))
        if self.board.halfmove_clock == 0:
            self._mark_irreversible()
        else:
            self._played.append(move)
            self.legal_moves = self._searcher.set_history(self._start, self._played)

    def result(self) -> str | None:
        board = self.board
        if not self.legal_moves:
            return board.result()
        return "1/2-1/2" if draw_by_rule(board) else None

    def think(self, nodes: int, line_count: int = 1) -> list[Variation]:
        """Finish the iteration in which `nodes` is passed."""
        searcher = self._searcher
        searcher.begin(nodes * HARD_NODE_FACTOR)
        for _ in searcher.deepen(self.legal_moves, line_count=line_count):
            if searcher.nodes >= nodes:
                break
        return searcher.lines
