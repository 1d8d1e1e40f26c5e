"""The device by which a line wins a man."""

from collections.abc import Iterator

import chess

from chess_core.facts.lines import Capture, PlayedLine
from chess_core.facts.material import points
from coach.review.reasons.facts import Device

KING_POINTS = 100


def _worth(board: chess.Board, square: chess.Square) -> int:
    return KING_POINTS if board.piece_type_at(square) == chess.KING else points(board.piece_type_at(square))


def traced_back(line: PlayedLine, square: chess.Square, later: int, earlier: int) -> chess.Square:
    """Where the man who stands on a square after `later` plies stood after `earlier`."""
    for move in reversed(line.moves[earlier:later]):
        square = move.from_square if move.to_square == square else square
    return square


def _is_threat(board: chess.Board, attacker: chess.Square, target: chess.Square) -> bool:
    defended = board.is_attacked_by(bool(board.color_at(target)), target)
    return _worth(board, target) > _worth(board, attacker) or not defended


def _lined_up(board: chess.Board, side: chess.Color) -> Iterator[tuple[chess.Square, chess.Square, chess.Square]]:
    """A slider of this side, an enemy man that it attacks, and the enemy man right behind."""
    enemies = board.occupied_co[not side]
    for slider in chess.SquareSet(board.occupied_co[side] & (board.bishops | board.rooks | board.queens)):
        for front in board.attacks(slider) & enemies:
            without = board.copy(stack=False)
            without.remove_piece_at(front)
            for behind in without.attacks(slider) & ~board.attacks(slider) & enemies:
                yield slider, front, behind


def is_trapped(board: chess.Board, square: chess.Square) -> bool:
    """The man's side is to move. He is under threat, and is no better off on any other square."""

    def is_lost(position: chess.Board, at: chess.Square) -> bool:
        return any(_is_threat(position, attacker, at) for attacker in position.attackers(not board.turn, at))

    if board.is_check() or board.piece_type_at(square) == chess.PAWN or not is_lost(board, square):
        return False
    for move in board.generate_legal_moves(chess.BB_SQUARES[square]):
        after = board.copy(stack=False)
        after.push(move)
        if _worth(board, move.to_square) >= _worth(board, square) or not is_lost(after, move.to_square):
            return False
    return True


def _device(line: PlayedLine, ply: int, prize: Capture) -> Device | None:
    """Of the move at `ply`, which comes before the capture."""
    before, after, mover = line.boards[ply], line.boards[ply + 1], line.moves[ply].to_square
    side, enemies = before.turn, after.occupied_co[not before.turn]
    victim = traced_back(line, prize.square, prize.ply, ply + 1)
    taker = traced_back(line, line.moves[prize.ply].from_square, prize.ply, ply + 1)
    if after.checkers() - chess.BB_SQUARES[mover] and not before.is_castling(line.moves[ply]):
        return Device.DOUBLE_CHECK if mover in after.checkers() else Device.DISCOVERED_CHECK
    if taker != mover and victim in after.attacks(taker) and victim not in before.attacks(taker):
        return Device.DISCOVERED_ATTACK
    for slider, front, behind in _lined_up(after, side):
        if slider == mover == taker and behind == victim and _worth(after, front) >= _worth(after, behind):
            return Device.SKEWER
        is_pin = _worth(after, behind) > _worth(after, front) and _is_threat(after, slider, behind)
        is_won_by_it = victim == prize.square or slider == mover
        if is_pin and front == victim and victim in after.attacks(mover) and is_won_by_it:
            return Device.PIN
    targets = [target for target in after.attacks(mover) & enemies if _is_threat(after, mover, target)]
    if taker == mover and len(targets) > 1 and victim in targets:
        return Device.FORK
    if is_trapped(after, victim):
        return Device.TRAP
    return None


def find_device(line: PlayedLine, first: int, prize: Capture) -> tuple[int, Device] | None:
    """Among the winner's moves from ply `first`: the one that sets the capture up, and how."""
    for ply in range(first, prize.ply, 2):
        if device := _device(line, ply, prize):
            return ply, device
    after = line.boards[prize.ply + 1]
    defenders = after.attackers(after.turn, prize.square)
    if defenders and all(prize.square not in after.pin(after.turn, defender) for defender in defenders):
        return prize.ply, Device.PINNED_DEFENDER
    return None
