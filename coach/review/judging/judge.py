"""Asking the engine what a move is worth, and why."""

from functools import partial

import chess
from chess.engine import Limit

from chess_core.facts.attacks import captures_on, with_turn
from chess_core.facts.lines import PlayedLine, ScoredLine
from coach.concepts.valuing import find_concepts
from coach.review.judging.judgement import SUSPECT_LOSS, Judgement, may_be_refused, shortfall
from coach.review.judging.verdicts import Verdict, share_lost, verdict_on
from coach.review.lines.finder import LineFinder
from coach.review.lines.scores import moves_to_mate
from coach.review.reasons.claims import Claim, Gain, Mate
from coach.review.reasons.concrete import Comparison
from coach.review.reasons.plain_lines import PlainLines, winning_captures
from coach.review.reasons.points import forced_win, point_of_line
from coach.review.reasons.positional import positional_reason
from uci_engine.engine import Engine

DEEPER_FACTOR, DEEPER_PLIES = 4, 3
LEAST_THREAT = 50  # Centipawns that a pass must cost, for what follows it to be a threat.


def _deepened(limit: Limit) -> Limit:
    time = limit.time and limit.time * DEEPER_FACTOR
    nodes = limit.nodes and limit.nodes * DEEPER_FACTOR
    depth = limit.depth and limit.depth + DEEPER_PLIES
    return Limit(time=time, nodes=nodes, depth=depth)


class Judge:
    """`limit` is for each search. A move that looks bad, and the best beside it, get a deeper one."""

    def __init__(self, engine: Engine, limit: Limit) -> None:
        self.finder, self.limit, self.deeper = LineFinder(engine), limit, _deepened(limit)
        self._engine, self._plain = engine, PlainLines(self.finder, limit)

    def best(self, board: chess.Board) -> ScoredLine:
        return self.finder.followed(self.finder.best(board, self.limit))

    def both_lines(self, board: chess.Board, move: chess.Move, limit: Limit) -> tuple[ScoredLine, ScoredLine]:
        """The best line and the move's. They are the same if the move turns out to be as good."""
        best = self.finder.best(board, limit)
        played = best if best.line.moves[0] == move else self.finder.best(board, limit, [move])
        return (played, played) if played.score >= best.score else (best, played)

    def judge(self, board: chess.Board, move: chess.Move) -> Judgement:
        best, played = self.both_lines(board, move, self.limit)
        if may_be_refused(board, move, best.score, played.score):
            return self.judge_deeply(board, move)
        return Judgement(*self._followed(best, played))

    def _followed(self, best: ScoredLine, played: ScoredLine) -> tuple[ScoredLine, ScoredLine]:
        followed = self.finder.followed(best)
        return followed, followed if played is best else self.finder.followed(played)

    def judge_deeply(self, board: chess.Board, move: chess.Move, *, recheck: bool = False) -> Judgement:
        """With `recheck`, a search that is deeper still tests a small loss, or one with no concrete cause."""
        best, played = self.both_lines(board, move, self.deeper)
        if not recheck:
            return self._judge_lines(best, played)
        if verdict_on(share_lost(best.score, played.score)) != Verdict.INACCURACY:
            judgement = self._judge_lines(best, played)
            if not judgement.lacks_concrete_cause:
                return judgement
        return self._judge_lines(*self.both_lines(board, move, _deepened(self.deeper)))

    def _judge_lines(self, best: ScoredLine, played: ScoredLine) -> Judgement:
        board, move = played.line.boards[0], played.line.moves[0]
        is_doubtful = may_be_refused(board, move, best.score, played.score)
        if not is_doubtful:
            return Judgement(*self._followed(best, played))
        return self.explain(*self._followed(self._plainest(best, played), played))

    def _plainest(self, best: ScoredLine, played: ScoredLine) -> ScoredLine:
        """Where simply taking a piece is about as good as the engine's choice, that is the move to show."""
        board = best.line.boards[0]
        captures = winning_captures(board)
        is_among_them = best.line.moves[0] in captures or played.line.moves[0] in captures
        if not captures or is_among_them or moves_to_mate(best.score):
            return best
        taking = self.finder.best(board, self.deeper, captures)
        is_as_good = taking.score > played.score and shortfall(best.score, taking.score) < SUSPECT_LOSS
        return taking if is_as_good else best

    def explain(self, best: ScoredLine, played: ScoredLine) -> Judgement:
        """Of two lines that have been followed. A concept is looked for only where the search shows no reason."""
        reasons = Comparison(best, played, self._plain).reasons()
        if Judgement(best, played, reasons).is_accepted:
            return Judgement(best, played)
        if not reasons:
            concepts = partial(find_concepts, self._engine.evaluator())
            reasons = list(filter(None, [positional_reason(best, played, concepts)]))
        for reason in reasons[:1]:
            if reason.missed:
                best = self._along(reason.claim.line, best)
            else:
                played = self._along(reason.claim.line, played)
        return Judgement(best, played, reasons)

    def _along(self, moves: list[chess.Move], scored: ScoredLine) -> ScoredLine:
        """A reason may take a plainer way than the engine's. The line that is shown must take it too."""
        if scored.line.moves[: len(moves)] == moves:
            return scored
        line = PlayedLine(scored.line.boards[0], moves)
        return self.finder.followed(ScoredLine(line, scored.score), trusted=len(moves))

    def point(self, scored: ScoredLine) -> Claim | None:
        """Of the first move of a line that `best` or `judge` has given."""
        return point_of_line(scored, self._plain, partial(self._is_poisoned, scored))

    def _is_poisoned(self, scored: ScoredLine, square: chess.Square) -> bool:
        """The man only seems to hang: the opponent would gain nothing by taking it."""
        board = scored.line.boards[0]
        passed = with_turn(board, not board.turn)
        captures = captures_on(passed, square)
        return not captures or self.finder.best(passed, self.limit, captures).score <= -scored.score

    def threat(self, board: chess.Board) -> Mate | Gain | None:
        """What the opponent would force after a pass. Its line starts on `with_turn(board, not board.turn)`."""
        if board.is_check() or not any(board.legal_moves):
            return None
        passed = with_turn(board, not board.turn).copy(stack=False)
        if not any(passed.legal_moves):
            return None
        threatened = self.best(passed)
        cost_of_passing = self.finder.best(board, self.limit).score + threatened.score
        win = forced_win(threatened, self._plain)
        return win if isinstance(win, Mate) or cost_of_passing >= LEAST_THREAT else None
