"""Judging each move of a game. The findings are plain data, so that they can be stored as JSON."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

import chess
import chess.pgn
from chess.engine import Limit

from eval.evaluator import Share
from uci_engine.analysis.concrete import LOSSES, SHORT_MATE, Kind, Option, Reason, concrete_reason
from uci_engine.analysis.exchanges import PlayedLine, material_gain
from uci_engine.analysis.positional import positional_reason
from uci_engine.analysis.verdicts import DECIDED, MATE, Verdict, mate_in, share_lost, verdict_on
from uci_engine.engine import Engine

SUSPECT_LOSS, SUSPECT_CENTIPAWNS = 0.03, 150
LEAST_MATERIAL_LOSS = 0.035  # Material that is lost for less than this has been sacrificed.
DEEPER_FACTOR, DEEPER_PLIES = 4, 3
DEFENCES, DEFENCE_MARGIN = 3, 60  # How many are tried, and the centipawns within which one is as good as the best.
SHOWN_PLIES, FOLLOWED_PLIES, LONGEST_SETTLING = 10, 18, 16


@dataclass(frozen=True)
class Fault:
    verdict: str
    kind: str
    why: str
    amount: int
    best: list[str]
    best_score: int  # White's, like all scores that are kept.
    played: list[str]
    changes: dict[str, float]  # For the mover, by theme: the played line's quiet end less the best line's.


@dataclass(frozen=True)
class Finding:
    score: int  # After the move.
    loss: float | None  # None for a move that is not judged.
    fault: Fault | None = None

    @staticmethod
    def from_json(fields: dict[str, Any]) -> "Finding":
        return Finding(fields["score"], fields["loss"], fields["fault"] and Fault(**fields["fault"]))


def quiet_end(engine: Engine, board: chess.Board) -> chess.Board:
    """Played on while the side to move is in check or does best to capture."""
    board = board.copy()
    for _ in range(LONGEST_SETTLING):
        best = engine.analyse(board, Limit(depth=1), multipv=1).wait().move
        if best is None or not (board.is_check() or board.is_capture(best) or best.promotion):
            break
        board.push(best)
    return board


def _deeper(limit: Limit) -> Limit:
    time, nodes = limit.time and limit.time * DEEPER_FACTOR, limit.nodes and limit.nodes * DEEPER_FACTOR
    return Limit(time=time, nodes=nodes, depth=limit.depth and limit.depth + DEEPER_PLIES)


def _is_suspect(best: int, played: int) -> bool:
    misses_mate = played < best and (mate_in(best) or MATE) <= SHORT_MATE
    is_worse_than_lost = best <= -DECIDED and mate_in(-best) is None and played <= best - SUSPECT_CENTIPAWNS
    return misses_mate or is_worse_than_lost or share_lost(best, played) >= SUSPECT_LOSS


def _verdict(loss: float, played: Option, reason: Reason | None) -> Verdict | None:
    """Some things are named whatever the score: nobody would want them passed over."""
    verdict = verdict_on(loss)
    if verdict or not reason:
        return verdict
    if reason.kind == Kind.MISSED_MATE and reason.amount <= SHORT_MATE:
        return Verdict.MISSED_MATE
    if reason.kind in LOSSES and loss >= LEAST_MATERIAL_LOSS:
        return Verdict.INACCURACY
    is_gross = reason.kind == Kind.HUNG_PIECE or (reason.kind == Kind.ALLOWED_MATE and reason.amount < SHORT_MATE)
    return Verdict.INACCURACY if is_gross and played.score < 0 else None


class Reviewer:
    def __init__(self, engine: Engine, limit: Limit) -> None:
        self._engine, self._limit = engine, limit

    def _search(self, board: chess.Board, limit: Limit, only: chess.Move | None = None) -> Option:
        with self._engine.analyse(board, limit, multipv=1, root_moves=[only] if only else None) as running:
            found = running.wait().lines[0]
        line = PlayedLine(board.copy(stack=board.halfmove_clock), found.pv[:FOLLOWED_PLIES])
        return Option(line, found.score.relative.score(mate_score=MATE))

    def _with_cheapest_defence(self, played: Option) -> Option:
        """Of the sound defences to the line's reply, the one that gives least. A loss that one avoids is a choice."""
        start = PlayedLine(played.line.boards[0], played.line.moves[:2])
        winner = not start.boards[0].turn
        with self._engine.analyse(start.boards[-1], _deeper(self._limit), multipv=DEFENCES) as running:
            lines = running.wait().lines
        scores = [line.score.relative.score(mate_score=MATE) for line in lines]
        defences = [played.line] + [
            PlayedLine(start.boards[0], (start.moves + list(line.pv))[:FOLLOWED_PLIES])
            for line, score in zip(lines, scores, strict=True)
            if line.pv and score >= scores[0] - DEFENCE_MARGIN
        ]

        def points_lost(defence: PlayedLine) -> int:
            gain = material_gain(defence, winner)
            return gain.points if gain else 0

        return Option(min(defences, key=points_lost), played.score)

    def review(self, game: chess.pgn.Game, sides: Collection[chess.Color] = chess.COLORS) -> Iterator[Finding]:
        """One search for each position. Where a move looks bad, it and the best get a deeper one."""
        self._engine.new_game()
        board = game.board()
        best = self._search(board, self._limit)
        for move in game.mainline_moves():
            before, sign = best.line.boards[0], 1 if board.turn == chess.WHITE else -1
            board.push(move)
            if board.was_into_check():  # A null move while in check: nothing after it is chess.
                return
            following = self._search(board, self._limit)
            is_drawn = board.is_insufficient_material() or board.is_repetition() or board.is_fifty_moves()
            after = 0 if is_drawn else -following.score
            played = after - (mate_in(after) is not None)  # The mate is a move further from before it.
            if not move or before.turn not in sides:
                yield Finding(sign * after, None)
            elif move in best.line.moves[:1]:
                yield Finding(sign * after, 0.0)
            elif _is_suspect(best.score, played):
                yield self._look_closer(before, move)
            else:
                yield Finding(sign * after, share_lost(best.score, played))
            best = following

    def _themes_at_end(self, option: Option) -> dict[str, Share]:
        return self._engine.evaluate(quiet_end(self._engine, option.line.boards[-1])).themes

    def _look_closer(self, board: chess.Board, move: chess.Move) -> Finding:
        sign = 1 if board.turn == chess.WHITE else -1
        best = self._search(board, _deeper(self._limit))
        played = best if best.line.moves[0] == move else self._search(board, _deeper(self._limit), move)
        is_mating = mate_in(played.score) is not None  # Then the mate is a move nearer after it.
        after = sign * (played.score + is_mating)
        loss = share_lost(best.score, played.score)
        reason = concrete_reason(best, played) if played.score < best.score else None
        if reason and reason.kind in LOSSES and _verdict(loss, played, reason):
            played = self._with_cheapest_defence(played)
            reason = concrete_reason(best, played)
        verdict = _verdict(loss, played, reason)
        if not verdict:
            return Finding(after, loss)
        better, worse = self._themes_at_end(best), self._themes_at_end(played)
        changes = {theme: round(sign * (worse[theme].net - better[theme].net), 1) for theme in better}
        kind, why, amount = reason or positional_reason(best, played, changes) or Reason(Kind.UNCLEAR, "")
        lines = [[move.uci() for move in option.line.moves[:SHOWN_PLIES]] for option in (best, played)]
        return Finding(after, loss, Fault(verdict, kind, why, amount, lines[0], sign * best.score, lines[1], changes))
