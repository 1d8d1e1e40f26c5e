"""Checks a concept's sentence against the board, with python-chess alone.

The men that the sentence names must stand where it says. Then comes a test of what any book means by the concept.
Matters of degree, such as "active", get a lenient one.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

import chess
from chess import BLACK, PAWN, WHITE, SquareSet, square_distance, square_file, square_rank

NAMED_MAN = re.compile(r"(White|Black)'s (?:passed |centre )?(pawn|knight|bishop|rook|queen|king) on ([a-h][1-8])")
POINTS = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9, chess.KING: 100}


class Seen:
    """The board is turned so that White has the concept. `at` is its first square."""

    def __init__(self, board: chess.Board, concept: dict[str, Any]) -> None:
        is_white = concept["side"] == "white"
        squares = map(chess.parse_square, concept["squares"])
        self.board = board.copy(stack=False) if is_white else board.mirror()
        self.squares = [square if is_white else chess.square_mirror(square) for square in squares]
        self.at = self.squares[0] if self.squares else chess.A1
        self.file, self.rank = square_file(self.at), square_rank(self.at)
        self.words = concept["name"]
        self.king, self.enemy_king = (self.board.pieces(chess.KING, side).pop() for side in (WHITE, BLACK))

    def pawn_ranks(self, side: chess.Color, *offsets: int) -> list[int]:
        """Of a side's pawns on the files that lie so far from the first square's."""
        pawns = self.board.pieces(PAWN, side)
        return [square_rank(pawn) for pawn in pawns if square_file(pawn) - self.file in offsets]

    def is_passed(self) -> bool:
        is_pawn = self.at in self.board.pieces(PAWN, WHITE)
        return is_pawn and all(rank <= self.rank for rank in self.pawn_ranks(BLACK, -1, 0, 1))

    def moves_of(self, side: chess.Color) -> tuple[chess.Board, list[chess.Move]]:
        board = self.board.copy(stack=False)
        board.turn, board.ep_square = side, None
        return board, list(board.legal_moves)

    def scope(self) -> list[chess.Square]:
        """The squares that the man attacks, without its own side's and those that an enemy pawn guards."""
        squares = self.board.attacks(self.at) - SquareSet(self.board.occupied_co[WHITE])
        return [
            square for square in squares if not self.board.attackers(BLACK, square) & self.board.pieces(PAWN, BLACK)
        ]

    def developed(self, side: chess.Color) -> int:
        minors = self.board.pieces(chess.KNIGHT, side) | self.board.pieces(chess.BISHOP, side)
        return len(minors - (chess.BB_RANK_1 if side == WHITE else chess.BB_RANK_8))

    def pawns_on_its_colour(self) -> int:
        """Less those on the other colour."""
        colours = [(square_file(pawn) + square_rank(pawn)) % 2 for pawn in self.board.pieces(PAWN, WHITE)]
        return 2 * colours.count((self.file + self.rank) % 2) - len(colours)


def _is_pinned(seen: Seen) -> bool:
    board, behind = seen.board.copy(stack=False), seen.squares[1]
    is_dearer = POINTS[board.piece_type_at(behind) or PAWN] > POINTS[board.piece_type_at(seen.at) or PAWN]
    attackers = board.attackers(BLACK, behind)
    board.remove_piece_at(seen.at)
    return is_dearer and bool(board.attackers(BLACK, behind) - attackers)


def _has_no_safe_move(seen: Seen) -> bool:
    board, moves = seen.moves_of(WHITE)
    for move in (move for move in moves if move.from_square == seen.at):
        board.push(move)
        is_attacked = board.is_attacked_by(BLACK, move.to_square)
        board.pop()
        taken = board.piece_type_at(move.to_square)
        if not is_attacked or (taken and POINTS[taken] >= POINTS[board.piece_type_at(seen.at) or PAWN]):
            return False
    return True


def _has_checks(seen: Seen) -> bool:
    board, moves = seen.moves_of(BLACK)
    return set(seen.squares[1:]) <= {move.to_square for move in moves if board.gives_check(move)}


def _islands(seen: Seen) -> bool:
    files = {square_file(pawn) for pawn in seen.board.pieces(PAWN, WHITE)}
    count = sum(file - 1 not in files for file in files)
    return f"into {('no', 'one', 'two', 'three', 'four')[count]} islands" in seen.words


