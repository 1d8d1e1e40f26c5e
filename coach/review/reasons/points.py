"""The point of a move: what it achieves for the side that plays it."""

from collections.abc import Callable

import chess

from chess_core.facts.attacks import hanging_men, is_hanging, threat_to
from chess_core.facts.lines import PlayedLine, ScoredLine
from chess_core.facts.material import points_ahead
from coach.review.reasons.claims import Claim, Gain, Mate, Pace, Parry, Pressure, Rescue, Trade
from coach.review.reasons.gains import LARGE_GAIN
from coach.review.reasons.plain_lines import PlainLines
from coach.review.reasons.results import draw_in, mate_in
from coach.review.reasons.tactics import mate_in_one, tactic_of_move, telling_tactic

RESCUE_PLIES = 4


def forced_win(scored: ScoredLine, plain: PlainLines) -> Mate | Gain | None:
    """A mate, or material that the first move sets out to win."""
    mover = scored.line.boards[0].turn
    if mate := mate_in(scored, mover):
        return mate
    gain, line = plain.sure_gain(scored.line, mover) or (None, scored.line)
    if gain is None or gain.pace == Pace.SLOW:
        return None
    starts_it = line.is_forcing(0) or (gain.tactic is not None and gain.tactic.ply == 0)
    return gain if starts_it else None


def _parry(line: PlayedLine) -> Parry | None:
    opponent = not line.boards[0].turn
    threat = mate_in_one(line.boards[0], opponent)
    is_stopped = not line.boards[1].is_check() and not mate_in_one(line.boards[1], opponent)
    return Parry(line=line.moves[:1], threat=threat) if threat and is_stopped else None


def _rescue(line: PlayedLine, is_poisoned: Callable[[chess.Square], bool]) -> Rescue | None:
    """Of the dearest hanging man, by moving or defending it. A check only puts the matter off."""
    before, board, move = line.boards[0], line.boards[1], line.moves[0]
    square = next(iter(hanging_men(before, before.turn)), None)
    if square is None or before.is_check() or before.is_castling(move):
        return None
    is_moved = move.from_square == square
    if is_hanging(board, move.to_square if is_moved else square) or (board.is_check() and not is_moved):
        return None
    if square in line.taken_by(RESCUE_PLIES - 1) or is_poisoned(square):
        return None
    return Rescue(line=[move], square=square)


def trade(line: PlayedLine) -> Trade | None:
    if 0 not in line.captures:
        return None
    is_taken_back = 1 in line.captures and line.captures[1].square == line.moves[0].to_square
    is_even = is_taken_back and line.gain_at(2, chess.WHITE) == 0
    return Trade(line=line.moves[: 2 if is_even else 1])


def point_of_line(scored: ScoredLine, plain: PlainLines, is_poisoned: Callable[[chess.Square], bool]) -> Claim | None:
    """The first of these that holds: a forced win, a saving draw, a defence, a capture, a threat."""
    line, board = scored.line, scored.line.boards[0]
    is_behind = points_ahead(board, board.turn) < 0
    outcome = forced_win(scored, plain) or (draw_in(scored, board.turn) if is_behind else None)
    if point := outcome or _parry(line) or trade(line):
        return point
    rescue = _rescue(line, is_poisoned)
    if rescue and (threat_to(board, rescue.square) >= LARGE_GAIN or not telling_tactic(line, 0)):
        return rescue
    tactic = tactic_of_move(line, 0)
    return Pressure(line=line.moves[:1], tactic=tactic) if tactic else None
