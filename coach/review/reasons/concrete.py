"""What happens after a bad move, with the moves: mates, draws and material."""

from typing import NamedTuple

import chess

from chess_core.facts.lines import MaterialGain, PlayedLine, ScoredLine, material_gain
from chess_core.facts.material import points
from coach.review.lines.scores import SHORT_MATE, moves_to_mate
from coach.review.reasons.facts import Device, Draw, Kind, Mate, Material, Promotion, Reason, WayToDraw
from coach.review.reasons.tactics import find_device
from coach.review.reasons.traps import trapped_piece

MINOR = points(chess.KNIGHT)
FEWEST_CHECKS = 2
PLAIN_PLIES = 4  # A gain that takes longer is not plainly missed, nor a later draw plainly of one kind.
LONG_PLIES = 9
CENTIPAWNS_PER_POINT = 60  # The least that a lost point costs, where there is some play for it.
PIECE_PLIES = 5  # A piece is worth a longer line than a pawn or the exchange, which are often given by choice.


def _missed_mate(best: ScoredLine, played: ScoredLine) -> Reason | None:
    moves = moves_to_mate(best.score)
    if moves is None or played.score >= best.score:
        return None
    return Reason(Kind.MISSED_MATE, Mate(moves), best.line.moves[:1], missed=True)


def _allowed_mate(best: ScoredLine, played: ScoredLine) -> Reason | None:
    moves = moves_to_mate(-played.score)
    if moves is None or moves_to_mate(-best.score) is not None:
        return None
    return Reason(Kind.ALLOWED_MATE, Mate(moves), played.line.moves[:2])


def is_mate_within(reason: Reason | None, moves: int) -> bool:
    return reason is not None and isinstance(reason.fact, Mate) and reason.fact.moves <= moves


def _way_to_draw(line: PlayedLine, first: int) -> WayToDraw | None:
    """How the side that moves at ply `first` draws."""
    end = line.boards[-1]
    checks = [board.is_check() for board in line.boards[first + 1 :: 2]]
    if len(checks) >= FEWEST_CHECKS and all(checks[-FEWEST_CHECKS:]) and (all(checks) or end.is_repetition(2)):
        return WayToDraw.PERPETUAL_CHECK
    rules = {
        WayToDraw.STALEMATE: end.is_stalemate(),
        WayToDraw.INSUFFICIENT_MATERIAL: end.is_insufficient_material(),
        WayToDraw.FIFTY_MOVES: end.is_fifty_moves(),
        WayToDraw.REPETITION: end.is_repetition(2),
    }
    way = next((way for way, applies in rules.items() if applies), None)
    return WayToDraw.DISTANT if way and len(line.moves) > PLAIN_PLIES + 1 else way


def _draw(scored: ScoredLine, missed: bool) -> Reason | None:
    first = int(not missed)
    way = _way_to_draw(scored.line, first) if scored.score == 0 else None
    if way is None:
        return None
    return Reason(Kind.MISSED_DRAW if missed else Kind.ALLOWED_DRAW, Draw(way), scored.line.moves[: first + 1], missed)


class Point(NamedTuple):
    """Where a line shows how it wins material."""

    last_ply: int
    device: Device | None = None


def _last_capture(line: PlayedLine, gain: MaterialGain) -> int:
    """The winner's last, in the run of checks and captures that takes the prize."""
    last = gain.taken[0].ply
    for ply in range(last + 2, gain.plies, 2):
        if not line.is_forcing(ply):
            break
        last = ply if line.capture(ply) else last
    return last


