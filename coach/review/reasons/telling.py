"""How much of a gain a reason may tell. A reader must be able to count it on the moves that are printed."""

from dataclasses import replace

import chess

from chess_core.facts.attacks import after, exchange_on
from chess_core.facts.exchanges import exchanges, most_at_stake, settled_lead
from chess_core.facts.lines import PlayedLine
from chess_core.facts.material import points_ahead
from coach.review.reasons.claims import Gain, Pace, Pattern
from coach.review.reasons.gains import LARGE_GAIN, PIECE, is_hung_piece, is_offered, is_retaken
from coach.review.reasons.results import first_ply_of
from coach.review.reasons.tactics import mate_in_one

# Plies, from the winner's first move.
LONGEST_SURE, LONGEST_FOR_PAWNS, LONGEST_TOLD = 5, 5, 9
SELF_EVIDENT = (Pattern.FORK, Pattern.PIN, Pattern.ATTACK_ON_PINNED, Pattern.SKEWER, Pattern.TRAP)


def _counted_plies(gain: Gain, line: PlayedLine) -> int:
    """The fewest that hold every counted man, add up to the count, and leave no recapture out."""
    last = max(man.ply for man in (*gain.taken, *gain.given, *gain.promoted))
    total = line.gain_at(len(gain.line), gain.winner)
    ends = range(last + 1, len(gain.line))
    complete = (end for end in ends if line.gain_at(end, gain.winner) == total and not is_retaken(line, end - 1))
    return next(complete, len(gain.line))


def _is_shown_by_its_tactic(gain: Gain, line: PlayedLine) -> bool:
    """The winner's first move aims at the one man that is lost, and any price is paid on that man's square."""
    tactic = gain.tactic
    if tactic is None or tactic.pattern not in SELF_EVIDENT or tactic.ply != first_ply_of(line, gain.winner):
        return False
    prize, *others = gain.taken
    if others or prize.ply != tactic.ply + 2 or any(ply <= tactic.ply for ply in line.captures):
        return False
    is_target = line.traced_back(prize.square, prize.ply, tactic.ply + 1) in tactic.targets
    return is_target and all(man.square == prize.square for man in gain.given)


def _has_way_out(gain: Gain, line: PlayedLine) -> bool:
    """Just before the last prize falls, the loser has a move that plainly costs less. A check only puts it off."""
    ply = max(man.ply for man in gain.taken + gain.promoted) - 1
    if ply < first_ply_of(line, gain.winner):
        return False
    board = line.boards[ply]
    spare_pawn = 1 if gain.points >= PIECE else 0
    least_lead = points_ahead(line.boards[gain.start], gain.winner) + gain.points - spare_pawn
    tries = (after(board, move) for move in board.legal_moves if not board.gives_check(move))
    return any(settled_lead(tried, gain.winner) < least_lead and not mate_in_one(tried, gain.winner) for tried in tries)


def _is_forcing(gain: Gain, line: PlayedLine, plies: int) -> bool:
    """Each of the winner's moves is a check, a capture or the tactic, and they are few."""
    first = first_ply_of(line, gain.winner)
    key_ply = gain.tactic.ply if gain.tactic else None
    is_forcing = all(line.is_forcing(ply) or ply == key_ply for ply in range(first, plies, 2))
    return is_forcing and plies - first <= LONGEST_SURE


def _has_passing_promotion(gain: Gain, line: PlayedLine, plies: int) -> bool:
    """A new piece that is taken counts as a pawn, which a reader follows only where it is taken at once."""
    lasting = [man.ply for man in gain.promoted]
    return any(line.moves[ply].promotion and ply not in lasting and not is_retaken(line, ply) for ply in range(plies))


def _declines_recapture(gain: Gain, line: PlayedLine, plies: int) -> bool:
    """The loser could take back on a prize's square, and the line does not. A reader would count that capture."""
    later = [man for man in line.captures.values() if man.ply < plies]
    for prize in gain.taken:
        board, square = line.boards[prize.ply + 1], line.moves[prize.ply].to_square
        falls = any(
            man.ply > prize.ply and line.traced_back(man.square, man.ply, prize.ply + 1) == square for man in later
        )
        if not falls and exchange_on(board, square) > 0 and most_at_stake(board) > 0:
            return True
    return False


def _leaves_capture_pending(gain: Gain, line: PlayedLine, plies: int) -> bool:
    """Where the counted moves end, the loser can win more than a pawn back, though the line passes that over."""
    end = line.boards[plies]
    return end.turn != gain.winner and exchanges(end).gain >= LARGE_GAIN


def as_told(gain: Gain, line: PlayedLine) -> Gain | None:
    """With the plies to print. What is not forced becomes an example, and a long example is not told at all."""
    plies = _counted_plies(gain, line)
    if _declines_recapture(gain, line, plies) or _leaves_capture_pending(gain, line, plies):
        return None
    has_way_out = _has_way_out(gain, line)
    if has_way_out and is_offered(gain, line):
        return None
    if gain.tactic and _is_shown_by_its_tactic(gain, line) and not has_way_out:
        return replace(gain, shown=gain.tactic.ply + 1)
    if is_hung_piece(gain) and len(gain.taken) == 1 and all(man.piece == chess.PAWN for man in gain.given):
        return replace(gain, shown=plies)
    is_of_pawns = not gain.promoted and gain.taken[0].piece == chess.PAWN
    longest = LONGEST_FOR_PAWNS if is_of_pawns else LONGEST_TOLD
    if plies - first_ply_of(line, gain.winner) > longest or _has_passing_promotion(gain, line, plies):
        return None
    is_sure = _is_forcing(gain, line, plies) and not has_way_out
    is_at_once = gain.pace == Pace.AT_ONCE and len(gain.taken) == 1
    return replace(gain, shown=plies, pace=gain.pace if is_sure or is_at_once else Pace.SLOW)
