"""Entry points that let tests call kernels. They have a build of their own, so they are compiled once."""

from pathlib import Path
from typing import Annotated

from chess_core import attacks
from chess_core.draws import is_draw
from chess_core.exchange import wins_at_least
from chess_core.legality import is_legal
from chess_core.makemove import complete, make_move
from chess_core.movegen import ALL_MOVES, NOISY, QUIET, generate
from chess_core.moves import MOVE_BITS, MoveList
from chess_core.position import Position, gives_direct_check
from eval.pairs.totals import NOBODY, PairSum, PairTable, note_move, refresh_pairs, settle_move
from plywood_base.jit.build import Build
from plywood_base.jit.decorators import entry
from plywood_base.jit.records import Int16, Record, Table
from uci_engine.syzygy.index import index_of
from uci_engine.syzygy.layout import LOST, WON, Prober, Subtable
from uci_engine.syzygy.probe import probe_result


class Probe(Record):
    pos: Position
    keys: Annotated[Table[int], 128]
    noisy: MoveList
    quiet: MoveList
    scratch: MoveList
    drawn: bool


@entry
def replay(probe: Probe, moves: Table[Int16]) -> None:
    complete(probe.pos)
    for index in range(len(moves)):
        probe.keys[index] = probe.pos.key
        make_move(probe.pos, moves[index])
    probe.noisy.length = probe.quiet.length = 0
    generate(probe.pos, probe.noisy, NOISY)
    generate(probe.pos, probe.quiet, QUIET)
    probe.drawn = is_draw(probe.pos, probe.keys, len(moves), 0, probe.scratch)


@entry
def list_moves_under(probe: Probe, threatened: int) -> int:
    probe.scratch.length = 0
    generate(probe.pos, probe.scratch, ALL_MOVES, threatened)
    return probe.scratch.length


@entry
def list_legal_codes(probe: Probe) -> int:
    count = 0
    for code in range(1 << MOVE_BITS):
        if is_legal(probe.pos, code):
            probe.scratch.moves[count] = code
            count += 1
    return count


@entry
def exchange_reaches(probe: Probe, move: int, threshold: int) -> bool:
    return wins_at_least(probe.pos, move, threshold)


@entry
def looks_like_check(probe: Probe, move: int) -> bool:
    return gives_direct_check(probe.pos, move)


@entry
def queen_attacks(square: int, occupied: int) -> int:
    return attacks.bishop_attacks(square, occupied) | attacks.rook_attacks(square, occupied)


class Step(Record):
    before: Position
    after: Position
    old: PairSum
    new: PairSum
    fresh: PairSum


@entry
def take_step(table: PairTable, step: Step, move: int) -> None:
    complete(step.before)
    refresh_pairs(table, step.before, step.old)
    step.after, step.new = step.before, step.old
    make_move(step.after, move)
    note_move(table, step.old, step.before, move, step.after, step.new)
    if step.new.mover != NOBODY:
        settle_move(table, step.new)
    refresh_pairs(table, step.after, step.fresh)


@entry
def result_of(prober: Prober, pos: Position) -> int:
    complete(pos)
    return probe_result(prober, pos, 0, LOST, WON)


@entry
def place_of(part: Subtable, pos: Position) -> int:
    return index_of(part, pos, False)


Build("probes", __name__, root=Path(__file__).parent).load()
