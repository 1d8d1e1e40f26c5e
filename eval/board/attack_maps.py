"""Who attacks what, and who leads: built once per evaluation and shared by the themes."""

from typing import Annotated

import chess

from chess_core.attacks import king_attacks, pawn_attacks
from chess_core.bitboards import ahead, beside, bit, east, forward, west
from chess_core.constants import KINDS, KING, KNIGHT, PAWN, SIDES, SQUARES
from chess_core.position import Position, king_square, men_of, occupied
from eval.board.balance import Balance
from plywood_base.jit.decorators import inline
from plywood_base.jit.records import Int8, Int16, Record, Table, constant, signed
from plywood_base.jit.vectors import loader, nonzero_lanes

KIND_LANES = 8  # The kinds, padded to whole vector registers.
BEHIND_OWN_PAWN, FACING_PAWN, IN_PAWNS_REACH, PAWN_DEFENDED, POST_BITS = range(5)


class Structure(Record):
    """What the pawns and kings say. It is small, since the search caches it."""

    cover: Annotated[Table[Int16], SIDES]  # The pattern of pawns in front of each king.
    foremost: Annotated[Table[Int8], SIDES]  # The rank of each side's foremost passed pawn.
    lopsided_files: Int8
    rammed: Int8


class AttackMaps(Record):
    balance: Balance
    structure: Structure
    passed: int  # The passed pawns of both sides.
    posts: Annotated[Table[int], SIDES, POST_BITS]  # For each bit of the axis POST, the squares that have it.
    by_kind: Annotated[Table[int], SIDES, KIND_LANES]
    once: Annotated[Table[int], SIDES]
    twice: Annotated[Table[int], SIDES]
    mobility_area: Annotated[Table[int], SIDES]
    king_ring: Annotated[Table[int], SIDES]
    # What each side's pieces do to the other king's ring.
    ring_attackers: Annotated[Table[int], SIDES]
    ring_attacks: Annotated[Table[int], SIDES, KINDS]
    by_square: Annotated[Table[int], SQUARES]  # What the piece on it attacks. Stale for any other square.


def _ring_around(king: int) -> int:
    """Nine squares, shifted inward for a king on the edge."""
    file, rank = (min(max(place, 1), 6) for place in (chess.square_file(king), chess.square_rank(king)))
    centre = chess.square(file, rank)
    return signed(chess.BB_KING_ATTACKS[centre] | chess.BB_SQUARES[centre])


KING_RINGS = constant([_ring_around(king) for king in chess.SQUARES])
load_kinds, load_posts = loader(KIND_LANES), loader(POST_BITS)


@inline
def note_attacks(maps: AttackMaps, side: int, attacks: int) -> None:
    maps.twice[side] |= maps.once[side] & attacks
    maps.once[side] |= attacks


@inline
def map_pawns(pos: Position, maps: AttackMaps, us: int) -> int:
    """Returns the side's passed pawns."""
    ours, theirs = men_of(pos, us, PAWN), men_of(pos, us ^ 1, PAWN)
    behind, facing = ahead(us ^ 1, ours), ahead(us ^ 1, theirs)
    maps.posts[us, BEHIND_OWN_PAWN], maps.posts[us, FACING_PAWN] = behind, facing
    maps.posts[us, IN_PAWNS_REACH], maps.posts[us, PAWN_DEFENDED] = beside(facing), pawn_attacks(us, ours)
    return ours & ~(behind | facing | beside(facing))


@inline
def post_of(maps: AttackMaps, us: int, square: int) -> int:
    """An index for the axis POST."""
    return nonzero_lanes(load_posts(maps.posts[us], 0) & bit(square))  # type: ignore[arg-type]  # One index gives a row.


@inline
def start_maps(pos: Position, maps: AttackMaps, us: int) -> None:
    """Enter pawns and king. The other pieces follow as their mobility is counted."""
    king, pawns = king_square(pos, us), men_of(pos, us, PAWN)
    advanced = forward(us, pawns)
    maps.by_kind[us, PAWN] = maps.once[us] = pawn_attacks(us, pawns)
    maps.twice[us] = east(advanced) & west(advanced)
    maps.by_kind[us, KING] = king_attacks(king)
    note_attacks(maps, us, king_attacks(king))
    for kind in range(KNIGHT, KING):
        maps.ring_attacks[us, kind] = 0
    stuck_pawns = pawns & forward(us ^ 1, occupied(pos))
    maps.mobility_area[us] = ~(stuck_pawns | bit(king) | pawn_attacks(us ^ 1, men_of(pos, us ^ 1, PAWN)))
    maps.king_ring[us] = KING_RINGS[king]
    maps.ring_attackers[us] = 0


@inline
def held_by(maps: AttackMaps, side: int) -> int:
    """Squares that a side defends with a pawn, or twice where the other side attacks at most once."""
    return maps.by_kind[side, PAWN] | maps.twice[side] & ~maps.twice[side ^ 1]


@inline
def king_flights(pos: Position, maps: AttackMaps, us: int) -> int:
    return maps.by_kind[us, KING] & ~pos.by_side[us] & ~maps.once[us ^ 1]


@inline
def kinds_on(maps: AttackMaps, side: int, square: int) -> int:
    """A bit for each kind of the side's men that attacks a square."""
    attacks = load_kinds(maps.by_kind[side], 0)  # type: ignore[arg-type]  # One index gives a row.
    return nonzero_lanes(attacks & bit(square))
