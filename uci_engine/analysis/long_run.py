"""Where a bad move leads though nothing is forced: to a slow loss of material, or to the wrong exchange."""

from typing import NamedTuple

import chess

from uci_engine.analysis.concrete import CENTIPAWNS_PER_POINT, PLAIN_PLIES, Kind, Option, Reason, name_prize
from uci_engine.analysis.exchanges import MaterialGain, PlayedLine, gain_within
from uci_engine.analysis.lines import LONGEST_SHOWN

LAST_PLIES = 4  # What a line leaves is judged over these, as it may stop in the middle of a fight.
SOONEST_EXCHANGE, LATEST_EXCHANGE = 6, 10  # Plies: it must come in one line by the first, and not in the other by then.
OFFICERS = (chess.KNIGHT, chess.BISHOP, chess.ROOK, chess.QUEEN)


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


def slow_material(best: Option, played: Option) -> Reason | None:
    mover = played.line.boards[0].turn
    if gain := _slow_gain(played.line, best.line, not mover):
        line, first, wording = played.line, 1, "loses {} in the long run, as in {}"
    elif gain := _slow_gain(best.line, played.line, mover):
        line, first, wording = best.line, 0, "misses winning {} in the long run, as in {}"
    else:
        return None
    if best.score - played.score < gain.points * CENTIPAWNS_PER_POINT:
        return None
    text = wording.format("".join(name_prize(gain)), line.san(first, gain.plies - 1))
    return Reason(Kind.SLOW_MATERIAL, text, gain.points, line.moves[: gain.plies])


class _Exchange(NamedTuple):
    plies: int
    name: str


def _stage(board: chess.Board) -> str | None:
    """An exchange that leads here changes the nature of the game."""
    kinds = [kind for kind in OFFICERS if any(board.pieces(kind, side) for side in chess.COLORS)]
    if len(kinds) <= 1:
        return f"an exchange into a {chess.piece_name(kinds[0]) if kinds else 'pawn'} ending"
    return None if board.queens else "the exchange of queens"


def _exchange(line: PlayedLine, latest: int) -> _Exchange | None:
    """The first even one that changes the stage."""
    start = line.boards[0]
    for ply, gain in line.quiet_gains(start.turn).items():
        name = _stage(line.boards[ply])
        if ply <= latest and gain == 0 and name and name != _stage(start):
            return _Exchange(ply, name)
    return None


def wrong_exchange(best: Option, played: Option) -> Reason | None:
    for verb, line, other in (("allows", played.line, best.line), ("misses", best.line, played.line)):
        exchange = _exchange(line, SOONEST_EXCHANGE)
        if exchange and not _exchange(other, LATEST_EXCHANGE):
            text = f"{verb} {exchange.name}: {line.san(0, exchange.plies - 1)}"
            return Reason(Kind.EXCHANGE, text, 0, line.moves[: exchange.plies])
    return None
