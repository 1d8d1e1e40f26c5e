"""A position, explained: the verdict, the threat and the best move come from the search, and the causes follow."""

from dataclasses import replace

import chess
from chess.engine import Limit

from chess_core.facts.lines import ScoredLine
from chess_core.facts.outcome import outcome_of
from coach.explain.causes import causes_of
from coach.explain.claims import Explanation, GameOver, ObviousCapture, Statement, Theory
from coach.explain.standing import confirmed_ending, standing_of, white_score
from coach.explain.tactics import best_move_of, obvious_capture, pinned_attacker, threat_before, with_shown_causes
from coach.explain.wording import sentences_of
from coach.review.judging.judge import Judge
from coach.review.lines.scores import DECIDED, moves_to_mate
from coach.review.output.phrases import LONGEST_SPELT_MATE
from coach.review.reasons.claims import Draw, Mate
from eval.evaluator import Evaluator
from uci_engine.engine import Engine

NODES = 250_000
QUICK_DIVISOR = 6
NOISE, NOISE_SHARE = 20, 0.1  # Centipawns and a share of the score, by which two searches of one move may differ.


def quick_judge(engine: Engine, nodes: int) -> Judge:
    """For a threat, and for the defences against a move's point. Each takes several searches."""
    return Judge(engine, Limit(nodes=nodes // QUICK_DIVISOR))


def _is_as_good(other: ScoredLine, best: ScoredLine) -> bool:
    return best.score - other.score <= max(NOISE, NOISE_SHARE * abs(best.score))


def _steady_best(board: chess.Board, deep: Judge, quick: Judge) -> ScoredLine:
    """A score that is still moving in an undecided game gets a longer search."""
    first = quick.finder.best(board, quick.limit)
    best = deep.finder.best(board, deep.limit)
    is_moving = abs(best.score - first.score) > max(NOISE, NOISE_SHARE * abs(best.score))
    if is_moving and min(abs(first.score), abs(best.score)) < DECIDED:
        best = deep.finder.best(board, deep.deeper)
    return deep.finder.followed(best)


def _judged_capture(best: ScoredLine, taking: ScoredLine, judge: Judge) -> list[Statement]:
    judgement = with_shown_causes(judge.explain(best, taking))
    capture = ObviousCapture(judgement.board, judgement)
    return [capture] if judgement.reason else [capture, standing_of(taking, None, after=taking.line.moves[0])]


def explain_position(engine: Engine, board: chess.Board, nodes: int = NODES) -> Explanation:
    """The engine forgets its earlier searches, so that a position always gets the same explanation."""
    if outcome := outcome_of(board):
        return Explanation([GameOver(board, outcome)], [])
    engine.new_game()
    deep, quick = Judge(engine, Limit(nodes=nodes)), quick_judge(engine, nodes)
    best = _steady_best(board, deep, quick)
    taking = obvious_capture(best, deep)
    if taking and _is_as_good(taking, best):
        best, taking = taking, None
    ending = confirmed_ending(best.line, white_score(best))
    standing, best_move = standing_of(best, ending), best_move_of(best, quick)
    threat = threat_before(best, best_move.point, quick)
    statements: list[Statement] = [standing, *filter(None, [threat, pinned_attacker(board)])]
    is_quiet = False
    is_forced = moves_to_mate(abs(best.score)) is not None or isinstance(best_move.point, Draw)
    if isinstance(best_move.point, Mate) and best_move.point.moves > LONGEST_SPELT_MATE:
        best_move = replace(best_move, point=None)  # It would only repeat the verdict.
    if ending:
        statements += [Theory(board, ending), best_move]
    elif is_forced:
        statements.append(best_move)
    else:
        causes, is_quiet = causes_of(standing, best.line, best_move, engine.evaluator())
        statements += [best_move, *causes]
    if taking:
        statements += _judged_capture(best, taking, quick)
    return Explanation(statements, best_move.line, is_quiet and not threat and not taking)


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
