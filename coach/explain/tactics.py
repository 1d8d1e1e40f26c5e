"""What is going on in a position: the threat, the point of a move, and captures that only seem to be on."""

from dataclasses import replace

import chess

from chess_core.facts.attacks import exchange_after, is_loose, with_turn, worth
from chess_core.facts.lines import PlayedLine, ScoredLine
from chess_core.facts.material import points, points_ahead
from coach.explain.claims import BestMove, PinnedAttacker, Threat
from coach.explain.standing import bears_out
from coach.review.judging.judge import Judge
from coach.review.judging.judgement import Judgement, shortfall
from coach.review.judging.verdicts import verdict_on
from coach.review.lines.finder import shown
from coach.review.lines.scores import SHORT_MATE, mates_within, moves_to_mate
from coach.review.output.phrases import LONGEST_COUNTED_MATE
from coach.review.reasons.claims import (
    Claim,
    Draw,
    Gain,
    HungPiece,
    LostCastling,
    Mate,
    Pace,
    Parry,
    Pattern,
    Pressure,
    Reason,
    Trade,
)
from coach.review.reasons.gains import LARGE_GAIN, PIECE, points_won
from coach.review.reasons.plain_lines import winning_captures
from coach.review.reasons.results import mate_in
from coach.review.reasons.tactics import tactic_of_move

LONGEST_TOLD = 5  # Plies. A longer line is no longer the point of its first move.
LEAST_CAPTURE_THREAT = 100  # Centipawns that the capture must bring.


def is_sure_win(gain: Gain, scored: ScoredLine) -> bool:
    """One line proves no win, so the score must agree, and so must the board or the size of the prize.

    A side that is behind wins nothing by a plain capture: it may only be taking back.
    """
    line = scored.line
    board, end = line.boards[0], PlayedLine(line.boards[0], gain.line).boards[-1]
    if _is_hard_to_follow(gain, board) or not bears_out(scored.score, points_ahead(end, gain.winner)):
        return False
    if points_won(line, gain.winner) != gain.points:
        return False  # The prize depends on the defence.
    if gain.pace != Pace.AT_ONCE:
        return gain.points >= LARGE_GAIN
    if gain.promoted or (gain.tactic and not gain.given):
        return True
    is_behind = points_ahead(board, gain.winner) < 0 and not gain.is_recapture
    return not is_behind and gain.points == exchange_after(board, line.moves[0])


def _first_move_alone(gain: Gain, line: PlayedLine) -> Trade | Pressure | None:
    """What the board shows, whatever comes of it."""
    if 0 in line.captures:
        return Trade(line=line.moves[:1])
    tactic = gain.tactic if gain.tactic and gain.tactic.ply == 0 else tactic_of_move(line, 0)
    return Pressure(line=line.moves[:1], tactic=tactic) if tactic else None


def _is_hard_to_follow(gain: Gain, board: chess.Board) -> bool:
    """The moves that show it are many, or end by taking a man that the gain does not count."""
    if gain.shown > LONGEST_TOLD:
        return True
    last = PlayedLine(board, gain.line).captures.get(gain.shown - 1)
    counted = [man.piece for man in gain.taken + gain.given]
    return gain.shown > 1 and last is not None and last.kind not in counted and points(last.kind) > gain.points


def _plainly(pressure: Pressure, board: chess.Board) -> Pressure:
    """A pawn that is attacked is only that, though something may stand behind it."""
    tactic = pressure.tactic
    if tactic.pattern != Pattern.ATTACK_ON_PINNED or board.piece_type_at(tactic.targets[0]) != chess.PAWN:
        return pressure
    return replace(pressure, tactic=replace(tactic, pattern=Pattern.ATTACK, targets=tactic.targets[:1]))


def point_of_move(scored: ScoredLine, judge: Judge) -> Claim | None:
    line, point = scored.line, judge.point(scored)
    if isinstance(point, Gain) and not is_sure_win(point, scored):
        point = _first_move_alone(point, line)
    if isinstance(point, Pressure):
        return _plainly(point, line.boards[0])
    return point


