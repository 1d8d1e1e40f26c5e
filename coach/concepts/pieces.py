"""Material, and how the pieces stand."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import chess
from chess import BB_SQUARES, BISHOP, KNIGHT, PAWN, QUEEN, ROOK, Bitboard, scan_forward, shift_down

from chess_core.facts.endings import same_colour_as
from chess_core.facts.outposts import is_outpost, pawn_support
from chess_core.facts.stage import Stage, undeveloped
from chess_core.facts.tactics import has_no_safe_move
from coach.concepts import table
from coach.concepts.geometry import OUR_HALF, file_of
from coach.concepts.side import Side
from coach.concepts.sighting import Sighting


class Scope(NamedTuple):
    """Counts of the squares that a piece can go to without meeting a cheaper man."""

    passive: int  # At most.
    usual: int
    active: int  # At least.


SCOPES = {KNIGHT: Scope(2, 4, 5), BISHOP: Scope(3, 5, 6), ROOK: Scope(3, 5, 7), QUEEN: Scope(5, 9, 11)}
RIM = chess.BB_FILE_A | chess.BB_FILE_H | chess.BB_RANK_8
MANY_PAWNS = 4  # On a bishop's colour.
RAMS_WHEN_CLOSED = 3
FEWEST_INVADED = 2  # Squares in the enemy's half.
MANY_AT_HOME = 2  # Knights and bishops.
# Each corner, with the starting squares of the knight and bishop beside it.
THEIR_WINGS = {chess.BB_A8: chess.BB_B8 | chess.BB_C8, chess.BB_H8: chess.BB_F8 | chess.BB_G8}


def _is_on_seventh(side: Side, square: chess.Square) -> bool:
    """A rook or queen, with pawns to attack there or a king to shut in."""
    has_work = side.theirs.pawns & chess.BB_RANK_7 or side.theirs.king & chess.BB_RANK_8
    return bool(side.kind_on(square) >= ROOK and BB_SQUARES[square] & chess.BB_RANK_7 and has_work)


def _rammed(side: Side) -> Bitboard:
    return side.ours.pawns & shift_down(side.theirs.pawns)


def _activity(side: Side, square: chess.Square) -> Iterator[Sighting]:
    ours, theirs, piece, kind = side.ours, side.theirs, BB_SQUARES[square], side.kind_on(square)
    in_sight = ours.attacks[square] & ~ours.men
    reach = in_sight & ~theirs.cheaper_than(kind)
    scope, squares = SCOPES[kind], reach.bit_count()
    unusualness = abs(math.sqrt(squares) - math.sqrt(scope.usual))
    may_be_trapped = not reach & ~theirs.once and not piece & chess.BB_RANK_1  # It spares most pieces the full test.
    if side.board.is_pinned(chess.WHITE, square):
        return  # The pin is the thing to say.
    if may_be_trapped and has_no_safe_move(side.board, square):
        yield side.has(table.TRAPPED, kind - KNIGHT, men=piece)
    elif squares <= scope.passive and in_sight.bit_count() <= scope.usual:
        yield side.has(table.PASSIVE, kind - KNIGHT, men=piece, marks=reach, amount=unusualness)
    elif squares >= scope.active:
        yield side.has(table.ACTIVE, kind - KNIGHT, men=piece, marks=reach, amount=unusualness)
    invaded = reach & ~OUR_HALF
    if invaded.bit_count() >= FEWEST_INVADED and not _is_on_seventh(side, square):
        yield side.has(table.INVASION, kind - KNIGHT, men=piece, marks=invaded, amount=invaded.bit_count() - 1)


def _post(side: Side, square: chess.Square) -> Iterator[Sighting]:
    piece, kind = BB_SQUARES[square], side.kind_on(square)
    if kind <= BISHOP and side.theirs.pawns and is_outpost(side.board, chess.WHITE, square):
        support = pawn_support(side.board, chess.WHITE, square)
        yield side.has(table.OUTPOST, kind - KNIGHT, bool(support), men=piece, marks=support)
    elif piece & chess.BB_CENTER:
        yield side.has(table.CENTRALISED, kind - KNIGHT, men=piece)
    if _is_on_seventh(side, square):
        yield side.has(table.SEVENTH_RANK, kind == QUEEN, men=piece, marks=side.theirs.pawns & chess.BB_RANK_7)


def _knight(side: Side, square: chess.Square) -> Iterator[Sighting]:
    knight, rammed = BB_SQUARES[square], _rammed(side)
    if knight & RIM:
        yield side.has(table.ON_THE_RIM, bool(knight & chess.BB_CORNERS), men=knight)
    if rammed.bit_count() >= RAMS_WHEN_CLOSED:
        yield side.has(table.CLOSED_KNIGHT, men=knight, marks=rammed)


def _bishop(side: Side, square: chess.Square) -> Iterator[Sighting]:
    bishop = BB_SQUARES[square]
    on_its_colour = side.ours.pawns & same_colour_as(square)
    on_the_other = side.ours.pawns & ~on_its_colour
    fixed = _rammed(side) & on_its_colour
    surplus = on_its_colour.bit_count() - on_the_other.bit_count()
    if surplus > 0 and (fixed or on_its_colour.bit_count() >= MANY_PAWNS):
        amount = surplus + fixed.bit_count()
        yield side.has(table.BAD_BISHOP, bool(fixed), men=bishop, marks=on_its_colour, amount=amount)
    elif surplus < 0 and not bishop & chess.BB_RANK_1:
        yield side.has(table.GOOD_BISHOP, men=bishop, marks=on_the_other, amount=-surplus)
    up_to_pawns = chess.BB_DIAG_ATTACKS[square][chess.BB_DIAG_MASKS[square] & side.board.pawns]
    central = up_to_pawns & chess.BB_CENTER & ~side.ours.pawns
    if central.bit_count() > 1:
        yield side.has(table.LONG_DIAGONAL, men=bishop, marks=central)


def _is_shut_in(side: Side, square: chess.Square) -> bool:
    """A rook stands between its king and the corner, behind a pawn, and castling cannot free it."""
    king = side.ours.king_square
    is_cornered = square > king >= chess.F1 or square < king <= chess.C1
    is_on_first_rank = max(square, king) <= chess.H1
    is_behind_pawn = bool(file_of(square) & side.ours.pawns)
    return is_cornered and is_on_first_rank and is_behind_pawn and not side.board.has_castling_rights(chess.WHITE)


def _rook(side: Side, square: chess.Square) -> Iterator[Sighting]:
    board, rook, file = side.board, BB_SQUARES[square], file_of(square)
    if board.pawns and not file & side.ours.pawns:
        yield side.has(table.HALF_OPEN_FILE if file & board.pawns else table.OPEN_FILE, men=rook, marks=file)
    for partner in scan_forward(side.ours.attacks[square] & board.rooks & side.ours.men):
        if partner > square:  # So that a pair counts once.
            is_doubled = BB_SQUARES[partner] & (file | chess.BB_RANK_7)
            yield side.has(table.DOUBLED_ROOKS if is_doubled else table.CONNECTED_ROOKS, men=rook | BB_SQUARES[partner])
    if _is_shut_in(side, square):
        yield side.has(table.SHUT_IN_ROOK, men=rook, marks=side.ours.king)


def _development(side: Side) -> Iterator[Sighting]:
    board, minors = side.board, side.board.knights | side.board.bishops
    at_home, theirs_at_home = undeveloped(board, chess.WHITE), undeveloped(board, chess.BLACK)
    developed = minors & side.ours.men & ~at_home
    theirs_developed = minors & side.theirs.men & ~theirs_at_home
    # Both counts must show it, or a piece that was lost or won would pass for development.
    lead = min(theirs_at_home.bit_count() - at_home.bit_count(), developed.bit_count() - theirs_developed.bit_count())
    # A piece on another square, or one whose rook has come out past it, has gone back.
    their_rooks = board.rooks & side.theirs.men
    has_unmoved = any(their_rooks & corner and theirs_at_home & homes for corner, homes in THEIR_WINGS.items())
    if lead > 0 and has_unmoved and not side.is_ending:
        yield side.has(table.DEVELOPMENT, lead > 1, men=developed, marks=theirs_at_home, amount=lead)
    queen = board.queens & side.ours.men & ~(chess.BB_RANK_1 | chess.BB_RANK_2)
    if queen and at_home.bit_count() >= MANY_AT_HOME and side.stage == Stage.OPENING:
        yield side.has(table.EARLY_QUEEN, men=queen, marks=at_home, amount=at_home.bit_count() - 1)


def _armies(side: Side) -> Iterator[Sighting]:
    board, ours, theirs = side.board, side.ours, side.theirs
    for kind in (PAWN, KNIGHT, BISHOP, ROOK, QUEEN):
        men = board.pieces_mask(kind, chess.WHITE)
        extra = men.bit_count() - board.pieces_mask(kind, chess.BLACK).bit_count()
        if extra > 0:
            yield side.has(table.EXTRA, kind - PAWN, men=men, amount=extra)
    bishops = board.bishops & ours.men
    if bishops & chess.BB_LIGHT_SQUARES and bishops & chess.BB_DARK_SQUARES:
        yield side.has(table.BISHOP_PAIR, men=bishops)
    more_hits = ours.hits(chess.BB_CENTER) - theirs.hits(chess.BB_CENTER)
    if more_hits > 0 and not side.is_ending:
        yield side.has(table.CENTRE_CONTROL, marks=ours.once & chess.BB_CENTER, amount=more_hits)
    if side.is_moving:
        yield side.has(table.TEMPO)


CONCEPTS_OF_A_KIND = {KNIGHT: _knight, BISHOP: _bishop, ROOK: _rook}


def piece_concepts(side: Side) -> Iterator[Sighting]:
    yield from _armies(side)
    yield from _development(side)
    for square in scan_forward(side.ours.pieces):
        yield from _activity(side, square)
        yield from _post(side, square)
        if concepts_of_kind := CONCEPTS_OF_A_KIND.get(side.kind_on(square)):
            yield from concepts_of_kind(side, square)
