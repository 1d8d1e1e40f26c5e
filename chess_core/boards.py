"""Deciding whether a position from outside can be played."""

from collections.abc import Iterable
from enum import Enum, auto
from functools import cache

import chess

from chess_core.constants import MAX_MEN_PER_SIDE
from plywood_base.errors import InputError, quoted

# Positions that are merely unreachable (nine pawns, a triple check) are played.
UNPLAYABLE = {
    chess.Status.MISSING_KING: "a king is missing",
    chess.Status.TOO_MANY_KINGS: "a side has more than one king",
    chess.Status.PAWNS_ON_BACKRANK: "a pawn stands on a back rank",
    chess.Status.OPPOSITE_CHECK: "the side to move can capture the king",
}


def playable(board: chess.Board) -> chess.Board:
    """The board, or a copy without its impossible en passant square. Raises if it cannot be played."""
    if board.uci_variant != "chess":
        raise InputError(f"the variant {board.uci_variant} is not supported")
    status = board.status()
    for fault, reason in UNPLAYABLE.items():
        if status & fault:
            raise InputError(f"unplayable position: {reason}")
    if max(board.occupied_co[colour].bit_count() for colour in chess.COLORS) > MAX_MEN_PER_SIDE:
        raise InputError(f"unplayable position: a side has more than {MAX_MEN_PER_SIDE} men")
    if status & chess.Status.INVALID_EP_SQUARE:
        board = board.copy(stack=False)
        board.ep_square = None
    return board


def _is_plainly_playable(board: chess.Board) -> bool:
    """A quick test that most boards pass."""
    white, black = board.occupied_co[chess.WHITE], board.occupied_co[chess.BLACK]
    has_kings = (board.kings & white).bit_count() == (board.kings & black).bit_count() == 1
    is_usual = (
        board.uci_variant == "chess" and board.ep_square is None and board.occupied.bit_count() <= MAX_MEN_PER_SIDE
    )
    return has_kings and is_usual and not board.pawns & chess.BB_BACKRANKS and not board.was_into_check()


def all_playable(boards: Iterable[chess.Board]) -> list[chess.Board]:
    checked = []
    for number, board in enumerate(boards):
        try:
            checked.append(board if _is_plainly_playable(board) else playable(board))
        except InputError as error:
            raise InputError(f"board {number}: {error}") from None
    return checked


class Variant(Enum):
    """What a FEN's castling rights show."""

    STANDARD = auto()
    CHESS960 = auto()
    UNCLEAR = auto()  # Chess960 can have them, but they may be those of an ordinary game, left standing.


def _board_of(fen: str, chess960: bool) -> chess.Board:
    try:
        return chess.Board(fen.replace("~", ""), chess960=chess960)
    except ValueError as error:
        reason = str(error).split(":")[0]
        raise InputError(f"malformed FEN {quoted(fen)}: {reason}") from None


def _is_shuffled_start(board: chess.Board) -> bool:
    """Of Chess960, also where the two sides are shuffled apart."""
    has_all_men = board.occupied == chess.BB_BACKRANKS | chess.BB_RANK_2 | chess.BB_RANK_7
    return has_all_men and board.pawns == chess.BB_RANK_2 | chess.BB_RANK_7


def variant_of(fen: str) -> Variant:
    rights = (fen.split()[2:3] or ["-"])[0]
    if rights == "-" or not (board := _board_of(fen, chess960=True)).has_chess960_castling_rights():
        return Variant.STANDARD
    if set(rights) - set("KQkq") or _is_shuffled_start(board):
        return Variant.CHESS960
    return Variant.UNCLEAR if board.clean_castling_rights().bit_count() == len(rights) else Variant.STANDARD


@cache
def warn_of_unclear_rights() -> None:
    """Once, though a file may have many."""
    from plywood_base.terminal import warn  # Late: the engine starts without it.

    warn(
        "castling rights that only Chess960 can have were dropped, as nothing else shows that variant. "
        'To keep them, write them as file letters, such as HAha, or tag the game [Variant "Chess960"]'
    )


def read_fen(fen: str, chess960: bool | None = None) -> chess.Board:
    """Less any impossible castling rights. With `chess960` None, the FEN must show that variant."""
    if chess960 is None:
        variant = variant_of(fen)
        chess960 = variant == Variant.CHESS960
        if variant == Variant.UNCLEAR:
            warn_of_unclear_rights()
    board = _board_of(fen, chess960)
    board.castling_rights = board.clean_castling_rights()
    return board


def parse_fen(fen: str, chess960: bool | None = None) -> chess.Board:
    return playable(read_fen(fen, chess960))
