"""Claims of material: what a line wins once its exchanges are over, and whether another line wins it too."""

from dataclasses import replace

import chess

from chess_core.facts.attacks import exchange_after, exchange_on, points_taken
from chess_core.facts.lines import Capture, MaterialCount, PlayedLine, count_material, lasting_gains
from chess_core.facts.material import points
from coach.review.reasons.claims import Gain, HungPiece, Man, MaterialChange, Pace, Tactic
from coach.review.reasons.tactics import tactic_that_wins

HORIZON = 14  # Plies.
COMPARED_PLIES = 6  # The other line is counted for so much longer, as it may win the same man later.
PIECE = points(chess.KNIGHT)
LARGE_GAIN = 2  # Points: more than a pawn.
FORCED_PLIES = 8  # A line of checks and captures may be this long, from the winner's first move.


def _men(captures: list[Capture]) -> list[Man]:
    return [Man(capture.kind, capture.square, capture.ply) for capture in captures]


def _material_change(line: PlayedLine, count: MaterialCount) -> MaterialChange:
    promoted = [Man(line.moves[ply].promotion or 0, line.moves[ply].to_square, ply) for ply in count.promotions]
    return MaterialChange(line.moves[: count.plies], count.points, _men(count.taken), _men(count.given), promoted)


def _main_count(line: PlayedLine, winner: chess.Color, start: int, horizon: int = HORIZON) -> MaterialCount | None:
    """The soonest gain that is most of all that the side gains. What follows a won piece matters less."""
    counts = list(lasting_gains(line, winner, horizon, start))
    for count in counts:
        share = count.points / counts[-1].points
        if share >= 2 / 3 or (count.points >= PIECE and share >= 1 / 3):
            return count
    return None


def points_won(line: PlayedLine, winner: chess.Color, start: int = 0) -> int:
    count = _main_count(line, winner, start)
    return count.points if count else 0


def _pace(line: PlayedLine, first: int, prize_ply: int, tactic: Tactic | None) -> Pace:
    if prize_ply == first:
        return Pace.AT_ONCE
    quiet_plies = [ply for ply in range(first, prize_ply, 2) if not line.is_forcing(ply)]
    if tactic and tactic.ply in quiet_plies:
        quiet_plies.remove(tactic.ply)
    is_short = prize_ply == first + 2
    is_forcing = not quiet_plies and prize_ply <= first + FORCED_PLIES
    return Pace.FORCED if is_short or is_forcing else Pace.SLOW


def is_retaken(line: PlayedLine, ply: int) -> bool:
    return ply + 1 in line.captures and line.captures[ply + 1].square == line.moves[ply].to_square


def _is_counterblow(line: PlayedLine, ply: int, winner: chess.Color) -> bool:
    """The loser takes more than has been lost, and is not simply taken back. A reader would ask what comes of it."""
    if ply not in line.captures or line.gain_at(ply + 1, winner) >= 0:
        return False
    return not is_retaken(line, ply)


def _shown_plies(line: PlayedLine, count: MaterialCount, winner: chess.Color) -> int:
    """To the last capture or promotion that the count needs."""
    last = max([capture.ply for capture in count.taken + count.given] + count.promotions)
    is_complete = line.gain_at(last + 1, winner) == line.gain_at(count.plies, winner)
    is_answered = last + 1 < count.plies and (_is_counterblow(line, last + 1, winner) or is_retaken(line, last))
    if is_complete and not is_answered:
        return last + 1
    return max([last, *(ply for ply in line.captures if ply < count.plies)]) + 1


def _takes_back(line: PlayedLine, prize: Capture) -> bool:
    board = line.boards[0]
    if prize.ply != 0 or not board.move_stack or board.peek().to_square != prize.square:
        return False
    earlier = board.copy(stack=1)
    last = earlier.pop()
    return earlier.is_capture(last) and points(earlier.piece_type_at(prize.square) or chess.PAWN) >= points(prize.kind)


def gain_in(line: PlayedLine, winner: chess.Color, start: int = 0) -> Gain | None:
    """What a side wins in a line. None too where both sides promote, which no short sentence tells well."""
    count = _main_count(line, winner, start)
    if not count or count.promotions_against:
        return None
    first = 0 if line.boards[0].turn == winner else 1
    prize = None if count.promotions else count.taken[0]
    tactic = tactic_that_wins(line, first, prize) if prize else None
    pace = _pace(line, first, prize.ply if prize else count.promotions[0], tactic)
    shown = _shown_plies(line, count, winner)
    if tactic and pace != Pace.SLOW:
        capture = line.captures.get(tactic.ply)
        seems_the_prize = capture and capture.kind != chess.PAWN and capture not in count.taken
        shown = max(shown, tactic.ply + 1) if seems_the_prize else tactic.ply + 1
    return Gain(
        **vars(_material_change(line, count)),
        winner=winner,
        pace=pace,
        shown=shown,
        tactic=tactic,
        start=start,
        is_recapture=prize is not None and _takes_back(line, prize),
    )


def outright(gain: Gain, line: PlayedLine) -> Gain | None:
    """The first capture alone, where it ends the exchanges and the line gives a piece back only later."""
    if gain.pace != Pace.AT_ONCE or gain.promoted or all(man.piece == chess.PAWN for man in gain.given):
        return None
    plies = gain.taken[0].ply + 1
    count = count_material(line, gain.winner, plies, gain.start)
    if count.points <= gain.points or not line.is_settled_at(plies):
        return None
    return replace(gain, **vars(_material_change(line, count)), shown=plies)


def is_offered(gain: Gain, line: PlayedLine) -> bool:
    """With no tactic to force it, the loser's answer puts the prize where it is taken."""
    if gain.tactic or gain.promoted or gain.pace == Pace.AT_ONCE:
        return False
    prize = gain.taken[0]
    return line.moves[prize.ply - 1].to_square == prize.square


