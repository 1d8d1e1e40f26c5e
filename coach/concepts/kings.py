"""The king: in danger while the enemy can attack it, and a fighting piece in the ending."""

from collections.abc import Iterator

import chess
from chess import BB_KING_ATTACKS, BB_SQUARES, Bitboard, scan_forward, square_distance, square_file, square_rank

from coach.concepts import table
from coach.concepts.side import OUR_HALF, Side, Sighting, ahead, beside, file_of

MIDDLE_FILES = chess.BB_FILE_D | chess.BB_FILE_E | chess.BB_FILE_F
QUEEN_SIDE = chess.BB_FILE_A | chess.BB_FILE_B | chess.BB_FILE_C | chess.BB_FILE_D
ADVANCED_COVER, NO_COVER, OPEN_FILE = range(3)
MOST_ATTACKERS, MOST_RANKS_OUT, USUAL_LINES, FEW_FLIGHTS = 4, 3, 3, 3
NEAR, MIDDLE, LARGEST_LEAD, FEW_PIECES = 3, 3.5, 3, 2


def _zone(king: chess.Square) -> Bitboard:
    """Nine squares, shifted inward for a king on the edge."""
    centre = chess.square(*(min(max(place, 1), 6) for place in (square_file(king), square_rank(king))))
    return BB_KING_ATTACKS[centre] | BB_SQUARES[centre]


def _lines(board: chess.Board, square: chess.Square) -> dict[chess.PieceType, Bitboard]:
    """The squares from which each kind of piece would attack this one."""
    diagonals = chess.BB_DIAG_ATTACKS[square][chess.BB_DIAG_MASKS[square] & board.occupied]
    straights = chess.BB_RANK_ATTACKS[square][chess.BB_RANK_MASKS[square] & board.occupied]
    straights |= chess.BB_FILE_ATTACKS[square][chess.BB_FILE_MASKS[square] & board.occupied]
    knights = chess.BB_KNIGHT_ATTACKS[square]
    return {chess.KNIGHT: knights, chess.BISHOP: diagonals, chess.ROOK: straights, chess.QUEEN: diagonals | straights}


def _cover(side: Side) -> Iterator[Sighting]:
    king, pawns = side.king, side.ours.pawns
    for square in scan_forward(king | beside(king)):
        lane, is_own_file = BB_SQUARES[square], square == side.ours.king
        near = lane | chess.shift_up(lane) | chess.shift_2_up(lane)
        if not pawns & near:
            state = (
                ADVANCED_COVER if pawns & ahead(lane) else NO_COVER if side.board.pawns & file_of(square) else OPEN_FILE
            )
            yield Sighting(table.PAWN_COVER, king, near & ~king or lane, 2 * state + is_own_file)


def _home(side: Side) -> Iterator[Sighting]:
    board, king, theirs = side.board, side.king, side.theirs
    if board.castling_rights & side.ours.men:
        yield Sighting(table.UNCASTLED, king)
        return
    yield from _cover(side)
    if (rank := min(square_rank(side.ours.king), MOST_RANKS_OUT)) > 1:
        yield Sighting(table.KING_IN_OPEN, king, 0, 2 * (rank - 2) + theirs.has_queen)
    elif king & MIDDLE_FILES:
        yield Sighting(table.KING_IN_CENTRE, king, 0, rank)


def _dangers(side: Side) -> Iterator[Sighting]:
    board, ours, theirs, king = side.board, side.ours, side.theirs, side.king
    lines, zone = _lines(board, ours.king), _zone(ours.king)
    barely_held = ~ours.twice & (~ours.once | ours.by_kind[chess.KING] | ours.by_kind[chess.QUEEN])
    safe = ~theirs.men & (~ours.once | barely_held & theirs.twice)
    for kind, squares in lines.items():
        if checks := squares & theirs.by_kind[kind] & safe:
            yield Sighting(table.SAFE_CHECK, king, checks, 2 * (kind - chess.KNIGHT) + side.is_moving)
    if weak := zone & theirs.once & barely_held & ~king:
        yield Sighting(table.WEAK_SQUARES, king, weak, theirs.has_queen, weak.bit_count())
    open_squares = lines[chess.QUEEN] & ~ours.men & ~chess.BB_RANK_1
    if (surplus := open_squares.bit_count() - USUAL_LINES) > 0:
        yield Sighting(table.OPEN_LINES, king, open_squares, theirs.has_queen, surplus)
    for square in scan_forward(ours.men & (board.knights | board.bishops) & ~chess.BB_RANK_1):
        if square_distance(square, ours.king) < NEAR and ours.attacks[square] & zone:
            yield Sighting(table.DEFENDERS, BB_SQUARES[square], king, side.kind_on(square) - chess.KNIGHT)


