"""From a position to its place in a table.

The board is mirrored to bring the leading men to a standard place. They give the first digit. Each
later group of like men gives the rank of its squares among all choices of the squares that are left.
"""

import math

import chess

from chess_core.bitboards import (
    E_FILE,
    FIFTH_RANK,
    FLIP_FILE,
    FLIP_RANK,
    RANK_1,
    SECOND_RANK,
    bit,
    file_of,
    rank_of,
    square_at,
    without_lowest,
)
from chess_core.constants import PAWN, SQUARES
from chess_core.position import Position, men_of
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.intrinsics import highest_bit, lowest_bit, popcount
from plywood_base.jit.records import constant
from uci_engine.syzygy.layout import BLACK_BIT, MOST_MEN, Subtable

TRANSPOSED = SQUARES  # A mirror is what to XOR squares with, and this bit to swap files with ranks after that.
DIAGONAL = range(chess.A1, SQUARES, chess.B2)
BELOW_DIAGONAL = sum(1 << square for square in chess.SQUARES if square // 8 < square % 8)
# Where the first man of a pawnless table ends up: off the diagonal, or on it.
TRIANGLE = (chess.B1, chess.C1, chess.D1, chess.C2, chess.D2, chess.D3, *DIAGONAL[:4])
INNER, ON_DIAGONAL, BELOW = 6, 4, BELOW_DIAGONAL.bit_count()
# Three unique men are numbered by how many of them, in turn, are on the diagonal.
ONE_ON_DIAGONAL = INNER * 63 * 62
TWO_ON_DIAGONAL = ONE_ON_DIAGONAL + ON_DIAGONAL * BELOW * 62
ALL_ON_DIAGONAL = TWO_ON_DIAGONAL + ON_DIAGONAL * 7 * BELOW
TRIOS = ALL_ON_DIAGONAL + ON_DIAGONAL * 7 * 6
# Pawns' squares, from those that lead least readily: the centre's seventh rank, to a2.
PAWN_SQUARES = [
    chess.square(file, rank) for edge in (3, 2, 1, 0) for rank in range(6, 0, -1) for file in (7 - edge, edge)
]


def _king_pairs() -> list[tuple[int, int]]:
    pairs = [
        (first, second)
        for first in TRIANGLE
        for second in chess.SQUARES
        if chess.square_distance(first, second) > 1 and (first not in DIAGONAL or second // 8 <= second % 8)
    ]
    return sorted(pairs, key=lambda pair: pair[0] in DIAGONAL and pair[1] in DIAGONAL)


def pawn_choices(leader: int, followers: int) -> int:
    return math.comb(PAWN_SQUARES.index(leader), followers)


KING_PAIRS = {pair: number for number, pair in enumerate(_king_pairs())}
KING_PAIR_NUMBERS = constant([[KING_PAIRS.get((a, b), 0) for b in chess.SQUARES] for a in range(chess.E4)], "int16")
TRIANGLE_NUMBERS = constant([TRIANGLE.index(square) if square in TRIANGLE else 0 for square in chess.SQUARES])
PAWN_NUMBERS = constant([PAWN_SQUARES.index(square) if square in PAWN_SQUARES else 0 for square in chess.SQUARES])
BINOMIALS = constant([[math.comb(count, chosen) for chosen in range(MOST_MEN)] for count in range(SQUARES)])


@inline
def binomial(count: int, chosen: int) -> int:
    return BINOMIALS[count, chosen]


@inline
def mirrored(square: int, mirror: int) -> int:
    square ^= mirror & (TRANSPOSED - 1)
    return square_at(rank_of(square), file_of(square)) if mirror & TRANSPOSED else square


@inline
def place_among(squares: int, square: int) -> int:
    return popcount(squares & (bit(square) - 1))


@inline
def height(square: int) -> int:
    """Above the long diagonal."""
    return rank_of(square) - file_of(square)


@inline
def men_coded(pos: Position, code: int, flipped: bool) -> int:
    return men_of(pos, (code // BLACK_BIT) ^ flipped, code % BLACK_BIT - 1)


@kernel
def mirrored_set(squares: int, mirror: int) -> int:
    found = 0
    while squares:
        found |= bit(mirrored(lowest_bit(squares), mirror))
        squares = without_lowest(squares)
    return found


@kernel
def choice_number(chosen: int, available: int) -> int:
    """The rank of a subset in the combinatorial number system."""
    number = count = 0
    while chosen:
        count += 1
        number += binomial(place_among(available, lowest_bit(chosen)), count)
        chosen = without_lowest(chosen)
    return number


@kernel
def pawn_numbers(pawns: int, mirror: int) -> tuple[int, int]:
    """The set of their numbers, and the square of the one that leads."""
    numbers = leader = 0
    while pawns:
        square = lowest_bit(pawns) ^ mirror
        leader = square if bit(PAWN_NUMBERS[square]) > numbers else leader
        numbers |= bit(PAWN_NUMBERS[square])
        pawns = without_lowest(pawns)
    return numbers, leader


@inline
def leading_pawns(pawns: int, mirror: int) -> tuple[int, int]:
    """Their digit, and the mirror."""
    mirror ^= FLIP_FILE if file_of(pawn_numbers(pawns, mirror)[1]) >= E_FILE else 0
    numbers, leader = pawn_numbers(pawns, mirror)
    followers = numbers ^ bit(highest_bit(numbers))
    digit = choice_number(followers, -1)
    for steps_back in range(1, rank_of(leader) - SECOND_RANK + 1):
        digit += binomial(highest_bit(numbers) + 2 * steps_back, popcount(followers))
    return digit, mirror


@inline
def trio_number(first: int, second: int, third: int) -> int:
    second_skips, third_skips = int(second > first), int(third > first) + int(third > second)
    if height(first):
        return (TRIANGLE_NUMBERS[first] * 63 + second - second_skips) * 62 + third - third_skips
    if height(second):
        return (
            ONE_ON_DIAGONAL + (rank_of(first) * BELOW + place_among(BELOW_DIAGONAL, second)) * 62 + third - third_skips
        )
    both = rank_of(first) * 7 + rank_of(second) - second_skips
    if height(third):
        return TWO_ON_DIAGONAL + both * BELOW + place_among(BELOW_DIAGONAL, third)
    return ALL_ON_DIAGONAL + both * 6 + rank_of(third) - third_skips


@inline
def leading_pieces(subtable: Subtable, pos: Position, flipped: bool) -> tuple[int, int]:
    """The digit of three unique men, or failing those of the kings, and the mirror."""
    count = subtable.group_sizes[0]
    first = lowest_bit(men_coded(pos, subtable.men[0], flipped))
    second = lowest_bit(men_coded(pos, subtable.men[1], flipped))
    third = lowest_bit(men_coded(pos, subtable.men[count - 1], flipped))
    mirror = FLIP_FILE * (file_of(first) >= E_FILE) | FLIP_RANK * (rank_of(first) >= FIFTH_RANK)
    mirror |= TRANSPOSED * ((height(first ^ mirror) or height(second ^ mirror) or height(third ^ mirror)) > 0)
    first, second, third = mirrored(first, mirror), mirrored(second, mirror), mirrored(third, mirror)
    return KING_PAIR_NUMBERS[first, second] if third == second else trio_number(first, second, third), mirror


@kernel
def index_of(subtable: Subtable, pos: Position, flipped: bool) -> int:
    if pos.by_kind[PAWN]:
        digit, mirror = leading_pawns(men_coded(pos, subtable.men[0], flipped), FLIP_RANK * flipped)
    else:
        digit, mirror = leading_pieces(subtable, pos, flipped)
    index, free, placed = digit * subtable.factors[0], -1, subtable.group_sizes[0]
    for man in range(placed):
        free &= ~mirrored_set(men_coded(pos, subtable.men[man], flipped), mirror)
    for group in range(1, subtable.group_count):
        men = men_coded(pos, subtable.men[placed], flipped)
        squares = mirrored_set(men, mirror)
        available = free & ~RANK_1 if men & pos.by_kind[PAWN] else free
        index += subtable.factors[group] * choice_number(squares, available)
        free &= ~squares
        placed += subtable.group_sizes[group]
    return index
