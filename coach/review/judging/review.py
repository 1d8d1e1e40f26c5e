"""Judging each move of a game."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import chess
import chess.pgn
from chess.engine import Limit

from chess_core.facts.lines import PlayedLine, ScoredLine
from chess_core.facts.outcome import draw_by_rule
from coach.review.judging.findings import Difficulty, Fault, Finding, Refutation, with_boards
from coach.review.judging.judge import Judge
from coach.review.judging.judgement import Judgement, is_suspect
from coach.review.judging.openings import opening_of
from coach.review.judging.practice import good_moves, refutations
from coach.review.judging.praise import praise_for
from coach.review.judging.slides import SlideWatch
from coach.review.judging.verdicts import share_lost
from coach.review.lines.finder import SHORTEST_SHOWN, shown
from coach.review.lines.scores import for_side, moves_to_mate
from coach.wording import side_name
from uci_engine.engine import Engine

USUAL_RATING, LOWEST_RATING, HIGHEST_RATING = 1500, 600, 2400  # The model of people's moves knows no others.
SOUND_LOSS, DOUBT = 0.02, 0.1  # Shares of a point.


def _rating(game: chess.pgn.Game, side: chess.Color, usual: int) -> int:
    tag = game.headers.get(f"{side_name(side)}Elo", "")
    rating = int(tag) if tag.isdecimal() else 0
    return min(max(rating or usual, LOWEST_RATING), HIGHEST_RATING)


def _a_move_earlier(score: int) -> int:
    """The mover's score after a move, as it stood before the move. A mate was then one move further off."""
    return score if moves_to_mate(score) is None else score - 1


def _a_move_later(score: int) -> int:
    return score if moves_to_mate(score) is None else score + 1


class Reviewer:
    def __init__(self, engine: Engine, limit: Limit, rating: int | None = None, *, refute: bool = False) -> None:
        """`rating` is for a player whose game has none. With `refute`, a fault tells why each other bad move fails."""
        self._engine, self._judge = engine, Judge(engine, limit)
        self._finder, self._limit = self._judge.finder, limit
        self._rating, self._refute = rating or USUAL_RATING, refute

    def review(self, game: chess.pgn.Game, sides: Collection[chess.Color] = chess.COLORS) -> Iterator[Finding]:
        """One search for each position. Where a move looks bad, it and the best get a deeper one."""
        self._engine.new_game()
        board, opening = game.board(), opening_of(game)
        watches = {side: SlideWatch() for side in chess.COLORS}
        in_praised_checks = dict.fromkeys(chess.COLORS, False)
        best = self._finder.best(board, self._limit)
        for ply, move in enumerate(game.mainline_moves()):
            before = best.line.boards[0]
            board.push(move)
            if board.was_into_check():  # A null move while in check: nothing after it is chess.
                return
            following = self._finder.best(board, self._limit)
            score = 0 if draw_by_rule(board) else -following.score
            checks_on = in_praised_checks[before.turn] and board.is_check()
            if move and before.turn in sides:
                finding = self._judged(best, move, score, _rating(game, before.turn, self._rating), checks_on=checks_on)
            else:
                finding = self._finding(best, score, None)
            in_praised_checks[before.turn] = checks_on or (board.is_check() and finding.praise is not None)
            slide = watches[before.turn].note(before, move, finding)
            is_leaving = opening and move and ply == opening.plies
            yield replace(finding, slide=slide, left=opening if is_leaving else None)
            best = following

    def _finding(self, best: ScoredLine, score: int, loss: float | None, least_shown: int = 0) -> Finding:
        """`score` is the mover's, after the move."""
        mover = best.line.boards[0].turn
        if len(best.line.moves) < SHORTEST_SHOWN:
            best = self._finder.followed(best, SHORTEST_SHOWN)
        return Finding(for_side(mover, score), loss, shown(best.line, least_shown), for_side(mover, best.score))

    def _judged(self, best: ScoredLine, move: chess.Move, score: int, rating: int, *, checks_on: bool) -> Finding:
        board, played = best.line.boards[0], _a_move_earlier(score)
        is_best = move in best.line.moves[:1]
        # A move that the search liked may look worse a move later. The deeper search then says which view holds.
        if is_suspect(board, move, best.score, played) and (not is_best or share_lost(best.score, played) > DOUBT):
            judgement = self._judge.judge_deeply(board, move, recheck=True)
            if judgement.verdict:
                return self._blamed(judgement, rating)
            best, played = judgement.best, judgement.played.score
            score, is_best = _a_move_later(played), move == best.line.moves[0]
        loss = 0.0 if is_best else share_lost(best.score, played)
        praise = (
            praise_for(self._judge, board, move, played, is_best, checks_on=checks_on) if loss <= SOUND_LOSS else None
        )
        return replace(self._finding(best, score, loss), praise=praise)

    def _blamed(self, judgement: Judgement, rating: int) -> Finding:
        assert judgement.verdict
        best, played, reason = judgement.best, judgement.played, judgement.reason
        good = good_moves(self._judge, best, played)
        chances = self._engine.move_chances(judgement.board, rating)
        claimed_plies = len(reason.claim.line) if reason else 0
        fault = Fault(
            verdict=judgement.verdict,
            reason=reason,
            played=shown(played.line, claimed_plies),
            is_gross=judgement.is_gross,
            good=good,
            refutations=self._refutations(best, [*good, played.line.moves[0]]),
            difficulty=Difficulty(rating, sum(chances.get(move, 0) for move in good)) if chances else None,
        )
        finding = self._finding(best, _a_move_later(played.score), judgement.loss, claimed_plies)
        return replace(finding, fault=fault)

    def _refutations(self, best: ScoredLine, judged: list[chess.Move]) -> list[Refutation]:
        return list(refutations(self._judge, best, judged)) if self._refute else []

    def completed(self, game: chess.pgn.Game, findings: list[Finding]) -> Iterator[Finding]:
        """Stored findings, with what they lack: a reason by today's rules, or the refutations."""
        self._engine.new_game()
        for board, _, finding in with_boards(game, findings):
            yield replace(finding, fault=self._completed(board, finding)) if finding.fault else finding

    def _completed(self, board: chess.Board, finding: Finding) -> Fault:
        fault, mover = finding.fault, board.turn
        assert fault and finding.best_score is not None
        best = self._finder.followed(ScoredLine(PlayedLine(board, finding.best), for_side(mover, finding.best_score)))
        if fault.reason is None:
            score = _a_move_earlier(for_side(mover, finding.score))
            played = self._finder.followed(ScoredLine(PlayedLine(board, fault.played), score))
            judgement = self._judge.explain(best, played)
            fault = replace(fault, reason=judgement.reason, is_gross=judgement.is_gross)
        judged = [*fault.good, fault.played[0]]
        return replace(fault, refutations=fault.refutations or self._refutations(best, judged))