def _point_of(line: PlayedLine, first: int, gain: MaterialGain, plies: int, drop: int) -> Point | None:
    """None if the gain does not look forced. One that takes more than `plies` needs a `drop` in the score to match."""
    if not gain.taken:
        return None
    prize = gain.taken[0]
    device = find_device(line, first, prize)
    point = Point(*device) if device else Point(prize.ply)
    whole_run = point if device else Point(_last_capture(line, gain))
    quiet_moves = sum(not line.is_forcing(ply) for ply in range(first, prize.ply, 2))
    if quiet_moves <= bool(device):
        return whole_run
    # The loser need not have put the man where he is taken.
    has_moved = any(move.to_square == prize.square for move in line.moves[first + 1 : prize.ply : 2])
    is_plain = prize.ply <= PLAIN_PLIES
    if prize.kind == chess.PAWN:
        return point if is_plain and not has_moved else None
    is_soon = point.last_ply <= plies and prize.ply - point.last_ply <= PLAIN_PLIES
    if is_soon and (device or is_plain or not has_moved):
        return point
    is_borne_out = drop >= max(gain.points, MINOR) * CENTIPAWNS_PER_POINT
    return whole_run if is_borne_out and not has_moved and prize.ply <= LONG_PLIES else None


def _promotion_ply(line: PlayedLine, first: int, gain: MaterialGain) -> int | None:
    """If that is where the gain comes from."""
    by_captures = sum(points(man.kind) for man in gain.taken) - sum(points(man.kind) for man in gain.given)
    promotions = [ply for ply in range(first, gain.plies, 2) if line.moves[ply].promotion]
    return promotions[0] if promotions and by_captures < gain.points else None


def _kind_of_loss(gain: MaterialGain, point: Point) -> Kind:
    prize = gain.taken[0]
    if point.device:
        return Kind.TACTIC
    if prize.kind == chess.PAWN:
        return Kind.LOST_PAWN
    return Kind.HUNG_PIECE if point.last_ply == prize.ply == 1 and not gain.given else Kind.LOST_MATERIAL


def is_taken_anyway(gain: MaterialGain, played: PlayedLine) -> bool:
    """A move cannot miss the very man that it takes."""
    taken = played.capture(0)
    return taken is not None and any(man.kind == taken.kind for man in gain.taken)


def _material(best: ScoredLine, played: ScoredLine, missed: bool) -> Reason | None:
    """What the opponent wins after the move, or if `missed`, what the better move would have won."""
    line, other = (best.line, played.line) if missed else (played.line, best.line)
    first = int(not missed)
    winner = line.boards[first].turn
    gain, anyway = material_gain(line, winner), material_gain(other, winner)
    if not gain or (anyway and anyway.points >= gain.points):
        return None
    if missed and is_taken_anyway(gain, played.line):
        return None
    if (ply := _promotion_ply(line, first, gain)) is not None:
        kind = Kind.MISSED_GAIN if missed else Kind.LOST_MATERIAL
        return Reason(kind, Promotion(line.moves[ply].to_square), line.moves[: ply + 1], missed, gain.points)
    is_piece = gain.points >= MINOR or any(man.kind in (chess.KNIGHT, chess.BISHOP) for man in gain.taken[:1])
    plies = PIECE_PLIES if is_piece and not missed else PLAIN_PLIES
    point = _point_of(line, first, gain, plies, best.score - played.score)
    if point is None:
        return None
    kind = Kind.MISSED_GAIN if missed else _kind_of_loss(gain, point)
    fact = Material(gain.taken, gain.given, point.device)
    return Reason(kind, fact, line.moves[: point.last_ply + 1], missed, gain.points)


def concrete_reason(best: ScoredLine, played: ScoredLine) -> Reason | None:
    """The gravest that applies."""
    if played.line.boards[1].is_stalemate():
        return Reason(Kind.ALLOWED_DRAW, Draw(WayToDraw.STALEMATE), played.line.moves[:1])
    mate = _missed_mate(best, played)
    draw, loss = _draw(played, missed=False), _material(best, played, missed=False)
    is_distant = draw is not None and draw.fact == Draw(WayToDraw.DISTANT)
    is_plain_loss = loss is not None and (loss.kind == Kind.TACTIC or len(loss.line) <= PLAIN_PLIES // 2)
    return (
        _allowed_mate(best, played)
        or (mate if is_mate_within(mate, SHORT_MATE) else None)
        or (None if is_distant else draw)
        or (loss if is_plain_loss else trapped_piece(best, played) or loss)
        or mate
        or _draw(best, missed=True)
        or _material(best, played, missed=True)
        or draw
    )
