"""Legal move generation. Each helper appends at `count` and returns the new count."""

from chess_core.attacks import bishop_attacks, king_attacks, knight_attacks, line, pawn_attacks_from, rook_attacks
from chess_core.bitboards import (
    LAST_RANK,
    THIRD_RANK,
    bit,
    contains,
    east,
    file_mask,
    forward,
    pawn_step,
    rank_mask,
    west,
    without_lowest,
)
from chess_core.constants import KNIGHT, NO_SQUARE, PAWN
from chess_core.legality import can_castle, can_take_en_passant, check_answers, is_safe_for_king
from chess_core.moves import CASTLING, DOUBLE_PUSH, EN_PASSANT, NORMAL, TO_KNIGHT, TO_QUEEN, MoveList, encode
from chess_core.position import Position, diagonal_sliders, king_square, men_of, occupied, pinned_men, straight_sliders
from plywood_base.jit.decorators import disjoint, inline, kernel
from plywood_base.jit.intrinsics import lowest_bit

# Noisy moves are captures and queen promotions.
NOISY, QUIET, ALL_MOVES = 1, 2, 3
UNMAPPED = 0  # In place of the squares that the opponent attacks.


@inline
def add_move(out: MoveList, count: int, origin: int, target: int, flag: int) -> int:
    out.moves[count] = encode(origin, target, flag)
    return count + 1


@inline
def add_moves_from(out: MoveList, count: int, origin: int, targets: int) -> int:
    while targets:
        count = add_move(out, count, origin, lowest_bit(targets), NORMAL)
        targets = without_lowest(targets)
    return count


@inline
def add_pawn_steps(out: MoveList, count: int, targets: int, step: int, flag: int) -> int:
    while targets:
        target = lowest_bit(targets)
        count = add_move(out, count, target - step, target, flag)
        targets = without_lowest(targets)
    return count


@kernel
def add_promotions(out: MoveList, count: int, targets: int, step: int, queen: bool, others: bool) -> int:
    for flag in range(TO_KNIGHT if others else TO_QUEEN, TO_QUEEN + queen):
        count = add_pawn_steps(out, count, targets, step, flag)
    return count


@inline
def add_pawn_pushes(pos: Position, out: MoveList, count: int, pawns: int, allowed: int, stages: int) -> int:
    us, empty = pos.side, ~occupied(pos)
    step, last_rank = pawn_step(us), rank_mask(us, LAST_RANK)
    single = forward(us, pawns) & empty
    if single & last_rank:
        promotions = single & allowed & last_rank
        count = add_promotions(out, count, promotions, step, stages & NOISY != 0, stages & QUIET != 0)
    if stages & QUIET:
        double = forward(us, single & rank_mask(us, THIRD_RANK)) & empty
        count = add_pawn_steps(out, count, single & allowed & ~last_rank, step, NORMAL)
        count = add_pawn_steps(out, count, double & allowed, 2 * step, DOUBLE_PUSH)
    return count


@inline
def add_pawn_captures(pos: Position, out: MoveList, count: int, pawns: int, allowed: int) -> int:
    us = pos.side
    advanced, last_rank = forward(us, pawns), rank_mask(us, LAST_RANK)
    victims = pos.by_side[us ^ 1] & allowed
    eastward, westward = east(advanced) & victims, west(advanced) & victims
    if (eastward | westward) & last_rank:
        count = add_promotions(out, count, eastward & last_rank, pawn_step(us) + 1, True, True)
        count = add_promotions(out, count, westward & last_rank, pawn_step(us) - 1, True, True)
    count = add_pawn_steps(out, count, eastward & ~last_rank, pawn_step(us) + 1, NORMAL)
    return add_pawn_steps(out, count, westward & ~last_rank, pawn_step(us) - 1, NORMAL)


@kernel
def add_rare_pawn_captures(pos: Position, out: MoveList, count: int, pinned: int, allowed: int) -> int:
    """Captures by pinned pawns, and en passant."""
    us = pos.side
    while pinned:
        origin = lowest_bit(pinned)
        count = add_pawn_captures(pos, out, count, bit(origin), allowed & line(king_square(pos, us), origin))
        pinned = without_lowest(pinned)
    if pos.en_passant != NO_SQUARE:
        takers = pawn_attacks_from(us ^ 1, pos.en_passant) & men_of(pos, us, PAWN)
        while takers:
            if can_take_en_passant(pos, lowest_bit(takers), pos.en_passant):
                count = add_move(out, count, lowest_bit(takers), pos.en_passant, EN_PASSANT)
            takers = without_lowest(takers)
    return count


@inline
def add_piece_moves(pos: Position, out: MoveList, count: int, pinned: int, allowed: int) -> int:
    us, blockers = pos.side, occupied(pos)
    king = king_square(pos, us)
    knights = men_of(pos, us, KNIGHT) & ~pinned
    while knights:
        origin = lowest_bit(knights)
        count = add_moves_from(out, count, origin, knight_attacks(origin) & allowed)
        knights = without_lowest(knights)
    for diagonal in (True, False):
        sliders = (diagonal_sliders(pos) if diagonal else straight_sliders(pos)) & pos.by_side[us]
        while sliders:
            origin = lowest_bit(sliders)
            targets = bishop_attacks(origin, blockers) if diagonal else rook_attacks(origin, blockers)
            if contains(pinned, origin):
                targets &= line(king, origin)
            count = add_moves_from(out, count, origin, targets & allowed)
            sliders = without_lowest(sliders)
    return count


@inline
def add_king_moves(pos: Position, out: MoveList, count: int, wanted: int, stages: int, threatened: int) -> int:
    king = king_square(pos, pos.side)
    targets = king_attacks(king) & wanted & ~threatened
    all_safe = threatened != UNMAPPED and not pos.checkers  # A check may go on through the king.
    while targets:
        if all_safe or is_safe_for_king(pos, king, lowest_bit(targets)):
            count = add_move(out, count, king, lowest_bit(targets), NORMAL)
        targets = without_lowest(targets)
    rooks = pos.castling & pos.by_side[pos.side] if stages & QUIET else 0
    while rooks:
        if can_castle(pos, king, lowest_bit(rooks)):
            count = add_move(out, count, king, lowest_bit(rooks), CASTLING)
        rooks = without_lowest(rooks)
    return count


@disjoint
def generate(pos: Position, out: MoveList, stages: int, threatened: int = UNMAPPED) -> None:
    """Append the legal moves of the given stages. It saves time to pass the squares that the opponent attacks."""
    us, count = pos.side, out.length
    king, pinned, pawns = king_square(pos, us), pinned_men(pos, us), men_of(pos, us, PAWN)
    wanted = (pos.by_side[us ^ 1] if stages & NOISY else 0) | (~occupied(pos) if stages & QUIET else 0)
    allowed = check_answers(pos, king)
    if stages & NOISY:
        count = add_pawn_captures(pos, out, count, pawns & ~pinned, allowed)
        if pawns & pinned or pos.en_passant != NO_SQUARE:
            count = add_rare_pawn_captures(pos, out, count, pawns & pinned, allowed)
    count = add_pawn_pushes(pos, out, count, pawns & (~pinned | file_mask(king)), allowed, stages)
    count = add_piece_moves(pos, out, count, pinned, wanted & allowed)
    out.length = add_king_moves(pos, out, count, wanted, stages, threatened)


@inline
def legal_moves(pos: Position, out: MoveList) -> int:
    """Fill the list with all legal moves, and return their number."""
    out.length = 0
    generate(pos, out, ALL_MOVES)
    return out.length
