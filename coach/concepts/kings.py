"""The king: in danger while the enemy can attack it, and a fighting piece in the ending."""

from collections.abc import Iterator

import chess
from chess import BB_KING_ATTACKS, BB_SQUARES, Bitboard, scan_forward, square_distance, square_file, square_rank

from chess_core.facts.attacks import after, exchange_on, with_turn
from chess_core.facts.endings import has_opposition, rank_for
from coach.concepts import table
from coach.concepts.geometry import OUR_HALF, ahead, beside, file_of
from coach.concepts.side import Army, Side
from coach.concepts.sighting import Sighting

MIDDLE_FILES = chess.BB_FILE_D | chess.BB_FILE_E | chess.BB_FILE_F
QUEEN_SIDE = chess.BB_FILE_A | chess.BB_FILE_B | chess.BB_FILE_C
KING_SIDE = chess.BB_FILE_F | chess.BB_FILE_G | chess.BB_FILE_H
BACK_RANKS = chess.BB_RANK_1 | chess.BB_RANK_2
OWN_PAWN_ADVANCED, NO_OWN_PAWN, OPEN_FILE = range(len(table.COVER.labels))
USUAL_OPEN_SQUARES = 3  # That a queen would see from the king's square.
FEW_FLIGHTS = 3
NEAR = 3  # King's steps.
MIDDLE = 3.5  # Of the files, or the ranks.
LARGEST_LEAD = 3  # Points. More make an ending no easier.


def _zone(king: chess.Square) -> Bitboard:
    """Nine squares, shifted inward for a king on the edge."""
    file, rank = (min(max(place, 1), 6) for place in (square_file(king), square_rank(king)))
    centre = chess.square(file, rank)
    return BB_KING_ATTACKS[centre] | BB_SQUARES[centre]


def _checking_squares(board: chess.Board, king: chess.Square) -> dict[chess.PieceType, Bitboard]:
    """For each kind of piece."""
    diagonals = chess.BB_DIAG_ATTACKS[king][chess.BB_DIAG_MASKS[king] & board.occupied]
    straights = chess.BB_RANK_ATTACKS[king][chess.BB_RANK_MASKS[king] & board.occupied]
    straights |= chess.BB_FILE_ATTACKS[king][chess.BB_FILE_MASKS[king] & board.occupied]
    knights = chess.BB_KNIGHT_ATTACKS[king]
    return {chess.KNIGHT: knights, chess.BISHOP: diagonals, chess.ROOK: straights, chess.QUEEN: diagonals | straights}


def _cover(side: Side) -> Iterator[Sighting]:
    king, pawns = side.ours.king, side.ours.pawns
    for square in scan_forward(king | beside(king)):
        foot = BB_SQUARES[square]
        shelter = foot | chess.shift_up(foot) | chess.shift_2_up(foot)
        if pawns & shelter:
            continue
        if pawns & ahead(foot):
            state = OWN_PAWN_ADVANCED
        elif side.board.pawns & file_of(square):
            state = NO_OWN_PAWN
        else:
            state = OPEN_FILE
        yield side.has(table.PAWN_COVER, state, foot == king, men=king, marks=shelter)


def _home(side: Side) -> Iterator[Sighting]:
    king = side.ours.king
    if side.board.has_castling_rights(chess.WHITE):
        yield side.has(table.UNCASTLED, men=king)
        return
    yield from _cover(side)
    if not king & BACK_RANKS:
        yield side.has(table.KING_IN_OPEN, not king & chess.BB_RANK_3, side.theirs.has_queen, men=king)
    elif king & MIDDLE_FILES:
        yield side.has(table.KING_IN_CENTRE, square_rank(side.ours.king_square), men=king)


def _safe_checks(side: Side) -> Iterator[Sighting]:
    if side.board.is_check():
        return
    for kind, squares in _checking_squares(side.board, side.ours.king_square).items():
        if candidates := squares & side.theirs.by_kind[kind] & ~side.theirs.men:
            board = with_turn(side.board, chess.BLACK)
            checks = board.generate_legal_moves(board.pieces_mask(kind, chess.BLACK), candidates)
            free_checks = (check for check in checks if exchange_on(after(board, check), check.to_square) == 0)
            if safe := chess.SquareSet(check.to_square for check in free_checks).mask:
                yield side.has(table.SAFE_CHECK, kind - chess.KNIGHT, side.is_moving, men=side.ours.king, marks=safe)


def _exposure(side: Side) -> Iterator[Sighting]:
    board, ours, theirs = side.board, side.ours, side.theirs
    zone = _zone(ours.king_square)
    held_by_royalty = ~ours.twice & (ours.by_kind[chess.KING] | ours.by_kind[chess.QUEEN])
    if weak := zone & theirs.once & (~ours.once | held_by_royalty) & ~ours.king:
        yield side.has(table.WEAK_SQUARES, theirs.has_queen, men=ours.king, marks=weak, amount=weak.bit_count())
    open_squares = _checking_squares(board, ours.king_square)[chess.QUEEN] & ~ours.men & ~chess.BB_RANK_1
    surplus = open_squares.bit_count() - USUAL_OPEN_SQUARES
    if surplus > 0:
        yield side.has(table.OPEN_LINES, theirs.has_queen, men=ours.king, marks=open_squares, amount=surplus)
    for square in scan_forward(ours.men & (board.knights | board.bishops) & ~chess.BB_RANK_1):
        if square_distance(square, ours.king_square) < NEAR and ours.attacks[square] & zone:
            kind = side.kind_on(square)
            yield side.has(table.DEFENDERS, kind - chess.KNIGHT, men=BB_SQUARES[square], marks=ours.king)


