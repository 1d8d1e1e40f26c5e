"""Which positions a static evaluation can be expected to judge."""

import threading

import chess

from chess_core.bridge import encode_move, fill_position
from chess_core.exchange import wins_at_least
from chess_core.makemove import complete
from chess_core.movegen import NOISY, generate
from chess_core.moves import NO_MOVE, MoveList, is_promotion
from chess_core.position import Position, is_noisy
from plywood_base.jit.build import Build
from plywood_base.jit.decorators import entry, kernel
from plywood_base.jit.records import Record, allocate

QUIET_BUILD = Build("quiet filter", __name__)


class Candidate(Record):
    pos: Position
    captures: MoveList


@kernel
def winning_capture(pos: Position, captures: MoveList) -> int:
    """A capture or promotion that wins material at once, or NO_MOVE."""
    captures.length = 0
    generate(pos, captures, NOISY)
    for index in range(captures.length):
        if wins_at_least(pos, captures.moves[index], 1):
            return captures.moves[index]
    return NO_MOVE


@kernel
def is_quiet(pos: Position, best: int, captures: MoveList) -> bool:
    """No check, and no material to be won at once. Nor may the `best` move, if known, capture or promote."""
    if pos.checkers or (best != NO_MOVE and (is_noisy(pos, best) or is_promotion(best))):
        return False
    return winning_capture(pos, captures) == NO_MOVE


@entry
def judge(candidate: Candidate, best: int) -> bool:
    complete(candidate.pos)
    return is_quiet(candidate.pos, best, candidate.captures)


_local = threading.local()


def is_quiet_board(board: chess.Board, best: chess.Move | None) -> bool:
    if not hasattr(_local, "candidate"):
        QUIET_BUILD.load()
        _local.candidate = allocate(Candidate)
    fill_position(_local.candidate.pos, board)
    return judge(_local.candidate, encode_move(board, best) if best else NO_MOVE)
