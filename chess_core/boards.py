"""Deciding whether a position from outside can be played."""

import chess

from chess_core.constants import MAX_MEN_PER_SIDE, SHORTEST_CYCLE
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


def parse_fen(fen: str, chess960: bool | None = None) -> chess.Board:
    """A playable board, less any impossible castling rights. With `chess960` None, the rights decide."""
    try:
        board = chess.Board(fen.replace("~", ""), chess960=chess960 is not False)
    except ValueError as error:
        reason = str(error).split(":")[0]
        raise InputError(f"malformed FEN {quoted(fen)}: {reason}") from None
    if chess960 is None:
        board.chess960 = board.has_chess960_castling_rights()
    board.castling_rights = board.clean_castling_rights()
    return playable(board)


def draw_by_rule(board: chess.Board) -> chess.Termination | None:
    """Any but stalemate, as soon as it stands on the board. A checkmate would outrank it."""
    if board.is_insufficient_material():
        return chess.Termination.INSUFFICIENT_MATERIAL
    if board.is_fifty_moves():
        return chess.Termination.FIFTY_MOVES
    is_repeated = board.halfmove_clock >= 2 * SHORTEST_CYCLE and board.is_repetition()
    return chess.Termination.THREEFOLD_REPETITION if is_repeated else None
