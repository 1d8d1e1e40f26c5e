"""A position, explained: the verdict, the threat and the best move come from the search, and the causes follow."""

import chess
from chess.engine import Limit

from chess_core.facts.attacks import exchange_after, with_turn
from chess_core.facts.lines import ScoredLine
from chess_core.facts.outcome import outcome_of
from coach.explain.causes import causes_of
from coach.explain.claims import BestMove, Explanation, GameOver, JudgedMove, Statement, Theory, Threat
from coach.explain.standing import confirmed_ending, standing_of, white_score
from coach.explain.wording import sentences_of
from coach.review.judging.judge import Judge
from coach.review.lines.finder import shown
from coach.review.lines.scores import moves_to_mate
from coach.review.reasons.claims import Claim, Draw, Gain, Mate
from coach.review.reasons.gains import LARGE_GAIN
from coach.review.reasons.results import mate_in
from eval.evaluator import Evaluator
from uci_engine.engine import Engine

NODES = 250_000
QUICK_DIVISOR = 6


def quick_judge(engine: Engine, nodes: int) -> Judge:
    """For a threat, and for the defences against a move's point. Each takes several searches."""
    return Judge(engine, Limit(nodes=nodes // QUICK_DIVISOR))


def best_move_of(best: ScoredLine, judge: Judge) -> BestMove:
    board, line = best.line.boards[0], shown(best.line)
    if mate := mate_in(best, not board.turn):
        return BestMove(board, line, mated_by=mate)
    return BestMove(board, line, judge.point(best))


def _threats(board: chess.Board, point: Claim | None, judge: Judge) -> list[Statement]:
    """A side that strikes first need not hear of a threat, unless the threat is mate."""
    win = None if isinstance(point, Mate) else judge.threat(board)
    if win is None or (isinstance(win, Gain) and isinstance(point, Gain)):
        return []
    return [Threat(with_turn(board, not board.turn), win)]


def _obvious_captures(best: ScoredLine, deep: Judge, quick: Judge) -> list[Statement]:
    """If a piece hangs and the best line passes it by, the reader wants to know what taking it is worth."""
    board, move = best.line.boards[0], best.line.moves[0]
    captures = [capture for capture in board.generate_legal_captures() if exchange_after(board, capture) >= LARGE_GAIN]
    most = max((exchange_after(board, capture) for capture in captures), default=0)
    is_mate = moves_to_mate(abs(best.score)) is not None
    if not captures or is_mate or exchange_after(board, move) >= most or move in captures:
        return []
    taking = deep.finder.followed(deep.finder.best(board, deep.limit, captures))
    taking = taking._replace(score=min(taking.score, best.score))  # The one search of all moves has the last word.
    return [JudgedMove(board, quick.explain(best, taking), quick.point(taking))]


def explain_position(engine: Engine, board: chess.Board, nodes: int = NODES) -> Explanation:
    """The engine forgets its earlier searches, so that a position always gets the same explanation."""
    if outcome := outcome_of(board):
        return Explanation([GameOver(board, outcome)], [])
    engine.new_game()
    deep, quick = Judge(engine, Limit(nodes=nodes)), quick_judge(engine, nodes)
    best = deep.best(board)
    ending = confirmed_ending(best.line, white_score(best))
    standing, best_move = standing_of(best, ending), best_move_of(best, quick)
    statements = [standing, *_threats(board, best_move.point, quick), best_move]
    is_quiet = False
    is_forced = moves_to_mate(abs(best.score)) is not None or isinstance(best_move.point, Draw)
    if ending:
        statements.append(Theory(board, ending))
    elif not is_forced:
        causes, is_quiet = causes_of(standing, best.line, best_move.point, engine.evaluator())
        statements += causes
    statements += _obvious_captures(best, deep, quick)
    return Explanation(statements, best_move.line, is_quiet)


class Analyst(Engine):
    """An engine at full strength with an evaluator's weights. The evaluator's own may be busy, closed or at a level."""

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(wait=False)
        self._settings.weights, self._evaluator = evaluator.weights, evaluator
        self._thinker.outdated = True
        self.wait_until_ready()


def sentences_about(board: chess.Board, evaluator: Evaluator) -> list[str]:
    with Analyst(evaluator) as analyst:
        return sentences_of(explain_position(analyst, board))


def explain_in_sentences(engine: Engine, board: chess.Board) -> list[str]:
    """The verdict comes first. The engine only lends its weights."""
    return sentences_about(board, engine.evaluator())