def is_clearly_best(best: ScoredLine, judge: Judge) -> bool:
    """It mates soon, or a search of all other moves finds each to be an inaccuracy at least."""
    board = best.line.boards[0]
    others = [move for move in board.legal_moves if move != best.line.moves[0]]
    if not others or mates_within(best.score, SHORT_MATE):
        return True
    return verdict_on(shortfall(best.score, judge.finder.best(board, judge.limit, others).score)) is not None


def best_move_of(best: ScoredLine, judge: Judge) -> BestMove:
    board, line = best.line.boards[0], shown(best.line)
    if mate := mate_in(best, not board.turn):
        return BestMove(board, line, mated_by=mate)
    return BestMove(board, line, point_of_move(best, judge), is_clearly_best=is_clearly_best(best, judge))


def _plainest_threat(passed: chess.Board, gain: Gain, least_score: int, judge: Judge) -> Gain | Pressure | Trade | None:
    """A capture of a man that hangs, if it scores so much. Or else the gain, as shortly as it can be told."""
    first = gain.line[0]
    is_plain = gain.pace == Pace.AT_ONCE and not first.promotion and exchange_after(passed, first) > 0
    captures = [first] if is_plain else winning_captures(passed)
    if is_plain or (captures and first not in captures):
        taking = judge.finder.best(passed, judge.limit, captures)
        if taking.score >= least_score:
            return Trade(line=taking.line.moves[:1])
    if is_plain:
        return None
    if gain.tactic and gain.tactic.ply == 0:
        return Pressure(line=[first], tactic=gain.tactic)
    return gain if gain.points >= LARGE_GAIN and not _is_hard_to_follow(gain, passed) else None


def threat_before(best: ScoredLine, point: Claim | None, judge: Judge) -> Threat | None:
    """Only one that a player can see to its end. A side that strikes first need hear of none but mate."""
    board = best.line.boards[0]
    win = None if isinstance(point, Mate) else judge.threat(board)
    if win is None:
        return None
    passed = with_turn(board, not board.turn)
    if isinstance(win, Mate) and isinstance(point, Parry):
        return Threat(passed, replace(win, line=[point.threat], moves=1))  # Of two mates, both sentences name one.
    if isinstance(win, Mate):
        return Threat(passed, win) if win.moves <= LONGEST_COUNTED_MATE else None
    if isinstance(point, Gain) or best.line.moves[0] in winning_captures(board):
        return None
    plainest = _plainest_threat(passed, win, LEAST_CAPTURE_THREAT - best.score, judge)
    return Threat(passed, plainest) if plainest else None


def pinned_attacker(board: chess.Board) -> PinnedAttacker | None:
    """A man that would win a piece, if it were not pinned to its king."""
    pieces = board.occupied & ~board.pawns & ~board.kings
    for square, man in board.piece_map().items():
        out_of_reach = board.attacks(square) - board.pin(man.color, square)
        for target in out_of_reach & pieces & board.occupied_co[not man.color]:
            if worth(board, target) > worth(board, square) or is_loose(board, target):
                return PinnedAttacker(board, square, target)
    return None


def obvious_capture(best: ScoredLine, judge: Judge) -> ScoredLine | None:
    """If a piece hangs and the best move passes it by, the reader wants to know what taking it is worth."""
    board, move = best.line.boards[0], best.line.moves[0]
    captures = winning_captures(board)
    if not captures or move in captures or moves_to_mate(abs(best.score)) is not None:
        return None
    taking = judge.finder.followed(judge.finder.best(board, judge.limit, captures))
    return taking._replace(score=min(taking.score, best.score))  # The one search of all moves has the last word.


def _is_shown_cause(reason: Reason) -> bool:
    """Its own moves show it. A concept, a trade or a slow gain may be an accident of one line."""
    match reason.claim:
        case Gain(pace=pace, points=won):
            return pace != Pace.SLOW or won >= PIECE
        case Pressure(tactic=tactic):
            return not reason.missed and tactic.ply == 1
        case LostCastling(line=line):
            return len(line) == 1
    return isinstance(reason.claim, Mate | Draw | HungPiece)


def with_shown_causes(judgement: Judgement) -> Judgement:
    return replace(judgement, reasons=list(filter(_is_shown_cause, judgement.reasons)))
