"""Material, how the pieces stand, and what threatens them."""

import math
from collections.abc import Iterator

import chess
from chess import BB_SQUARES, BISHOP, KNIGHT, PAWN, QUEEN, ROOK, Bitboard, scan_forward, shift_down, shift_up

from coach.concepts import table
from coach.concepts.side import OUR_HALF, Side, Sighting, behind, beside, file_of

# Safe squares: with more a piece is active, and with fewer passive.
USUAL_SQUARES = {KNIGHT: 4, BISHOP: 5, ROOK: 5, QUEEN: 9}
RIM = chess.BB_FILE_A | chess.BB_FILE_H
OUTPOST_RANKS = (chess.BB_RANK_4 | chess.BB_RANK_5 | chess.BB_RANK_6) & ~RIM
WIDE_CENTRE = int(chess.SquareSet(chess.square(file, rank) for file in range(2, 6) for rank in range(3, 6)))
MANY_PAWNS, RAMS_WHEN_CLOSED, FEWEST_INVADED, MANY_AT_HOME = 4, 3, 2, 2


def _is_on_seventh(side: Side, piece: chess.Bitboard, kind: chess.PieceType) -> bool:
    """With pawns to attack there, or a king to shut in."""
    has_work = side.theirs.pawns & chess.BB_RANK_7 or side.theirs.king >= chess.A8
    return bool(kind >= ROOK and piece & chess.BB_RANK_7 and has_work)


def _rammed(side: Side) -> Bitboard:
    return side.ours.pawns & shift_down(side.theirs.pawns)


def _activity(side: Side, square: chess.Square, kind: chess.PieceType) -> Iterator[Sighting]:
    ours, theirs, piece, grade = side.ours, side.theirs, BB_SQUARES[square], kind - KNIGHT
    safe = ours.attacks[square] & ~(ours.pawns | side.king | theirs.cheaper_than(kind))
    more = math.sqrt(safe.bit_count()) - math.sqrt(USUAL_SQUARES[kind])
    if not safe & ~ours.men & ~(theirs.once & ~ours.twice) and not piece & chess.BB_RANK_1:
        yield Sighting(table.TRAPPED, piece, 0, grade)
    elif more:
        yield Sighting(table.ACTIVE if more > 0 else table.PASSIVE, piece, safe & ~ours.men, grade, abs(more))
    if (invaded := safe & ~OUR_HALF).bit_count() >= FEWEST_INVADED and not _is_on_seventh(side, piece, kind):
        yield Sighting(table.INVASION, piece, invaded, grade, invaded.bit_count() - 1)


def _post(side: Side, square: chess.Square, kind: chess.PieceType) -> Iterator[Sighting]:
    piece, their_pawns = BB_SQUARES[square], side.theirs.pawns
    if kind <= BISHOP and piece & OUTPOST_RANKS & ~beside(behind(their_pawns)):
        support = side.ours.pawns & beside(shift_down(piece))
        if support or not piece & OUR_HALF:
            yield Sighting(table.OUTPOST, piece, support, 2 * (kind - KNIGHT) + bool(support))
            return
    if piece & WIDE_CENTRE:
        yield Sighting(table.CENTRALISED, piece, 0, kind - KNIGHT)
    if kind == KNIGHT and piece & (RIM | chess.BB_RANK_8):
        yield Sighting(table.ON_THE_RIM, piece, 0, bool(piece & chess.BB_CORNERS))
    if _is_on_seventh(side, piece, kind):
        yield Sighting(table.SEVENTH_RANK, piece, their_pawns & chess.BB_RANK_7, kind - ROOK)


def _bishop(side: Side, square: chess.Square) -> Iterator[Sighting]:
    piece, pawns = BB_SQUARES[square], side.ours.pawns
    colour = chess.BB_LIGHT_SQUARES if piece & chess.BB_LIGHT_SQUARES else chess.BB_DARK_SQUARES
    fixed, surplus = _rammed(side) & colour, (pawns & colour).bit_count() - (pawns & ~colour).bit_count()
    if surplus > 0 and (fixed or (pawns & colour).bit_count() >= MANY_PAWNS):
        yield Sighting(table.BAD_BISHOP, piece, pawns & colour, bool(fixed), surplus + fixed.bit_count())
    elif surplus < 0 and not piece & chess.BB_RANK_1:
        yield Sighting(table.GOOD_BISHOP, piece, pawns & ~colour, 0, -surplus)
    rays = chess.BB_DIAG_ATTACKS[square][chess.BB_DIAG_MASKS[square] & side.board.pawns]
    if (rays & chess.BB_CENTER).bit_count() > 1:
        yield Sighting(table.LONG_DIAGONAL, piece, rays & chess.BB_CENTER)


