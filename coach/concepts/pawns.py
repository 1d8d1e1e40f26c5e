"""Pawn structure, and passed pawns."""

from collections.abc import Iterator

import chess
from chess import BB_SQUARES, scan_forward, shift_down, shift_up, square_distance, square_file, square_rank

from chess_core.facts.attacks import exchange_after, with_turn
from chess_core.facts.endings import outruns_king
from chess_core.facts.outposts import pawn_support
from chess_core.facts.pawns import is_passed
from coach.concepts import table
from coach.concepts.geometry import OUR_HALF, ahead, behind, beside, file_of, island_count
from coach.concepts.side import Side
from coach.concepts.sighting import Sighting

CENTRAL_FILES = chess.BB_FILE_C | chess.BB_FILE_D | chess.BB_FILE_E | chess.BB_FILE_F
LEFT_WING = chess.BB_FILE_A | chess.BB_FILE_B | chess.BB_FILE_C
RIGHT_WING = chess.BB_FILE_F | chess.BB_FILE_G | chess.BB_FILE_H
HOME_CENTRE = chess.BB_D2 | chess.BB_E2
MANY_ISLANDS = 3
OUTSIDE_FILES = 2  # From an outside passed pawn to the nearest enemy pawn, at least.


def _rank_grade(square: chess.Square) -> int:
    """A pawn's place on the axis `PAWN_RANK`."""
    return square_rank(square) - 1


def _is_outside(side: Side, square: chess.Square) -> bool:
    """Far from all enemy pawns, and nearer the edge than they are."""
    enemy_files = [square_file(pawn) for pawn in scan_forward(side.theirs.pawns)]
    if enemy_files and BB_SQUARES[square] & LEFT_WING:
        return min(enemy_files) - square_file(square) >= OUTSIDE_FILES
    if enemy_files and BB_SQUARES[square] & RIGHT_WING:
        return square_file(square) - max(enemy_files) >= OUTSIDE_FILES
    return False


def _is_safe_step(side: Side, square: chess.Square) -> bool:
    """The pawn is not pinned, and is not lost on the next square."""
    stop = shift_up(BB_SQUARES[square])
    step = chess.Move(square, chess.lsb(stop), chess.QUEEN if stop & chess.BB_RANK_8 else None)
    if side.board.is_pinned(chess.WHITE, square):
        return False
    return exchange_after(with_turn(side.board, chess.WHITE), step) >= 0


def _way_ahead(side: Side, square: chess.Square) -> Iterator[Sighting]:
    pawn, rank = BB_SQUARES[square], _rank_grade(square)
    stop, path = shift_up(pawn), ahead(pawn)
    hostile = side.board.occupied | side.theirs.once & ~side.ours.once
    if stop & side.theirs.men:
        yield side.has(table.BLOCKADED, rank, men=pawn, marks=stop)
    elif not stop & hostile and _is_safe_step(side, square):
        is_clear = not path & hostile
        yield side.has(table.FREE_PASSED, is_clear, rank, men=pawn, marks=path if is_clear else stop)
    if not side.theirs.pieces and outruns_king(side.board, square):
        yield side.has(table.UNSTOPPABLE, men=pawn, marks=path)


def _nearer_king(side: Side, square: chess.Square) -> Iterator[Sighting]:
    pawn, ours, theirs = BB_SQUARES[square], side.ours, side.theirs
    stop = chess.lsb(shift_up(pawn))
    lead = square_distance(theirs.king_square, stop) - square_distance(ours.king_square, stop)
    if lead > 0:
        yield side.has(table.ESCORTED, _rank_grade(square), men=pawn, marks=ours.king, amount=lead)
    if lead < 0:
        yield side.has(table.OVERTAKEN, _rank_grade(square), men=pawn, marks=theirs.king, amount=-lead)


