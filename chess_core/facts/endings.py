"""The endings that the books teach, by their patterns. A pattern knows no tactics, so a search has to confirm it."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto

import chess
from chess import BB_SQUARES, Bitboard, Color, Square, square_distance, square_file, square_rank

SECOND_RANK, FIFTH_RANK, SIXTH_RANK, SEVENTH_RANK, LAST_RANK = 1, 4, 5, 6, 7
ROOK_FILES = chess.BB_FILE_A | chess.BB_FILE_H
BISHOP_FILES = chess.BB_FILE_C | chess.BB_FILE_F
FACING = 2  # The distance of kings in opposition.


class Idea(StrEnum):
    # These win.
    QUEEN_MATE = auto()
    ROOK_MATE = auto()
    TWO_BISHOPS_MATE = auto()
    BISHOP_AND_KNIGHT_MATE = auto()
    RULE_OF_THE_SQUARE = auto()
    ON_KEY_SQUARE = auto()
    WINNING_OPPOSITION = auto()
    KEY_SQUARES = auto()
    LUCENA = auto()
    QUEEN_AGAINST_ROOK = auto()
    QUEEN_AGAINST_PAWN = auto()
    # These draw.
    TWO_KNIGHTS = auto()
    ROOK_PAWN = auto()
    DRAWING_OPPOSITION = auto()
    KEY_SQUARES_HELD = auto()
    WRONG_BISHOP = auto()
    PHILIDOR = auto()
    STALEMATE_DEFENCE = auto()
    ROOK_AGAINST_MINOR = auto()
    OPPOSITE_BISHOPS = auto()

    @property
    def wins(self) -> bool:
        ideas = list(Idea)
        return ideas.index(self) < ideas.index(Idea.TWO_KNIGHTS)

    @property
    def is_a_tendency(self) -> bool:
        """The result is the usual one for the material, and no sure one."""
        return self in (Idea.QUEEN_AGAINST_ROOK, Idea.ROOK_AGAINST_MINOR, Idea.OPPOSITE_BISHOPS)


@dataclass(frozen=True)
class BookEnding:
    idea: Idea
    stronger: Color  # The side that plays for the win.
    pawn: Square | None = None
    squares: Bitboard = 0  # That the idea is about: the key squares, or the corners.


def rank_for(side: Color, square: Square) -> int:
    """Counted from the side's own first rank, which is 0."""
    return square_rank(square if side == chess.WHITE else chess.square_mirror(square))


def _square_for(side: Color, file: int, rank: int) -> Square:
    return chess.square(file, rank if side == chess.WHITE else LAST_RANK - rank)


def _king(board: chess.BaseBoard, side: Color) -> Square:
    return chess.lsb(board.pieces_mask(chess.KING, side))


def queening_square(side: Color, pawn: Square) -> Square:
    return _square_for(side, square_file(pawn), LAST_RANK)


def same_colour_as(square: Square) -> Bitboard:
    return chess.BB_LIGHT_SQUARES if BB_SQUARES[square] & chess.BB_LIGHT_SQUARES else chess.BB_DARK_SQUARES


def has_opposition(board: chess.Board, side: Color) -> bool:
    """The kings face each other across one square of a file or rank, and the other side has to move."""
    kings = _king(board, side), _king(board, not side)
    return board.turn != side and chess.square_manhattan_distance(*kings) == square_distance(*kings) == FACING


def outruns_king(board: chess.Board, pawn: Square) -> bool:
    """The rule of the square: the pawn's way is empty, and the enemy king is too far away to catch it."""
    side = bool(board.color_at(pawn))
    goal = queening_square(side, pawn)
    if board.occupied & (chess.between(pawn, goal) | BB_SQUARES[goal]):
        return False
    pawn_steps = LAST_RANK - max(rank_for(side, pawn), SECOND_RANK + 1)  # It may start with a double step.
    king_steps = pawn_steps if board.turn == side else pawn_steps + 1
    king = _king(board, not side)
    is_taken_at_once = board.turn != side and square_distance(king, pawn) == 1
    return square_distance(king, goal) > king_steps and not is_taken_at_once


def key_squares(side: Color, pawn: Square) -> Bitboard:
    """With its king on one of these, a lone pawn queens by force, unless it can be taken at once."""
    file, rank = square_file(pawn), rank_for(side, pawn)
    if BB_SQUARES[pawn] & ROOK_FILES:
        files = [file + 1 if file == 0 else file - 1]
        ranks = [SEVENTH_RANK, LAST_RANK]
    else:
        files = [file - 1, file, file + 1]
        ranks = [rank + 2] if rank < FIFTH_RANK else [min(rank + 1, SEVENTH_RANK), min(rank + 2, LAST_RANK)]
    squares = chess.SquareSet(_square_for(side, each_file, each_rank) for each_file in files for each_rank in ranks)
    return int(squares) & ~BB_SQUARES[pawn]


def _men(board: chess.BaseBoard, side: Color) -> str:
    """Without the king, as in "RP"."""
    kinds = (chess.QUEEN, chess.ROOK, chess.BISHOP, chess.KNIGHT, chess.PAWN)
    return "".join(chess.piece_symbol(kind).upper() * len(board.pieces(kind, side)) for kind in kinds)


def _is_fight_for_key_squares(board: chess.Board, side: Color, pawn: Square) -> bool:
    """The pawn's king stands next to it, and the enemy king two ranks ahead."""
    king, enemy_king = _king(board, side), _king(board, not side)
    return square_distance(king, pawn) == 1 and rank_for(side, enemy_king) == rank_for(side, king) + FACING


