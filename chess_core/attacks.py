"""The squares that each piece attacks.

Sliders' are worked out by subtraction (hyperbola quintessence). Magic bitboards take fewer steps, but in a search
their tables miss the processor's cache.
"""

from collections.abc import Sequence

import chess

from chess_core.bitboards import FLIP_RANK, beside, bit, file_of, forward
from chess_core.constants import BISHOP, KNIGHT, QUEEN, ROOK, SQUARES
from plywood_base.jit.decorators import inline
from plywood_base.jit.intrinsics import reversed_bytes
from plywood_base.jit.records import Table, constant, signed

Steps = Sequence[tuple[int, int]]

# A step east and north. Each line is walked both ways.
LINE_STEPS = ((1, 1), (-1, 1), (0, 1), (1, 0))
DIAGONAL, ANTIDIAGONAL, FILE, RANK = range(len(LINE_STEPS))
KNIGHT_STEPS = ((1, 2), (2, 1), (2, -1), (1, -2))
INNER_FILES = 0b111111  # Men on the edge block nothing.


def _reach(square: int, steps: Steps, length: int = 7) -> int:
    file, rank = chess.square_file(square), chess.square_rank(square)
    places = [(file + n * east, rank + n * north) for east, north in steps for n in range(-length, length + 1) if n]
    return signed(sum(1 << chess.square(*place) for place in places if 0 <= min(place) <= max(place) < 8))


def _for_each_square(steps: Steps, length: int = 7) -> Table[int]:
    return constant([_reach(square, steps, length) for square in range(SQUARES)])


def _first_rank_attacks(file: int, blockers: int) -> int:
    return sum(1 << other for other in range(8) if other != file and not chess.between(file, other) & blockers)


KNIGHT_ATTACKS = _for_each_square(KNIGHT_STEPS, 1)
KING_ATTACKS = _for_each_square(LINE_STEPS, 1)
BISHOP_RAYS = _for_each_square(LINE_STEPS[:FILE])
ROOK_RAYS = _for_each_square(LINE_STEPS[FILE:])
LINES_THROUGH = constant([[_reach(square, [step]) for step in LINE_STEPS] for square in range(SQUARES)])
RANK_ATTACKS = constant(
    [[_first_rank_attacks(file, inner << 1) for file in range(8)] for inner in range(INNER_FILES + 1)], "int16"
)
BETWEEN = constant([[signed(chess.between(a, b)) for b in range(SQUARES)] for a in range(SQUARES)])
LINE = constant([[signed(chess.ray(a, b)) for b in range(SQUARES)] for a in range(SQUARES)])


# Every kernel that names a table gets its own copy, so each table is read in one place.
@inline
def knight_attacks(square: int) -> int:
    return KNIGHT_ATTACKS[square]


@inline
def king_attacks(square: int) -> int:
    return KING_ATTACKS[square]


@inline
def bishop_rays(square: int) -> int:
    """A bishop's attacks on an empty board."""
    return BISHOP_RAYS[square]


@inline
def rook_rays(square: int) -> int:
    return ROOK_RAYS[square]


@inline
def between(first: int, second: int) -> int:
    """The squares strictly between two that share a line, else none."""
    return BETWEEN[first, second]


@inline
def line(first: int, second: int) -> int:
    """The whole rank, file or diagonal through two squares, else none."""
    return LINE[first, second]


@inline
def attacks_along(direction: int, square: int, occupied: int) -> int:
    """Not for a rank. Subtracting the piece borrows from the first man above it, and so flips all squares up to him.

    On the board turned over it does the same for the first man below.
    """
    others = LINES_THROUGH[square, direction]
    blockers = occupied & others
    upward = blockers - bit(square)
    downward = reversed_bytes(reversed_bytes(blockers) - bit(square ^ FLIP_RANK))
    return (upward ^ downward) & others


@inline
def rank_attacks(square: int, occupied: int) -> int:
    a_file = square - file_of(square)
    return RANK_ATTACKS[occupied >> (a_file + 1) & INNER_FILES, file_of(square)] << a_file


@inline
def bishop_attacks(square: int, occupied: int) -> int:
    return attacks_along(DIAGONAL, square, occupied) | attacks_along(ANTIDIAGONAL, square, occupied)


@inline
def rook_attacks(square: int, occupied: int) -> int:
    return attacks_along(FILE, square, occupied) | rank_attacks(square, occupied)


@inline
def pawn_attacks(side: int, pawns: int) -> int:
    """The attacks of a whole set of pawns."""
    return beside(forward(side, pawns))


@inline
def piece_attacks(kind: int, square: int, occupied: int) -> int:
    """The attacks of any piece but a pawn."""
    if kind == KNIGHT:
        return knight_attacks(square)
    if kind == BISHOP:
        return bishop_attacks(square, occupied)
    if kind == ROOK:
        return rook_attacks(square, occupied)
    if kind == QUEEN:
        return bishop_attacks(square, occupied) | rook_attacks(square, occupied)
    return king_attacks(square)
