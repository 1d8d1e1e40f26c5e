"""Writing a review into its game, beside all that the user had there."""

import re
from collections.abc import Iterable

import chess
import chess.pgn
from chess.engine import Cp, Mate, PovScore

from uci_engine.analysis.concrete import Kind
from uci_engine.analysis.review import Fault, Finding
from uci_engine.analysis.verdicts import NAGS, Verdict, format_score, mate_in

MOVE_NAGS = range(chess.pgn.NAG_GOOD_MOVE, chess.pgn.NAG_DUBIOUS_MOVE + 1)
BETTER_LINE_PLIES = 8
ANY_EVAL = re.compile(r"\s*\[%eval\b[^\]]*\]", re.IGNORECASE)


def describe(board: chess.Board, fault: Fault) -> str:
    """`board` is before the move."""
    verdict = f"{fault.verdict}: {fault.why}." if fault.why else f"{fault.verdict}."
    if fault.kind == Kind.MISSED_MATE:  # It has named the move.
        return verdict
    better = [chess.Move.from_uci(move) for move in fault.best[: BETTER_LINE_PLIES // 2]]
    moves = board.san(better[0]) if fault.why else board.variation_san(better)
    return f"{verdict} {moves} was better ({format_score(fault.best_score)})."


def _set_eval(node: chess.pgn.ChildNode, score: int) -> None:
    node.comments = [kept for comment in node.comments if (kept := ANY_EVAL.sub("", comment).strip())]
    moves = mate_in(abs(score))
    if moves != 0:  # Checkmate needs no score.
        node.set_eval(PovScore(Cp(score) if moves is None else Mate(moves if score > 0 else -moves), chess.WHITE))


def annotate(game: chess.pgn.Game, findings: Iterable[Finding]) -> None:
    board = game.board()
    for node, finding in zip(list(game.mainline()), findings, strict=False):
        _set_eval(node, finding.score)
        if fault := finding.fault:
            nag, text = NAGS.get(Verdict(fault.verdict)), describe(board, fault)
            if nag and not node.nags.intersection(MOVE_NAGS):  # The user's own verdict stands.
                node.nags.add(nag)
            if not any(text in comment for comment in node.comments):
                node.comments = [*node.comments, text]
            better = [chess.Move.from_uci(move) for move in fault.best[:BETTER_LINE_PLIES]]
            if not node.parent.has_variation(better[0]):
                node.parent.add_line(better)
        board.push(node.move)