def _attacked_by_others(army: Army, man: chess.Square) -> Bitboard:
    return army.twice | (army.once & ~army.attacks[man])


def _back_rank(side: Side) -> Iterator[Sighting]:
    """The piece that comes to give check cannot also stay to bar the king's way out."""
    ours, theirs = side.ours, side.theirs
    heavy_pieces = side.board.rooks | side.board.queens
    exits = BB_KING_ATTACKS[ours.king_square] & chess.BB_RANK_2
    checkers = scan_forward(heavy_pieces & theirs.men)
    is_shut_in = any(not exits & ~ours.men & ~_attacked_by_others(theirs, checker) for checker in checkers)
    is_guarded = heavy_pieces & ours.men & chess.BB_RANK_1
    if ours.king & chess.BB_RANK_1 and is_shut_in and not is_guarded:
        yield side.has(table.BACK_RANK, men=ours.king, marks=exits)


def _attack(side: Side) -> Iterator[Sighting]:
    ours, target = side.ours, side.theirs.king_square
    zone = _zone(target)
    attackers = chess.SquareSet(square for square in scan_forward(ours.pieces) if ours.attacks[square] & zone)
    if attackers:
        hits = sum((ours.attacks[square] & zone).bit_count() for square in attackers)
        count = min(len(attackers), len(table.ATTACKER_COUNT.labels))
        marks = zone & ours.once
        yield side.has(table.ATTACKERS, count - 1, ours.has_queen, men=int(attackers), marks=marks, amount=hits)
    kings_files = file_of(target) | beside(file_of(target))
    for square in scan_forward(ours.pawns & ~OUR_HALF & kings_files):
        steps = square_distance(square, target)
        if square_rank(square) < square_rank(target) and steps <= NEAR:
            yield side.has(table.PAWN_STORM, steps < NEAR, men=BB_SQUARES[square], marks=side.theirs.king)


def _activity(colour: chess.Color, king: chess.Square) -> float:
    """It grows toward the middle files, and up to the middle of the board."""
    return min(rank_for(colour, king), MIDDLE + 1) - abs(square_file(king) - MIDDLE)


def _fighting_king(side: Side) -> Iterator[Sighting]:
    board, ours, theirs = side.board, side.ours, side.theirs
    pieces = (ours.pieces | theirs.pieces).bit_count()
    lead = _activity(chess.WHITE, ours.king_square) - _activity(chess.BLACK, theirs.king_square)
    if lead > 0 and not theirs.has_queen:
        pairs_of_pieces = min((pieces + 1) // 2, len(table.PIECES_LEFT.labels) - 1)
        yield side.has(table.ACTIVE_KING, pairs_of_pieces, men=ours.king, amount=lead)
    for pawn in scan_forward(theirs.pawns & ~theirs.by_kind[chess.PAWN]):
        steps = square_distance(ours.king_square, pawn)
        if steps <= NEAR:
            yield side.has(table.KING_AT_PAWNS, steps - 1, men=ours.king, marks=BB_SQUARES[pawn])
    to_nearest_pawn = min((square_distance(ours.king_square, pawn) for pawn in scan_forward(board.pawns)), default=0)
    if to_nearest_pawn > NEAR:
        yield side.has(table.KING_AWAY, men=ours.king, amount=to_nearest_pawn - 1)
    flights = BB_KING_ATTACKS[ours.king_square] & ~ours.men & ~theirs.once
    if flights.bit_count() < FEW_FLIGHTS:
        yield side.has(table.KING_CONFINED, men=ours.king, marks=flights, amount=FEW_FLIGHTS - flights.bit_count())
    if board.pawns and not pieces and has_opposition(board, chess.WHITE):
        yield side.has(table.OPPOSITION, men=ours.king, marks=theirs.king)


def _conversion(side: Side) -> Iterator[Sighting]:
    """What helps or hinders the side that is ahead in an ending."""
    pawns, lead = side.board.pawns, min(side.lead, LARGEST_LEAD)
    enemy_pieces, own_pawns = side.theirs.pieces.bit_count(), side.ours.pawns.bit_count()
    if enemy_pieces < table.SIMPLIFIED.size:
        yield side.has(table.SIMPLIFIED, enemy_pieces, men=side.ours.pieces, amount=lead)
    if own_pawns < table.FEW_PAWNS.size:
        yield side.has(table.FEW_PAWNS, own_pawns, men=side.ours.pawns, amount=lead)
    if pawns & QUEEN_SIDE and pawns & KING_SIDE:
        yield side.has(table.BOTH_WINGS, marks=pawns)


def king_concepts(side: Side) -> Iterator[Sighting]:
    if side.theirs.can_attack:
        yield from _home(side)
        yield from _safe_checks(side)
        yield from _exposure(side)
    yield from _back_rank(side)
    if side.ours.can_attack:
        yield from _attack(side)
    if side.is_ending:
        yield from _fighting_king(side)
    if side.is_ending and side.lead > 0:
        yield from _conversion(side)
    if side.ours.men == side.ours.king:
        yield side.has(table.LONE_KING, men=side.ours.king)
