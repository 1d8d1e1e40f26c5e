"""Moves that deserve a word: one that is far better than all others, and a sound sacrifice."""

import chess

from chess_core.facts.attacks import after, captures_on, exchange_after, is_hanging, points_taken
from chess_core.facts.exchanges import most_at_stake
from chess_core.facts.lines import PlayedLine
from coach.review.judging.judge import Judge
from coach.review.judging.judgement import SUSPECT_LOSS
from coach.review.judging.verdicts import LEAST_LOSS, Verdict, share_lost
from coach.review.lines.finder import GLANCE
from coach.review.lines.scores import DECIDED, moves_to_mate
from coach.review.reasons.claims import OnlyMove, Praise, Sacrifice
from coach.review.reasons.gains import LARGE_GAIN

LEVEL = 120  # Centipawns within which neither side is clearly better.
FEWEST_CHOICES = 4


def _sacrifice(board: chess.Board, move: chess.Move, score: int) -> Sacrifice | None:
    """The move must offer the piece that moves, and get no material back at once."""
    is_needed = score < DECIDED or moves_to_mate(score) is not None
    if score < -LEVEL // 2 or not is_needed or move.promotion or exchange_after(board, move) > -LARGE_GAIN:
        return None
    if is_hanging(board, move.from_square):  # It may have been lost anyway.
        return None
    offered = after(board, move)
    for taking in captures_on(offered, move.to_square):
        taken = PlayedLine(board, [move, taking])
        if taken.gain_at(2, board.turn) + most_at_stake(taken.boards[-1]) <= -LARGE_GAIN:
            return Sacrifice(line=taken.moves, piece=board.piece_type_at(move.from_square) or chess.PAWN)
    return None


def _is_hard_to_find(board: chess.Board, move: chess.Move) -> bool:
    """Not a mate, a promotion or a plain capture, nor a flight from check or capture."""
    if board.is_check() or board.legal_moves.count() < FEWEST_CHOICES or after(board, move).is_checkmate():
        return False
    is_plain_gain = points_taken(board, move) > 0 and exchange_after(board, move) >= 0
    return not (move.promotion or is_plain_gain or is_hanging(board, move.from_square))


def _is_only_move(score: int, second_best: int) -> bool:
    return share_lost(score, second_best) >= LEAST_LOSS[Verdict.BLUNDER] and second_best <= LEVEL


def praise_for(
    judge: Judge, board: chess.Board, move: chess.Move, score: int, is_best: bool, *, checks_on: bool
) -> Praise | None:
    """Of a good move, whose score is the mover's. It `checks_on` if it adds to a run of checks that has had praise."""
    if checks_on and score <= LEVEL:  # A perpetual check is one idea.
        return None
    if _sacrifice(board, move, score):
        best, played = judge.both_lines(board, move, judge.deeper)
        is_sound = share_lost(max(score, best.score), played.score) < SUSPECT_LOSS
        return _sacrifice(board, move, played.score) if is_sound else None
    if not is_best or score < -LEVEL or not _is_hard_to_find(board, move):
        return None
    others = [other for other in board.legal_moves if other != move]
    for limit in (GLANCE, judge.limit):  # A glance rules most moves out.
        if not _is_only_move(score, judge.finder.best(board, limit, others).score):
            return None
    score = min(score, judge.finder.best(board, judge.deeper, [move]).score)
    if not _is_only_move(score, judge.finder.best(board, judge.deeper, others).score):
        return None
    return OnlyMove(line=[move], keeps_advantage=score > 2 * LEVEL)
