"""Writing a review into its game, beside all that the user had there."""

import re
from collections.abc import Iterable

import chess
import chess.pgn
from chess.engine import Cp, Mate, PovScore

from uci_engine.analysis.judging.findings import Finding
from uci_engine.analysis.judging.verdicts import Verdict
from uci_engine.analysis.lines.scores import moves_to_mate
from uci_engine.analysis.output.wording import describe

MOVE_NAGS = range(chess.pgn.NAG_GOOD_MOVE, chess.pgn.NAG_DUBIOUS_MOVE + 1)
NAGS = {
    Verdict.BLUNDER: chess.pgn.NAG_BLUNDER,
    Verdict.MISTAKE: chess.pgn.NAG_MISTAKE,
    Verdict.INACCURACY: chess.pgn.NAG_DUBIOUS_MOVE,
}
ANY_EVAL = re.compile(r"\s*\[%eval\b[^\]]*\]", re.IGNORECASE)


def _set_eval(node: chess.pgn.ChildNode, score: int) -> None:
    node.comments = [kept for comment in node.comments if (kept := ANY_EVAL.sub("", comment).strip())]
    moves = moves_to_mate(abs(score))
    if moves != 0:  # Checkmate needs no score.
        node.set_eval(PovScore(Cp(score) if moves is None else Mate(moves if score > 0 else -moves), chess.WHITE))


def annotate(game: chess.pgn.Game, findings: Iterable[Finding]) -> None:
    board = game.board()
    for node, finding in zip(list(game.mainline()), findings, strict=False):
        _set_eval(node, finding.score)
        if text := describe(board, finding):
            nag = NAGS.get(finding.fault.verdict) if finding.fault else chess.pgn.NAG_GOOD_MOVE
            if nag and not node.nags.intersection(MOVE_NAGS):  # The user's own verdict stands.
                node.nags.add(nag)
            if not any(text in comment for comment in node.comments):
                node.comments = [*node.comments, text]
        if finding.fault and not node.parent.has_variation(finding.best[0]):
            node.parent.add_line(finding.best)
        board.push(node.move)