def _lacks_cover(seen: Seen) -> bool:
    named = re.search(r"the ([a-h])-file", seen.words)
    offset = chess.FILE_NAMES.index(named[1]) - seen.file if named else 8
    return abs(offset) <= 1 and not any(0 <= rank - seen.rank <= 2 for rank in seen.pawn_ranks(WHITE, offset))


def _king_lead(seen: Seen) -> int:
    """In steps to the square in front of the pawn."""
    return square_distance(seen.enemy_king, seen.at + 8) - square_distance(seen.king, seen.at + 8)


def _outruns(seen: Seen) -> bool:
    steps = min(7 - seen.rank, 5) + (seen.board.turn == BLACK)
    return square_distance(seen.enemy_king, chess.square(seen.file, 7)) > steps


def _rooks_see_each_other(seen: Seen) -> bool:
    rooks = seen.board.pieces(chess.ROOK, WHITE)
    return all(square in rooks for square in seen.squares) and seen.squares[1] in seen.board.attacks(seen.at)


def _aim_at_king(seen: Seen) -> bool:
    named = re.findall(r"the \w+ on [a-h][1-8]", seen.words)
    attacks = [seen.board.attacks(man) for man in seen.squares[: len(named)]]
    return all(any(square_distance(square, seen.enemy_king) <= 2 for square in squares) for squares in attacks)


def _has_bishop_pair(seen: Seen) -> bool:
    bishops = seen.board.pieces(chess.BISHOP, WHITE)
    return bool(bishops & chess.BB_LIGHT_SQUARES and bishops & chess.BB_DARK_SQUARES)


def _has_opposition(seen: Seen) -> bool:
    return seen.board.turn == BLACK and abs(seen.king - seen.enemy_king) in (2, 16)


def _hits_on_centre(seen: Seen, side: chess.Color) -> int:
    attackers = ((man, square) for square in SquareSet(chess.BB_CENTER) for man in seen.board.attackers(side, square))
    return sum(square in seen.board.pin(side, man) for man, square in attackers)


