"""Whether a side could still give mate by any legal moves. That decides a game when its opponent's flag falls."""

import chess

from chess_core.facts.outcome import Outcome, Termination

FOLLOWED_PLIES = 4  # Of moves that all lead to a dead end, as when the only legal move takes the last piece.


def _pawn_attacks(board: chess.Board, side: chess.Color) -> chess.Bitboard:
    attacked = chess.BB_EMPTY
    for square in board.pieces(chess.PAWN, side):
        attacked |= chess.BB_PAWN_ATTACKS[side][square]
    return attacked


def _steps(kind: chess.PieceType, square: chess.Square) -> chess.Bitboard:
    """A piece's shortest moves."""
    if kind == chess.KNIGHT:
        return chess.BB_KNIGHT_ATTACKS[square]
    around = chess.BB_KING_ATTACKS[square]
    straight = chess.BB_RANKS[chess.square_rank(square)] | chess.BB_FILES[chess.square_file(square)]
    return {chess.ROOK: around & straight, chess.BISHOP: around & ~straight}.get(kind, around)


def _region(board: chess.Board, start: chess.Square) -> chess.Bitboard:
    """All squares that the piece could ever reach, if no pawn were to move."""
    piece = board.piece_at(start)
    assert piece
    closed = board.pieces_mask(chess.PAWN, piece.color)
    if piece.piece_type == chess.KING:
        closed |= _pawn_attacks(board, not piece.color)
    region, waiting = chess.BB_SQUARES[start], [start]
    while waiting:
        new = _steps(piece.piece_type, waiting.pop()) & ~closed & ~region
        region |= new
        waiting += chess.SquareSet(new)
    return region


def _are_pawns_blocked(board: chess.Board) -> bool:
    white, black = board.pieces_mask(chess.PAWN, chess.WHITE), board.pieces_mask(chess.PAWN, chess.BLACK)
    can_capture = _pawn_attacks(board, chess.WHITE) & black or board.has_legal_en_passant()
    return chess.shift_up(white) == black and not can_capture


def _is_walled_off(board: chess.Board, side: chess.Color) -> bool:
    """No pawn can ever move or be taken, and no piece of the side can ever give check."""
    if not _are_pawns_blocked(board):
        return False
    regions = {square: _region(board, square) for square in chess.SquareSet(board.occupied & ~board.pawns)}
    if any(region & board.pawns for region in regions.values()):
        return False
    their_king = regions[chess.msb(board.pieces_mask(chess.KING, not side))]
    for square in chess.SquareSet(board.occupied & ~board.pawns & ~board.kings):
        owner = board.color_at(square)
        can_be_given_up = regions[square] & _pawn_attacks(board, not owner)
        if can_be_given_up or (owner == side and regions[square] & their_king):
            return False
    return True


def could_mate(board: chess.Board, side: chess.Color, plies: int = FOLLOWED_PLIES) -> bool:
    """False only where it is proved that no legal moves, however bad, end in a mate by the side."""
    moves = list(board.legal_moves)
    if not moves:
        return board.is_check() and board.turn != side
    if board.has_insufficient_material(side) or _is_walled_off(board, side):
        return False
    if not plies:
        return True
    for move in moves:
        after = board.copy(stack=False)
        after.push(move)
        if could_mate(after, side, plies - 1):
            return True
    return False


def outcome_on_time(board: chess.Board) -> Outcome:
    """When the flag of the side to move has fallen."""
    opponent = not board.turn
    return Outcome(Termination.TIME, opponent if could_mate(board, opponent) else None)
