"""Where a bad move leads though nothing is forced: to a slow loss of material, or to the wrong exchange."""

import chess

from chess_core.facts.lines import MaterialGain, PlayedLine, ScoredLine, gain_within
from coach.review.lines.finder import LONGEST_SHOWN
from coach.review.reasons.concrete import CENTIPAWNS_PER_POINT, PLAIN_PLIES, is_taken_anyway
from coach.review.reasons.facts import Exchange, Kind, Material, Reason

LAST_PLIES = 4  # What a line leaves is judged over these, as it may stop in the middle of a fight.
SOONEST_EXCHANGE, LATEST_EXCHANGE = 6, 10  # Plies: it must come in one line by the first, and not in the other by then.
PIECES = (chess.KNIGHT, chess.BISHOP, chess.ROOK, chess.QUEEN)


def _slow_gain(line: PlayedLine, other: PlayedLine, side: chess.Color) -> MaterialGain | None:
    """What the side gains and keeps in one line, if that is more than it is left with in the other."""
    gains = line.quiet_gains(side)
    kept = min(list(gains.values())[-LAST_PLIES:], default=0)
    anyway = max(list(other.quiet_gains(side).values())[-LAST_PLIES:], default=0)
    if kept <= max(anyway, 0):
        return None
    end = next(ply for ply in gains if all(gains[later] >= kept for later in gains if later >= ply))
    gain = gain_within(line, side, end, kept)
    return gain if gain.taken and PLAIN_PLIES <= end <= LONGEST_SHOWN else None


def slow_material(best: ScoredLine, played: ScoredLine) -> Reason | None:
    mover = played.line.boards[0].turn
    lost, missed = _slow_gain(played.line, best.line, not mover), _slow_gain(best.line, played.line, mover)
    gain, line = (lost, played.line) if lost else (missed, best.line)
    if (
        not gain
        or (not lost and is_taken_anyway(gain, played.line))
        or best.score - played.score < gain.points * CENTIPAWNS_PER_POINT
    ):
        return None
    return Reason(Kind.SLOW_MATERIAL, Material(gain.taken, gain.given), line.moves[: gain.plies], not lost, gain.points)


def _stage(board: chess.Board) -> Exchange | None:
    """An exchange that leads here changes the nature of the game."""
    kinds = [kind for kind in PIECES if any(board.pieces(kind, side) for side in chess.COLORS)]
    if len(kinds) <= 1:
        return Exchange(kinds[0] if kinds else chess.PAWN)
    return None if board.queens else Exchange(None)


def _plies_to_exchange(line: PlayedLine, latest: int) -> int | None:
    """To the first even one that changes the stage."""
    start = line.boards[0]
    for ply, gain in line.quiet_gains(start.turn).items():
        if ply <= latest and gain == 0 and _stage(line.boards[ply]) not in (None, _stage(start)):
            return ply
    return None


def wrong_exchange(best: ScoredLine, played: ScoredLine) -> Reason | None:
    for missed, line, other in ((False, played.line, best.line), (True, best.line, played.line)):
        plies = _plies_to_exchange(line, SOONEST_EXCHANGE)
        if plies and not _plies_to_exchange(other, LATEST_EXCHANGE):
            return Reason(Kind.EXCHANGE, _stage(line.boards[plies]), line.moves[:plies], missed)
    return None
