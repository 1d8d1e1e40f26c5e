"""Which concepts `explain` names. The fit counts the faintest case too, but a reader checks each name on the board.

A concept is named only if its phrase is a plain fact, or if it passes a test that leaves no room for taste.
"""

from collections.abc import Callable

import chess

from chess_core.facts.attacks import attacks_of, exchange_after, with_turn
from chess_core.facts.endings import rank_for
from chess_core.facts.stage import Stage, stage_of
from coach.concepts import table
from coach.concepts.geometry import OUR_HALF, file_of
from coach.concepts.sighting import Sighting
from coach.concepts.table import Concept

LEAST_SAID = 12  # Centipawns.
LAST_OPENING_MOVE = 12
CENTRE_FILES = chess.BB_FILE_D | chess.BB_FILE_E
WIDE_CENTRE = CENTRE_FILES | chess.BB_FILE_C | chess.BB_FILE_F
FEW_SQUARES, CLEAR_LEAD, WIDE_LEAD = 2, 2, 3
# Other sentences tell of material, and the search tells of threats. So only the table has these.
OF_THE_TABLE = (table.TEMPO, table.SIMPLIFIED, table.BOTH_WINGS, table.FEW_PAWNS, table.LONE_KING, table.UNDER_ATTACK)
PLAIN_FACTS = (
    *(table.ISOLATED, table.DOUBLED, table.ISLANDS, table.PAWN_CHAIN, table.PAWN_CENTRE),
    *(table.WEDGE, table.BLOCKED_CENTRE_PAWN, table.PASSED, table.OUTSIDE_PASSED, table.PROTECTED_PASSED),
    *(table.FREE_PASSED, table.BLOCKADED, table.UNSTOPPABLE, table.ESCORTED, table.OVERTAKEN, table.BISHOP_PAIR),
    *(table.CENTRALISED, table.ON_THE_RIM, table.SEVENTH_RANK, table.DOUBLED_ROOKS),
    *(table.CONNECTED_ROOKS, table.KING_AWAY, table.OPPOSITION),
)


def _rank(seen: Sighting) -> int:
    """Of its man, counted from the owner's first rank."""
    return rank_for(seen.colour, chess.lsb(seen.men))


def _sight(seen: Sighting) -> chess.Bitboard:
    """What its man attacks, without its own side's men."""
    return seen.board.attacks_mask(chess.lsb(seen.men)) & ~seen.board.occupied_co[seen.colour]


def _half_of(side: chess.Color) -> chess.Bitboard:
    return OUR_HALF if side == chess.WHITE else chess.flip_vertical(OUR_HALF)


def _has_more_pawns_on(seen: Sighting, ours: chess.Bitboard, theirs: chess.Bitboard) -> bool:
    own, enemy = (seen.board.pieces_mask(chess.PAWN, side) for side in (seen.colour, not seen.colour))
    return (own & ours).bit_count() > (enemy & theirs).bit_count()


def _faces_queen(seen: Sighting) -> bool:
    return bool(seen.board.pieces_mask(chess.QUEEN, not seen.colour))


def _is_early(seen: Sighting) -> bool:
    return stage_of(seen.board) != Stage.ENDGAME and seen.board.fullmove_number <= LAST_OPENING_MOVE


def _is_held_back(seen: Sighting) -> bool:
    """The pawn is blocked, or would be lost on the next square."""
    step = chess.Move(chess.lsb(seen.men), chess.lsb(seen.marks))
    return bool(seen.marks & seen.board.occupied) or exchange_after(with_turn(seen.board, seen.colour), step) < 0


def _has_no_check(seen: Sighting) -> bool:
    """A check may start a combination, which the count on one square does not see."""
    board = with_turn(seen.board, seen.colour)
    return not any(map(board.gives_check, board.generate_legal_moves(seen.men)))


def _has_space(seen: Sighting) -> bool:
    """More of its central pawns have reached their fourth rank."""
    middle = chess.BB_RANK_4 | chess.BB_RANK_5
    ours, theirs = (WIDE_CENTRE & (middle | _half_of(not side)) for side in (seen.colour, not seen.colour))
    return seen.amount >= WIDE_LEAD and _has_more_pawns_on(seen, ours, theirs)


def _controls_centre(seen: Sighting) -> bool:
    return seen.amount >= WIDE_LEAD and _has_more_pawns_on(seen, chess.BB_CENTER, chess.BB_CENTER)


def _leads_in_development(seen: Sighting) -> bool:
    """A lead of one piece comes and goes with the turn, and castling makes up for it."""
    has_castling_left, enemy_has = (seen.board.has_castling_rights(side) for side in (seen.colour, not seen.colour))
    return seen.amount >= CLEAR_LEAD and _is_early(seen) and (enemy_has or not has_castling_left)


def _is_active(seen: Sighting) -> bool:
    return _rank(seen) > 0 and (seen.marks & _half_of(not seen.colour)).bit_count() > FEW_SQUARES


