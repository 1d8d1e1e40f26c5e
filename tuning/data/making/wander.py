"""Short noisy games inside the compiled engine, and the quiet positions on their way and just off it."""

from chess_core.draws import is_draw, is_insufficient_material
from chess_core.exchange import wins_at_least
from chess_core.makemove import make_move
from chess_core.movegen import legal_moves
from chess_core.moves import NO_MOVE, MoveList
from chess_core.position import Position, attackers, king_square, occupied
from plywood_base.jit.decorators import entry, inline, kernel
from plywood_base.jit.intrinsics import multiply_high, popcount
from plywood_base.jit.records import Record, Table
from tuning.data.quiet import is_quiet, winning_capture
from tuning.data.sample_record import Sample, pack, unpack
from uci_engine.search.alphabeta import search_from_root
from uci_engine.search.scores import INFINITE
from uci_engine.search.state import Worker, must_stop, node_at

DEPTH, MOST_NODES = 2, 20_000
LARGEST_SCORE, LONGEST_SHUFFLE = 900, 24
# Chances, in per cent. Only the side that can afford it errs, so that games last into the ending.
KEEP_CHANCE, ERROR_CHANCE, LEADERS_ERROR_CHANCE = 85, 12, 30
BEHIND, AHEAD = -100, 300
DETOUR_PLIES = 4
# Knuth's 64-bit linear congruential generator.
MULTIPLIER, INCREMENT = 6364136223846793005, 1442695040888963407


class RandomState(Record):
    state: int


class WalkLimits(Record):
    plies: int  # From each start.
    detours: int  # From each level position.
    fewest_men: int
    most_men: int
    hopeless_score: int


@inline
def random_below(rng: RandomState, sides: int) -> int:
    rng.state = rng.state * MULTIPLIER + INCREMENT
    return multiply_high(rng.state, sides)


@inline
def any_move(rng: RandomState, moves: MoveList) -> int:
    return moves.moves[random_below(rng, moves.length)]


@kernel
def plausible_move(rng: RandomState, pos: Position, moves: MoveList) -> int:
    """A random one, with a second try if the first gives material away."""
    move = any_move(rng, moves)
    return move if wins_at_least(pos, move, 0) else any_move(rng, moves)


@inline
def choose_move(rng: RandomState, pos: Position, moves: MoveList, best: int, score: int) -> int:
    """The random moves keep the games apart."""
    if score > AHEAD:
        return any_move(rng, moves) if random_below(rng, 100) < LEADERS_ERROR_CHANCE else best
    return plausible_move(rng, pos, moves) if score > BEHIND and random_below(rng, 100) < ERROR_CHANCE else best


@inline
def keep(pos: Position, start: Sample, out: Table[Sample], count: int) -> int:
    pack(pos, out[count])
    out[count].game = start.game
    return count + 1


@kernel
def detour(worker: Worker, rng: RandomState, start: Sample, out: Table[Sample], count: int) -> int:
    """A few careless plies off the root. They show the fit what a search meets, and need no search themselves."""
    aside = node_at(worker, 1)
    aside.pos = node_at(worker, 0).pos
    pos, moves = aside.pos, aside.picker.list
    move = plausible_move(rng, pos, worker.root_moves)
    for _ in range(DETOUR_PLIES):
        make_move(pos, move)
        if count == len(out) or legal_moves(pos, moves) == 0 or is_insufficient_material(pos):
            break
        move = winning_capture(pos, worker.scratch)
        if move == NO_MOVE:
            move = plausible_move(rng, pos, moves)
            count = count if pos.checkers else keep(pos, start, out, count)
    return count


@kernel
def walk(worker: Worker, rng: RandomState, start: Sample, limits: WalkLimits, out: Table[Sample], count: int) -> int:
    """Play on from `start`, append positions at `count`, and return the new count."""
    root = node_at(worker, 0)
    pos = root.pos
    unpack(start, pos)
    if attackers(pos, pos.side, king_square(pos, pos.side ^ 1), occupied(pos)):
        return count
    worker.root_index, best, score = 0, NO_MOVE, 0
    for _ in range(limits.plies):
        if count == len(out) or pos.halfmove_clock > LONGEST_SHUFFLE or legal_moves(pos, worker.root_moves) == 0:
            break
        men = popcount(occupied(pos))
        if men < limits.fewest_men or is_draw(pos, worker.keys, worker.root_index, 0, worker.scratch):
            break
        reply = NO_MOVE
        if best == NO_MOVE:
            worker.nodes = 0
            score = search_from_root(worker, -INFINITE, INFINITE, DEPTH)
            if must_stop(worker) or abs(score) > limits.hopeless_score:
                break
            best, reply = root.pv[0], root.pv[1] if root.pv_length > 1 else NO_MOVE
        is_usable = men <= limits.most_men and abs(score) <= LARGEST_SCORE and is_quiet(pos, best, worker.scratch)
        if is_usable and random_below(rng, 100) < KEEP_CHANCE:
            count = keep(pos, start, out, count)
        if men <= limits.most_men and abs(score) <= AHEAD:  # Games are decided here, so the fit gets more of these.
            for _ in range(limits.detours):
                count = detour(worker, rng, start, out, count)
        move = choose_move(rng, pos, worker.root_moves, best, score)
        worker.keys[worker.root_index] = pos.key
        make_move(pos, move)
        # One search serves for two plies, as long as its line is followed.
        best, score = reply if move == best else NO_MOVE, -score
        worker.root_index = worker.root_index + 1 if pos.reversible_plies else 0
    return count


@entry
def wander(worker: Worker, rng: RandomState, starts: Table[Sample], limits: WalkLimits, out: Table[Sample]) -> int:
    """Walk from each start in turn until `out` is full, and return how much of it is."""
    worker.node_limit, worker.root_hint, worker.all_root_moves = MOST_NODES, NO_MOVE, True
    count = 0
    for index in range(len(starts)):
        if count < len(out):
            count = walk(worker, rng, starts[index], limits, out, count)
    return count
