"""A search that asks only whether there is a mate in so many moves.

Each move of the attacker has a cost, which is low if it leaves the defender little choice. A line is followed only as
far as a budget pays for it, so forcing lines come first. A budget that pays for all lines proves that there is no mate.

What is remembered of a position must hold on every path to it. So a line may repeat itself here: the shortest mate
never does, and the answer is the same as under the rules. And an entry notes its fifty-move count.
"""

import math
from typing import Annotated

from chess_core.constants import FIFTY_MOVE_PLIES, KING, MAX_MOVES
from chess_core.draws import is_fifty_move_draw, is_insufficient_material
from chess_core.exchange import immediate_gain
from chess_core.movegen import legal_moves
from chess_core.moves import NO_MOVE, origin_of
from chess_core.position import gives_direct_check, may_give_check
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.records import Int8, Int16, Int32, Record, Table, constant
from uci_engine.search.history import step_of
from uci_engine.search.node import arrive, extend_pv, is_root_move, play
from uci_engine.search.picker import end_ranks, set_rank, take_best
from uci_engine.search.scores import MAX_PLY
from uci_engine.search.state import STEPS, Node, Worker, must_stop

NO_MATE = 0
ENTRIES = 1 << 20
UNLIMITED = 10_000  # As a budget.

# A check costs more with each doubling of the replies. So does a quiet move, and with each reply of the king.
CHECK_COST, QUIET_COST, FLIGHT_COST = 3, 4, 3
CHECK_GROWTH = constant([round(4 * math.log2(max(replies, 1))) for replies in range(MAX_MOVES + 1)])
QUIET_GROWTH = constant([int(math.log2(max(replies, 1))) for replies in range(MAX_MOVES + 1)])
LEAST_QUIET_COST = QUIET_COST // 2

HASH_RANK, CHECK_RANK, SUCCESS_RANK, KILLER_RANK, CENTIPAWN_RANK = 1 << 20, 3000, 1024, 300, 2
MEMORY_BITS = 4  # A step's rank follows about its last 16 tries.


class MateEntry(Record):
    key: int
    move: Int16
    length: Int8  # Of the mate that was found, in moves.
    failed_moves: Int8  # No mate within so many was found with this budget.
    failed_budget: Int16
    halfmove_clock: Int8


class MateMemory(Record):
    entries: Annotated[Table[MateEntry], ENTRIES]
    successes: Annotated[Table[Int32], STEPS]  # How often each step has mated, or has refuted.
    killers: Annotated[Table[Int16], MAX_PLY]
    cuts: int  # How often the budget has ended a line.


@inline
def entry_of(memory: MateMemory, node: Node) -> MateEntry:
    return memory.entries[node.pos.key & (ENTRIES - 1)]


@inline
def remember(memory: MateMemory, node: Node, length: int, moves: int, budget: int) -> None:
    entry = entry_of(memory, node)
    entry.key, entry.halfmove_clock = node.pos.key, node.pos.halfmove_clock
    entry.move, entry.length = node.move if length else NO_MOVE, length
    entry.failed_moves, entry.failed_budget = 0 if length else moves, budget


@inline
def is_in_time(halfmove_clock: int, moves: int) -> bool:
    """Whether a mate in so many moves comes before the fifty-move rule, even if nothing resets the count."""
    return halfmove_clock + 2 * moves - 1 <= FIFTY_MOVE_PLIES


@inline
def knows_mate(entry: MateEntry, node: Node, moves: int) -> bool:
    clock = node.pos.halfmove_clock
    return NO_MATE < entry.length <= moves and (clock <= entry.halfmove_clock or is_in_time(clock, entry.length))


@inline
def knows_failure(entry: MateEntry, node: Node, moves: int, budget: int) -> bool:
    if entry.failed_moves < moves or entry.failed_budget < budget:
        return False
    return node.pos.halfmove_clock >= entry.halfmove_clock or is_in_time(entry.halfmove_clock, moves)


@kernel
def rank_moves(memory: MateMemory, node: Node) -> None:
    """Those in the node's list, for either side."""
    picker, pos = node.picker, node.pos
    for index in range(picker.list.length):
        move = picker.list.moves[index]
        rank = memory.successes[step_of(pos, move)] + CENTIPAWN_RANK * immediate_gain(pos, move)
        rank += CHECK_RANK * gives_direct_check(pos, move)
        rank += KILLER_RANK * (move == memory.killers[node.ply]) + HASH_RANK * (move == node.hash_move)
        set_rank(picker, index, rank)
    end_ranks(picker)
    picker.next = 0


