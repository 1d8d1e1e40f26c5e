"""A mate that one search has announced, so that the next, later in the same game, looks for it at once."""

from typing import NamedTuple

import chess

from uci_engine.search.scores import MATE, SLOWEST_MATE


class AnnouncedMate(NamedTuple):
    winner: chess.Color
    given_at: int  # Plies of the game.
    mate_at: int

    def moves_left(self, board: chess.Board) -> int:
        """Or 0, if it says nothing of this position."""
        is_due = board.turn == self.winner and self.given_at < board.ply() < self.mate_at
        return (self.mate_at - board.ply() + 1) // 2 if is_due else 0


def announced_mate_of(board: chess.Board, score: int) -> AnnouncedMate | None:
    if abs(score) < SLOWEST_MATE:
        return None
    winner = board.turn if score > 0 else not board.turn
    plies = MATE - abs(score)
    return AnnouncedMate(winner, board.ply(), board.ply() + plies)
