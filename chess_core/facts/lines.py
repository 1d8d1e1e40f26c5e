"""A line of play, and the men that change hands in it by the time that the exchanges are over."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import chess

from chess_core.facts.attacks import captured_square, is_hanging
from chess_core.facts.exchanges import most_at_stake
from chess_core.facts.material import points, points_ahead
from chess_core.facts.outcome import outcome_of

LASTING_PLIES, FEWEST_LASTING_PLIES = 6, 4  # A gain must last for the first, or where the line ends for the second.
KEPT_SHARE = 3 / 4  # Whoever has won a queen may give a little back.


class Capture(NamedTuple):
    ply: int
    kind: chess.PieceType  # As the line starts: a queen that was a pawn then counts as a pawn.
    square: chess.Square


class PlayedLine:
    """A line with the board before each of its moves, and after the last."""

    def __init__(self, board: chess.Board, moves: Sequence[chess.Move]) -> None:
        self.moves, self.boards = list(moves), [board]
        for move in moves:
            self.boards.append(self.boards[-1].copy(stack=self.boards[-1].halfmove_clock))  # Enough to repeat.
            self.boards[-1].push(move)
        self._is_settled: dict[int, bool] = {}

    def san(self, first: int, last: int) -> str:
        """These plies, with move numbers."""
        return self.boards[first].variation_san(self.moves[first : last + 1])

    def in_uci(self) -> list[str]:
        """With castling as king takes rook."""
        return [board.uci(move, chess960=True) for board, move in zip(self.boards, self.moves, strict=False)]

    def _square_before(self, square: chess.Square, ply: int) -> chess.Square:
        before, after, move = self.boards[ply], self.boards[ply + 1], self.moves[ply]
        if not move or not before.is_castling(move):
            return move.from_square if move and move.to_square == square else square
        if square == after.king(before.turn):
            return move.from_square
        is_castled_rook = chess.BB_SQUARES[square] & after.rooks & ~before.rooks
        return chess.lsb(before.rooks & ~after.rooks) if is_castled_rook else square

    def traced_back(self, square: chess.Square, later: int, earlier: int) -> chess.Square:
        """Where the man that stands on a square after `later` plies stood after `earlier` plies."""
        for ply in reversed(range(earlier, later)):
            square = self._square_before(square, ply)
        return square

    @cached_property
    def captures(self) -> dict[int, Capture]:
        """By ply."""
        found = {}
        for ply, (board, move) in enumerate(zip(self.boards, self.moves, strict=False)):
            if move and board.is_capture(move):
                square = captured_square(board, move)
                kind = self.boards[0].piece_type_at(self.traced_back(square, ply, 0))
                found[ply] = Capture(ply, kind or chess.PAWN, square)
        return found

    def taken_by(self, latest_ply: int) -> set[chess.Square]:
        """The men that are captured up to that ply, by the squares on which they start."""
        return {self.traced_back(man.square, man.ply, 0) for man in self.captures.values() if man.ply <= latest_ply}

    @cached_property
    def is_over(self) -> bool:
        return outcome_of(self.boards[-1]) is not None

    def is_forcing(self, ply: int) -> bool:
        return bool(ply in self.captures or self.moves[ply].promotion or self.boards[ply + 1].is_check())

    def is_quiet_at(self, ply: int) -> bool:
        """After so many plies, the line is not in check and does not go on with a capture or a promotion."""
        if ply == len(self.moves):
            return self.is_over
        return not (self.boards[ply].is_check() or ply in self.captures or self.moves[ply].promotion)

    def _is_recapture_put_off(self, ply: int) -> bool:
        """A capture was answered by a move in between, and the man that made it can still be taken."""
        if ply - 2 not in self.captures or ply - 1 in self.captures:
            return False
        return is_hanging(self.boards[ply], self.moves[ply - 2].to_square)

    def is_settled_at(self, ply: int) -> bool:
        """The line is quiet, and no other capture would win anything either."""
        if ply not in self._is_settled:
            is_calm = self.is_quiet_at(ply) and not self._is_recapture_put_off(ply)
            self._is_settled[ply] = is_calm and most_at_stake(self.boards[ply]) == 0
        return self._is_settled[ply]

    @cached_property
    def _white_leads(self) -> list[int]:
        return [points_ahead(board, chess.WHITE) for board in self.boards]

    def gain_at(self, ply: int, side: chess.Color) -> int:
        gain = self._white_leads[ply] - self._white_leads[0]
        return gain if side == chess.WHITE else -gain

    def quiet_gains(self, side: chess.Color) -> dict[int, int]:
        """By ply, where the line is quiet."""
        return {ply: self.gain_at(ply, side) for ply in range(1, len(self.boards)) if self.is_quiet_at(ply)}


class ScoredLine(NamedTuple):
    """A move with its best line, and its score for the mover."""

    line: PlayedLine
    score: int


@dataclass(frozen=True)
class MaterialCount:
    """What one side has made of a line's first plies. Even trades are left out, and the largest man comes first."""

    plies: int
    points: int
    taken: list[Capture]
    given: list[Capture]
    promotions: list[int]  # The plies of this side's promotions whose pieces are still on the board.
    promotions_against: list[int]


