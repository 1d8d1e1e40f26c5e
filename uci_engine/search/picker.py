"""Staged move picking: hand out the likeliest move first, and generate the rest only if need be."""

from chess_core.attacks import bishop_attacks, king_attacks, knight_attacks, pawn_attacks, rook_attacks
from chess_core.bitboards import contains
from chess_core.constants import BISHOP, KINDS, KNIGHT, MAX_MOVES, PAWN, QUEEN, ROOK
from chess_core.exchange import immediate_gain, piece_value, wins_at_least
from chess_core.legality import is_legal
from chess_core.movegen import NOISY, QUIET, generate
from chess_core.moves import NO_MOVE, origin_of, target_of
from chess_core.position import attacks_by, is_noisy, king_square, men_of, occupied
from plywood_base.jit.decorators import disjoint, inline, kernel
from plywood_base.jit.vectors import largest, loader
from uci_engine.search.history import capture_history, prefetch_continuations, quiet_history
from uci_engine.search.scores import quotient
from uci_engine.search.state import RANKS_AT_ONCE, Node, Picker, Worker
from uci_engine.search.table import prefetch_after

HASH_MOVE, GENERATE_NOISY, GOOD_NOISY, KILLER, GENERATE_QUIET, QUIETS, BAD_NOISY = range(7)
# A picker for noisy moves alone takes this shorter way.
ONLY_HASH_MOVE, ONLY_GENERATE, ONLY_NOISY = range(7, 10)
LOWEST_RANK = -(1 << 31)

load_ranks = loader(RANKS_AT_ONCE)


@kernel
def map_threats(node: Node) -> None:
    pos, them = node.pos, node.pos.side ^ 1
    attacked = pawn_attacks(them, men_of(pos, them, PAWN))
    node.in_danger[KNIGHT] = node.in_danger[BISHOP] = attacked
    attacked |= attacks_by(pos, them, KNIGHT) | attacks_by(pos, them, BISHOP)
    node.in_danger[ROOK] = attacked
    attacked |= attacks_by(pos, them, ROOK)
    node.in_danger[QUEEN] = attacked
    node.threatened = attacked | attacks_by(pos, them, QUEEN) | king_attacks(king_square(pos, them))


@inline
def start_picking(node: Node, with_quiets: bool) -> None:
    picker = node.picker
    picker.stage = HASH_MOVE if with_quiets else ONLY_HASH_MOVE
    picker.wants_quiets = True
    picker.first = node.hash_move
    picker.list.length = picker.next = picker.bad_count = picker.bad_next = 0


@inline
def set_rank(picker: Picker, index: int, rank: int) -> None:
    """The index rides in the low bits, so that the largest value also says where it stands."""
    picker.ranks[index] = rank * MAX_MOVES + index


@inline
def end_ranks(picker: Picker) -> None:
    """They are compared many at a time, so some beyond the last are read."""
    for extra in range(RANKS_AT_ONCE):
        picker.ranks[picker.list.length + extra] = LOWEST_RANK


@kernel
def add_noisy_moves(worker: Worker, node: Node) -> None:
    """Ranked by the victim, then by how such captures have fared."""
    picker = node.picker
    generate(node.pos, picker.list, NOISY)
    if picker.list.length > 1 and picker.stage == ONLY_GENERATE:  # One move needs no rank.
        map_threats(node)
    for index in range(picker.list.length):
        move = picker.list.moves[index]
        prefetch_after(worker, node, move)
        gain = immediate_gain(node.pos, move)
        set_rank(picker, index, gain * worker.params.victim_order + capture_history(worker, node, move))
    end_ranks(picker)


@disjoint
def rank_quiet_moves(picker: Picker, worker: Worker, node: Node) -> None:
    """Only the picker is written, and it is read by no other way. So what the moves share is loaded once."""
    pos, params = node.pos, worker.params
    for index in range(picker.next, picker.list.length):
        move = picker.list.moves[index]
        origin, target = origin_of(move), target_of(move)
        kind = pos.kind_on[origin]
        relief = int(contains(node.in_danger[kind], origin)) - int(contains(node.in_danger[kind], target))
        rank = quiet_history(worker, node, move) + relief * piece_value(kind) * params.danger_order
        set_rank(picker, index, rank + contains(worker.safe_checks[kind], target) * params.check_order)
    end_ranks(picker)