def is_hung_piece(gain: Gain) -> bool:
    """The reply takes a piece, and comes out more than a pawn ahead."""
    is_reply = gain.pace == Pace.AT_ONCE and bool(gain.taken) and gain.taken[0].ply == 1
    return is_reply and gain.taken[0].piece != chess.PAWN and gain.points >= LARGE_GAIN


def hung_piece_in(line: PlayedLine) -> HungPiece | None:
    """The reply takes a piece for a pawn at most, or the queen for a minor piece, and the line does not win it back."""
    prize = line.captures.get(1)
    if prize is None or prize.kind == chess.PAWN:
        return None
    won = exchange_after(line.boards[1], line.moves[1]) - points_taken(line.boards[0], line.moves[0])
    after_replies = range(2, min(len(line.boards), FORCED_PLIES + 1), 2)
    stays_ahead = all(line.gain_at(ply, line.boards[1].turn) > 0 for ply in after_replies)
    is_cheap = won >= min(points(prize.kind) - 1, points(chess.QUEEN) - PIECE)
    return HungPiece(line=line.moves[:2]) if is_cheap and stays_ahead else None


def _other_count(gain: Gain, other: PlayedLine) -> MaterialCount | None:
    """The most that the winner gets in the other line, or else the nearest place where it has got nothing."""
    horizon = len(other.moves) if gain.pace == Pace.SLOW else len(gain.line) + COMPARED_PLIES
    if counts := list(lasting_gains(other, gain.winner, horizon)):
        return counts[-1]
    gains = other.quiet_gains(gain.winner)
    nearest_first = sorted(gains, key=lambda ply: (ply < len(gain.line), abs(ply - len(gain.line))))
    plies = next((ply for ply in nearest_first if gains[ply] <= 0 and other.is_settled_at(ply)), None)
    return None if plies is None else count_material(other, gain.winner, plies)


def _holds_to_the_end(gain: Gain, line: PlayedLine, other: PlayedLine) -> bool:
    """A slow gain may be an accident of one line, so the two lines must still differ where they end."""
    kept = [points for ply, points in line.quiet_gains(gain.winner).items() if ply >= len(gain.line)]
    anyway = list(other.quiet_gains(gain.winner).values())[-2:]
    return min(kept[-2:]) > max([0, *anyway])


def falls_for_nothing(line: PlayedLine, origin: chess.Square, horizon: int) -> bool:
    """The man that starts on this square is taken, without having captured and without a recapture."""
    for ply, capture in line.captures.items():
        if ply >= horizon or line.traced_back(line.moves[ply].from_square, ply, 0) == origin:
            return False
        if line.traced_back(capture.square, ply, 0) == origin:
            return not is_retaken(line, ply)
    return False


def _is_of_doomed_pawns(gain: Gain, line: PlayedLine, other: PlayedLine) -> bool:
    """The other line gives up the very same pawns, so they are not what tells the two moves apart."""
    if gain.promoted or any(man.piece != chess.PAWN for man in gain.taken):
        return False
    origins = [line.traced_back(man.square, man.ply, 0) for man in gain.taken]
    return all(falls_for_nothing(other, origin, len(gain.line) + COMPARED_PLIES) for origin in origins)


def _is_of_the_same_piece(gain: Gain, line: PlayedLine, count: MaterialCount, other: PlayedLine) -> bool:
    """Both lines win this piece, and differ only in its price or in what else falls."""
    if gain.promoted or not count.taken or count.points <= 0 or gain.taken[0].piece == chess.PAWN:
        return False
    prize, also = gain.taken[0], count.taken[0]
    return line.traced_back(prize.square, prize.ply, 0) == other.traced_back(also.square, also.ply, 0)


def _is_taken_by_the_other_move(gain: Gain, line: PlayedLine, other: PlayedLine) -> bool:
    """A move that takes a man cannot be said to miss it."""
    capture = other.captures.get(0)
    if capture is None or gain.winner != line.boards[0].turn or not gain.taken:
        return False
    return line.traced_back(gain.taken[0].square, gain.taken[0].ply, 0) == capture.square


def compared(gain: Gain, line: PlayedLine, other: PlayedLine) -> Gain | None:
    """The gain with the other line's count, if the winner gets less there."""
    count = _other_count(gain, other)
    if count is None or count.points >= gain.points or (count.points > 0 and count.promotions_against):
        return None
    if _is_taken_by_the_other_move(gain, line, other):
        return None
    if _is_of_doomed_pawns(gain, line, other) or (
        _is_of_the_same_piece(gain, line, count, other) and not is_hung_piece(gain)
    ):
        return None
    if gain.pace == Pace.SLOW and not gain.start and not _holds_to_the_end(gain, line, other):
        return None
    return replace(gain, other=_material_change(other, count))


def is_safe_after(move: chess.Move, loss: Gain | HungPiece, board: chess.Board) -> bool:
    """After this other move, the piece that the loss's second move takes does not hang. It may be traded off."""
    origin = PlayedLine(board, loss.line[:1]).traced_back(loss.line[1].to_square, 1, 0)
    if move.from_square == origin:
        return exchange_after(board, move) >= 0
    return exchange_on(PlayedLine(board, [move]).boards[-1], origin) == 0


def shared_capture(best: PlayedLine, played: PlayedLine) -> bool:
    """The played move takes a man that the best line wins for nothing, so that capture is no part of the difference."""
    mover = best.boards[0].turn
    capture, count = played.captures.get(0), _main_count(best, mover, 0)
    if capture is None or count is None or count.given:
        return False
    return any(best.traced_back(man.square, man.ply, 0) == capture.square for man in count.taken)
