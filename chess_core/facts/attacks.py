"""Who attacks what, with pins respected, and what the captures on one square would win."""

import chess

from chess_core.facts.material import points

KING_WORTH = 100


def worth(board: chess.BaseBoard, square: chess.Square) -> int:
    """The points of the man on a square. A king outweighs all others."""
    kind = board.piece_type_at(square)
    return KING_WORTH if kind == chess.KING else points(kind)


def after(board: chess.Board, move: chess.Move) -> chess.Board:
    """A new board with the move played, and no earlier moves."""
    played = board.copy(stack=False)
    played.push(move)
    return played


def with_turn(board: chess.Board, side: chess.Color) -> chess.Board:
    """The board as it is if that side is to move, and else after a pass."""
    return board if board.turn == side else after(board, chess.Move.null())


def attacks_of(board: chess.BaseBoard, square: chess.Square) -> chess.SquareSet:
    """The squares that a man attacks. One that is pinned to its king attacks only along the pin."""
    side = bool(board.color_at(square))
    return board.attacks(square) & board.pin(side, square)


def attackers_of(board: chess.BaseBoard, side: chess.Color, square: chess.Square) -> chess.SquareSet:
    """The men of a side that attack or defend a square, without those that a pin to their king keeps from it."""
    return chess.SquareSet(man for man in board.attackers(side, square) if square in board.pin(side, man))


def is_loose(board: chess.BaseBoard, square: chess.Square) -> bool:
    """The man on this square has no defender."""
    return not attackers_of(board, bool(board.color_at(square)), square)


def points_taken(board: chess.Board, move: chess.Move) -> int:
    """What a move captures, and what it adds by promoting."""
    gain = points(move.promotion) - points(chess.PAWN) if move.promotion else 0
    if board.is_capture(move):
        gain += points(board.piece_type_at(move.to_square) or chess.PAWN)
    return gain


def captures_on(board: chess.Board, square: chess.Square) -> list[chess.Move]:
    """The legal captures of the man on a square, by the cheapest man first. A pawn promotes to a queen."""
    victim = chess.BB_SQUARES[square] & board.occupied_co[not board.turn]
    captures = [move for move in board.generate_legal_moves(to_mask=victim) if move.promotion in (None, chess.QUEEN)]
    captures += [move for move in board.generate_legal_ep() if captured_square(board, move) == square]
    return sorted(captures, key=lambda move: worth(board, move.from_square))


def captured_square(board: chess.Board, capture: chess.Move) -> chess.Square:
    """Where the man stands that a capture takes."""
    if board.is_en_passant(capture):
        return chess.square(chess.square_file(capture.to_square), chess.square_rank(capture.from_square))
    return capture.to_square


def exchange_after(board: chess.Board, move: chess.Move) -> int:
    """The points that a move wins, or with a minus loses, once the captures on its square are over."""
    return points_taken(board, move) - exchange_on(after(board, move), move.to_square)


def exchange_on(board: chess.Board, square: chess.Square) -> int:
    """The points that the side to move wins by captures on a square, if both take in the best order or stop."""
    best = 0
    for capture in captures_on(board, square):
        if points_taken(board, capture) > best:
            best = max(best, exchange_after(board, capture))
    return best


def _exchange_despite_check(board: chess.BaseBoard, square: chess.Square) -> int:
    """As `exchange_on` for the opponent of the man on the square, with any check taken as answered."""
    side = not board.color_at(square)
    taker = min(attackers_of(board, side, square), key=lambda man: worth(board, man), default=None)
    if taker is None:
        return 0
    taken = chess.BaseBoard.copy(board)
    taken.set_piece_at(square, taken.remove_piece_at(taker))
    return max(worth(board, square) - _exchange_despite_check(taken, square), 0)


def threat_to(board: chess.Board, square: chess.Square) -> int:
    """The points that the opponent would win by taking the man on a square, whoever is to move. 0 for a king."""
    owner = bool(board.color_at(square))
    if board.piece_type_at(square) == chess.KING or not board.is_attacked_by(not owner, square):
        return 0
    if board.turn == owner and board.is_check():
        return _exchange_despite_check(board, square)
    return exchange_on(with_turn(board, not owner), square)


def is_hanging(board: chess.Board, square: chess.Square) -> bool:
    """The opponent would win material by taking the man on this square."""
    return threat_to(board, square) > 0


def hanging_men(board: chess.Board, side: chess.Color) -> dict[chess.Square, int]:
    """A side's hanging men with the points that each would cost, the dearest first."""
    threats = {square: threat_to(board, square) for square in chess.SquareSet(board.occupied_co[side])}
    dearest_first = sorted(threats, key=lambda square: -threats[square])
    return {square: threats[square] for square in dearest_first if threats[square]}


def safe_moves(board: chess.Board, square: chess.Square) -> list[chess.Move]:
    """The moves of a man that lose nothing on the square where it lands, whoever is to move. A fair trade is safe."""
    board = with_turn(board, bool(board.color_at(square)))
    moves = board.generate_legal_moves(chess.BB_SQUARES[square], chess.BB_ALL & ~board.kings)
    return [move for move in moves if exchange_after(board, move) >= 0]
