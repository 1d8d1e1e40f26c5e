"""Between python-chess's boards and moves, and the compiled code's."""

from collections.abc import Sequence
from typing import Any

import chess
import numpy as np
from numpy.typing import NDArray

from chess_core import moves
from chess_core.constants import BLACK, FIFTY_MOVE_PLIES, KINDS, NO_SQUARE, SIDES, WHITE
from chess_core.position import Position
from plywood_base.jit.records import allocate_array, signed, view


def _bitboards(board: chess.Board) -> tuple[int, ...]:
    """By kind, then by side."""
    kinds = board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings
    return *kinds, board.occupied_co[chess.WHITE], board.occupied_co[chess.BLACK]


def fill_position(pos: Position, board: chess.Board) -> None:
    """Set the fields from which `makemove.complete` derives the rest."""
    bitboards = list(map(signed, _bitboards(board)))
    view(pos.by_kind)[:], view(pos.by_side)[:] = bitboards[:KINDS], bitboards[KINDS:]
    pos.side = WHITE if board.turn == chess.WHITE else BLACK
    pos.castling = signed(board.clean_castling_rights())
    pos.en_passant = NO_SQUARE if board.ep_square is None else board.ep_square
    pos.halfmove_clock = min(board.halfmove_clock, FIFTY_MOVE_PLIES)


def positions_of(boards: Sequence[chess.Board]) -> NDArray[Any]:
    """As `fill_position`, for many."""
    positions = allocate_array(Position, len(boards))
    rows = [(*_bitboards(board), board.clean_castling_rights()) for board in boards]
    bitboards = np.array(rows, np.uint64).reshape(-1, KINDS + SIDES + 1).view(np.int64)
    positions["by_kind"], positions["by_side"] = bitboards[:, :KINDS], bitboards[:, KINDS:-1]
    positions["castling"] = bitboards[:, -1]
    positions["side"] = [WHITE if board.turn == chess.WHITE else BLACK for board in boards]
    positions["en_passant"] = [NO_SQUARE if board.ep_square is None else board.ep_square for board in boards]
    return positions


def decode_move(code: int, chess960: bool) -> chess.Move:
    code = int(code)
    origin, target = code & moves.SQUARE_MASK, code >> moves.TARGET_SHIFT & moves.SQUARE_MASK
    flag = code >> moves.FLAG_SHIFT
    if flag == moves.CASTLING and not chess960:
        target = origin + 2 if target > origin else origin - 2
    promotion = flag - moves.TO_KNIGHT + chess.KNIGHT if flag >= moves.TO_KNIGHT else None
    return chess.Move(origin, target, promotion)


def encode_move(board: chess.Board, move: chess.Move) -> int:
    """The code of a move that is legal on the board."""
    origin, target, flag = move.from_square, move.to_square, moves.NORMAL
    if move.promotion:
        flag = move.promotion - chess.KNIGHT + moves.TO_KNIGHT
    elif board.is_castling(move):
        flag = moves.CASTLING
        if not board.piece_type_at(target):
            target = chess.square(chess.FILE_H if target > origin else chess.FILE_A, chess.square_rank(origin))
    elif board.is_en_passant(move):
        flag = moves.EN_PASSANT
    elif board.piece_type_at(origin) == chess.PAWN and chess.square_distance(origin, target) == 2:
        flag = moves.DOUBLE_PUSH
    return origin | target << moves.TARGET_SHIFT | flag << moves.FLAG_SHIFT


def _state(board: chess.Board) -> tuple[object, ...]:
    return *_bitboards(board), board.turn, board.clean_castling_rights(), board.ep_square, board.halfmove_clock


def plies_that_matter(board: chess.Board) -> int:
    """Those that a repetition can reach back over, and always each side's last move, which a person answers."""
    return min(max(board.halfmove_clock, SIDES), FIFTY_MOVE_PLIES)


def with_true_history(board: chess.Board) -> chess.Board:
    """A copy that keeps only the last moves that can matter and really lead to it: a board can be edited."""
    walker, plies = board.copy(stack=plies_that_matter(board)), 0
    while walker.move_stack:
        later, move = _state(walker), walker.pop()
        if not walker.is_legal(move):
            break
        walker.push(move)
        if _state(walker) != later:
            break
        walker.pop()
        plies += 1
    return board.copy(stack=plies)


def recent_history(board: chess.Board) -> tuple[chess.Board, list[int]]:
    """The earliest position that could still recur, and the moves from there to the board's."""
    plies = min(board.halfmove_clock, FIFTY_MOVE_PLIES, len(board.move_stack))
    start = board.copy(stack=plies)
    codes: list[int] = []
    while start.move_stack and start.peek():  # Nothing repeats across a null move.
        move = start.pop()
        codes.append(encode_move(start, move))
    return start, codes[::-1]