def _king_and_pawn(board: chess.Board, side: Color) -> Iterator[BookEnding]:
    pawn, king = chess.lsb(board.pawns), _king(board, side)
    keys = key_squares(side, pawn)
    if outruns_king(board, pawn):
        yield BookEnding(Idea.RULE_OF_THE_SQUARE, side, pawn)
    if BB_SQUARES[king] & keys:
        # The key squares of a rook's pawn lie so far ahead that the pawn may be left behind.
        if square_distance(king, pawn) <= max(square_distance(_king(board, not side), pawn), FACING):
            yield BookEnding(Idea.ON_KEY_SQUARE, side, pawn, keys)
        return
    if BB_SQUARES[pawn] & ROOK_FILES:
        yield BookEnding(Idea.ROOK_PAWN, side, pawn, BB_SQUARES[queening_square(side, pawn)])
    elif _is_fight_for_key_squares(board, side, pawn):
        if has_opposition(board, side) and rank_for(side, king) > rank_for(side, pawn):
            yield BookEnding(Idea.WINNING_OPPOSITION, side, pawn, keys)
        if has_opposition(board, not side):
            yield BookEnding(Idea.DRAWING_OPPOSITION, side, pawn, keys)
    yield BookEnding(Idea.KEY_SQUARES, side, pawn, keys)
    yield BookEnding(Idea.KEY_SQUARES_HELD, side, pawn, keys)


def _wrong_bishop(board: chess.Board, side: Color) -> Iterator[BookEnding]:
    pawn = chess.lsb(board.pawns)
    corner = queening_square(side, pawn)
    is_on_one_rook_file = board.pawns & ROOK_FILES & chess.BB_FILES[square_file(pawn)] == board.pawns
    if is_on_one_rook_file and not board.bishops & same_colour_as(corner):
        yield BookEnding(Idea.WRONG_BISHOP, side, pawn, BB_SQUARES[corner])


def _against_lone_king(board: chess.Board, side: Color) -> Iterator[BookEnding]:
    men = _men(board, side)
    if men.rstrip("P") == "Q":
        yield BookEnding(Idea.QUEEN_MATE, side)
    elif men.rstrip("P") == "R":
        yield BookEnding(Idea.ROOK_MATE, side)
    elif men == "BB":
        yield BookEnding(Idea.TWO_BISHOPS_MATE, side)
    elif men == "BN":
        corners = chess.BB_CORNERS & same_colour_as(chess.lsb(board.bishops))
        yield BookEnding(Idea.BISHOP_AND_KNIGHT_MATE, side, squares=corners)
    elif men == "NN":
        yield BookEnding(Idea.TWO_KNIGHTS, side)
    elif men == "P":
        yield from _king_and_pawn(board, side)
    elif men.startswith("BP"):
        yield from _wrong_bishop(board, side)


def _rook_and_pawn(board: chess.Board, side: Color) -> Iterator[BookEnding]:
    pawn, king, enemy_king = chess.lsb(board.pawns), _king(board, side), _king(board, not side)
    rook, enemy_rook = (chess.lsb(board.pieces_mask(chess.ROOK, owner)) for owner in (side, not side))
    goal = queening_square(side, pawn)
    nearer_file, farther_file = sorted((square_file(pawn), square_file(enemy_king)))
    is_cut_off = nearer_file < square_file(rook) < farther_file
    is_about_to_queen = rank_for(side, pawn) == SEVENTH_RANK and king == goal
    if is_about_to_queen and is_cut_off and not BB_SQUARES[pawn] & ROOK_FILES:
        yield BookEnding(Idea.LUCENA, side, pawn)
    is_in_front = square_file(enemy_king) == square_file(pawn) and rank_for(side, enemy_king) >= SEVENTH_RANK
    is_held_back = max(rank_for(side, pawn), rank_for(side, king)) < SIXTH_RANK
    if is_in_front and is_held_back and rank_for(side, enemy_rook) == SIXTH_RANK:
        yield BookEnding(Idea.PHILIDOR, side, pawn)


def _queen_against_pawn(board: chess.Board, side: Color) -> Iterator[BookEnding]:
    pawn = chess.lsb(board.pawns)
    is_escorted = square_distance(_king(board, not side), pawn) == 1
    is_blockaded = board.occupied_co[side] & BB_SQUARES[queening_square(not side, pawn)]
    if rank_for(not side, pawn) == SEVENTH_RANK and is_escorted and not is_blockaded:
        has_stalemate = BB_SQUARES[pawn] & (ROOK_FILES | BISHOP_FILES)
        yield BookEnding(Idea.STALEMATE_DEFENCE if has_stalemate else Idea.QUEEN_AGAINST_PAWN, side, pawn)


def _has_opposite_bishops(board: chess.Board) -> bool:
    return bool(board.bishops & chess.BB_LIGHT_SQUARES and board.bishops & chess.BB_DARK_SQUARES)


def book_endings(board: chess.Board) -> Iterator[BookEnding]:
    """The patterns that the board shows, the most telling first. Where they disagree, the result says which holds."""
    for side in chess.COLORS:
        ours, theirs = _men(board, side), _men(board, not side)
        if not theirs:
            yield from _against_lone_king(board, side)
        elif (ours, theirs) == ("RP", "R"):
            yield from _rook_and_pawn(board, side)
        elif (ours, theirs) == ("Q", "P"):
            yield from _queen_against_pawn(board, side)
        elif (ours, theirs) == ("Q", "R"):
            yield BookEnding(Idea.QUEEN_AGAINST_ROOK, side)
        elif ours == "R" and theirs in ("B", "N"):
            yield BookEnding(Idea.ROOK_AGAINST_MINOR, side)
        elif ours.rstrip("P") == theirs.rstrip("P") == "B" and len(ours) > len(theirs) and _has_opposite_bishops(board):
            yield BookEnding(Idea.OPPOSITE_BISHOPS, side)
