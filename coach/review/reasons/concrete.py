"""The reasons that the search shows: mate, a draw, and material. They come before any concept."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

import chess

from chess_core.facts.attacks import exchange_after
from chess_core.facts.lines import PlayedLine, ScoredLine
from chess_core.facts.material import points, points_ahead
from coach.review.lines.scores import DECIDED, SHORT_MATE, mates_within, moves_to_mate
from coach.review.reasons.claims import Draw, Gain, Kind, Mate, Pace, Pattern, Reason, WayToDraw
from coach.review.reasons.gains import (
    LARGE_GAIN,
    PIECE,
    compared,
    gain_in,
    hung_piece_in,
    is_hung_piece,
    is_offered,
    is_safe_after,
    outright,
    shared_capture,
)
from coach.review.reasons.plain_lines import PlainLines
from coach.review.reasons.results import draw_in, mate_in
from coach.review.reasons.telling import as_told
from uci_engine.results import SHOWN_TABLE_WIN

# The least that each point of material must cost in centipawns. For less, there is play for it, and it is no loss.
LEAST_COST = {Pace.AT_ONCE: 20, Pace.FORCED: 25, Pace.SLOW: 40}
CASHED_SHARE, CASHED_CENTIPAWNS = 2 / 3, 200  # A plain capture must keep one or the other of what is to be gained.
DRAWN, WON = 10, 300  # Centipawns.
MOST_SOLVED_PAWNS = 3
FULL_COST = 100  # Centipawns for a point of material that nothing makes up for.
LATEST_SURE_PLY = 3  # A man that falls later may have been given by choice.


def is_mate_within(reason: Reason, moves: int) -> bool:
    return isinstance(reason.claim, Mate) and reason.claim.moves <= moves


def _is_small_pawn_ending(board: chess.Board) -> bool:
    """Only there does a short search tell a draw from a win."""
    return board.occupied == board.kings | board.pawns and board.pawns.bit_count() <= MOST_SOLVED_PAWNS


def _points_at_stake(gain: Gain) -> int:
    return gain.points - (max(gain.other.points, 0) if gain.other and not gain.is_other_a_gift else 0)


def _kind_of(gain: Gain, missed: bool) -> Kind:
    if gain.tactic and gain.tactic.pattern == Pattern.TRAP and not missed:
        return Kind.TRAPPED_PIECE
    if gain.pace == Pace.SLOW:
        return Kind.SLOW_MATERIAL
    if missed:
        return Kind.MISSED_GAIN
    if gain.tactic:
        return Kind.TACTIC
    if is_hung_piece(gain):
        return Kind.HUNG_PIECE
    is_pawns = not gain.promoted and gain.taken[0].piece == chess.PAWN
    return Kind.LOST_PAWN if is_pawns else Kind.LOST_MATERIAL


def _weight(reason: Reason) -> tuple[float, bool, int]:
    """The larger first. A slow gain counts half, and of equals a loss and then the shorter line come first."""
    gain = reason.claim
    assert isinstance(gain, Gain)
    at_stake = _points_at_stake(gain)
    return at_stake / 2 if gain.pace == Pace.SLOW else at_stake, not reason.missed, -gain.shown


def _is_of_the_moved_man(loss: Reason, played: PlayedLine) -> bool:
    gain = loss.claim
    assert isinstance(gain, Gain)
    line = PlayedLine(played.boards[0], gain.line)
    return any(line.traced_back(man.square, man.ply, 0) == played.moves[0].from_square for man in gain.taken[:1])


def _is_of_one_man(reason: Reason) -> bool:
    return isinstance(reason.claim, Gain) and len(reason.claim.taken) == 1 and not reason.claim.promoted


def _takes_piece_at_once(reason: Reason) -> bool:
    return isinstance(reason.claim, Gain) and is_hung_piece(reason.claim)


def _outweighs(reason: Reason, hung: Reason, board: chess.Board) -> bool:
    prize = PlayedLine(board, hung.claim.line).captures[1]
    return _weight(reason)[0] >= points(prize.kind)


class Comparison:
    """A move beside the best one. Without `plain`, the two lines are taken as they are, and nothing is searched."""

    def __init__(self, best: ScoredLine, played: ScoredLine, plain: PlainLines | None = None) -> None:
        self._best, self._played, self._plain = best, played, plain
        self._board = played.line.boards[0]
        self._mover, self._drop = self._board.turn, best.score - played.score

    def _is_loss_by_itself(self, gain: Gain) -> bool:
        """Though the best line gives up material too, as that is other material, or a sacrifice."""
        best_move = self._best.line.moves[0]
        if gain.winner == self._mover or gain.pace == Pace.SLOW or gain.start:
            return False
        is_sacrifice = exchange_after(self._board, best_move) <= -LARGE_GAIN
        return is_sacrifice or (is_hung_piece(gain) and is_safe_after(best_move, gain, self._board))

    def _winners_score(self, gain: Gain) -> int:
        return self._best.score if gain.winner == self._mover else -self._played.score

    def _is_gambled(self, gain: Gain, line: PlayedLine) -> bool:
        """The line leaves the winner far ahead in material but not in score, so the loser chose to give it."""
        lead = points_ahead(line.boards[len(gain.line)], gain.winner)
        had_choice = gain.pace == Pace.SLOW or is_offered(gain, line)
        return had_choice and lead >= LARGE_GAIN and self._winners_score(gain) < lead * LEAST_COST[Pace.SLOW]

    def _in_full(self, gain: Gain, line: PlayedLine) -> Gain:
        """A capture that decides the game and costs its full worth is not made less by a piece given back later."""
        whole = outright(gain, line)
        is_decisive = self._winners_score(gain) >= DECIDED
        return whole if whole and is_decisive and self._drop >= whole.points * FULL_COST else gain

    def _with_gift_marked(self, gain: Gain) -> Gain:
        """What the loser gives up late in the other line, while still winning there, is no loss to set beside it."""
        score = -self._played.score if gain.winner == self._mover else self._best.score
        is_late = gain.other is not None and any(man.ply > LATEST_SURE_PLY for man in gain.other.taken[:1])
        return replace(gain, is_other_a_gift=is_late and score >= WON)

    def _checked(self, gain: Gain, line: PlayedLine, other: PlayedLine) -> Gain | None:
        """The gain, if it is what makes the difference between the two moves."""
        gain = self._in_full(gain, line)
        is_hung = gain.winner != self._mover and is_hung_piece(gain)
        if line.is_over and len(gain.line) == len(line.moves) and not is_hung:
            return None
        found = compared(gain, line, other) or (gain if self._is_loss_by_itself(gain) else None)
        if found is None or self._is_gambled(found, line):
            return None
        is_borne_out = self._drop >= _points_at_stake(found) * LEAST_COST[found.pace]
        is_mated_anyway = moves_to_mate(-self._best.score) is not None
        slower_by = self._drop if moves_to_mate(self._played.score) else 0
        is_the_cause = is_borne_out or (is_hung and (is_mated_anyway or slower_by >= SHORT_MATE))
        return as_told(found, line) if is_the_cause else None

    def _confirmed(self, plain: PlainLines, line: PlayedLine, other: PlayedLine, gain: Gain) -> Gain | None:
        """Against the best defences, and by a search at the line's end."""
        sure = plain.sure_gain(line, gain.winner, gain.start)
        if sure is None:
            return None
        found = self._checked(*sure, other)
        return found if found and plain.is_sound(found, sure[1], self._winners_score(found)) else None

    def _gain_reasons(self, missed: bool, start: int) -> Iterator[Reason]:
        scored, other = (self._best, self._played) if missed else (self._played, self._best)
        winner = self._mover if missed else not self._mover
        lines = [scored.line]
        if self._plain:
            anyway = other.score if missed else -other.score
            least_score = anyway + min(round(CASHED_SHARE * self._drop), CASHED_CENTIPAWNS)
            lines += filter(None, [self._plain.cashed_in(scored.line, winner, least_score)])
        for line in lines:
            gain = gain_in(line, winner, start)
            gain = gain and self._checked(gain, line, other.line)
            if gain and self._plain:
                gain = self._confirmed(self._plain, line, other.line, gain)
            if gain:
                yield Reason(_kind_of(gain, missed), self._with_gift_marked(gain), missed)

    def _gain_reason(self, missed: bool, start: int = 0) -> Reason | None:
        return max(self._gain_reasons(missed, start), key=_weight, default=None)

    def _material(self) -> list[Reason]:
        """What the move loses and what it misses, the larger first."""
        is_shared = shared_capture(self._best.line, self._played.line)
        later_loss = self._gain_reason(missed=False, start=1) if is_shared else None
        if later_loss and not _is_of_the_moved_man(later_loss, self._played.line):
            return [later_loss]
        loss, missed = self._gain_reason(missed=False), self._gain_reason(missed=True)
        if missed and is_shared and not later_loss and _is_of_one_man(missed):
            missed = None  # The move takes that very man, and need give nothing for it.
        return sorted(filter(None, (loss, missed)), key=_weight, reverse=True)

    def _hung_piece(self) -> Iterator[Reason]:
        """For where no count holds: amid other exchanges, or in a decided game, whose scores hardly feel a piece."""
        is_decided = abs(self._best.score) >= DECIDED
        if not is_decided and self._drop < PIECE * LEAST_COST[Pace.AT_ONCE]:
            return
        line = self._played.line
        taken = self._plain and self._plain.cashed_in(line, not self._mover, -self._best.score)
        hung = hung_piece_in(line) or (hung_piece_in(taken) if taken else None)
        if hung and is_safe_after(self._best.line.moves[0], hung, self._board):
            yield Reason(Kind.HUNG_PIECE, hung)

    def _mates(self) -> Iterator[Reason]:
        allowed, missed = mate_in(self._played, not self._mover), mate_in(self._best, self._mover)
        is_mated_anyway = moves_to_mate(-self._best.score) is not None
        if allowed and (not is_mated_anyway or allowed.moves < SHORT_MATE):
            yield Reason(Kind.ALLOWED_MATE, allowed)
        may_still_mate = self._played.score >= DECIDED
        if missed and (not may_still_mate or mates_within(self._best.score, SHORT_MATE)):
            yield Reason(Kind.MISSED_MATE, missed, missed=True)

    def _draws(self) -> Iterator[Reason]:
        if allowed := draw_in(self._played, not self._mover):
            yield Reason(Kind.ALLOWED_DRAW, allowed)
        if missed := draw_in(self._best, self._mover):
            yield Reason(Kind.MISSED_DRAW, missed, missed=True)

    def _drawn_endings(self) -> Iterator[Reason]:
        best, played = self._best, self._played
        is_tabled = any(
            abs(one.score) >= SHOWN_TABLE_WIN and not moves_to_mate(abs(one.score)) for one in (best, played)
        )
        if not (is_tabled or _is_small_pawn_ending(self._board)):
            return
        if abs(played.score) <= DRAWN and best.score >= WON:
            draw = Draw(line=played.line.moves[:2], side=not self._mover, way=WayToDraw.DRAWN_ENDING)
            yield Reason(Kind.ALLOWED_DRAW, draw)
        if abs(best.score) <= DRAWN and played.score <= -WON:
            draw = Draw(line=best.line.moves[:1], side=self._mover, way=WayToDraw.DRAWN_ENDING)
            yield Reason(Kind.MISSED_DRAW, draw, missed=True)

    def reasons(self) -> list[Reason]:
        """All that apply, the gravest first."""
        if self._drop <= 0:
            return []
        mates, draws, material = list(self._mates()), list(self._draws()), self._material()
        counts_piece = any(not one.missed and _takes_piece_at_once(one) for one in material)
        hung = [] if counts_piece else list(self._hung_piece())
        ordered = [
            *(draw for draw in draws if len(draw.claim.line) == 1 and not draw.missed),  # The move ends the game.
            *(mate for mate in mates if is_mate_within(mate, SHORT_MATE)),
            *(mate for mate in mates if not mate.missed),
            *(draw for draw in draws if not draw.missed),
            *(loss for loss in material[:1] if loss.kind == Kind.HUNG_PIECE),
            *mates,
            *(gain for gain in material[:1] if hung and _outweighs(gain, hung[0], self._board)),
            *hung,
            *takewhile(lambda gain: gain.kind != Kind.SLOW_MATERIAL, material),
            *(draws or self._drawn_endings()),
            *material,
        ]
        return [reason for place, reason in enumerate(ordered) if reason not in ordered[:place]]
