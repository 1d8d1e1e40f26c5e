"""The cells of a node and of a move. The search sums their weights, and a trial logs them."""

from chess_core.bitboards import contains
from chess_core.constants import KING, PAWN
from chess_core.exchange import immediate_gain
from chess_core.moves import NO_MOVE, origin_of, target_of
from chess_core.position import captured_kind, gives_direct_check, is_noisy, occupied
from eval import accumulator
from eval.accumulator import Prospects
from plywood_base.jit.decorators import inline
from plywood_base.jit.intrinsics import popcount
from plywood_base.jit.records import constant
from uci_engine.search.bets import tables
from uci_engine.search.bets.grades import depth_grade, history_grade, number_grade, score_grade
from uci_engine.search.bets.survey import arrival_of, departure_of, survey_squares
from uci_engine.search.bets.tables import COARSE, MEDIUM, THREATENS
from uci_engine.search.history import capture_history, quiet_history
from uci_engine.search.scores import NO_SCORE
from uci_engine.search.state import BAD_NOISY, Node, Worker, ancestor

Cells = tuple[int, ...]

NEARLY_DEEP_ENOUGH = 2  # Plies.
MOST_PIECE_PAIRS = tables.PIECES.shape[-1] - 1
RISK_ROWS = constant([0, 1, 1, 1, 2, 2, 2, 0], "int8")  # For each row of the axis DEPTH.


@inline
def size_up(node: Node, alpha: int, depth: int, expect_cut: bool) -> None:
    """Note what the other functions here need of the search's arguments."""
    stakes = node.stakes
    stakes.depth_row = tables.CHECKED if node.pos.checkers else depth_grade(depth)
    stakes.lead = 0 if node.pos.checkers else node.evaluation - alpha
    stakes.expects_cut = expect_cut
    usual_type = tables.PV_NODE if node.is_pv else tables.CUT_NODE if expect_cut else tables.ALL_NODE
    stakes.node_type = usual_type if node.excluded == NO_MOVE else tables.SINGULAR_TEST


@inline
def node_cells(worker: Worker, node: Node, alpha: int, depth: int) -> Cells:
    pos, stakes, parent = node.pos, node.stakes, ancestor(worker, node, 1)
    surplus = score_grade(stakes.lead + node.estimate - node.evaluation)
    hash_move = 0 if node.hash_move == NO_MOVE else 1 + is_noisy(pos, node.hash_move)
    is_deep = node.hash_depth >= depth - NEARLY_DEEP_ENOUGH
    earlier = ancestor(worker, node, 2).evaluation
    has_trend = (earlier != NO_SCORE) & (pos.checkers == 0)
    pieces = popcount(occupied(pos) & ~(pos.by_kind[PAWN] | pos.by_kind[KING]))
    return (
        tables.ESTIMATE[stakes.depth_row, surplus],
        tables.EVALUATION[score_grade(stakes.lead) >> MEDIUM],
        tables.TYPE[stakes.depth_row, stakes.node_type, node.was_pv],
        tables.PARENT[parent.is_quiet, parent.promise],
        tables.HASH[hash_move, node.hash_bound, node.hash_score > alpha, is_deep],
        tables.CORRECTION[score_grade(node.correction) >> MEDIUM],
        tables.TREND[has_trend, score_grade((node.evaluation - earlier) * has_trend) >> MEDIUM],
        tables.STANDING[surplus >> COARSE, score_grade(alpha) >> COARSE],
        tables.PIECES[surplus >> COARSE, min(pieces >> 1, MOST_PIECE_PAIRS)],
    )


@inline
def number_cells(node: Node, move: int, number: int) -> Cells:
    """A bad capture is numbered among its like, since the quiet moves before it may have been skipped."""
    move_type = tables.GOOD_CAPTURE if is_noisy(node.pos, move) else tables.QUIET_MOVE
    if node.picker.stage == BAD_NOISY:
        move_type, number = tables.BAD_CAPTURE, node.picker.bad_next
    return (
        tables.NUMBER_BY_TYPE[move_type, node.stakes.node_type, number_grade(number)],
        tables.NUMBER_BY_DEPTH[node.stakes.depth_row, number_grade(number)],
    )


@inline
def survey_quiet_moves(worker: Worker, node: Node) -> Prospects:
    """Ready for `quiet_cells`, until another node calls it."""
    survey_squares(worker.survey, node.pos, node.threats)
    return accumulator.look_ahead(worker.eval_state, node.pos)


@inline
def quiet_cells(worker: Worker, node: Node, prospects: Prospects, move: int) -> Cells:
    survey, stakes, origin = worker.survey, node.stakes, origin_of(move)
    kind = node.pos.kind_on[origin]
    gain = accumulator.gain(worker.eval_state, prospects, node.pos, move)
    arrival = arrival_of(survey, kind, target_of(move))
    left_hanging = survey.left_hanging[int(contains(survey.dearest, origin))]
    return (
        tables.QUIET_HOPE[stakes.depth_row, arrival >> THREATENS, score_grade(stakes.lead + gain)],
        tables.QUIET_HISTORY[history_grade(quiet_history(worker, node, move))],
        tables.QUIET_KILLER[stakes.depth_row, move == node.killer],
        tables.QUIET_ARRIVAL[kind, arrival],
        tables.QUIET_DEPARTURE[kind, departure_of(survey, origin)],
        tables.QUIET_RISK[RISK_ROWS[stakes.depth_row], left_hanging, arrival],
    )


@inline
def noisy_cells(worker: Worker, node: Node, move: int) -> Cells:
    pos, target, is_bad = node.pos, target_of(move), node.picker.stage == BAD_NOISY
    hope = score_grade(node.stakes.lead + immediate_gain(pos, move)) >> MEDIUM
    retakes = target == target_of(ancestor(worker, node, 1).move)
    return (
        tables.NOISY_HOPE[node.stakes.depth_row, is_bad, hope],
        tables.NOISY_MEN[is_bad, pos.kind_on[origin_of(move)], captured_kind(pos, move)],
        tables.NOISY_KIND[is_bad, contains(node.threats.once, target), gives_direct_check(pos, move), retakes],
        tables.NOISY_HISTORY[history_grade(capture_history(worker, node, move))],
    )
