"""Asking the engine for lines that are long enough to show their point."""

from collections.abc import Sequence

import chess
from chess.engine import Limit

from chess_core.facts.lines import PlayedLine, ScoredLine
from chess_core.facts.outcome import draw_by_rule
from coach.review.lines.scores import MATE
from uci_engine.engine import Engine

SHORTEST_SHOWN, LONGEST_SHOWN, FOLLOWED_PLIES = 6, 14, 18
EXTENSION = Limit(nodes=4000)


class LineFinder:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def lines(
        self, board: chess.Board, limit: Limit, count: int = 1, among: Sequence[chess.Move] | None = None
    ) -> list[ScoredLine]:
        """Best first."""
        with self._engine.analyse(board, limit, multipv=count, root_moves=among) as running:
            found = running.wait().lines
        start = board.copy(stack=board.halfmove_clock)
        return [
            ScoredLine(PlayedLine(start, line.pv[:FOLLOWED_PLIES]), line.score.relative.score(mate_score=MATE))
            for line in found
        ]

    def best(self, board: chess.Board, limit: Limit, among: Sequence[chess.Move] | None = None) -> ScoredLine:
        return self.lines(board, limit, 1, among)[0]

    def lengthened(self, scored: ScoredLine, plies: int = FOLLOWED_PLIES) -> ScoredLine:
        """A search's line may end early, at the hash table or at its limit."""
        line = scored.line
        while line.moves and len(line.moves) < plies and not _is_over(line.boards[-1]):
            more = self.best(line.boards[-1], EXTENSION).line.moves
            line = PlayedLine(line.boards[0], (line.moves + more)[:FOLLOWED_PLIES])
        return ScoredLine(line, scored.score)


def _is_over(board: chess.Board) -> bool:
    return draw_by_rule(board) is not None or not any(board.legal_moves)


def shown(line: PlayedLine, least: int = 0) -> list[chess.Move]:
    """Up to where its exchanges are over."""
    ends = range(max(least, SHORTEST_SHOWN), min(len(line.moves), max(least, LONGEST_SHOWN)))
    end = next(filter(line.is_quiet_at, ends), max(least, LONGEST_SHOWN))
    return line.moves[:end]
