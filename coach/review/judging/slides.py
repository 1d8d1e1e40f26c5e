"""Noticing that a side goes downhill by moves that are each too small to blame."""

from collections import deque
from typing import NamedTuple

import chess

from coach.review.judging.findings import Finding, Slide
from coach.review.judging.verdicts import LEAST_LOSS, Verdict, share_lost
from coach.review.lines.scores import for_side

MOST_MOVES, FEWEST_ERRORS, SMALLEST_ERROR = 7, 3, 0.02


class _Played(NamedTuple):
    fen: str
    move: chess.Move
    finding: Finding


class SlideWatch:
    """Of one side."""

    def __init__(self) -> None:
        self._recent = deque[_Played](maxlen=MOST_MOVES)

    def note(self, board: chess.Board, move: chess.Move, finding: Finding) -> Slide | None:
        if finding.fault:
            self._recent.clear()
            return None
        self._recent.append(_Played(board.fen(), move, finding))
        errors = [entry for entry in self._recent if (entry.finding.loss or 0) >= SMALLEST_ERROR]
        if len(errors) < FEWEST_ERRORS or errors[-1].finding is not finding:
            return None
        start = errors[0].finding.best_score or 0
        own_losses = sum(error.finding.loss or 0 for error in errors)
        fall = share_lost(for_side(board.turn, start), for_side(board.turn, finding.score))
        if min(own_losses, fall) < LEAST_LOSS[Verdict.MISTAKE]:
            return None
        self._recent.clear()
        return Slide([(error.fen, error.move) for error in errors], start)
