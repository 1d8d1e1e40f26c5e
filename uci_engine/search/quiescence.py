"""Quiescence search: play out the captures, so that no position is judged in mid-exchange."""

from chess_core.movegen import legal_moves
from chess_core.moves import NO_MOVE
from plywood_base.jit.decorators import inline, kernel
from uci_engine.search.draws import can_force_stalemate, repetition_cuts_off
from uci_engine.search.node import arrive, ends_here, extend_pv, play
from uci_engine.search.picker import map_threats, next_move, start_picking
from uci_engine.search.pruning import hash_cuts_off, skipped_worth
from uci_engine.search.scores import DRAW, NO_SCORE, is_decisive, is_loss, mated_in
from uci_engine.search.state import Node, Worker, draw_score, must_stop
from uci_engine.search.static_score import assess
from uci_engine.search.table import LOWER, NO_BOUND, NO_DEPTH, UPPER, probe, store


@inline
def tempered(worker: Worker, score: int, beta: int) -> int:
    """A cut-off that rests on a static score claims only half of its surplus."""
    return (score + beta) >> 1 if worker.selective and not is_decisive(score) and not is_decisive(beta) else score


@kernel
def quiescence(worker: Worker, node: Node, alpha: int, beta: int) -> int:
    arrive(worker, node, alpha, beta)
    if ends_here(worker, node) or repetition_cuts_off(worker, node, beta):
        return draw_score(worker, node)
    probe(worker, node)
    if hash_cuts_off(worker, node, beta, 0):
        return node.hash_score
    assess(worker, node)

    in_check = node.pos.checkers != 0
    if in_check:
        best = mated_in(node.ply)
        map_threats(node)
    elif not worker.selective and legal_moves(node.pos, worker.scratch) == 0:
        return draw_score(worker, node)  # The selective search looks only for the usual kinds of stalemate.
    else:
        # Stand pat: the side to move need not capture.
        best = node.estimate
        if node.is_boxed_in and can_force_stalemate(node.pos):
            best = max(best, draw_score(worker, node))
        if best >= beta:
            if node.hash_bound == NO_BOUND:
                store(worker, node, NO_MOVE, NO_SCORE, NO_DEPTH, NO_BOUND)
            return tempered(worker, best, beta)
        alpha = max(alpha, best)

    best_move, searched = NO_MOVE, 0
    start_picking(node, in_check)
    while True:
        move = next_move(worker, node)
        if move == NO_MOVE:
            break
        if worker.selective and not is_loss(best):
            worth = skipped_worth(worker, node, move, searched, alpha)
            if worth != NO_SCORE:
                best = max(best, worth)  # Or the bound that is stored would be too low.
                continue
        searched += 1
        child = play(worker, node, move)
        score = -quiescence(worker, child, -beta, -alpha)
        if must_stop(worker):
            return DRAW
        best = max(best, score)
        if worker.selective and not is_loss(best):
            node.picker.wants_quiets = False  # One escape from check is enough.
        if score > alpha:
            alpha, best_move = score, move
            if node.is_pv:
                extend_pv(node, child, move)
            if score >= beta:
                break

    store(worker, node, best_move, best, 0, LOWER if best >= beta else UPPER)
    return best
