"""A piece that a move lets be trapped, though it may fall only several moves later."""

import chess

from chess_core.facts.attacks import exchange_on
from chess_core.facts.lines import PlayedLine, ScoredLine
from coach.review.reasons.facts import Kind, Reason, Trap
from coach.review.reasons.tactics import is_trapped, traced_back

LATEST_PLY = 12
LEAST_DROP = 70  # Centipawns. A piece may sell itself for two pawns.


def _falls(line: PlayedLine, square: chess.Square, ply: int) -> bool:
    """The man who stands there after so many plies is taken later in the line, and not in a fair exchange."""
    captures = (capture for later in range(ply + 1, len(line.moves), 2) if (capture := line.capture(later)))
    capture = next((one for one in captures if traced_back(line, one.square, one.ply, ply) == square), None)
    if capture is None:
        return False
    mover, gains = line.boards[0].turn, line.quiet_gains(line.boards[0].turn)
    return next((gain for end, gain in gains.items() if end > capture.ply), 0) < line.gain_at(ply, mover)


def _is_caught(board: chess.Board, square: chess.Square) -> bool:
    passed = PlayedLine(board, [chess.Move.null()]).boards[-1]
    return is_trapped(board, square) and exchange_on(passed, square) > 1


def _first_trap(line: PlayedLine) -> tuple[int, chess.Square] | None:
    mover = line.boards[0].turn
    for ply in range(2, min(len(line.moves), LATEST_PLY) + 1, 2):
        board = line.boards[ply]
        for square in chess.SquareSet(board.occupied_co[mover] & ~(board.pawns | board.kings)):
            if _is_caught(board, square) and _falls(line, square, ply):
                return ply, square
    return None


def trapped_piece(best: ScoredLine, played: ScoredLine) -> Reason | None:
    trap = _first_trap(played.line) if best.score - played.score >= LEAST_DROP else None
    if trap is None or _first_trap(best.line):
        return None
    plies, square = trap
    if is_trapped(played.line.boards[0], traced_back(played.line, square, plies, 0)):
        return None
    return Reason(Kind.TRAPPED_PIECE, Trap(square), played.line.moves[:plies])
