"""The main search: fail-soft alpha-beta with principal variation search.

Numba allows only self-recursion, so every recursive call is in `search`, and every decision is a
kernel of its own in the modules beside this one.
"""

from chess_core.exchange import wins_at_least
from chess_core.moves import NO_MOVE
from chess_core.position import is_noisy
from eval import accumulator
from plywood_base.jit.decorators import inline, kernel
from uci_engine.search import depth as depths
from uci_engine.search import history as histories
from uci_engine.search import pruning, tablebase
from uci_engine.search.correction import learn_correction
from uci_engine.search.draws import repetition_cuts_off
from uci_engine.search.node import (
    arrive,
    ends_here,
    extend_pv,
    is_improving,
    is_root_move,
    note_root_result,
    play,
    play_null,
    prefetch_first_tries,
)
from uci_engine.search.picker import map_threats, next_move, start_picking
from uci_engine.search.quiescence import quiescence, tempered
from uci_engine.search.scores import DRAW, INFINITE, NO_SCORE, is_decisive, is_win, mate_in, mated_in
from uci_engine.search.state import Node, Worker, child_of, draw_score, must_stop, node_at
from uci_engine.search.static_score import assess
from uci_engine.search.table import EXACT, LOWER, NO_BOUND, NO_DEPTH, UPPER, probe, store


@kernel
def prepare(worker: Worker, node: Node, depth: int) -> int:
    """Evaluate the node and clear what its children share. Returns the depth to search it to."""
    is_new = node.raw_evaluation == NO_SCORE and not node.pos.checkers
    prefetch_first_tries(worker, node, depth)
    assess(worker, node)
    if is_new:  # Kept now, since most ways out of the node store nothing.
        store(worker, node, NO_MOVE, NO_SCORE, NO_DEPTH, NO_BOUND)
    node.improving = is_improving(worker, node)
    child_of(worker, node).killer = NO_MOVE
    node_at(worker, node.ply + 2).cutoffs = 0
    histories.learn_from_evaluation(worker, node)
    return depths.with_hindsight(worker, node, depth)


@kernel
def conclude(worker: Worker, node: Node, move: int, score: int, beta: int, depth: int) -> None:
    """Learn from a finished node, and store it. `move` is NO_MOVE if none beat alpha."""
    bound = LOWER if score >= beta else UPPER if move == NO_MOVE else EXACT
    if bound == LOWER:
        histories.learn_from_cutoff(worker, node, move, depth)
    elif bound == UPPER:
        histories.learn_from_fail_low(worker, node, depth)
    if node.excluded == NO_MOVE and (node.ply > 0 or worker.all_root_moves):
        learn_correction(worker, node, move, score, depth, bound)
        store(worker, node, move, score, depth, bound)


