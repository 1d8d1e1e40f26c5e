"""Judging each move of a game."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial

import chess
import chess.pgn
from chess.engine import Limit

from chess_core.facts.attacks import exchange_on
from chess_core.facts.lines import PlayedLine, ScoredLine, material_gain
from chess_core.facts.outcome import draw_by_rule
from coach.concepts.valuing import find_concepts
from coach.review.judging.alternatives import good_moves, refutations
from coach.review.judging.findings import Difficulty, Fault, Finding, Praise
from coach.review.judging.openings import opening_of
from coach.review.judging.praise import is_hard_to_find, only_move, sacrifice
from coach.review.judging.slides import SlideWatch
from coach.review.judging.verdicts import SUSPECT_LOSS, Verdict, is_suspect, share_lost, verdict_on
from coach.review.lines.finder import EXTENSION, FOLLOWED_PLIES, SHORTEST_SHOWN, LineFinder, shown
from coach.review.lines.scores import SHORT_MATE, moves_to_mate
from coach.review.reasons.concrete import concrete_reason, is_mate_within
from coach.review.reasons.facts import LOSSES, Kind, Reason
from coach.review.reasons.long_run import slow_material, wrong_exchange
from coach.review.reasons.positional import positional_reason
from uci_engine.engine import Engine

USUAL_RATING, MODELLED_RATINGS = 1500, (600, 2400)
LEAST_MATERIAL_LOSS = 0.035  # Material that is lost for less than this has been sacrificed.
DEEPER_FACTOR, DEEPER_PLIES = 4, 3
DEFENCES, DEFENCE_MARGIN = 3, 60  # How many are tried, and the centipawns within which one is as good as the best.
LATEST_CASHING = 6  # Plies.
SOUND_LOSS = 0.02


def _deeper(limit: Limit) -> Limit:
    time, nodes = limit.time and limit.time * DEEPER_FACTOR, limit.nodes and limit.nodes * DEEPER_FACTOR
    return Limit(time=time, nodes=nodes, depth=limit.depth and limit.depth + DEEPER_PLIES)


def _rating(game: chess.pgn.Game, side: chess.Color, usual: int) -> int:
    tag = game.headers.get(f"{chess.COLOR_NAMES[side].title()}Elo", "")
    return min(max(int(tag) if tag.isdecimal() and int(tag) else usual, MODELLED_RATINGS[0]), MODELLED_RATINGS[-1])


def _verdict(loss: float, played: ScoredLine, reason: Reason | None) -> Verdict | None:
    """Some things are named whatever the score: nobody would want them passed over."""
    verdict = verdict_on(loss)
    if verdict or not reason:
        return verdict
    if reason.kind == Kind.MISSED_MATE and is_mate_within(reason, SHORT_MATE):
        return Verdict.MISSED_MATE
    if reason.kind in LOSSES and loss >= LEAST_MATERIAL_LOSS:
        return Verdict.INACCURACY
    is_gross = reason.kind == Kind.HUNG_PIECE or (
        reason.kind == Kind.ALLOWED_MATE and is_mate_within(reason, SHORT_MATE - 1)
    )
    return Verdict.INACCURACY if is_gross and played.score < 0 else None


class Reviewer:
    def __init__(self, engine: Engine, limit: Limit, rating: int | None = None) -> None:
        """`rating` is for a player whose game has none."""
        self._engine, self._lines, self._limit = engine, LineFinder(engine), limit
        self._rating = rating or USUAL_RATING

    def review(self, game: chess.pgn.Game, sides: Collection[chess.Color] = chess.COLORS) -> Iterator[Finding]:
        board, opening = game.board(), opening_of(game)
        watches = {side: SlideWatch() for side in chess.COLORS}
        for move, finding in zip(game.mainline_moves(), self._judge(game, sides), strict=False):
            if finding.fault:
                fault = self._for_practice(board, finding, _rating(game, board.turn, self._rating))
                finding = replace(finding, fault=fault)
            left = opening if opening and move and len(board.move_stack) == opening.plies else None
            yield replace(finding, slide=watches[board.turn].note(board, move, finding), left=left)
            board.push(move)

    def _for_practice(self, board: chess.Board, finding: Finding, rating: int) -> Fault:
        fault, sign = finding.fault, 1 if board.turn == chess.WHITE else -1
        assert fault and finding.best_score is not None
        start = board.copy(stack=board.halfmove_clock)
        best = self._lines.lengthened(ScoredLine(PlayedLine(start, finding.best), sign * finding.best_score))
        good = good_moves(self._lines, _deeper(self._limit), best, fault.played[0])
        chances = self._engine.move_chances(board, rating)
        difficulty = Difficulty(rating, sum(chances.get(move, 0) for move in good)) if chances else None
        wrong = refutations(self._lines, best, [*good, fault.played[0]])
        return replace(fault, good=good, refutations=wrong, difficulty=difficulty)

    def fault_of(self, board: chess.Board, move: chess.Move) -> Fault | None:
        """Of one move, without what practice needs."""
        best = self._lines.best(board, self._limit)
        played = best if move in best.line.moves[:1] else self._lines.best(board, self._limit, [move])
        return self._look_closer(board, move).fault if is_suspect(best.score, played.score) else None

    def _judge(self, game: chess.pgn.Game, sides: Collection[chess.Color]) -> Iterator[Finding]:
        """One search for each position. Where a move looks bad, it and the best get a deeper one."""
        self._engine.new_game()
        board = game.board()
        best = self._lines.best(board, self._limit)
        for move in game.mainline_moves():
            before = best.line.boards[0]
            board.push(move)
            if board.was_into_check():  # A null move while in check: nothing after it is chess.
                return
            following = self._lines.best(board, self._limit)
            after = 0 if draw_by_rule(board) else -following.score
            played = after - (moves_to_mate(after) is not None)  # The mate is a move further from before it.
            if not move or before.turn not in sides:
                yield self._finding(after, None, best)
            elif move in best.line.moves[:1]:
                yield replace(self._finding(after, 0.0, best), praise=self._praise(before, move, played, True))
            elif is_suspect(best.score, played):
                yield self._look_closer(before, move)
            else:
                loss = share_lost(best.score, played)
                praise = self._praise(before, move, played, False) if loss <= SOUND_LOSS else None
                yield replace(self._finding(after, loss, best), praise=praise)
            best = following

    def _finding(self, after: int, loss: float | None, best: ScoredLine, least_shown: int = 0) -> Finding:
        """`after` is for the mover."""
        sign = 1 if best.line.boards[0].turn == chess.WHITE else -1
        line = self._lines.lengthened(best, SHORTEST_SHOWN).line
        return Finding(sign * after, loss, shown(line, least_shown), sign * best.score)

    def _praise(self, board: chess.Board, move: chess.Move, score: int, is_best: bool) -> Praise | None:
        line = PlayedLine(board, [move])
        if sacrifice(line, score):
            deeper = self._lines.best(board, _deeper(self._limit), [move]).score
            return sacrifice(line, deeper) if share_lost(score, deeper) < SUSPECT_LOSS else None
        if not is_best or not is_hard_to_find(line, score):
            return None
        others = [other for other in board.legal_moves if other != move]
        if not only_move(score, self._lines.best(board, EXTENSION, others).score):  # A glance rules most moves out.
            return None
        return only_move(score, self._lines.best(board, self._limit, others).score)

    def _joined(self, start: PlayedLine, rest: ScoredLine, score: int) -> ScoredLine:
        moves = start.moves + self._lines.lengthened(rest).line.moves
        return ScoredLine(PlayedLine(start.boards[0], moves[:FOLLOWED_PLIES]), score)

    def _with_cheapest_defence(self, played: ScoredLine) -> ScoredLine:
        """Of the sound defences to the line's reply, the one that gives least. A loss that one avoids is a choice."""
        start = PlayedLine(played.line.boards[0], played.line.moves[:2])
        winner = not start.boards[0].turn
        choices = self._lines.lines(start.boards[-1], _deeper(self._limit), DEFENCES)
        defences = [played.line] + [
            self._cashed_in(self._joined(start, scored, played.score), 3).line
            for scored in choices
            if scored.line.moves and scored.score >= choices[0].score - DEFENCE_MARGIN
        ]

        def points_lost(defence: PlayedLine) -> int:
            gain = material_gain(defence, winner)
            return gain.points if gain else 0

        return ScoredLine(min(defences, key=points_lost), played.score)

    def _cashed_in(self, scored: ScoredLine, first: int) -> ScoredLine:
        """An engine is in no hurry to take what cannot flee. The side that moves at ply `first` takes it at once."""
        line = scored.line
        for ply in range(first, min(len(line.moves), LATEST_CASHING), 2):
            board = line.boards[ply]
            captures = [move for move in board.generate_legal_captures() if exchange_on(board, move.to_square) > 1]
            if captures and line.moves[ply] not in captures:
                taking = self._lines.best(board, self._limit, captures)
                if share_lost(-scored.score if ply % 2 else scored.score, taking.score) < SUSPECT_LOSS:
                    return self._joined(PlayedLine(line.boards[0], line.moves[:ply]), taking, scored.score)
        return scored

    def _quiet_reason(self, best: ScoredLine, played: ScoredLine) -> Reason | None:
        return (
            slow_material(best, played)
            or wrong_exchange(best, played)
            or positional_reason(best, played, partial(find_concepts, self._engine.evaluator()))
        )

    def _look_closer(self, board: chess.Board, move: chess.Move) -> Finding:
        best = self._lines.best(board, _deeper(self._limit))
        played = best if best.line.moves[0] == move else self._lines.best(board, _deeper(self._limit), [move])
        is_mating = moves_to_mate(played.score) is not None  # Then the mate is a move nearer after it.
        after, loss = played.score + is_mating, share_lost(best.score, played.score)
        if played.score >= best.score:
            return self._finding(after, loss, played)
        best, played = self._lines.lengthened(best), self._lines.lengthened(played)
        reason = concrete_reason(best, played)
        if verdict_on(loss) and not reason:
            best, played = self._cashed_in(best, 2), self._cashed_in(played, 1)
            reason = concrete_reason(best, played)
        if reason and reason.kind in LOSSES and _verdict(loss, played, reason):
            played = self._with_cheapest_defence(played)
            reason = concrete_reason(best, played)
        verdict = _verdict(loss, played, reason)
        if not verdict:
            return self._finding(after, loss, best)
        reason = reason or self._quiet_reason(best, played) or Reason(Kind.UNCLEAR)
        fault = Fault(verdict, reason, shown(played.line, len(reason.line)))
        return replace(self._finding(after, loss, best, len(reason.line)), fault=fault)
