"""What the move model knows of a position and its moves."""

from chess_core.position import Position
from plywood_base.jit.records import Int16, Record

UNSEARCHED = -32_000
LARGEST_SCORE = 3000  # A mate is this.


class Choice(Record):
    """A legal move, with its scores for the mover, by ever deeper searches."""

    move: Int16
    static: Int16
    quiet: Int16  # After the captures.
    shallow: Int16  # After the reply too.
    deep: Int16  # Or UNSEARCHED.


class Situation(Record):
    pos: Position
    first: int  # Its choices' place among all.
    count: int
    played: int  # Which of them, where that is known.
    rating: int
    move_number: int
    # The opponent's last move and the mover's own before it, or NO_MOVE.
    last_move: int
    own_move: int
    was_capture: bool