@kernel
def add_quiet_moves(worker: Worker, node: Node) -> None:
    """Ranked by history. Checks and escapes go up, and moves into danger go down."""
    picker, pos = node.picker, node.pos
    prefetch_continuations(worker, node)
    generate(pos, picker.list, QUIET, node.threatened)
    king = king_square(pos, pos.side ^ 1)
    diagonals, straights = bishop_attacks(king, occupied(pos)), rook_attacks(king, occupied(pos))
    checks = (0, knight_attacks(king), diagonals, straights, diagonals | straights, 0)
    for kind in range(KINDS):
        worker.safe_checks[kind] = checks[kind] & ~node.threatened
    rank_quiet_moves(picker, worker, node)


@inline
def best_rank(picker: Picker) -> int:
    best = LOWEST_RANK
    for start in range(picker.next, picker.list.length, RANKS_AT_ONCE):
        best = max(best, largest(load_ranks(picker.ranks, start)))
    return best


@inline
def take_best(picker: Picker) -> int:
    """One step of a selection sort: most nodes never need the rest in order."""
    first, best = picker.next, best_rank(picker)
    index = best & (MAX_MOVES - 1)
    move = picker.list.moves[index]
    # The first move fills the gap, and its rank gets its new index.
    picker.list.moves[index] = picker.list.moves[first]
    picker.ranks[index] = picker.ranks[first] - first + index
    picker.next += 1
    return move


@inline
def next_good_noisy(worker: Worker, node: Node) -> int:
    """Losing captures are set aside at the front of the list, which has been used up."""
    picker = node.picker
    while picker.next < picker.list.length:
        move = take_best(picker)
        if move != picker.first:
            allowance = quotient(capture_history(worker, node, move), worker.params.capture_history_per_centipawn)
            if wins_at_least(node.pos, move, -allowance):
                return move
            picker.list.moves[picker.bad_count] = move
            picker.bad_count += 1
    return NO_MOVE


@inline
def next_unplayed(picker: Picker, killer: int) -> int:
    while picker.next < picker.list.length:
        move = take_best(picker)
        if move != picker.first and move != killer:
            return move
    return NO_MOVE


@kernel
def next_noisy_move(worker: Worker, node: Node) -> int:
    picker = node.picker
    if picker.stage == ONLY_HASH_MOVE:
        picker.stage = ONLY_GENERATE
        if picker.first != NO_MOVE and is_noisy(node.pos, picker.first) and is_legal(node.pos, picker.first):
            return picker.first
    if picker.stage == ONLY_GENERATE:
        add_noisy_moves(worker, node)
        picker.stage = ONLY_NOISY
    return next_unplayed(picker, NO_MOVE)


@kernel
def next_move(worker: Worker, node: Node) -> int:
    """The next legal move, or NO_MOVE. Each stage falls through to the next when it has no more."""
    picker, pos = node.picker, node.pos
    if picker.stage >= ONLY_HASH_MOVE:
        return next_noisy_move(worker, node)
    if picker.stage == HASH_MOVE:
        picker.stage = GENERATE_NOISY
        if picker.first != NO_MOVE and is_legal(pos, picker.first):
            return picker.first
    if picker.stage == GENERATE_NOISY:
        add_noisy_moves(worker, node)
        picker.stage = GOOD_NOISY
    if picker.stage == GOOD_NOISY:
        move = next_good_noisy(worker, node)
        if move != NO_MOVE:
            return move
        picker.stage = KILLER
    if not picker.wants_quiets:
        picker.stage = BAD_NOISY
    if picker.stage == KILLER:
        picker.stage, picker.killer = GENERATE_QUIET, NO_MOVE
        killer = node.killer
        if killer != NO_MOVE and killer != picker.first and not is_noisy(pos, killer) and is_legal(pos, killer):
            picker.killer = killer
            return killer
    if picker.stage == GENERATE_QUIET:
        add_quiet_moves(worker, node)
        picker.stage = QUIETS
    if picker.stage == QUIETS:
        move = next_unplayed(picker, picker.killer)
        if move != NO_MOVE:
            prefetch_after(worker, node, move)
            return move
        picker.stage = BAD_NOISY
    if picker.bad_next < picker.bad_count:
        picker.bad_next += 1
        return picker.list.moves[picker.bad_next - 1]
    return NO_MOVE