def _back_rank(side: Side) -> Iterator[Sighting]:
    ours, theirs, heavy = side.ours, side.theirs, side.board.rooks | side.board.queens
    exits = BB_KING_ATTACKS[ours.king] & chess.BB_RANK_2
    is_shut_in = side.king & chess.BB_RANK_1 and not exits & ~(ours.men | theirs.once)
    if is_shut_in and heavy & theirs.men and not heavy & ours.men & chess.BB_RANK_1:
        yield Sighting(table.BACK_RANK, side.king, exits)


def _attack(side: Side) -> Iterator[Sighting]:
    ours, target = side.ours, side.theirs.king
    zone = _zone(target)
    attackers = [square for square in scan_forward(ours.pieces) if ours.attacks[square] & zone]
    if attackers:
        hits = sum((ours.attacks[square] & zone).bit_count() for square in attackers)
        grade = 2 * (min(len(attackers), MOST_ATTACKERS) - 1) + ours.has_queen
        yield Sighting(table.ATTACKERS, int(chess.SquareSet(attackers)), zone & ours.once, grade, hits)
    for square in scan_forward(ours.pawns & ~OUR_HALF & (file_of(target) | beside(file_of(target)))):
        if square < target and square_distance(square, target) <= NEAR:
            yield Sighting(
                table.PAWN_STORM, BB_SQUARES[square], BB_SQUARES[target], square_distance(square, target) < NEAR
            )


def _activity(king: chess.Square, rank: int) -> float:
    return min(rank, MIDDLE + 1) - abs(square_file(king) - MIDDLE)


def _fighting_king(side: Side) -> Iterator[Sighting]:
    board, ours, theirs, king = side.board, side.ours, side.theirs, side.king
    more = _activity(ours.king, square_rank(ours.king))
    more -= _activity(theirs.king, square_rank(chess.square_mirror(theirs.king)))
    if more > 0 and not theirs.has_queen:
        pieces = min((ours.pieces | theirs.pieces).bit_count(), 2 * (table.ACTIVE_KING.grades - 1))
        yield Sighting(table.ACTIVE_KING, king, 0, (pieces + 1) // 2, more)
    for pawn in scan_forward(theirs.pawns & ~theirs.by_kind[chess.PAWN]):
        if (steps := square_distance(ours.king, pawn)) <= NEAR:
            yield Sighting(table.KING_AT_PAWNS, king, BB_SQUARES[pawn], steps - 1)
    nearest = min((square_distance(ours.king, pawn) for pawn in scan_forward(board.pawns)), default=0)
    if nearest > NEAR:
        yield Sighting(table.KING_AWAY, king, 0, 0, nearest - 1)
    flights = BB_KING_ATTACKS[ours.king] & ~ours.men & ~theirs.once
    if flights.bit_count() < FEW_FLIGHTS:
        yield Sighting(table.KING_CONFINED, king, flights, 0, FEW_FLIGHTS - flights.bit_count())
    is_facing = chess.square_manhattan_distance(ours.king, theirs.king) == square_distance(ours.king, theirs.king) == 2
    if is_facing and board.pawns and not (side.is_moving or ours.pieces or theirs.pieces):
        yield Sighting(table.OPPOSITION, king, BB_SQUARES[theirs.king])


def _conversion(side: Side) -> Iterator[Sighting]:
    pawns, lead, defenders = side.board.pawns, min(side.lead, LARGEST_LEAD), side.theirs.pieces.bit_count()
    if defenders <= FEW_PIECES:
        yield Sighting(table.SIMPLIFIED, side.ours.pieces, 0, defenders, lead)
    if (left := side.ours.pawns.bit_count()) < table.FEW_PAWNS.grades:
        yield Sighting(table.FEW_PAWNS, side.ours.pawns, 0, left, lead)
    if pawns & QUEEN_SIDE and pawns & ~QUEEN_SIDE:
        yield Sighting(table.BOTH_WINGS, 0, pawns)


def king_concepts(side: Side) -> Iterator[Sighting]:
    if side.theirs.can_attack:
        yield from _home(side)
        yield from _dangers(side)
    yield from _back_rank(side)
    if side.ours.can_attack:
        yield from _attack(side)
    if side.is_ending:
        yield from _fighting_king(side)
    if side.is_ending and side.lead > 0:
        yield from _conversion(side)
    if side.ours.men == side.king:
        yield Sighting(table.LONE_KING, side.king)
