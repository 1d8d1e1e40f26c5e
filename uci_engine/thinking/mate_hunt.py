"""`go mate`: finding a mate within so many moves, or proving that there is none."""

import math

from uci_engine.search.scores import MATE
from uci_engine.thinking.searcher import MAX_DEPTH, Searcher


class MateHunt:
    """The selective search finds long mates but can miss short ones, so between its
    iterations an exhaustive one gets about as many nodes, and in the end proves that there is none."""

    def __init__(self, searcher: Searcher, moves: list[int], mate_moves: int | None) -> None:
        self._searcher, self._moves = searcher, moves
        self._target = None if mate_moves is None else min(max(mate_moves, 1), MAX_DEPTH // 2)
        self._ruled_out = 0
        self._nodes_spent = 0
        self._next_cost: float = 0

    def is_over(self) -> bool:
        if self._target is None:
            return False
        searcher = self._searcher
        if searcher.lines[0].score > MATE - 2 * self._target:
            return True
        while self._ruled_out < self._target and 2 * self._nodes_spent + self._next_cost <= searcher.nodes:
            before = searcher.nodes
            if searcher.prove_mate(self._moves, self._ruled_out + 1) is not False:
                return True
            self._ruled_out += 1
            self._nodes_spent += searcher.nodes - before
            self._next_cost = (searcher.nodes - before) * math.sqrt(len(self._moves))
        return self._ruled_out == self._target
