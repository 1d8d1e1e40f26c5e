"""One move beside the best, and the rules by which the review, the coach and practice treat it."""

from dataclasses import dataclass, field

import chess

from chess_core.facts.attacks import after, hanging_men, points_taken
from chess_core.facts.lines import ScoredLine
from coach.review.judging.verdicts import LEAST_LOSS, Verdict, share_lost, verdict_on
from coach.review.lines.scores import SHORT_MATE, expected_points, mates_within
from coach.review.reasons.claims import LOSSES, Draw, Gain, HungPiece, Kind, Mate, Reason
from coach.review.reasons.concrete import is_mate_within
from coach.review.reasons.gains import LARGE_GAIN, is_hung_piece

SUSPECT_LOSS = 0.03
LEAST_MATERIAL_LOSS = 0.035  # Material that is lost for less than this has been sacrificed.
GROSS_MATE = 2  # Moves.


def is_gross(reason: Reason) -> bool:
    """A hung piece, or an allowed mate in one or two. Nobody would want it passed over, whatever the score."""
    if reason.missed:
        return False
    if isinstance(reason.claim, Gain):
        return is_hung_piece(reason.claim)
    return isinstance(reason.claim, HungPiece) or is_mate_within(reason, GROSS_MATE)


def shortfall(best: int, played: int) -> float:
    """As `share_lost`, but a decided game has better and worse moves too."""
    return expected_points(best) - expected_points(played)


def _is_large_even_so(best: int, played: int) -> bool:
    """The game stays decided, or the move would be a mistake."""
    return shortfall(best, played) >= LEAST_LOSS[Verdict.MISTAKE]


def _offers_piece(board: chess.Board, move: chess.Move) -> bool:
    threats = hanging_men(after(board, move), board.turn)
    return max(threats.values(), default=0) - points_taken(board, move) >= LARGE_GAIN


def is_suspect(board: chess.Board, move: chess.Move, best: int, played: int) -> bool:
    """By the scores of a first search, the move may deserve a verdict."""
    if share_lost(best, played) >= SUSPECT_LOSS or _is_large_even_so(best, played):
        return True
    if played >= best:
        return False
    return mates_within(best, SHORT_MATE) or mates_within(-played, GROSS_MATE) or _offers_piece(board, move)


@dataclass(frozen=True)
class Judgement:
    """Both lines start on the board before the move, and their scores are the mover's."""

    best: ScoredLine
    played: ScoredLine
    reasons: list[Reason] = field(default_factory=list)  # The gravest first.

    @property
    def board(self) -> chess.Board:
        return self.played.line.boards[0]

    @property
    def loss(self) -> float:
        return share_lost(self.best.score, self.played.score)

    @property
    def reason(self) -> Reason | None:
        return self.reasons[0] if self.reasons else None

    @property
    def reply(self) -> chess.Move | None:
        """The opponent's answer, as the gravest reason that has one gives it."""
        lines = [reason.claim.line for reason in self.reasons if not reason.missed] + [self.played.line.moves]
        return next((line[1] for line in lines if len(line) > 1), None)

    @property
    def is_gross(self) -> bool:
        return any(map(is_gross, self.reasons))

    @property
    def verdict(self) -> Verdict | None:
        if verdict := verdict_on(self.loss):
            return verdict
        if self.reason and self.reason.kind == Kind.MISSED_MATE and is_mate_within(self.reason, SHORT_MATE):
            return Verdict.MISSED_MATE
        loses_material = self.reason is not None and self.reason.kind in LOSSES
        if self.is_gross or (loses_material and self.loss >= LEAST_MATERIAL_LOSS):
            return Verdict.INACCURACY
        if self.reason and _is_large_even_so(self.best.score, self.played.score):
            return Verdict.INACCURACY
        return None

    @property
    def lacks_concrete_cause(self) -> bool:
        """The move is blamed, but not for a mate, a draw or material."""
        is_concrete = self.reason is not None and isinstance(self.reason.claim, Gain | HungPiece | Mate | Draw)
        return self.verdict is not None and not is_concrete

    @property
    def needs_warning(self) -> bool:
        """A coach who watches a game speaks up."""
        return self.verdict == Verdict.BLUNDER or self.is_gross

    @property
    def is_accepted(self) -> bool:
        """In practice, the move does as well as the answer."""
        return self.verdict is None and verdict_on(shortfall(self.best.score, self.played.score)) is None


def may_be_refused(board: chess.Board, move: chess.Move, best: int, played: int) -> bool:
    return is_suspect(board, move, best, played) or shortfall(best, played) >= SUSPECT_LOSS
