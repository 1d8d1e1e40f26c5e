"""Pawn structure, and passed pawns."""

from collections.abc import Iterator

import chess
from chess import BB_SQUARES, scan_forward, shift_down, shift_up, square_distance, square_file, square_rank

from chess_core.facts.pawns import is_passed
from coach.concepts import table
from coach.concepts.side import OUR_HALF, Side, Sighting, ahead, behind, beside, file_of

CENTRAL_FILES = chess.BB_FILE_C | chess.BB_FILE_D | chess.BB_FILE_E | chess.BB_FILE_F
HOME_CENTRE = chess.BB_D2 | chess.BB_E2
FIFTH_RANK, LAST_RANK = 4, 7
MANY_ISLANDS, OUTSIDE_FILES = 3, 2


def _is_outside(side: Side, square: chess.Square) -> bool:
    """Far from all enemy pawns, and nearer the edge than they are."""
    file, others = square_file(square), [square_file(other) for other in scan_forward(side.theirs.pawns)]
    if not others or BB_SQUARES[square] & chess.BB_FILE_D | BB_SQUARES[square] & chess.BB_FILE_E:
        return False
    is_left = file < len(chess.FILE_NAMES) // 2
    return min(others) - file >= OUTSIDE_FILES if is_left else file - max(others) >= OUTSIDE_FILES


def _passed(side: Side, square: chess.Square) -> Iterator[Sighting]:
    board, ours, theirs, pawn = side.board, side.ours, side.theirs, BB_SQUARES[square]
    grade, stop, path = square_rank(square) - 1, shift_up(pawn), ahead(pawn)
    yield Sighting(table.OUTSIDE_PASSED if _is_outside(side, square) else table.PASSED, pawn, 0, grade)
    if helpers := ours.pawns & beside(pawn | shift_down(pawn)):
        yield Sighting(table.PROTECTED_PASSED, pawn, helpers, grade)
    hostile = board.occupied | theirs.once & ~ours.once
    if stop & theirs.men:
        yield Sighting(table.BLOCKADED, pawn, stop, grade)
    elif not stop & hostile:
        is_clear = not path & hostile
        yield Sighting(table.FREE_PASSED, pawn, path if is_clear else stop, grade + table.RANKS * is_clear)
    nearer = square_distance(theirs.king, chess.lsb(stop)) - square_distance(ours.king, chess.lsb(stop))
    if nearer > 0 and side.is_ending:
        yield Sighting(table.ESCORTED, pawn, side.king, grade, nearer)
    if nearer < 0 and side.is_ending:
        yield Sighting(table.OVERTAKEN, pawn, BB_SQUARES[theirs.king], grade, -nearer)
    steps = min(LAST_RANK - square_rank(square), LAST_RANK - 2)
    is_outrun = square_distance(theirs.king, chess.msb(path)) - (not side.is_moving) > steps
    if is_outrun and not theirs.pieces and not path & ours.men:
        yield Sighting(table.UNSTOPPABLE, pawn, path)
    if rook := board.attackers_mask(chess.WHITE, square) & board.rooks & behind(pawn):
        yield Sighting(table.ROOK_BEHIND, pawn, rook)


def _one_pawn(side: Side, square: chess.Square) -> Iterator[Sighting]:
    ours, theirs, pawn = side.ours, side.theirs, BB_SQUARES[square]
    grade, path, stop = square_rank(square) - 1, ahead(pawn), shift_up(pawn)
    neighbours, is_open = ours.pawns & beside(file_of(square)), not theirs.pawns & path
    helpers, sentries = neighbours & ~beside(path), theirs.pawns & beside(path)
    if not neighbours:
        yield Sighting(table.ISOLATED, pawn, 0, is_open)
    elif not helpers and stop & (theirs.by_kind[chess.PAWN] | theirs.pawns) and pawn & OUR_HALF:
        yield Sighting(table.BACKWARD, pawn, stop, is_open)
    if twins := ours.pawns & path:
        yield Sighting(table.DOUBLED, pawn | twins, 0, not neighbours)
    if partner := ours.pawns & chess.shift_right(pawn) & ~chess.BB_RANK_2:
        yield Sighting(table.PAWN_DUO, pawn | partner, 0, grade)
    if support := ours.pawns & beside(shift_down(pawn)):
        yield Sighting(table.PAWN_CHAIN, pawn | support, 0, grade, support.bit_count())
    if pawn & chess.BB_CENTER:
        yield Sighting(table.PAWN_CENTRE, pawn)
    if pawn & HOME_CENTRE and stop & side.board.occupied:
        yield Sighting(table.BLOCKED_CENTRE_PAWN, pawn, stop)
    if is_passed(side.board, square) and not twins:
        yield from _passed(side, square)
    elif is_open and not twins and helpers.bit_count() >= sentries.bit_count():
        yield Sighting(table.CANDIDATE, pawn, helpers, grade)
    elif square_rank(square) >= FIFTH_RANK:
        yield Sighting(table.WEDGE, pawn, 0, square_rank(square) > FIFTH_RANK)


def _space(side: Side) -> Iterator[Sighting]:
    ours = behind(side.ours.pawns) & CENTRAL_FILES & ~chess.BB_RANK_1 & ~side.theirs.by_kind[chess.PAWN]
    theirs = ahead(side.theirs.pawns) & CENTRAL_FILES & ~chess.BB_RANK_8 & ~side.ours.by_kind[chess.PAWN]
    if (more := ours.bit_count() - theirs.bit_count()) > 0 and not side.is_ending:
        yield Sighting(table.SPACE, 0, ours, 0, more)


def pawn_concepts(side: Side) -> Iterator[Sighting]:
    pawns = side.ours.pawns
    for square in scan_forward(pawns):
        yield from _one_pawn(side, square)
    files = behind(pawns) & chess.BB_RANK_1
    if (islands := (files & ~(files << 1)).bit_count()) >= MANY_ISLANDS:
        yield Sighting(table.ISLANDS, pawns, 0, 0, 1 + islands - MANY_ISLANDS)
    yield from _space(side)
