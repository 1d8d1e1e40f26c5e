"""A move, explained: what it wins, loses or allows against the best, and then what it changes."""

from dataclasses import replace

import chess
from chess.engine import Limit

from chess_core.facts.lines import ScoredLine
from chess_core.facts.outcome import outcome_of
from coach.concepts import table
from coach.explain.causes import later_swing
from coach.explain.claims import Effects, Explanation, GameOver, JudgedMove, Standing, Statement, Theory
from coach.explain.concepts import Trend, changes_by, one_for_each_man
from coach.explain.naming import is_worth_saying
from coach.explain.position import NODES, quick_judge
from coach.explain.standing import confirmed_ending, is_about_as_good, standing_of, white_score
from coach.explain.tactics import best_move_of, is_clearly_best, point_of_move, with_shown_causes
from coach.review.judging.judge import DEEPER_FACTOR, Judge
from coach.review.judging.judgement import Judgement
from coach.review.judging.verdicts import Verdict
from coach.review.lines.finder import shown
from coach.review.lines.scores import DECIDED, moves_to_mate
from coach.review.reasons.claims import Claim, Mate, Pattern, Pressure
from eval.evaluator import Evaluator
from uci_engine.engine import Engine

MOST_EFFECTS = 2  # For the move, and against it.


def _after_first_move(scored: ScoredLine) -> tuple[Standing | GameOver, list[Theory]]:
    later = scored.line.boards[1]
    if outcome := outcome_of(later):
        return GameOver(later, outcome), []
    ending = confirmed_ending(scored.line, white_score(scored), ply=1)
    return standing_of(scored, ending, after=scored.line.moves[0]), [Theory(later, ending)] if ending else []


def _is_quiet(scored: ScoredLine) -> bool:
    """The move takes nothing, and starts no fight over material."""
    line = scored.line
    if line.is_forcing(0) or len(line.moves) == 1 or moves_to_mate(abs(scored.score)) is not None:
        return False
    return 1 not in line.captures and later_swing(line) == 0


def _effects(evaluator: Evaluator, board: chess.Board, move: chess.Move, point: Claim | None) -> list[Effects]:
    new = [change.sighting for change in changes_by(evaluator, board, move) if change.trend == Trend.NEW]
    if isinstance(point, Pressure) and point.tactic.pattern == Pattern.PIN:
        new = [seen for seen in new if seen.concept != table.PINNED]  # The move's point has told it.
    effects = []
    for side in (board.turn, not board.turn):
        said = one_for_each_man(seen for seen in new if is_worth_saying(seen, seen.value_for(side)))
        if said:
            effects.append(Effects(board, move, side == board.turn, said[:MOST_EFFECTS]))
    return effects


def _better_move(judgement: Judgement, judge: Judge) -> list[Statement]:
    """Two moves that are as good share one verdict, and a missed mate is told once."""
    best, reason = judgement.best, judgement.reason
    best_move = best_move_of(best, judge)
    if reason and reason.missed and isinstance(reason.claim, Mate):
        return [replace(best_move, point=None)]
    standing, _ = _after_first_move(best)
    is_as_good = judgement.verdict is None and is_about_as_good(judgement)
    if is_as_good or isinstance(standing, GameOver) or moves_to_mate(abs(best.score)) is not None:
        return [best_move]
    return [best_move, standing]


def _steady_judgement(engine: Engine, board: chess.Board, move: chess.Move, nodes: int) -> Judgement:
    """Blame that rests on the scores alone, or on a small gap between them, needs a longer search to agree."""
    judgement = with_shown_causes(Judge(engine, Limit(nodes=nodes // DEEPER_FACTOR)).judge_deeply(board, move))
    is_plain = judgement.is_gross or (judgement.verdict == Verdict.BLUNDER and judgement.reason is not None)
    if judgement.verdict is None or is_plain:
        return judgement
    return with_shown_causes(Judge(engine, Limit(nodes=nodes)).judge_deeply(board, move))


def explain_move(engine: Engine, board: chess.Board, move: chess.Move, nodes: int = NODES) -> Explanation:
    engine.new_game()
    judgement = _steady_judgement(engine, board, move, nodes)
    best, played, judge = judgement.best, judgement.played, quick_judge(engine, nodes)
    is_mated = moves_to_mate(-played.score) is not None
    standing, theory = _after_first_move(played)
    is_slower_mate = judgement.verdict == Verdict.MISSED_MATE and moves_to_mate(played.score) is not None
    point = None if is_mated or is_slower_mate else point_of_move(played, judge)
    is_choice = best.line.moves[0] == move
    statements: list[Statement] = [JudgedMove(board, judgement, point, is_choice and is_clearly_best(best, judge))]
    flaw = judgement.reason.claim if judgement.reason and not judgement.reason.missed else None
    is_mate_told = isinstance(flaw, Mate) or (isinstance(point, Mate) and judgement.is_accepted)
    if not is_mate_told:
        statements += [standing, *theory]
    is_quiet = _is_quiet(played) and not theory
    if is_quiet and judgement.is_accepted and abs(played.score) < DECIDED:
        statements += _effects(engine.evaluator(), board, move, point)
    if not is_choice:
        statements += _better_move(judgement, judge)
    return Explanation(statements, shown(played.line), is_quiet)