def _passed(side: Side, square: chess.Square) -> Iterator[Sighting]:
    board, pawn, rank = side.board, BB_SQUARES[square], _rank_grade(square)
    yield side.has(table.OUTSIDE_PASSED if _is_outside(side, square) else table.PASSED, rank, men=pawn)
    if helpers := side.ours.pawns & beside(pawn | shift_down(pawn)):
        yield side.has(table.PROTECTED_PASSED, rank, men=pawn, marks=helpers)
    if rook := board.attackers_mask(chess.WHITE, square) & board.rooks & behind(pawn):
        yield side.has(table.ROOK_BEHIND, men=pawn, marks=rook)
    yield from _way_ahead(side, square)
    if side.is_ending:
        yield from _nearer_king(side, square)


def _weaknesses(side: Side, square: chess.Square) -> Iterator[Sighting]:
    pawn, pawns = BB_SQUARES[square], side.ours.pawns
    stop, path = shift_up(pawn), ahead(pawn)
    neighbours = pawns & beside(file_of(square))
    is_open = not side.theirs.pawns & path
    is_left_behind = not neighbours & ~beside(path)
    if not neighbours:
        yield side.has(table.ISOLATED, is_open, men=pawn)
    elif is_left_behind and pawn & OUR_HALF and stop & side.theirs.by_kind[chess.PAWN]:
        yield side.has(table.BACKWARD, is_open, men=pawn, marks=stop)
    in_front = pawns & path
    if in_front and not pawns & behind(pawn):
        yield side.has(table.DOUBLED, not neighbours, men=pawn | in_front, amount=in_front.bit_count())
    if pawn & HOME_CENTRE and stop & side.board.occupied:
        yield side.has(table.BLOCKED_CENTRE_PAWN, men=pawn, marks=stop)


def _strengths(side: Side, square: chess.Square) -> Iterator[Sighting]:
    pawn, rank = BB_SQUARES[square], _rank_grade(square)
    if partner := side.ours.pawns & chess.shift_right(pawn) & ~chess.BB_RANK_2:
        yield side.has(table.PAWN_DUO, rank, men=pawn | partner)
    if support := pawn_support(side.board, chess.WHITE, square):
        yield side.has(table.PAWN_CHAIN, rank, men=pawn, marks=support, amount=support.bit_count())
    if pawn & chess.BB_CENTER:
        yield side.has(table.PAWN_CENTRE, men=pawn)


def _prospects(side: Side, square: chess.Square) -> Iterator[Sighting]:
    pawn = BB_SQUARES[square]
    path = ahead(pawn)
    is_foremost = not side.board.pawns & path
    free_pawns = side.ours.pawns & ~shift_down(side.theirs.pawns)
    helpers = free_pawns & beside(pawn | behind(pawn))
    sentries = side.theirs.pawns & beside(path)
    if is_foremost and is_passed(side.board, square):
        yield from _passed(side, square)
    elif is_foremost and helpers.bit_count() >= sentries.bit_count():
        yield side.has(table.CANDIDATE, _rank_grade(square), men=pawn, marks=helpers)
    elif not pawn & OUR_HALF:
        yield side.has(table.WEDGE, not pawn & chess.BB_RANK_5, men=pawn)


def _space(side: Side) -> Iterator[Sighting]:
    """The central squares behind a side's pawns that no enemy pawn attacks."""
    ours = behind(side.ours.pawns) & CENTRAL_FILES & ~chess.BB_RANK_1 & ~side.theirs.by_kind[chess.PAWN]
    theirs = ahead(side.theirs.pawns) & CENTRAL_FILES & ~chess.BB_RANK_8 & ~side.ours.by_kind[chess.PAWN]
    surplus = ours.bit_count() - theirs.bit_count()
    if surplus > 0 and not side.is_ending:
        yield side.has(table.SPACE, marks=ours, amount=surplus)


def pawn_concepts(side: Side) -> Iterator[Sighting]:
    pawns = side.ours.pawns
    for square in scan_forward(pawns):
        yield from _weaknesses(side, square)
        yield from _strengths(side, square)
        yield from _prospects(side, square)
    islands = island_count(pawns)
    if islands >= MANY_ISLANDS:
        yield side.has(table.ISLANDS, men=pawns, amount=1 + islands - MANY_ISLANDS)
    yield from _space(side)
