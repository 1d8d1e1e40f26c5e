"""Attacks on enemy men, now or after one move."""

from chess_core.attacks import knight_attacks
from chess_core.bitboards import bit, contains, several, without_lowest
from chess_core.constants import BISHOP, BLACK, KINDS, KING, KNIGHT, QUEEN, WHITE
from chess_core.position import Position, king_square, men_of, straight_sliders
from eval import terms
from eval.board.attack_maps import AttackMaps, kinds_on
from eval.board.sinks import Sink, add, focus_on, mark
from plywood_base.jit.decorators import inline
from plywood_base.jit.intrinsics import lowest_bit

NO_DEFENDER = 1 << KINDS


@inline
def attacked_men(pos: Position, maps: AttackMaps, us: int) -> int:
    """The other side's."""
    return maps.once[us] & pos.by_side[us ^ 1] & ~pos.by_kind[KING]


@inline
def exchange_on(sink: Sink, pos: Position, maps: AttackMaps, us: int, square: int) -> None:
    them, moving, victim = us ^ 1, pos.side == us, pos.kind_on[square]
    attacker = lowest_bit(kinds_on(maps, us, square))
    defender = lowest_bit(kinds_on(maps, them, square) | NO_DEFENDER)
    doubled, backed = contains(maps.twice[us], square), contains(maps.twice[them], square)
    focus_on(sink, bit(square))
    add(sink, us, terms.ATTACKED[moving, victim, attacker, doubled, defender, backed])


@inline
def knight_forks(sink: Sink, pos: Position, maps: AttackMaps, us: int) -> None:
    them, king = us ^ 1, king_square(pos, us ^ 1)
    queens = men_of(pos, them, QUEEN)
    queen = lowest_bit(queens) if queens and not several(queens) else king
    landings = maps.by_kind[us, KNIGHT] & ~pos.by_side[us] & ~maps.once[them]
    squares = landings & (knight_attacks(king) | knight_attacks(queen))
    prey = pos.by_side[them] & (pos.by_kind[KING] | straight_sliders(pos) | pos.by_kind[BISHOP] & ~maps.once[them])
    while squares:
        square = lowest_bit(squares)
        victims = knight_attacks(square) & prey
        focus_on(sink, victims)
        mark(sink, bit(square))
        add(sink, us, terms.KNIGHT_FORK[pos.side == us, contains(victims, king), several(victims)])
        squares = without_lowest(squares)


@inline
def exchanges(sink: Sink, pos: Position, maps: AttackMaps) -> None:
    """Both sides' in one loop, since the processor seldom foresees where a loop ends."""
    victims = attacked_men(pos, maps, WHITE) | attacked_men(pos, maps, BLACK)
    while victims:
        square = lowest_bit(victims)
        exchange_on(sink, pos, maps, BLACK if contains(pos.by_side[WHITE], square) else WHITE, square)
        victims = without_lowest(victims)
