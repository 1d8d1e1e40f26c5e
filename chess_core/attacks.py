"""The squares that each piece attacks.

A slider's are looked up line by line (kindergarten bitboards), in a table of 8 KB. Magic bitboards take fewer steps,
but in a search their tables miss the processor's cache.
"""

from collections.abc import Sequence

import chess

from chess_core.bitboards import FILE_A, beside, file_of, forward, rank_of
from chess_core.constants import BISHOP, KNIGHT, QUEEN, ROOK, SQUARES
from plywood_base.jit.decorators import inline
from plywood_base.jit.intrinsics import shift_right
from plywood_base.jit.records import Table, constant, signed

Steps = Sequence[tuple[int, int]]

# A step east and north. Each line is walked both ways.
LINE_STEPS = ((1, 1), (-1, 1), (0, 1), (1, 0))
DIAGONAL, ANTIDIAGONAL, FILE, RANK = range(len(LINE_STEPS))
KNIGHT_STEPS = ((1, 2), (2, 1), (2, -1), (1, -2))

# A product gathers the men on a line's six inner squares in its top bits. Men on the edge block nothing.
INNER_BITS = 6
GATHER_BY_FILE = FILE_A << 1  # For a line that has at most one square on each file.
GATHER_A_FILE = sum(1 << (SQUARES - INNER_BITS + place - chess.square(0, place + 1)) for place in range(INNER_BITS))


def _reach(square: int, steps: Steps, length: int = 7) -> int:
    file, rank = chess.square_file(square), chess.square_rank(square)
    places = [(file + n * east, rank + n * north) for east, north in steps for n in range(-length, length + 1) if n]
    return signed(sum(1 << chess.square(*place) for place in places if 0 <= min(place) <= max(place) < 8))


def _for_each_square(steps: Steps, length: int = 7) -> Table[int]:
    return constant([_reach(square, steps, length) for square in range(SQUARES)])


def _slide(stripes: Sequence[int], place: int, inner_men: int) -> int:
    """Of the eight files or ranks that a line crosses, those that a slider sees from its place on the line."""
    blockers = inner_men << 1
    return signed(sum(stripe for other, stripe in enumerate(stripes) if not chess.between(place, other) & blockers))


def _slides(stripes: Sequence[int]) -> list[list[int]]:
    return [[_slide(stripes, place, men) for men in range(1 << INNER_BITS)] for place in range(len(stripes))]


KNIGHT_ATTACKS = _for_each_square(KNIGHT_STEPS, 1)
KING_ATTACKS = _for_each_square(LINE_STEPS, 1)
BISHOP_RAYS = _for_each_square(LINE_STEPS[:FILE])
ROOK_RAYS = _for_each_square(LINE_STEPS[FILE:])
LINES_THROUGH = constant([[_reach(square, [step]) for step in LINE_STEPS] for square in range(SQUARES)])
SLIDES = constant([_slides(chess.BB_FILES), _slides(chess.BB_RANKS)])
PAWN_ATTACKS = constant([list(map(signed, chess.BB_PAWN_ATTACKS[colour])) for colour in (chess.WHITE, chess.BLACK)])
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
    squares, is_file = LINES_THROUGH[square, direction], direction == FILE
    gather = GATHER_A_FILE >> file_of(square) if is_file else GATHER_BY_FILE
    inner_men = shift_right((occupied & squares) * gather, SQUARES - INNER_BITS)
    place = rank_of(square) if is_file else file_of(square)
    return SLIDES[int(is_file), place, inner_men] & squares


@inline
def bishop_attacks(square: int, occupied: int) -> int:
    return attacks_along(DIAGONAL, square, occupied) | attacks_along(ANTIDIAGONAL, square, occupied)


@inline
def rook_attacks(square: int, occupied: int) -> int:
    return attacks_along(FILE, square, occupied) | attacks_along(RANK, square, occupied)


@inline
def pawn_attacks_from(side: int, square: int) -> int:
    return PAWN_ATTACKS[side, square]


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
