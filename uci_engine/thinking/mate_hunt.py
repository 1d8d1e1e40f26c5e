"""The mate search's turns between iterations: for `go mate`, and to shorten or keep a mate that has been found."""

from plywood_base.jit.records import allocate
from uci_engine.search.mates import MateMemory
from uci_engine.search.scores import MATE, SLOWEST_MATE
from uci_engine.thinking.searcher import MAX_DEPTH, Searcher, Variation

BUDGET_STEP = 6
NODES_WHEN_ASKED, NODES_TO_SHORTEN = 3, 1  # For each node of the ordinary search.
FEWEST_NODES = 1000  # In a turn.


class MateHunt:
    """The ordinary search finds long mates, but its pruning can hide a short one for good. This hides nothing."""

    def __init__(self, searcher: Searcher, moves: list[int], asked: int | None, promised: int) -> None:
        self._searcher, self._moves, self._promised = searcher, moves, promised
        self._asked = None if asked is None else min(max(asked, 1), MAX_DEPTH // 2)
        self._memory: MateMemory | None = None
        self._found: Variation | None = None
        self._budget = self._nodes = 0
        self._ruled_out = 0  # There is no mate within so many moves.

    def _known(self) -> int | None:
        """The moves of the best mate so far."""
        score = self._searcher.lines[0].score
        return (MATE - score + 1) // 2 if score >= SLOWEST_MATE else None

    def _target(self) -> int:
        """The moves within which a mate is wanted, or 0."""
        known = self._known()
        if self._asked is not None:
            target = 0 if known and known <= self._asked else self._asked
        elif self._searcher.state.selective:
            target = min(known - 1 if known else self._promised, MAX_DEPTH // 2)
        else:
            target = 0
        return target if target > self._ruled_out else 0

    @property
    def has_work(self) -> bool:
        return self._target() > 0 and not self._searcher.is_stopped

    @property
    def has_answer(self) -> bool:
        """To `go mate`: there is such a mate, or there is none."""
        return self._asked is not None and not self._target()

    def take_turn(self) -> None:
        """Catch up with the ordinary search's nodes."""
        self.keep_lead()
        share = NODES_TO_SHORTEN if self._asked is None else NODES_WHEN_ASKED
        self._search(share * (self._searcher.nodes - self._nodes) - self._nodes)

    def go_on(self) -> None:
        """A turn after the ordinary search has ended."""
        self._search(max(self._nodes // 2, FEWEST_NODES))

    def keep_lead(self) -> None:
        """The ordinary search does not know of the mate that was found here."""
        found, lines = self._found, self._searcher.lines
        if found and found.score > lines[0].score:
            others = [line for line in lines if line.moves[0] != found.moves[0]]
            self._searcher.lines = [found._replace(depth=max(found.depth, lines[0].depth)), *others][: len(lines)]

    def _search(self, nodes: int) -> None:
        searcher, start = self._searcher, self._searcher.nodes
        while self.has_work and searcher.nodes < start + nodes:
            self._memory = memory = allocate(MateMemory) if self._memory is None else self._memory
            target, cuts = self._target(), memory.cuts
            found = searcher.find_mate(self._moves, memory, target, self._budget, start + nodes - searcher.nodes)
            if found:
                self._found = found
                self.keep_lead()
            elif searcher.is_halted():
                break
            elif memory.cuts == cuts:
                self._ruled_out = target
            else:
                self._budget += BUDGET_STEP
        self._nodes += searcher.nodes - start