@kernel
def search(worker: Worker, node: Node, alpha: int, beta: int, depth: int, expect_cut: bool) -> int:
    # 1. At the horizon, resolve the captures.
    if depth <= 0:
        return quiescence(worker, node, alpha, beta)
    arrive(worker, node, alpha, beta)
    is_root, params = node.ply == 0, worker.params

    # 2. Draws, and mate distance pruning: no line from here can beat a shorter mate.
    if not is_root:
        if ends_here(worker, node) or repetition_cuts_off(worker, node, beta):
            return draw_score(worker, node)
        alpha, beta = max(alpha, mated_in(node.ply)), min(beta, mate_in(node.ply + 1))
        if alpha >= beta:
            return alpha

    # 3. The hash table, the tablebases, then the static evaluation. A singular search has had them already.
    known = NO_SCORE
    if node.excluded == NO_MOVE:
        probe(worker, node)
        if is_root and worker.root_hint != NO_MOVE:
            node.hash_move = worker.root_hint
        elif not is_root and pruning.hash_cuts_off(worker, node, beta, depth):
            return node.hash_score
        if tablebase.may_probe(worker, node, depth):
            known = tablebase.known_score(worker, node)
            if tablebase.settles(worker, node, known, alpha, beta, depth):
                return known
        depth = prepare(worker, node, depth)

    if not is_root and pruning.may_prune_node(worker, node, beta):
        # 4. Reverse futility.
        if pruning.is_far_above(worker, node, beta, depth):
            return tempered(worker, node.estimate, beta)

        # 5. Razoring.
        if pruning.is_far_below(worker, node, alpha, depth):
            score = quiescence(worker, node, alpha, beta)
            if score <= alpha:
                return score

        # 6. Null move: if passing holds beta, a real move will too. Deep results are verified.
        if pruning.may_pass(worker, node, beta, depth):
            reduced = pruning.depth_after_pass(worker, node, beta, depth)
            score = -search(worker, play_null(worker, node), -beta, 1 - beta, reduced, not expect_cut)
            if score >= beta and depth >= params.null_move_verify_depth and worker.null_move_ply == 0:
                worker.null_move_ply = node.ply + max(reduced, 1)
                score = min(score, search(worker, node, alpha, beta, reduced, False))
                worker.null_move_ply = 0
            if score >= beta:
                return beta if is_win(score) else score

        # 7. ProbCut: a capture that beats beta by a margin in a shallow search will beat it in a deep one.
        bar = beta + params.probcut_margin
        if pruning.may_probcut(worker, node, bar, depth):
            start_picking(node, False)
            while True:
                move = next_move(worker, node)
                if move == NO_MOVE:
                    break
                if not wins_at_least(node.pos, move, bar - node.evaluation):
                    continue
                child = play(worker, node, move)
                score = -quiescence(worker, child, -bar, 1 - bar)
                if score >= bar:
                    score = -search(worker, child, -bar, 1 - bar, depth - params.probcut_reduction, not expect_cut)
                if score >= bar and not must_stop(worker):
                    store(worker, node, move, score, depth - params.probcut_reduction + 1, LOWER)
                    return score

    # 8. Internal iterative reduction.
    if depths.is_unexplored(worker, node, depth, expect_cut):
        depth -= 1

    # 9. Singular extension: search without the hash move. If nothing else comes close, it deserves
    # more depth. If something else beats beta too, the node will surely fail high (multi-cut).
    extension = 0
    if depths.may_be_singular(worker, node, depth):
        bar, is_pv = depths.singular_bar(worker, node, depth), node.is_pv
        node.excluded = node.hash_move
        score = search(worker, node, bar - 1, bar, (depth - 1) >> 1, expect_cut)
        node.excluded, node.is_pv = NO_MOVE, is_pv
        if score >= max(bar, beta) and not is_pv and not is_decisive(score):
            return score
        extension = depths.singular_extension(worker, node, bar - score, beta, expect_cut)

    # 10. The moves, likeliest first.
    best, best_move, number = -INFINITE, NO_MOVE, 0
    node.tried_count = 0
    map_threats(node)
    start_picking(node, True)
    while True:
        move = next_move(worker, node)
        if move == NO_MOVE:
            break
        if move == node.excluded or (is_root and not is_root_move(worker, move)):
            continue
        number += 1
        if is_noisy(node.pos, move):
            history = histories.capture_history(worker, node, move)
        else:
            history = histories.quiet_history(worker, node, move)

        # 11. Late move, history, futility and exchange pruning.
        if pruning.may_prune_moves(worker, node, best) and pruning.is_hopeless(
            worker, node, move, number, history, alpha, depth
        ):
            continue

        nodes_before = worker.nodes
        child = play(worker, node, move)
        next_depth = depth - 1 + (extension if move == node.hash_move else 0)
        if is_root:
            worker.root_move_number = number

        # 12. Later moves need only be shown worse: a null window, at reduced depth (LMR).
        # One that surprises is searched again at full depth.
        score = INFINITE
        if number > 1 or not node.is_pv:
            reduction = node.reduction = depths.late_move_reduction(worker, node, number, history, depth, expect_cut)
            score = -search(worker, child, -alpha - 1, -alpha, next_depth - reduction, reduction > 0 or not expect_cut)
            node.reduction = 0
            if score > alpha and reduction > 0:
                reduced, next_depth = (next_depth - reduction, depths.second_look(worker, score, best, next_depth))
                if next_depth > reduced:
                    score = -search(worker, child, -alpha - 1, -alpha, next_depth, not expect_cut)

        # 13. On the principal variation, a move that may be best gets the full window.
        if node.is_pv and score > alpha:
            score = -search(worker, child, -beta, -alpha, next_depth, False)
        if must_stop(worker):
            return DRAW

        # 14. Keep the best, and stop at a refutation.
        if is_root:
            note_root_result(worker, move, score, alpha, nodes_before)
        best = max(best, score)
        if score > alpha:
            alpha, best_move = score, move
            if node.is_pv or is_root:
                extend_pv(node, child, move)
            if score >= beta:
                break
        else:
            histories.remember_tried(node, move)

    # 15. Mate and stalemate.
    if number == 0:
        if node.excluded != NO_MOVE:
            return alpha
        return mated_in(node.ply) if node.pos.checkers else draw_score(worker, node)

    # 16. Update the histories and the hash table.
    best = tablebase.bounded_by(known, best)
    conclude(worker, node, best_move, best, beta, depth)
    return best


@inline
def search_from_root(worker: Worker, alpha: int, beta: int, depth: int) -> int:
    """The way to start a search, once the root node has its position."""
    root, worker.root_depth = node_at(worker, 0), depth
    accumulator.start(worker.eval_state, root.accumulator, root.pos)
    return search(worker, root, alpha, beta, depth, False)
