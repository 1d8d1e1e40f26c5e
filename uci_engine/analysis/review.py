"""Judging each move of a game, and explaining the bad ones by the evaluation's themes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import chess
import chess.pgn
from chess.engine import Cp, Limit, PovScore

from eval.terms import Theme
from uci_engine.engine import Engine
from uci_engine.results import Line

CENTIPAWNS_PER_LOGIT = 300
MATE_SCORE = 10_000
# By the share of a point that a move throws away.
VERDICTS = (
    (0.20, "Blunder", chess.pgn.NAG_BLUNDER),
    (0.13, "Mistake", chess.pgn.NAG_MISTAKE),
    (0.07, "Inaccuracy", chess.pgn.NAG_DUBIOUS_MOVE),
)
SYMBOLS = {chess.pgn.NAG_BLUNDER: "??", chess.pgn.NAG_MISTAKE: "?", chess.pgn.NAG_DUBIOUS_MOVE: "?!"}
MOST_REASONS, SMALLEST_REASON, SMALLEST_COMPENSATION = 3, 10, 30
LONGEST_SETTLING = 16


@dataclass(frozen=True)
class Fault:
    name: str
    nag: int
    best: Line
    played: Line
    changes: dict[str, float]  # For the mover, by theme: the played line's quiet end less the best line's.
    why: str


@dataclass(frozen=True)
class Ply:
    node: chess.pgn.ChildNode
    board: chess.Board  # Before the move.
    score: PovScore  # After it.
    depth: int
    fault: Fault | None

    @property
    def title(self) -> str:
        return self.board.variation_san([self.node.move]) + (SYMBOLS[self.fault.nag] if self.fault else "")


def format_score(score: PovScore) -> str:
    """From White's side, in pawns."""
    white = score.white()
    return f"#{white.mate()}" if white.is_mate() else f"{(white.score() or 0) / 100:+.2f}"


def expected_points(score: PovScore, side: chess.Color) -> float:
    return 1 / (1 + math.exp(-score.pov(side).score(mate_score=MATE_SCORE) / CENTIPAWNS_PER_LOGIT))


def quiet_end(engine: Engine, board: chess.Board, line: Line) -> chess.Board:
    """The end of a line, played on while the side to move is in check or does best to capture."""
    board = board.copy()
    for move in line.pv:
        board.push(move)
    for _ in range(LONGEST_SETTLING):
        best = engine.analyse(board, Limit(depth=1), multipv=1).wait().move
        if best is None or not (board.is_check() or board.is_capture(best) or best.promotion):
            break
        board.push(best)
    return board


def _explain(engine: Engine, board: chess.Board, best: Line, played: Line) -> tuple[dict[str, float], str]:
    if (played.score.pov(board.turn).mate() or 0) < 0:
        return {}, "it allows a forced mate"
    if (best.score.pov(board.turn).mate() or 0) > 0:
        return {}, "it misses a forced mate"
    ends = [quiet_end(engine, board, line) for line in (best, played)]
    for end, reason in zip(ends, ("it misses a draw", "it allows a draw"), strict=True):
        if end.is_game_over() or end.is_fifty_moves() or end.is_repetition(2):
            return {}, reason
    better, worse = (engine.evaluate(end).themes for end in ends)
    changes = {theme: (worse[theme].net - better[theme].net) * (1 if board.turn else -1) for theme in better}
    # Tempo says only whose turn it is where a line happens to end.
    ranked = sorted(changes.keys() - {Theme.TEMPO.value}, key=changes.__getitem__)
    reasons = [theme for theme in ranked[:MOST_REASONS] if changes[theme] <= -SMALLEST_REASON]
    reasons += [theme for theme in ranked[-1:] if reasons and changes[theme] >= SMALLEST_COMPENSATION]
    return changes, ", ".join(
        f"{theme} {changes[theme] / 100:+.1f}" for theme in reasons
    ) or "small losses in several themes"


def _verdict(side: chess.Color, best: PovScore, played: PovScore) -> tuple[str, int] | None:
    loss = expected_points(best, side) - expected_points(played, side)
    return next(((name, nag) for least, name, nag in VERDICTS if loss >= least), None)


def review(engine: Engine, game: chess.pgn.Game, limit: Limit) -> Iterator[Ply]:
    """One search for each position, and a second of the move played wherever that looks bad."""

    def search(board: chess.Board, only: chess.Move | None = None) -> Line:
        with engine.analyse(board, limit, multipv=1, root_moves=[only] if only else None) as running:
            return running.wait().lines[0]

    engine.new_game()
    board = game.board()
    best = search(board)
    for node in game.mainline():
        before, fault = board.copy(stack=board.halfmove_clock), None
        board.push(node.move)
        if board.was_into_check():  # A null move while in check: nothing after it is chess.
            return
        following = search(board)
        drawn = board.is_insufficient_material() or board.is_repetition() or board.is_fifty_moves()
        score = PovScore(Cp(0), board.turn) if drawn else following.score
        if node.move and node.move != best.pv[0] and _verdict(before.turn, best.score, score):
            played = search(before, node.move)
            if verdict := _verdict(before.turn, best.score, played.score):
                fault = Fault(*verdict, best, played, *_explain(engine, before, best, played))
        yield Ply(node, before, score, following.depth, fault)
        best = following