TESTS: dict[str, Callable[[Seen], object]] = {
    "isolated": lambda seen: not seen.pawn_ranks(WHITE, -1, 1),
    "backward": lambda seen: min(seen.pawn_ranks(WHITE, -1, 1), default=0) > seen.rank,
    "doubled": lambda seen: len(seen.pawn_ranks(WHITE, 0)) == (2 if "doubled" in seen.words else len(seen.squares)),
    "islands": _islands,
    "pawn_duo": lambda seen: seen.rank in seen.pawn_ranks(WHITE, 0) and seen.rank in seen.pawn_ranks(WHITE, 1),
    "pawn_chain": lambda seen: seen.rank - 1 in seen.pawn_ranks(WHITE, -1, 1),
    "pawn_centre": lambda seen: seen.at in seen.board.pieces(PAWN, WHITE) & chess.BB_CENTER,
    "wedge": lambda seen: seen.rank >= 4,
    "blocked_centre_pawn": lambda seen: seen.at in (chess.D2, chess.E2) and seen.board.piece_at(seen.at + 8),
    "passed": Seen.is_passed,
    "outside_passed": lambda seen: seen.is_passed() and not seen.pawn_ranks(BLACK, -1, 0, 1),
    "protected_passed": lambda seen: seen.is_passed() and {seen.rank - 1, seen.rank} & {*seen.pawn_ranks(WHITE, -1, 1)},
    "free_passed": lambda seen: seen.is_passed() and not seen.board.piece_at(seen.at + 8),
    "blockaded": lambda seen: seen.is_passed() and seen.board.color_at(seen.at + 8) == BLACK,
    "unstoppable": lambda seen: seen.is_passed() and _outruns(seen),
    "escorted": lambda seen: seen.is_passed() and _king_lead(seen) > 0,
    "overtaken": lambda seen: seen.is_passed() and _king_lead(seen) < 0,
    "rook_behind": lambda seen: seen.is_passed() and seen.squares[1] in range(seen.file, seen.at, 8),
    "candidate": lambda seen: not seen.is_passed() and max(seen.pawn_ranks(BLACK, 0), default=0) < seen.rank,
    "bishop_pair": _has_bishop_pair,
    "outpost": lambda seen: seen.rank >= 3 and max(seen.pawn_ranks(BLACK, -1, 1), default=0) <= seen.rank,
    "centralised": lambda seen: seen.at in SquareSet(chess.BB_CENTER),
    "on_the_rim": lambda seen: seen.file in (0, 7) or seen.rank == 7,
    "active": lambda seen: len(seen.scope()) >= 4,
    "passive": lambda seen: (
        sum(not seen.board.is_attacked_by(BLACK, square) for square in seen.scope()) <= 5
        or seen.board.is_pinned(WHITE, seen.at)
    ),
    "trapped": _has_no_safe_move,
    "invasion": lambda seen: any(square_rank(square) >= 4 for square in seen.board.attacks(seen.at)),
    "bad_bishop": lambda seen: seen.pawns_on_its_colour() > 0,
    "good_bishop": lambda seen: seen.pawns_on_its_colour() < 0,
    "long_diagonal": lambda seen: seen.rank in (seen.file, 7 - seen.file),
    "open_file": lambda seen: not seen.pawn_ranks(WHITE, 0) and not seen.pawn_ranks(BLACK, 0),
    "half_open_file": lambda seen: not seen.pawn_ranks(WHITE, 0) and seen.pawn_ranks(BLACK, 0),
    "seventh_rank": lambda seen: seen.rank == 6,
    "doubled_rooks": _rooks_see_each_other,
    "connected_rooks": _rooks_see_each_other,
    "shut_in_rook": lambda seen: seen.rank == square_rank(seen.king) == 0 and not seen.board.has_castling_rights(WHITE),
    "development": lambda seen: seen.developed(WHITE) > seen.developed(BLACK),
    "early_queen": lambda seen: seen.rank >= 2 and seen.developed(WHITE) <= 2,
    "centre_control": lambda seen: _hits_on_centre(seen, WHITE) > _hits_on_centre(seen, BLACK),
    "pinned": _is_pinned,
    "under_attack": lambda seen: any(
        seen.at in seen.board.pin(BLACK, man) for man in seen.board.attackers(BLACK, seen.at)
    ),
    "uncastled": lambda seen: seen.board.has_castling_rights(WHITE),
    "king_in_centre": lambda seen: 2 <= seen.file <= 5 and not seen.board.has_castling_rights(WHITE),
    "king_in_open": lambda seen: seen.rank >= 2,
    "pawn_cover": _lacks_cover,
    "pawn_storm": lambda seen: seen.rank >= 4 and abs(seen.file - square_file(seen.enemy_king)) <= 1,
    "attackers": _aim_at_king,
    "safe_check": _has_checks,
    "weak_squares": lambda seen: all(seen.board.is_attacked_by(BLACK, square) for square in seen.squares[1:]),
    "defenders": lambda seen: square_distance(seen.at, seen.king) <= 2,
    "back_rank": lambda seen: seen.rank == 0 and (seen.board.rooks | seen.board.queens) & seen.board.occupied_co[BLACK],
    "king_at_pawns": lambda seen: square_distance(seen.king, seen.squares[1]) <= 3,
    "king_away": lambda seen: all(square_distance(seen.king, pawn) > 3 for pawn in SquareSet(seen.board.pawns)),
    "opposition": _has_opposition,
    "few_pawns": lambda seen: ("no pawn", "one pawn", "two pawns")[len(seen.board.pieces(PAWN, WHITE))] in seen.words,
}


def misplaced_men(board: chess.Board, words: str) -> Iterator[str]:
    for side, kind, square in NAMED_MAN.findall(words):
        if board.piece_at(chess.parse_square(square)) != chess.Piece(chess.PIECE_NAMES.index(kind), side == "White"):
            yield f"{side} has no {kind} on {square}"


def concept_contradictions(board: chess.Board, concept: dict[str, Any]) -> list[str]:
    """`concept` has `key`, `side`, `squares` and `name`, as in the JSON of `plywood explain`."""
    faults = list(misplaced_men(board, concept["name"]))
    test = TESTS.get(concept["key"])
    if test and not test(Seen(board, concept)):
        faults.append(f"the board denies that {concept['name']}")
    return faults
