"""One search thread seen from Python: its state, and the iterative deepening loop."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import chess
import numpy as np
from numpy.typing import NDArray

from chess_core.bridge import fill_position
from chess_core.constants import BLACK, WHITE
from chess_core.moves import NO_MOVE, ROUTES
from eval.weights.network import NetworkWeights
from eval.weights.packing import PackedWeights
from plywood_base.jit.records import address_of_record, allocate, mirror, view
from uci_engine.results import Bound
from uci_engine.search import entries
from uci_engine.search.mates import MateMemory
from uci_engine.search.scores import DRAW, INFINITE, MATE, MAX_PLY, SLOWEST_WIN
from uci_engine.search.state import ROOT, History, Worker
from uci_engine.search.table import GENERATIONS
from uci_engine.thinking.announced_mate import AnnouncedMate
from uci_engine.thinking.clock import PER_CENT

MAX_DEPTH = MAX_PLY - 8
MOST_FAIL_HIGH_PLIES = 3
NO_NODE_LIMIT = 1 << 62
# The first iteration ignores stops and limits for this many nodes, so that the move is a sane one.
FIRST_ITERATION_NODES = 5000
# A search has stalled if, after so many nodes, so many iterations in a row end in a long line without a capture.
STALL_NODES, STALL_ITERATIONS = 60_000, 3
PATIENCE_STEP = 4  # Plies, for each iteration after that.


class Variation(NamedTuple):
    moves: list[int]
    score: int
    depth: int
    seldepth: int
    bound: Bound = "exact"


def _filled_up(found: list[Variation], earlier: list[Variation], count: int) -> list[Variation]:
    """The lines of an unfinished iteration, and then the last iteration's lines for other moves.

    Those moves have just been shown to be no better, whatever they scored earlier.
    """
    lines = sorted(found, key=lambda line: -line.score)
    taken, ceiling = {line.moves[0] for line in lines}, lines[-1].score
    for line in earlier:
        if line.moves[0] not in taken:
            lines.append(line if line.score <= ceiling else line._replace(score=ceiling, bound="upper"))
    return lines[:count]


class Searcher:
    def __init__(self) -> None:
        self.worker = allocate(Worker)
        self.state, self._address = mirror(self.worker), address_of_record(self.worker)
        self.state.selective = True
        self.lines: list[Variation] = []  # Best first. Usable at any moment.
        self.announced_mate: AnnouncedMate | None = None
        self._root = self.state.stack[ROOT]
        self._root_moves = self.state.root_moves
        self._stop = self.state.stop
        self._root_nodes = view(self.worker.root_nodes)
        self._allowed, self._pv = view(self.worker.root_moves.moves), view(self.worker.stack[ROOT].pv)
        self._params: Mapping[str, int] = {}
        self._legal: list[int] = []
        self._searches = self._idle_iterations = 0

    def use_table(self, table: NDArray[Any]) -> None:
        self.table = table  # The worker has only its address.
        self.state.table_address, self.state.table_clusters = table.ctypes.data, len(table)

    def use_weights(self, weights: PackedWeights, network: NetworkWeights | None = None) -> None:
        self._weights = weights, network  # The worker has only their addresses.
        weights.install(self.worker.eval_state, network)

    def use_parameters(self, params: Mapping[str, int]) -> None:
        self._params = params
        for name, value in params.items():
            setattr(self.state.params, name, value)
        entries.reset_stack(self._address)

    def use_contempt(self, for_white: int) -> None:
        self.state.draw_scores[WHITE], self.state.draw_scores[BLACK] = DRAW - for_white, DRAW + for_white

    def forget(self) -> None:
        for name in History.__annotations__:
            getattr(self.worker.history, name).fill(0)
        self._searches, self.announced_mate = 0, None
        entries.reset_stack(self._address)

    def set_history(self, start: chess.Board, moves: Sequence[int]) -> list[int]:
        """Returns the legal moves."""
        fill_position(self._root.pos, start)
        entries.set_root(self._address, np.array(moves, np.int16))
        self._legal = self._allowed[: self._root_moves.length].tolist()
        return list(self._legal)

    def begin(self, node_limit: int = NO_NODE_LIMIT) -> None:
        """Ready for a new search, before anything may call `stop`."""
        state = self.state
        self.lines, self._node_limit = [], node_limit
        self._searches += 1
        self._stop[0] = state.nodes = state.root_move_number = 0
        state.patience, self._idle_iterations = MAX_PLY, 0
        state.generation = self._searches % GENERATIONS
        self._root_nodes.fill(0)

    def stop(self) -> None:
        self._stop[0] = 1

    @property
    def nodes(self) -> int:
        return self.state.nodes

    def hash_full(self) -> int:
        return entries.hash_full(self._address)

    def node_share(self, move: int) -> float:
        return self.state.root_nodes[move % ROUTES] / max(self.nodes, 1)

    def deepen(
        self,
        moves: Sequence[int],
        max_depth: int = MAX_DEPTH,
        line_count: int = 1,
        on_bound: Callable[[Variation], None] = lambda line: None,
        on_lines: Callable[[list[Variation]], None] = lambda lines: None,
    ) -> Iterator[int]:
        """Search `moves` ever deeper, and yield each depth as it is completed.

        Within a later iteration, `on_lines` gets all the lines whenever one of them has been renewed.
        """
        line_count = min(line_count, len(moves))
        for depth in range(1, min(max_depth, MAX_DEPTH) + 1):
            self._set_limits(first_iteration=depth == 1)
            self.state.seldepth = 0
            found: list[Variation] = []
            for _ in range(line_count):
                if found and self.lines:
                    on_lines(_filled_up(found, self.lines, line_count))
                taken = {line.moves[0] for line in found}
                earlier = [line for line in self.lines if line.moves[0] not in taken]
                self._allow([move for move in moves if move not in taken])
                line = self._aspire(depth, earlier[0] if earlier else None, on_bound)
                if self.is_halted() and not self.is_stopped:  # The first iteration needs more than its free nodes.
                    self._set_limits(first_iteration=False)
                    line = self._aspire(depth, line, on_bound) or line
                if self.is_halted():
                    self._keep_partial(found, line, line_count)
                    self.lines = self.lines or [Variation([moves[0]], self._root_evaluation(), 1, 1)]
                    return
                assert line is not None
                found.append(line)
            self.lines = sorted(found, key=lambda line: -line.score)
            self._watch_for_stall()
            yield depth

    def find_mate(
        self, moves: Sequence[int], memory: MateMemory, within: int, budget: int, nodes: int
    ) -> Variation | None:
        """Spend up to so many nodes on a mate `within` so many moves. If there is none, see whether it `is_halted`."""
        self._set_limits(first_iteration=False)
        self.state.node_limit = self._nodes_allowed = min(self._node_limit, self.nodes + nodes)
        self._allow(moves)
        length = entries.search_mate(self._address, address_of_record(memory), within, budget)
        plies = 2 * length - 1
        return self._variation(MATE - plies, max(plies, self.lines[0].depth), "exact") if length else None

    def score_move(self, move: int, depth: int) -> int:
        """By a search of that move alone. It is void if the search `is_stopped`."""
        self._set_limits(first_iteration=False)
        self._root_moves.moves[0], self._root_moves.length, self.state.all_root_moves = move, 1, False
        return self._search(-INFINITE, INFINITE, depth, move)

    def line_of_move(self, move: int, depth: int) -> Variation:
        return self._variation(self.score_move(move, depth), depth, "exact")

    @property
    def static_score_after_move(self) -> int:
        """The opponent's, after `score_move`."""
        return self.state.stack[ROOT + 1].raw_evaluation

    @property
    def is_stopped(self) -> bool:
        return self.nodes >= self._node_limit or self._stop[0] != 0

    def _watch_for_stall(self) -> None:
        """Only then may scores sink: in any other position, that would hurry the search into exchanges."""
        moves, least_patience = self.lines[0].moves, self._params["stall_plies"]
        if self.state.patience < MAX_PLY:
            # By degrees: if the hash table's scores were far too high, every hash move would be extended as singular.
            self.state.patience = max(self.state.patience - PATIENCE_STEP, least_patience)
            return
        if len(moves) <= least_patience:
            return
        is_idle = not entries.has_capture(self._address, np.array(moves, np.int16))
        self._idle_iterations = self._idle_iterations + 1 if is_idle else 0
        if self._idle_iterations >= STALL_ITERATIONS and self.nodes >= STALL_NODES:
            self.state.patience = max(len(moves) - PATIENCE_STEP, least_patience)

    def _root_evaluation(self) -> int:
        return DRAW if self._root.pos.checkers else self._root.raw_evaluation

    def _keep_partial(self, found: list[Variation], line: Variation | None, count: int) -> None:
        if found:
            self.lines = _filled_up(found, self.lines, count)
        elif line:
            self.lines = [line, *(other for other in self.lines if other.moves[0] != line.moves[0])][:count]

    def _set_limits(self, first_iteration: bool) -> None:
        self._stoppable = self.state.stoppable = not first_iteration
        self._nodes_allowed = self.nodes + FIRST_ITERATION_NODES if first_iteration else self._node_limit
        self.state.node_limit = self._nodes_allowed

    def is_halted(self) -> bool:
        return self.nodes >= self._nodes_allowed or (self._stoppable and self._stop[0] != 0)

    def _allow(self, moves: Sequence[int]) -> None:
        self._allowed[: len(moves)] = moves
        self._root_moves.length = len(moves)
        self.state.all_root_moves = len(moves) == len(self._legal)

    def _search(self, alpha: int, beta: int, depth: int, first_move: int) -> int:
        self.state.root_hint = first_move
        return entries.search_root(self._address, alpha, beta, depth)

    def _variation(self, score: int, depth: int, bound: Bound) -> Variation:
        if bound == "lower":
            entries.complete_line(self._address, depth)
        moves = self._pv[: self._root.pv_length].tolist()
        return Variation(moves, score, depth, self.state.seldepth, bound)

    def _aspire(self, depth: int, earlier: Variation | None, on_bound: Callable[[Variation], None]) -> Variation | None:
        """Search in a narrow window around the last score, widening it until the score falls inside.

        If it is halted, this returns the best that was proven by then, if anything.
        """
        alpha, beta, width = -INFINITE, INFINITE, self._params["aspiration_window"]
        if earlier and depth >= self._params["aspiration_depth"] and abs(earlier.score) < SLOWEST_WIN:
            alpha, beta = earlier.score - width, earlier.score + width
        proven, fail_highs, selective = None, 0, self.state.selective
        while True:
            lead = proven or earlier
            score = self._search(alpha, beta, max(depth - fail_highs, 1), lead.moves[0] if lead else NO_MOVE)
            if self.is_halted():
                return self._variation(self.state.root_score, depth, "lower") if self._root.pv_length else proven
            if alpha < score < beta:
                return self._variation(score, depth, "exact")
            width = width * self._params["aspiration_growth"] // PER_CENT + 1
            if score >= beta:
                proven = self._variation(score, depth, "lower")
                on_bound(proven)
                beta = INFINITE if score + width >= SLOWEST_WIN else score + width
                # A move that is clearly better need not be confirmed at full depth.
                fail_highs = min(fail_highs + 1, MOST_FAIL_HIGH_PLIES) if selective and score < SLOWEST_WIN else 0
            else:
                assert lead is not None
                on_bound(lead._replace(score=score, depth=depth, bound="upper"))
                beta, fail_highs = (alpha + beta) // 2 + 1, 0
                alpha = -INFINITE if score - width <= -SLOWEST_WIN else score - width
