"""Noticing that a side goes downhill by moves that are each too small to blame."""

from collections import deque

import chess

from coach.review.judging.findings import Finding, Slide
from coach.review.judging.verdicts import LEAST_LOSS, Verdict, share_lost

MOST_MOVES, FEWEST_ERRORS, SMALLEST_ERROR = 7, 3, 0.02


class SlideWatch:
    """Of one side."""

    def __init__(self) -> None:
        self._recent = deque[tuple[str, chess.Move, Finding]](maxlen=MOST_MOVES)

    def note(self, board: chess.Board, move: chess.Move, finding: Finding) -> Slide | None:
        if finding.fault:
            self._recent.clear()
            return None
        self._recent.append((board.fen(), move, finding))
        errors = [entry for entry in self._recent if (entry[-1].loss or 0) >= SMALLEST_ERROR]
        if len(errors) < FEWEST_ERRORS or errors[-1][-1] is not finding:
            return None
        sign, start = 1 if board.turn == chess.WHITE else -1, errors[0][-1].best_score or 0
        own_losses, fall = sum(entry[-1].loss or 0 for entry in errors), share_lost(sign * start, sign * finding.score)
        if min(own_losses, fall) < LEAST_LOSS[Verdict.MISTAKE]:
            return None
        self._recent.clear()
        return Slide([(fen, error) for fen, error, _ in errors], start)