@inline
def learn(memory: MateMemory, node: Node, has_worked: bool) -> None:
    """From the move that the node has just tried."""
    memory.successes[node.step] += (SUCCESS_RANK * has_worked - memory.successes[node.step]) >> MEMORY_BITS
    if has_worked:
        memory.killers[node.ply] = node.move


@inline
def has_occurred_twice(worker: Worker, node: Node) -> bool:
    """In the game up to the root, which all lines share."""
    count = 0
    for back in range(node.pos.reversible_plies - node.ply + 1):
        count += worker.keys[worker.root_index - back] == node.pos.key
    return count >= 2


@kernel
def is_dead_end(worker: Worker, node: Node) -> bool:
    """Arrive at the node, and say whether the game is drawn there, or the search has to stop."""
    arrive(worker, node, 0, 1)
    node.hash_move = NO_MOVE
    pos = node.pos
    if node.ply == 0:
        return False
    if is_fifty_move_draw(pos, worker.scratch):
        return True
    return must_stop(worker) or is_insufficient_material(pos) or has_occurred_twice(worker, node)


@kernel
def cost_of(defender: Node, moves: int) -> int:
    """Of the move that led here. The last but one costs half, as only checks follow it."""
    replies = defender.picker.list
    if defender.pos.checkers:
        cost = CHECK_COST + CHECK_GROWTH[replies.length]
    else:
        cost = QUIET_COST + QUIET_GROWTH[replies.length]
        for index in range(replies.length):
            cost += FLIGHT_COST * (defender.pos.kind_on[origin_of(replies.moves[index])] == KING)
    return cost >> 1 if moves == 2 else cost


@inline
def next_try(worker: Worker, node: Node, only_checks: bool) -> int:
    picker = node.picker
    while picker.next < picker.list.length:
        move = take_best(picker)
        if (not only_checks or may_give_check(node.pos, move)) and (node.ply > 0 or is_root_move(worker, move)):
            return move
    return NO_MOVE


@kernel
def mate_length(worker: Worker, memory: MateMemory, node: Node, moves: int, budget: int, wants_line: bool) -> int:
    """The moves of a mate within `moves`, or NO_MATE. With `wants_line`, the node gets it as its PV."""
    if is_dead_end(worker, node):
        return NO_MATE
    entry = entry_of(memory, node)
    if entry.key == node.pos.key:
        node.hash_move = entry.move
        if knows_mate(entry, node, moves) and not wants_line:
            return entry.length
        if knows_failure(entry, node, moves, budget):
            memory.cuts += entry.failed_budget != UNLIMITED
            return NO_MATE

    cuts = memory.cuts
    only_checks = moves == 1 or budget < (LEAST_QUIET_COST if moves == 2 else QUIET_COST)
    memory.cuts += only_checks and moves > 1
    legal_moves(node.pos, node.picker.list)
    rank_moves(memory, node)
    while True:
        move = next_try(worker, node, only_checks)
        if move == NO_MOVE:
            break
        defender = play(worker, node, move)
        if is_dead_end(worker, defender):
            continue
        replies = legal_moves(defender.pos, defender.picker.list)
        length = int(replies == 0 and defender.pos.checkers != 0)

        if replies and moves > 1:
            left = budget - cost_of(defender, moves)
            if left < 0:
                memory.cuts += 1
                continue
            # Every reply must be mated. The one that lasts longest gives the length.
            rank_moves(memory, defender)
            length, toughest = 1, NO_MOVE
            while length != NO_MATE and defender.picker.next < replies:
                reply = take_best(defender.picker)
                rest = mate_length(worker, memory, play(worker, defender, reply), moves - 1, left, False)
                learn(memory, defender, rest == NO_MATE)
                if rest == NO_MATE:
                    length = NO_MATE
                elif rest >= length:
                    length, toughest = rest + 1, reply
            if length != NO_MATE and wants_line:
                after = play(worker, defender, toughest)
                mate_length(worker, memory, after, length - 1, UNLIMITED, True)
                extend_pv(defender, after, toughest)

        if must_stop(worker):
            return NO_MATE
        if length != NO_MATE:
            learn(memory, node, True)
            remember(memory, node, length, moves, budget)
            extend_pv(node, defender, move)
            return length
    if not must_stop(worker) and (node.ply > 0 or worker.all_root_moves):
        remember(memory, node, NO_MATE, moves, budget if memory.cuts > cuts else UNLIMITED)
    return NO_MATE
