"""Asking the engine for lines that are long enough to show their point."""

from collections.abc import Sequence

import chess
from chess.engine import Limit

from chess_core.facts.lines import PlayedLine, ScoredLine
from chess_core.facts.outcome import outcome_of
from coach.review.lines.scores import MATE, moves_to_mate
from uci_engine.engine import Engine

SHORTEST_SHOWN, LONGEST_SHOWN, FOLLOWED_PLIES = 6, 14, 20
TRUSTED_PLIES, PLIES_PER_GLANCE = 8, 4  # The last moves of a search's line have had almost no search.
GLANCE = Limit(nodes=5000)


def _until_over(board: chess.Board, moves: Sequence[chess.Move]) -> PlayedLine:
    """A search may go on after a draw that could be claimed."""
    line = PlayedLine(board, moves)
    ends = (ply for ply in range(1, len(moves)) if outcome_of(line.boards[ply]))
    end = next(ends, None)
    return PlayedLine(board, moves[:end]) if end else line


class LineFinder:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def _search(
        self, board: chess.Board, limit: Limit, count: int, among: Sequence[chess.Move] | None
    ) -> list[tuple[list[chess.Move], int]]:
        with self._engine.analyse(board, limit, multipv=count, root_moves=among) as running:
            found = running.wait().lines
        return [(line.pv[:FOLLOWED_PLIES], line.score.relative.score(mate_score=MATE)) for line in found]

    def lines(
        self, board: chess.Board, limit: Limit, count: int = 1, among: Sequence[chess.Move] | None = None
    ) -> list[ScoredLine]:
        """Best first."""
        start = board.copy(stack=board.halfmove_clock + 1)
        return [
            ScoredLine(PlayedLine(start, moves), score) for moves, score in self._search(board, limit, count, among)
        ]

    def best(self, board: chess.Board, limit: Limit, among: Sequence[chess.Move] | None = None) -> ScoredLine:
        return self.lines(board, limit, 1, among)[0]

    def followed(self, scored: ScoredLine, plies: int = FOLLOWED_PLIES, trusted: int = TRUSTED_PLIES) -> ScoredLine:
        """The line's first moves, and then those of fresh searches, until it has so many plies or the game is over."""
        is_exact = scored.score == 0 or moves_to_mate(abs(scored.score)) is not None
        line = _until_over(scored.line.boards[0], scored.line.moves if is_exact else scored.line.moves[:trusted])
        moves, board = list(line.moves), line.boards[-1].copy()
        while moves and len(moves) < plies and not outcome_of(board):
            more, _ = self._search(board, GLANCE, 1, None)[0]
            for move in more[:PLIES_PER_GLANCE]:
                if not outcome_of(board):
                    board.push(move)
                    moves.append(move)
        return ScoredLine(PlayedLine(line.boards[0], moves), scored.score)


def shown(line: PlayedLine, least: int = 0) -> list[chess.Move]:
    """Up to where its exchanges are over."""
    ends = range(max(least, SHORTEST_SHOWN), min(len(line.moves), max(least, LONGEST_SHOWN)))
    end = next(filter(line.is_quiet_at, ends), max(least, LONGEST_SHOWN))
    return line.moves[:end]
