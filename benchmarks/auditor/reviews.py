"""Checks one move of `plywood analyse --json`: against the board, and against Stockfish's view of it."""

import math
from collections.abc import Callable, Iterator
from enum import StrEnum

import chess

from benchmarks.auditor import claims, sentences
from benchmarks.auditor.claims import SIDES, Json
from benchmarks.auditor.material import calm_gains, captures_win, points_at, replayed
from benchmarks.auditor.stockfish import MATE, Opinion, Stockfish

SCREEN_NODES, JUDGE_NODES, TACTIC_NODES, APPEAL_NODES = 2_000, 30_000, 100_000, 300_000
# The review's thresholds, as its manual states them.
WIN_CHANCE_SCALE, DECIDED, INACCURACY, MISTAKE, BLUNDER = 300, 500, 0.07, 0.13, 0.20
MATE_SCORES = MATE - 1000
COUNTED_PLIES, LARGE_GAIN, DRAWN, COUNTED_MATE = 12, 2, 100, 5
FROM_THE_SEARCH = ("gain", "hung_piece", "mate", "draw")


class Measure(StrEnum):
    CONTRADICTED = "claims that the board or their own line contradicts"
    HAS_REASON = "mistakes and blunders that get a reason"
    IS_CONCRETE = "mistakes and blunders that get mate, a draw or material as their reason"
    HIDES_TACTIC = "mistakes and blunders that get a concept, where Stockfish's line wins two points or mates"
    UNDERSTATED = "mistakes and blunders that get a tactic but no prize, where Stockfish's line wins as much"
    BORNE_OUT = "claims of mate, a draw, forced material or a fine move that Stockfish bears out"
    PRECISION = "blunders that are at least mistakes to Stockfish"
    RECALL = "Stockfish's blunders that get a verdict"


def contradictions(board: chess.Board, move: Json) -> Iterator[str]:
    """`board` is before the move."""
    claim = move["claim"]
    yield from claims.contradictions(claim, board)
    yield from sentences.contradictions(move["reason"] or "", claim) if move["reason"] else ()
    is_missed = claim["line"][0] != move["move"]
    if is_missed and claim["line"][0] != move["best"][0]:
        yield "the line starts with neither the move nor the best"
    if claim["type"] in ("gain", "mate") and is_missed != (SIDES[claim["winner"]] == board.turn):
        yield "the wrong side wins"
    if claim["type"] == "gain":
        yield from _comparison(board, move, is_missed)


def _comparison(board: chess.Board, move: Json, is_missed: bool) -> Iterator[str]:
    """A claim with no other line needs a best move that is a sacrifice, or that saves the piece."""
    claim, best = move["claim"], chess.Move.from_uci(move["best"][0])
    if claim["other"]:
        if claim["other"]["line"][0] != (move["move"] if is_missed else best.uci()):
            yield "the other line is not the other move's"
        return
    after = replayed(board, [best.uci()])[-1]
    is_sacrifice = captures_win(after, chess.BB_SQUARES[best.to_square]) > points_at(board, best.to_square)
    prize = chess.parse_square((claim["taken"] or claim["promoted"])[0]["square"])
    origin = chess.Move.from_uci(move["move"]).from_square if move["move"][2:4] == chess.square_name(prize) else prize
    if is_missed or not (is_sacrifice or captures_win(after, chess.BB_SQUARES[origin]) == 0):
        yield "the best move loses that man too"


def _expected_points(score: int) -> float:
    return 0.5 + math.tanh(score / WIN_CHANCE_SCALE / 2) / 2


