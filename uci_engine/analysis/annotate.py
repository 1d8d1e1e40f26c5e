"""Writing a review into its game, beside all that the user had there."""

import chess.pgn

from uci_engine.analysis.review import Fault, Ply, format_score

MOVE_NAGS = range(chess.pgn.NAG_GOOD_MOVE, chess.pgn.NAG_DUBIOUS_MOVE + 1)
BETTER_LINE_PLIES = 8


def describe(ply: Ply, fault: Fault) -> str:
    better = ply.board.san(fault.best.pv[0])
    return f"{fault.name}: {fault.why}. {better} was better ({format_score(fault.best.score)})."


def annotate(ply: Ply) -> None:
    node, fault = ply.node, ply.fault
    if ply.score.relative.mate() != 0:  # Checkmate needs no score.
        node.set_eval(ply.score)
    if not fault:
        return
    if not node.nags.intersection(MOVE_NAGS):  # The user's own verdict stands.
        node.nags.add(fault.nag)
    if not any(describe(ply, fault) in comment for comment in node.comments):
        node.comments = [*node.comments, describe(ply, fault)]
    if not node.parent.has_variation(fault.best.pv[0]):
        node.parent.add_line(fault.best.pv[:BETTER_LINE_PLIES])
