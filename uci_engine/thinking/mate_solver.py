"""The mate search's turns between iterations: for `go mate`, and to shorten or keep a mate that has been found."""

from plywood_base.jit.records import allocate
from uci_engine.search.mates import MateMemory
from uci_engine.search.scores import MATE, SLOWEST_MATE
from uci_engine.thinking.searcher import MAX_DEPTH, Searcher, Variation

LONGEST_MATE = MAX_DEPTH // 2  # In moves.
BUDGET_STEP = 6
NODES_WHEN_ASKED, NODES_TO_SHORTEN = 3, 1  # For each node of the ordinary search.
FEWEST_NODES = 1000  # In a turn.


def _is_mate(line: Variation) -> bool:
    return line.score >= SLOWEST_MATE and line.bound != "upper"


def _mate_length(line: Variation) -> int:
    """In moves."""
    return (MATE - line.score + 1) // 2


class MateSolver:
    """The ordinary search finds long mates, but its pruning can hide a short one for good. This hides nothing.

    `asked` is the N of `go mate N`. `expected` is the length of the mate that an earlier search leads it to expect.
    """

    def __init__(self, searcher: Searcher, moves: list[int], line_count: int, asked: int | None, expected: int) -> None:
        self._searcher, self._moves, self._line_count, self._expected = searcher, moves, line_count, expected
        self.asked = None if asked is None else min(asked, LONGEST_MATE)
        self._memory: MateMemory | None = None
        self._nodes = 0
        # By the move at the root.
        self._mates: dict[int, Variation] = {}
        self._budgets = dict.fromkeys(moves, 0)
        self._ruled_out = dict.fromkeys(moves, 0)  # It does not mate within so many moves.

    @property
    def solutions(self) -> list[Variation]:
        """The searcher's lines that answer `go mate`."""
        asked = self.asked or 0
        return [line for line in self._searcher.lines if _is_mate(line) and _mate_length(line) <= asked]

    @property
    def ordinary_nodes(self) -> int:
        return self._searcher.nodes - self._nodes

    @property
    def has_work(self) -> bool:
        return bool(self._open_targets()) and not self._searcher.is_stopped

    @property
    def has_answer(self) -> bool:
        """To `go mate`: each line has a solution, or it is proved that there are no more."""
        return self.asked is not None and not self._open_targets()

    def take_turn(self) -> None:
        """Catch up with the ordinary search's nodes."""
        if self.asked is None and not self._mates and self._target_in_play() == 0:
            return  # As in nearly every iteration of a game, where the clock runs.
        self.update_lines()
        share = NODES_TO_SHORTEN if self.asked is None else NODES_WHEN_ASKED
        self._search(share * self.ordinary_nodes - self._nodes)

    def go_on(self) -> None:
        """A turn after the ordinary search has ended."""
        self._search(max(self._nodes // 2, FEWEST_NODES))

    def update_lines(self) -> None:
        self._searcher.lines = self.with_mates(self._searcher.lines)
        for line in self.solutions:  # A later iteration may lose one.
            self._mates[line.moves[0]] = line

    def with_mates(self, lines: list[Variation]) -> list[Variation]:
        """As many lines, with the mates that the ordinary search does not know of."""
        if not self._mates:
            return lines
        by_move = {line.moves[0]: line for line in lines}
        for move, mate in self._mates.items():
            line = by_move.get(move)
            if line is None or not _is_mate(line) or line.score < mate.score:
                by_move[move] = mate._replace(depth=max(mate.depth, lines[0].depth))
        # Mates come first, and the other lines keep their order.
        ranked = sorted(by_move.values(), key=lambda line: -line.score if _is_mate(line) else 0)
        return ranked[: len(lines)]

    def _open_targets(self) -> dict[int, int]:
        """For each move that may yet improve the lines, the length within which it would have to mate."""
        if self.asked is None:
            targets = dict.fromkeys(self._moves, self._target_in_play())
        elif self._line_count == 1:
            targets = {} if self.solutions else dict.fromkeys(self._moves, self.asked)
        else:
            targets = self._targets_for_cooks(self.asked)
        return {move: target for move, target in targets.items() if target > self._ruled_out[move]}

    def _target_in_play(self) -> int:
        if not self._searcher.state.selective:
            return 0
        best = self._searcher.lines[0]
        return min(_mate_length(best) - 1 if _is_mate(best) else self._expected, LONGEST_MATE)

    def _targets_for_cooks(self, asked: int) -> dict[int, int]:
        """The lines are to hold the shortest solutions, each at its true length."""
        lengths = {line.moves[0]: _mate_length(line) for line in self.solutions}
        too_long = max(lengths.values()) if len(lengths) == self._line_count else asked + 1
        return {move: lengths.get(move, too_long) - 1 for move in self._moves}

    def _next_task(self) -> tuple[list[int], int, int]:
        """Moves that share a budget and a target, with those two. The least budget goes first."""
        tasks = {move: (self._budgets[move], target) for move, target in self._open_targets().items()}
        budget, target = min(tasks.values())
        return [move for move, task in tasks.items() if task == (budget, target)], budget, target

    def _search(self, nodes: int) -> None:
        searcher, start = self._searcher, self._searcher.nodes
        while searcher.nodes < start + nodes and self.has_work:
            if self._memory is None:
                self._memory = allocate(MateMemory)
            moves, budget, target = self._next_task()
            cuts = self._memory.cuts
            mate = searcher.find_mate(moves, self._memory, target, budget, start + nodes - searcher.nodes)
            if mate:
                self._mates[mate.moves[0]] = mate
                self.update_lines()
            elif searcher.is_halted():
                break
            elif self._memory.cuts == cuts:
                self._ruled_out.update(dict.fromkeys(moves, target))
            else:
                self._budgets.update(dict.fromkeys(moves, budget + BUDGET_STEP))
        self._nodes += searcher.nodes - start
