"""Writing a review into its game, beside all that the user had there."""

import re
from collections.abc import Iterable

import chess
import chess.pgn
from chess.engine import Cp, Mate, PovScore

from uci_engine.analysis.concrete import Kind
from uci_engine.analysis.findings import Finding, moves_of
from uci_engine.analysis.verdicts import NAGS, SYMBOLS, Verdict, format_score, mate_in

MOVE_NAGS = range(chess.pgn.NAG_GOOD_MOVE, chess.pgn.NAG_DUBIOUS_MOVE + 1)
NAMED_PLIES = 4
LOSING = 300
ANY_EVAL = re.compile(r"\s*\[%eval\b[^\]]*\]", re.IGNORECASE)


def describe(board: chess.Board, finding: Finding) -> str:
    """The comment on a move, if it gets one. `board` is before it."""
    fault = finding.fault
    if not fault:
        return finding.praise and f"Well played: {finding.praise}."
    assert finding.best_score is not None
    sentences = [f"{fault.verdict}: {fault.why}." if fault.why else f"{fault.verdict}."]
    score = finding.best_score if board.turn == chess.WHITE else -finding.best_score
    if fault.kind != Kind.MISSED_MATE:  # That has named the move.
        better = moves_of(finding.best[:NAMED_PLIES])
        moves = board.san(better[0]) if fault.why else board.variation_san(better)
        sentences.append(f"{moves} was better ({format_score(score)} for {chess.COLOR_NAMES[board.turn].title()}).")
    if fault.verdict == Verdict.INACCURACY and fault.kind in (Kind.ALLOWED_MATE, Kind.HUNG_PIECE) and score <= -LOSING:
        sentences.append("It counts for little only because the game was already lost.")
    return " ".join(sentences)


def symbol(finding: Finding) -> str:
    return SYMBOLS[Verdict(finding.fault.verdict)] if finding.fault else "!" if finding.praise else ""


def _set_eval(node: chess.pgn.ChildNode, score: int) -> None:
    node.comments = [kept for comment in node.comments if (kept := ANY_EVAL.sub("", comment).strip())]
    moves = mate_in(abs(score))
    if moves != 0:  # Checkmate needs no score.
        node.set_eval(PovScore(Cp(score) if moves is None else Mate(moves if score > 0 else -moves), chess.WHITE))


def annotate(game: chess.pgn.Game, findings: Iterable[Finding]) -> None:
    board = game.board()
    for node, finding in zip(list(game.mainline()), findings, strict=False):
        _set_eval(node, finding.score)
        if text := describe(board, finding):
            nag = NAGS.get(Verdict(finding.fault.verdict)) if finding.fault else chess.pgn.NAG_GOOD_MOVE
            if nag and not node.nags.intersection(MOVE_NAGS):  # The user's own verdict stands.
                node.nags.add(nag)
            if not any(text in comment for comment in node.comments):
                node.comments = [*node.comments, text]
        better = moves_of(finding.best)
        if finding.fault and not node.parent.has_variation(better[0]):
            node.parent.add_line(better)
        board.push(node.move)
