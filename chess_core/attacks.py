"""The squares that each piece attacks. Sliders use magic bitboards."""

from collections.abc import Sequence

import chess
import numpy as np
from numpy.typing import NDArray

from chess_core.bitboards import beside, forward
from chess_core.constants import BISHOP, KNIGHT, QUEEN, ROOK, SQUARES
from chess_core.magics import BISHOP_MAGICS, ROOK_MAGICS
from plywood_base.jit.decorators import inline
from plywood_base.jit.intrinsics import shift_right
from plywood_base.jit.records import Table, constant, signed

Steps = Sequence[tuple[int, int]]

BISHOP_STEPS = ((1, 1), (1, -1), (-1, 1), (-1, -1))
ROOK_STEPS = ((1, 0), (-1, 0), (0, 1), (0, -1))
KNIGHT_STEPS = ((1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2))

# The columns of a slider's magic table.
MASK, MAGIC, SHIFT, OFFSET = range(4)


def _ray(square: int, step: tuple[int, int]) -> list[int]:
    """The squares in one direction, nearest first, as single bits."""
    places = ((square % 8 + n * step[0], square // 8 + n * step[1]) for n in range(1, 8))
    return [1 << chess.square(file, rank) for file, rank in places if 0 <= file < 8 and 0 <= rank < 8]


def _reach(steps: Steps, length: int) -> Table[int]:
    squares = range(SQUARES)
    return constant([signed(sum(sum(_ray(square, step)[:length]) for step in steps)) for square in squares])


def _slider_attacks(rays: list[list[int]]) -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
    """Every arrangement of blockers on the rays, and the attacks that it leaves."""
    blockers, attacks = np.zeros(1, np.uint64), np.zeros(1, np.uint64)
    for ray in filter(None, rays):
        # From the far end inward: each square is either empty, or hides all behind it.
        on_ray, seen = [0], [ray[-1]]
        for square in reversed(ray[:-1]):
            seen = [square | rest for rest in seen] + [square] * len(seen)
            on_ray += [square | rest for rest in on_ray]
        blockers = np.bitwise_or.outer(blockers, np.array(on_ray, np.uint64)).ravel()
        attacks = np.bitwise_or.outer(attacks, np.array(seen, np.uint64)).ravel()
    return blockers, attacks


def _magic_tables(steps: Steps, magics: Sequence[int]) -> tuple[Table[int], Table[int]]:
    rows, tables, offset = [], [], 0
    for square, magic in enumerate(magics):
        blockers, attacks = _slider_attacks([_ray(square, step) for step in steps])
        mask = int(blockers[-1])
        shift = 64 - mask.bit_count()
        table = np.zeros_like(attacks)
        table[(blockers * np.uint64(magic)) >> np.uint64(shift)] = attacks
        rows.append((signed(mask), signed(magic), shift, offset))
        tables.append(table)
        offset += len(table)
    return constant(rows), constant(np.concatenate(tables).view(np.int64))


KNIGHT_ATTACKS = _reach(KNIGHT_STEPS, 1)
KING_ATTACKS = _reach(BISHOP_STEPS + ROOK_STEPS, 1)
BISHOP_RAYS = _reach(BISHOP_STEPS, 7)
ROOK_RAYS = _reach(ROOK_STEPS, 7)
BISHOP_KEYS, BISHOP_ATTACKS = _magic_tables(BISHOP_STEPS, BISHOP_MAGICS)
ROOK_KEYS, ROOK_ATTACKS = _magic_tables(ROOK_STEPS, ROOK_MAGICS)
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
def magic_index(keys: Table[int], square: int, occupied: int) -> int:
    hashed = (occupied & keys[square, MASK]) * keys[square, MAGIC]
    return keys[square, OFFSET] + shift_right(hashed, keys[square, SHIFT])


@inline
def bishop_attacks(square: int, occupied: int) -> int:
    return BISHOP_ATTACKS[magic_index(BISHOP_KEYS, square, occupied)]


@inline
def rook_attacks(square: int, occupied: int) -> int:
    return ROOK_ATTACKS[magic_index(ROOK_KEYS, square, occupied)]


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
