"""What threatens a side's men."""

from collections.abc import Iterator

import chess
from chess import BB_SQUARES, BISHOP, PAWN, Bitboard, scan_forward, shift_down, shift_up

from chess_core.facts.attacks import attackers_of, is_hanging, is_loose
from chess_core.facts.tactics import pins_against
from coach.concepts import table
from coach.concepts.geometry import beside, file_of
from coach.concepts.side import Side
from coach.concepts.sighting import Sighting


def _attacks_on(side: Side, square: chess.Square) -> Iterator[Sighting]:
    board, man, kind = side.board, BB_SQUARES[square], side.kind_on(square)
    is_piece, is_waiting = kind != PAWN, not side.is_moving
    attackers = int(attackers_of(board, chess.BLACK, square)) if man & side.theirs.once else 0
    if attackers and is_hanging(board, square):
        yield side.has(table.UNDER_ATTACK, kind - PAWN, is_waiting, men=man, marks=attackers)
    elif attackers and not man & side.ours.by_kind[PAWN]:
        yield side.has(
            table.UNDER_PRESSURE, is_piece, is_waiting, men=man, marks=attackers, amount=attackers.bit_count()
        )
    elif kind <= BISHOP and is_loose(board, square):
        yield side.has(table.LOOSE, is_piece, men=man)


def _pins(side: Side) -> Iterator[Sighting]:
    for pin in pins_against(side.board, chess.WHITE):
        is_piece = side.kind_on(pin.pinned) != PAWN
        is_on_a_file = file_of(pin.pinned) == file_of(pin.behind)
        if is_piece or not is_on_a_file:  # There a pawn may still advance.
            yield side.has(table.PINNED, is_piece, men=BB_SQUARES[pin.pinned], marks=BB_SQUARES[pin.behind])


def _safe_enemy_pushes(side: Side) -> Bitboard:
    empty = ~side.board.occupied
    pawns = (square for square in scan_forward(side.theirs.pawns) if not side.board.is_pinned(chess.BLACK, square))
    single = shift_down(int(chess.SquareSet(pawns))) & empty
    double = shift_down(single & chess.BB_RANK_6) & empty
    safe = ~side.ours.by_kind[PAWN] & (side.theirs.once | ~side.ours.once)
    return (single | double) & safe


def threat_concepts(side: Side) -> Iterator[Sighting]:
    for square in scan_forward(side.ours.men & ~side.ours.king):
        yield from _attacks_on(side, square)
    yield from _pins(side)
    pushes = _safe_enemy_pushes(side)
    for square in scan_forward(side.ours.pieces):
        piece = BB_SQUARES[square]
        if kicks := pushes & beside(shift_up(piece)):
            yield side.has(table.KICKABLE, not side.is_moving, men=piece, marks=kicks)