class SecondOpinion:
    """Stockfish's view of one move, at one number of nodes."""

    def __init__(self, stockfish: Stockfish, board: chess.Board, move: Json, nodes: int) -> None:
        self._stockfish, self._board, self._move, self._nodes = stockfish, board, move, nodes

    def _after(self, line: list[str]) -> Opinion:
        """With the whole line, and a score for the side to move at its start."""
        end = replayed(self._board, line)[-1]
        score, rest = self._stockfish.opinion(end, self._nodes)
        return Opinion(score if end.turn == self._board.turn else -score, line + rest)

    def loss(self) -> float:
        best = self._after([])
        if best.line[:1] == [self._move["move"]] or best.score <= -DECIDED:
            return 0
        played = self._after([self._move["move"]]).score
        return 0 if played >= DECIDED else _expected_points(best.score) - _expected_points(played)

    def _gains(self, opinion: Opinion, side: chess.Color) -> list[int]:
        return calm_gains(replayed(self._board, opinion.line[: COUNTED_PLIES + 1]), side) or [0]

    def sees_tactic(self) -> bool:
        """One of its two lines, the move's or the best, mates or changes the material by two points."""
        best, played = self._after([]), self._after([self._move["move"]])
        if best.score > MATE_SCORES > played.score or played.score < -MATE_SCORES < best.score:
            return True
        won, kept = (self._gains(opinion, self._board.turn)[-1] for opinion in (best, played))
        return won - kept >= LARGE_GAIN and (won >= LARGE_GAIN or kept <= -LARGE_GAIN)

    def bears_out(self) -> bool:
        """Stockfish takes the defence over after the winner's first move."""
        claim, board = self._move["claim"], self._board
        if claim["type"] == "sacrifice":
            return self.loss() < INACCURACY
        if claim["type"] == "only_move":
            others = [move for move in board.legal_moves if move.uci() != self._move["move"]]
            second_best = self._stockfish.opinion(board, self._nodes, others).score
            return (
                _expected_points(self._after([self._move["move"]]).score) - _expected_points(second_best) >= INACCURACY
            )
        if claim["type"] == "hung_piece":
            taken = self._after(claim["line"])
            return taken.score < -MATE_SCORES or self._gains(taken, not board.turn)[-1] > 0
        winner = SIDES[claim.get("winner") or claim["side"]]
        opinion = self._after(claim["line"][: 1 if winner == board.turn else 2])
        score = opinion.score if winner == board.turn else -opinion.score
        if claim["type"] == "draw":
            return abs(score) <= DRAWN
        if claim["type"] == "mate":
            return score >= (MATE - claim["moves"] if claim["moves"] <= COUNTED_MATE else DECIDED)
        head_start = points_at(board, chess.Move.from_uci(claim["line"][0]).to_square) if claim["start"] else 0
        return score > MATE_SCORES or 2 * (max(self._gains(opinion, winner)[-2:]) + head_start) >= claim["points"]


def _is_tactic(claim: Json) -> bool:
    """A trade, lost castling, a plain attack, a pawn's advance and a single check count as concepts."""
    return claim["type"] == "pressure" and claim["tactic"]["pattern"] not in (
        "attack",
        "passed_pawn",
        "pawn_break",
        "check",
    )


def _is_for_stockfish(claim: Json) -> bool:
    return claim["type"] in (*FROM_THE_SEARCH, "sacrifice", "only_move") and claim.get("pace") != "slow"


def judged(stockfish: Stockfish, board: chess.Board, move: Json) -> dict[Measure, bool]:
    """The measures that apply to a move. Where Stockfish first disagrees, its longer search decides."""
    claim, found = move["claim"], dict[Measure, bool]()

    def on_appeal(
        agrees: Callable[[SecondOpinion], bool], searches: tuple[int, ...] = (JUDGE_NODES, APPEAL_NODES)
    ) -> bool:
        return any(agrees(SecondOpinion(stockfish, board, move, nodes)) for nodes in searches)

    if move["verdict"] in ("mistake", "blunder"):
        found[Measure.HAS_REASON] = claim is not None
        found[Measure.IS_CONCRETE] = claim is not None and claim["type"] in FROM_THE_SEARCH
        is_other = claim is not None and not found[Measure.IS_CONCRETE]
        is_too_mild = is_other and SecondOpinion(stockfish, board, move, TACTIC_NODES).sees_tactic()
        found[Measure.HIDES_TACTIC] = is_too_mild and not _is_tactic(claim)
        found[Measure.UNDERSTATED] = is_too_mild and _is_tactic(claim)
    if claim and _is_for_stockfish(claim):
        found[Measure.BORNE_OUT] = on_appeal(SecondOpinion.bears_out)
    if move["verdict"] == "blunder":
        found[Measure.PRECISION] = on_appeal(lambda opinion: opinion.loss() >= MISTAKE)
    if SecondOpinion(stockfish, board, move, SCREEN_NODES).loss() >= MISTAKE:
        searches = (JUDGE_NODES,) if move["verdict"] else (JUDGE_NODES, APPEAL_NODES)
        if not on_appeal(lambda opinion: opinion.loss() < BLUNDER, searches):
            found[Measure.RECALL] = move["verdict"] is not None
    return found