def _rook(side: Side, square: chess.Square) -> Iterator[Sighting]:
    board, piece, file = side.board, BB_SQUARES[square], file_of(square)
    if not file & side.ours.pawns and board.pawns:
        yield Sighting(table.HALF_OPEN_FILE if file & board.pawns else table.OPEN_FILE, piece, file)
    if later := side.ours.attacks[square] & board.rooks & side.ours.men & ~(piece - 1):
        is_doubled = later & (file | chess.BB_RANK_7)
        yield Sighting(table.DOUBLED_ROOKS if is_doubled else table.CONNECTED_ROOKS, piece | later)
    king = side.ours.king
    is_beyond = square > king >= chess.E1 or square < king <= chess.D1
    is_at_home = max(square, king) <= chess.H1 and not board.castling_rights & piece
    if is_beyond and is_at_home and file & side.ours.pawns and not board.castling_rights & side.ours.men:
        yield Sighting(table.SHUT_IN_ROOK, piece, side.king)


def _threats(side: Side, square: chess.Square, kind: chess.PieceType) -> Iterator[Sighting]:
    board, ours, theirs, man = side.board, side.ours, side.theirs, BB_SQUARES[square]
    is_piece, is_waiting = kind != PAWN, not side.is_moving
    if man & (theirs.cheaper_than(kind) | theirs.once & ~ours.once):
        attackers = board.attackers_mask(chess.BLACK, square)
        yield Sighting(table.UNDER_ATTACK, man, attackers, 2 * (kind - PAWN) + is_waiting)
    elif man & theirs.once & ~ours.by_kind[PAWN]:
        attackers = board.attackers_mask(chess.BLACK, square)
        yield Sighting(table.UNDER_PRESSURE, man, attackers, 2 * is_piece + is_waiting, attackers.bit_count())
    elif not man & ours.once and kind <= BISHOP:
        yield Sighting(table.LOOSE, man, 0, is_piece)
    if man & theirs.once and board.is_pinned(chess.WHITE, square):
        yield Sighting(table.PINNED, man, side.king, is_piece)
    pushes = shift_down(theirs.pawns) & ~board.occupied
    pushes |= shift_down(pushes & chess.BB_RANK_6) & ~board.occupied
    safe = pushes & ~ours.by_kind[PAWN] & (theirs.once | ~ours.once)
    if is_piece and (kicks := safe & beside(shift_up(man))):
        yield Sighting(table.KICKABLE, man, kicks, is_waiting)


def _development(side: Side) -> Iterator[Sighting]:
    board, ours = side.board, side.ours
    minors, theirs = board.knights | board.bishops, side.theirs.men
    at_home, waiting = minors & ours.men & chess.BB_RANK_1, minors & theirs & chess.BB_RANK_8
    if (lead := waiting.bit_count() - at_home.bit_count()) > 0 and minors & ours.men & ~at_home and not side.is_ending:
        yield Sighting(table.DEVELOPMENT, minors & ours.men & ~at_home, waiting, lead > 1, lead)
    queen = board.queens & ours.men & ~(chess.BB_RANK_1 | chess.BB_RANK_2)
    if queen and at_home.bit_count() >= MANY_AT_HOME:
        yield Sighting(table.EARLY_QUEEN, queen, at_home, 0, at_home.bit_count() - 1)


def _armies(side: Side) -> Iterator[Sighting]:
    board, ours, theirs = side.board, side.ours, side.theirs
    for kind in (PAWN, KNIGHT, BISHOP, ROOK, QUEEN):
        men = board.pieces_mask(kind, chess.WHITE)
        if (extra := men.bit_count() - board.pieces_mask(kind, chess.BLACK).bit_count()) > 0:
            yield Sighting(table.EXTRA, men, 0, kind - PAWN, extra)
    bishops = board.bishops & ours.men
    if bishops & chess.BB_LIGHT_SQUARES and bishops & chess.BB_DARK_SQUARES:
        yield Sighting(table.BISHOP_PAIR, bishops)
    if (more := ours.hits(chess.BB_CENTER) - theirs.hits(chess.BB_CENTER)) > 0 and not side.is_ending:
        yield Sighting(table.CENTRE_CONTROL, 0, ours.once & chess.BB_CENTER, 0, more)
    if side.is_moving:
        yield Sighting(table.TEMPO, 0)


def piece_concepts(side: Side) -> Iterator[Sighting]:
    yield from _armies(side)
    yield from _development(side)
    rammed = _rammed(side)
    for square in scan_forward(side.ours.men & ~side.king):
        kind = side.kind_on(square)
        yield from _threats(side, square, kind)
        if kind != PAWN:
            yield from _activity(side, square, kind)
            yield from _post(side, square, kind)
        if kind == KNIGHT and rammed.bit_count() >= RAMS_WHEN_CLOSED:
            yield Sighting(table.CLOSED_KNIGHT, BB_SQUARES[square], rammed)
        yield from _bishop(side, square) if kind == BISHOP else _rook(side, square) if kind == ROOK else ()
