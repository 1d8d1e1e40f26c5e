"""All that the search knows of the evaluation: an accumulator for each node, and a state for each thread."""

from chess_core.position import Position, has_bare_king
from eval.board.attack_maps import AttackMaps
from eval.board.caches import material_slot, pawn_slot
from eval.board.sinks import WeightSum, empty
from eval.evaluate import blended_score, collect_features, pawn_king_key
from eval.network.layers import network_score, toward_zero
from eval.network.layout import NetworkState
from eval.pairs.totals import NOBODY, PairSum, note_move, pair_table_at, refresh_pairs, settle_move
from eval.terms import CENTIPAWNS_PER_LOGIT
from plywood_base.jit.decorators import inline
from plywood_base.jit.intrinsics import address_of, prefetch
from plywood_base.jit.records import Record

MAX_EVALUATION = 20_000  # Static scores stay below the mate range.
NETWORK_UNITS_PER_LOGIT = 540


class EvalState(Record):
    """A thread's caches and scratch space. `PackedWeights.install` readies it."""

    sink: WeightSum
    network: NetworkState
    maps: AttackMaps


class Accumulator(Record):
    """What a node inherits from its parent. A null move leaves it as it is."""

    pairs: PairSum


@inline
def start(state: EvalState, accumulator: Accumulator, pos: Position) -> None:
    accumulator.pairs.total, accumulator.pairs.mover = 0, NOBODY
    if state.sink.pair_table:
        refresh_pairs(pair_table_at(state.sink.pair_table), pos, accumulator.pairs)


@inline
def settle(state: EvalState, accumulator: Accumulator) -> None:
    """Only when the total is needed: for a node that the hash table answers, it never is."""
    if accumulator.pairs.mover != NOBODY:
        settle_move(pair_table_at(state.sink.pair_table), accumulator.pairs)


@inline
def after_move(
    state: EvalState, old: Accumulator, before: Position, move: int, new: Accumulator, after: Position
) -> None:
    """Call it as soon as the move is played, so that memory has time to answer."""
    prefetch(address_of(state.sink.pawn_cache, pawn_slot(pawn_king_key(after))))
    prefetch(address_of(state.sink.material_cache, material_slot(after.material_key)))
    settle(state, old)
    new.pairs = old.pairs
    if state.sink.pair_table and not state.network.address:
        note_move(pair_table_at(state.sink.pair_table), old.pairs, before, move, after, new.pairs)


@inline
def within_limits(centipawns: int) -> int:
    return min(max(centipawns, -MAX_EVALUATION), MAX_EVALUATION)


@inline
def linear_score(state: EvalState, accumulator: Accumulator, pos: Position) -> int:
    empty(state.sink)
    is_contested = collect_features(state.sink, pos, state.maps)
    settle(state, accumulator)  # Last, when its cells have come.
    pair_total = accumulator.pairs.total * is_contested
    return within_limits(blended_score(state.sink, pos, state.maps.balance, pair_total))


@inline
def is_for_network(state: EvalState, pos: Position) -> bool:
    """Against a bare king it knows that it is winning, but not how to mate."""
    return state.network.address != 0 and not has_bare_king(pos)


@inline
def scaled_network_score(state: EvalState, pos: Position) -> int:
    units = network_score(state.network, pos)
    return within_limits(toward_zero(units * CENTIPAWNS_PER_LOGIT, NETWORK_UNITS_PER_LOGIT))


@inline
def score(state: EvalState, accumulator: Accumulator, pos: Position) -> int:
    """Centipawns for the side to move."""
    if is_for_network(state, pos):
        return scaled_network_score(state, pos)
    if state.network.address:  # Then the accumulator has not followed the moves.
        start(state, accumulator, pos)
    return linear_score(state, accumulator, pos)
