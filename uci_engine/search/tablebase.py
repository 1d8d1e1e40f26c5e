"""Tablebase results inside the search."""

from chess_core.moves import NO_MOVE
from chess_core.position import occupied
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.intrinsics import popcount
from uci_engine.search.scores import NO_SCORE, TABLE_WIN, is_loss, is_win
from uci_engine.search.state import Node, Worker, draw_score
from uci_engine.search.table import EXACT, LOWER, UPPER, store
from uci_engine.syzygy.layout import CURSED_WIN, LOST, UNKNOWN, WON
from uci_engine.syzygy.probe import probe_result

TRUSTED_PLIES = 6  # A probe is stored as if it were a search this much deeper.


@inline
def may_probe(worker: Worker, node: Node, depth: int) -> bool:
    """The tables take the fifty-move count to be zero."""
    spare = worker.prober.most_men - popcount(occupied(node.pos))
    if spare < 0 or node.pos.halfmove_clock or node.pos.castling or node.ply == 0:
        return False
    return worker.selective and (spare > 0 or depth >= worker.prober.least_depth)


@kernel
def known_score(worker: Worker, node: Node) -> int:
    prober = worker.prober
    result = probe_result(prober, node.pos, 0, LOST, WON)
    if result == UNKNOWN:
        return NO_SCORE
    prober.hits += 1
    if abs(result) < (WON if prober.fifty_move_rule else CURSED_WIN):
        return draw_score(worker, node)
    return TABLE_WIN - node.ply if result > 0 else node.ply - TABLE_WIN


@kernel
def settles(worker: Worker, node: Node, known: int, alpha: int, beta: int, depth: int) -> bool:
    """A win or a loss is only a bound, as a search may find the mate."""
    if known == NO_SCORE or (is_win(known) and known < beta) or (is_loss(known) and known > alpha):
        return False
    bound = LOWER if is_win(known) else UPPER if is_loss(known) else EXACT
    store(worker, node, NO_MOVE, known, depth + TRUSTED_PLIES, bound)
    return True


@inline
def bounded_by(known: int, score: int) -> int:
    return score if known == NO_SCORE else max(score, known) if is_win(known) else min(score, known)
