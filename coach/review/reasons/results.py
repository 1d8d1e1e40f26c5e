"""Claims about how a line ends: in mate, or in a draw."""

import chess

from chess_core.facts.lines import PlayedLine, ScoredLine
from chess_core.facts.outcome import Termination, outcome_of
from coach.review.lines.scores import moves_to_mate
from coach.review.reasons.claims import Draw, Mate, WayToDraw

LATEST_DRAW, LATEST_STALEMATE = 4, 8  # Plies. A draw that comes later could have come in many ways.
WAYS = {
    Termination.STALEMATE: WayToDraw.STALEMATE,
    Termination.INSUFFICIENT_MATERIAL: WayToDraw.INSUFFICIENT_MATERIAL,
    Termination.FIFTY_MOVES: WayToDraw.FIFTY_MOVES,
    Termination.THREEFOLD_REPETITION: WayToDraw.REPETITION,
}


def first_ply_of(line: PlayedLine, side: chess.Color) -> int:
    return 0 if line.boards[0].turn == side else 1


def mate_in(scored: ScoredLine, winner: chess.Color) -> Mate | None:
    line, first = scored.line, first_ply_of(scored.line, winner)
    moves = moves_to_mate(-scored.score if first else scored.score)
    if not moves:
        return None
    is_complete = line.boards[-1].is_checkmate() and len(line.moves) == first + 2 * moves - 1
    return Mate(line=line.moves if is_complete else line.moves[: first + 1], winner=winner, moves=moves)


def _checks_throughout(line: PlayedLine, side: chess.Color, plies: int) -> bool:
    own_plies = range(first_ply_of(line, side), plies, 2)
    return len(own_plies) > 1 and all(line.boards[ply + 1].is_check() for ply in own_plies)


def draw_in(scored: ScoredLine, side: chess.Color) -> Draw | None:
    """The draw that a line scored as one soon shows on the board. `side` is the one that is glad of it."""
    line = scored.line
    if scored.score != 0:
        return None
    for plies in range(1, len(line.boards)):
        board = line.boards[plies]
        outcome = outcome_of(board)
        is_repeated = plies > 1 and board.is_repetition(2)
        if is_repeated and _checks_throughout(line, side, plies):
            return Draw(line=line.moves[:plies], side=side, way=WayToDraw.PERPETUAL_CHECK)
        latest = LATEST_STALEMATE if board.is_stalemate() else LATEST_DRAW
        if outcome and outcome.termination in WAYS and plies <= latest:
            return Draw(line=line.moves[:plies], side=side, way=WAYS[outcome.termination])
    return None
