"""What a line of play wins or loses, counted in men at 1/3/3/5/9."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import chess

from chess_core.facts.material import points, points_ahead

HORIZON, LASTING_PLIES = 11, 6  # A gain must come within the one, and last for the other.
MOST_OF_IT = 2 / 3


class Capture(NamedTuple):
    ply: int
    kind: chess.PieceType
    square: chess.Square


class PlayedLine:
    """A line with the board before each of its moves, and after the last."""

    def __init__(self, board: chess.Board, moves: Sequence[chess.Move]) -> None:
        self.moves, self.boards = list(moves), [board]
        for move in moves:
            self.boards.append(self.boards[-1].copy(stack=board.halfmove_clock + len(moves)))
            self.boards[-1].push(move)

    def san(self, first: int, last: int) -> str:
        """These plies, with move numbers."""
        return self.boards[first].variation_san(self.moves[first : last + 1])

    def in_uci(self) -> list[str]:
        """With castling as king takes rook."""
        return [board.uci(move, chess960=True) for board, move in zip(self.boards, self.moves, strict=False)]

    def capture(self, ply: int) -> Capture | None:
        board, move = self.boards[ply], self.moves[ply]
        if board.is_en_passant(move):
            return Capture(ply, chess.PAWN, move.to_square + (-8 if board.turn else 8))
        if not board.is_capture(move):
            return None
        return Capture(ply, board.piece_type_at(move.to_square) or chess.PAWN, move.to_square)

    def is_quiet_at(self, ply: int) -> bool:
        """Whether the position after so many plies is not in the middle of an exchange."""
        board = self.boards[ply]
        if ply < len(self.moves):
            return not (board.is_check() or self.capture(ply) or self.moves[ply].promotion)
        return not (self.capture(ply - 1) and board.is_attacked_by(board.turn, self.moves[-1].to_square))

    def is_forcing(self, ply: int) -> bool:
        return bool(self.capture(ply) or self.moves[ply].promotion or self.boards[ply + 1].is_check())

    def gain_at(self, ply: int, side: chess.Color) -> int:
        return points_ahead(self.boards[ply], side) - points_ahead(self.boards[0], side)

    def quiet_gains(self, side: chess.Color) -> dict[int, int]:
        """By ply, where no exchange is under way."""
        return {ply: self.gain_at(ply, side) for ply in range(1, len(self.boards)) if self.is_quiet_at(ply)}


class ScoredLine(NamedTuple):
    """A move with its best line, and its score for the mover."""

    line: PlayedLine
    score: int


@dataclass(frozen=True)
class MaterialGain:
    """What one side has made of a line by the time that the exchanges are over."""

    points: int
    plies: int
    taken: list[Capture]  # Without those that are matched by a like man, largest first.
    given: list[Capture]


def _without_likes(captures: list[Capture], others: list[Capture], likeness: Callable[[int], int]) -> list[Capture]:
    spare, left = Counter(likeness(capture.kind) for capture in others), []
    for capture in captures:
        if spare[likeness(capture.kind)]:
            spare[likeness(capture.kind)] -= 1
        else:
            left.append(capture)
    return left


def _unmatched(captures: list[Capture], others: list[Capture]) -> list[Capture]:
    """A bishop is matched by a bishop first, and only then by a knight."""
    left = _without_likes(_without_likes(captures, others, int), _without_likes(others, captures, int), points)
    return sorted(left, key=lambda capture: -points(capture.kind))


def material_gain(line: PlayedLine, side: chess.Color) -> MaterialGain | None:
    """The soonest lasting gain that is most of all that the side gains."""
    gains = line.quiet_gains(side)
    lasting = {
        ply: min(gains[later] for later in gains if ply <= later <= ply + LASTING_PLIES)
        for ply in gains
        if ply <= HORIZON
    }
    most = max(lasting.values(), default=0)
    if most <= 0:
        return None
    end = next(ply for ply, gain in lasting.items() if gain >= MOST_OF_IT * most)
    return gain_within(line, side, end, lasting[end])


def gain_within(line: PlayedLine, side: chess.Color, plies: int, points_kept: int) -> MaterialGain:
    captures = [capture for ply in range(plies) if (capture := line.capture(ply))]
    ours = [capture for capture in captures if line.boards[capture.ply].turn == side]
    theirs = [capture for capture in captures if capture not in ours]
    return MaterialGain(points_kept, plies, _unmatched(ours, theirs), _unmatched(theirs, ours))