def _is_hemmed_in(seen: Sighting) -> bool:
    """It sees two squares at most, and no enemy man. A queen, or a piece yet to come out, is soon free."""
    sight, board = _sight(seen), seen.board
    is_soon_free = seen.men & board.queens or (_rank(seen) == 0 and (seen.men & board.knights or _is_early(seen)))
    return sight.bit_count() <= FEW_SQUARES and not sight & board.occupied and not is_soon_free


def _looks_up_its_file(seen: Sighting) -> bool:
    return bool(_sight(seen) & seen.marks & _half_of(not seen.colour))


def _is_shut_in(seen: Sighting) -> bool:
    return (_sight(seen) & file_of(chess.lsb(seen.men))).bit_count() <= 1


def _is_held_by_pin(seen: Sighting) -> bool:
    """A piece that moves along the line could take the one that pins it."""
    return not seen.men & seen.board.pawns and not seen.board.attacks_mask(chess.lsb(seen.men)) & seen.marks


def _attacks_king(seen: Sighting) -> bool:
    """The queen is on the board, and each of several pieces bears on a square next to the king."""
    board = seen.board
    ring = chess.BB_KING_ATTACKS[chess.lsb(board.pieces_mask(chess.KING, not seen.colour))]
    all_bear = all(attacks_of(board, man) & ring for man in chess.SquareSet(seen.men))
    return seen.men.bit_count() > 1 and all_bear and bool(board.pieces_mask(chess.QUEEN, seen.colour))


def _storms_king(seen: Sighting) -> bool:
    king = seen.board.pieces_mask(chess.KING, not seen.colour)
    return not (king | seen.men) & CENTRE_FILES and bool(seen.board.pieces_mask(chess.QUEEN, seen.colour))


def _lacks_cover(seen: Sighting) -> bool:
    """Of a king on a wing, whose shelter a centre pawn is no part of."""
    return _faces_queen(seen) and _rank(seen) <= 1 and not (seen.men | seen.marks) & CENTRE_FILES


def _back_rank_is_in_reach(seen: Sighting) -> bool:
    board, rank = seen.board, chess.BB_RANKS[chess.square_rank(chess.lsb(seen.men))]
    heavy_pieces = chess.SquareSet((board.rooks | board.queens) & board.occupied_co[not seen.colour])
    return any(attacks_of(board, piece) & rank for piece in heavy_pieces)


def _has_active_king(seen: Sighting) -> bool:
    enemy_king = chess.lsb(seen.board.pieces_mask(chess.KING, not seen.colour))
    return seen.amount >= CLEAR_LEAD and _rank(seen) > max(1, rank_for(not seen.colour, enemy_king))


TESTS: dict[Concept, Callable[[Sighting], object]] = {
    table.BACKWARD: _is_held_back,
    table.PAWN_DUO: lambda seen: seen.men & CENTRE_FILES,
    table.SPACE: _has_space,
    table.ROOK_BEHIND: lambda seen: _rank(seen) > 1,
    table.CANDIDATE: lambda seen: stage_of(seen.board) == Stage.ENDGAME and not seen.board.queens,
    table.OUTPOST: lambda seen: seen.marks,  # A pawn supports it.
    table.ACTIVE: _is_active,
    table.PASSIVE: _is_hemmed_in,
    table.TRAPPED: _has_no_check,
    table.BAD_BISHOP: lambda seen: seen.amount >= WIDE_LEAD,
    table.LONG_DIAGONAL: lambda seen: not seen.marks & ~_sight(seen),
    table.OPEN_FILE: _looks_up_its_file,
    table.HALF_OPEN_FILE: _looks_up_its_file,
    table.SHUT_IN_ROOK: _is_shut_in,
    table.DEVELOPMENT: _leads_in_development,
    table.EARLY_QUEEN: _is_early,
    table.CENTRE_CONTROL: _controls_centre,
    table.PINNED: _is_held_by_pin,
    table.UNCASTLED: _faces_queen,
    table.KING_IN_CENTRE: lambda seen: _faces_queen(seen) and seen.men & CENTRE_FILES,
    table.KING_IN_OPEN: _faces_queen,
    table.PAWN_COVER: _lacks_cover,
    table.PAWN_STORM: _storms_king,
    table.ATTACKERS: _attacks_king,
    table.BACK_RANK: _back_rank_is_in_reach,
    table.ACTIVE_KING: _has_active_king,
    table.KING_AT_PAWNS: lambda seen: chess.square_distance(chess.lsb(seen.men), chess.lsb(seen.marks)) <= FEW_SQUARES,
}


def is_beyond_doubt(seen: Sighting) -> bool:
    test = TESTS.get(seen.concept)
    return bool(test(seen)) if test else seen.concept in PLAIN_FACTS or seen.concept in OF_THE_TABLE


def is_worth_saying(seen: Sighting, centipawns: float) -> bool:
    """In a sentence."""
    return centipawns >= LEAST_SAID and seen.concept not in OF_THE_TABLE and is_beyond_doubt(seen)