def _without_pairs(
    ours: list[Capture], theirs: list[Capture], is_pair: Callable[[Capture, Capture], bool]
) -> tuple[list[Capture], list[Capture]]:
    left, spare = [], list(theirs)
    for capture in ours:
        partner = next((other for other in spare if is_pair(capture, other)), None)
        if partner:
            spare.remove(partner)
        else:
            left.append(capture)
    return left, spare


def _is_even(one: Capture, other: Capture) -> bool:
    return points(one.kind) == points(other.kind)


def _is_even_at_once(one: Capture, other: Capture) -> bool:
    return _is_even(one, other) and one.square == other.square and abs(one.ply - other.ply) == 1


def _is_alike(one: Capture, other: Capture) -> bool:
    return one.kind == other.kind


def _lasting_promotions(line: PlayedLine, side: chess.Color, plies: int) -> list[int]:
    end = line.boards[plies]
    survivors = {line.traced_back(man, plies, 0) for man in chess.SquareSet(end.occupied_co[side])}
    promotions = (ply for ply in range(plies) if line.moves[ply].promotion and line.boards[ply].turn == side)
    return [ply for ply in promotions if line.traced_back(line.moves[ply].from_square, ply, 0) in survivors]


def count_material(line: PlayedLine, side: chess.Color, plies: int, start: int = 0) -> MaterialCount:
    """From ply `start` on. A capture is paired with the recapture that evens it, before any other."""
    captures = [capture for ply, capture in line.captures.items() if start <= ply < plies]
    taken = [capture for capture in captures if line.boards[capture.ply].turn == side]
    given = [capture for capture in captures if capture not in taken]
    for is_pair in (_is_even_at_once, _is_alike, _is_even):
        taken, given = _without_pairs(taken, given, is_pair)
    return MaterialCount(
        plies=plies,
        points=line.gain_at(plies, side) - line.gain_at(start, side),
        taken=sorted(taken, key=lambda capture: -points(capture.kind)),
        given=sorted(given, key=lambda capture: -points(capture.kind)),
        promotions=_lasting_promotions(line, side, plies),
        promotions_against=_lasting_promotions(line, not side, plies),
    )


def lasting_gains(line: PlayedLine, side: chess.Color, horizon: int, start: int = 0) -> Iterator[MaterialCount]:
    """Each new high that a side's gain reaches within so many plies, where it is settled and the line keeps it."""
    gains = line.quiet_gains(side)
    high = at_start = line.gain_at(start, side)
    last = len(line.moves) if line.is_over else len(line.moves) - FEWEST_LASTING_PLIES
    for ply, gain in gains.items():
        if not start < ply <= min(horizon, last) or gain <= high:
            continue
        kept = min(gains[later] for later in gains if ply <= later <= ply + LASTING_PLIES)
        if kept - at_start >= KEPT_SHARE * (gain - at_start) and line.is_settled_at(ply):
            high = gain
            yield count_material(line, side, ply, start)
