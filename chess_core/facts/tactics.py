"""The tactical patterns that a board shows. Whether one wins anything is for a search to say."""

from collections.abc import Iterator
from dataclasses import dataclass

import chess

from chess_core.facts.attacks import after, attacks_of, is_hanging, is_loose, safe_moves, worth


@dataclass(frozen=True)
class Pin:
    """A man shields a dearer one, which would be lost if it stepped aside."""

    attacker: chess.Square
    pinned: chess.Square
    behind: chess.Square


@dataclass(frozen=True)
class Skewer:
    """An attacked man has to step aside, and the one behind it can then be taken."""

    attacker: chess.Square
    front: chess.Square
    behind: chess.Square


@dataclass(frozen=True)
class Fork:
    """One man threatens several."""

    attacker: chess.Square
    targets: tuple[chess.Square, ...]  # The dearest first.


@dataclass(frozen=True)
class DiscoveredAttack:
    """A move has opened another man's line to a target, which may be the king."""

    attacker: chess.Square
    target: chess.Square


def threatens(board: chess.Board, attacker: chess.Square, target: chess.Square) -> bool:
    """One man gives check to the other, or attacks it while it is dearer or undefended."""
    if board.piece_type_at(target) == chess.KING:
        return target in board.attacks(attacker)
    if target not in attacks_of(board, attacker):
        return False
    if board.piece_type_at(attacker) == chess.KING:
        return not board.is_attacked_by(bool(board.color_at(target)), target)
    return worth(board, target) > worth(board, attacker) or is_loose(board, target)


def _without(board: chess.Board, square: chess.Square) -> chess.Board:
    emptied = board.copy(stack=False)
    emptied.remove_piece_at(square)
    return emptied


def _lined_up(board: chess.Board, side: chess.Color) -> Iterator[tuple[chess.Square, chess.Square, chess.Square]]:
    """An enemy slider, a man of this side that it attacks, and the man of this side right behind that one."""
    own = board.occupied_co[side]
    sliders = board.occupied_co[not side] & (board.bishops | board.rooks | board.queens)
    for slider in chess.SquareSet(sliders):
        attacked = board.attacks(slider)
        for front in attacked & own:
            uncovered = _without(board, front).attacks(slider) - attacked
            for behind in uncovered & own:
                yield slider, front, behind


def _shields(board: chess.Board, slider: chess.Square, front: chess.Square, behind: chess.Square) -> bool:
    opened = _without(board, front)
    if threatens(opened, slider, behind):
        return True
    return not opened.is_check() and is_hanging(opened, behind) and not is_hanging(board, behind)


def pins_against(board: chess.Board, side: chess.Color) -> list[Pin]:
    """Of this side's men, to their king or to a dearer man. A pawn that may still advance along the pin counts."""
    return [
        Pin(slider, front, behind)
        for slider, front, behind in _lined_up(board, side)
        if worth(board, behind) > worth(board, front) and _shields(board, slider, front, behind)
    ]


def skewers_against(board: chess.Board, side: chess.Color) -> list[Skewer]:
    return [
        Skewer(slider, front, behind)
        for slider, front, behind in _lined_up(board, side)
        if worth(board, front) >= worth(board, behind) and threatens(board, slider, front)
    ]


def fork_by(board: chess.Board, attacker: chess.Square) -> Fork | None:
    enemies = board.occupied_co[not board.color_at(attacker)]
    targets = [target for target in board.attacks(attacker) & enemies if threatens(board, attacker, target)]
    targets.sort(key=lambda target: -worth(board, target))
    return Fork(attacker, tuple(targets)) if len(targets) > 1 else None


def discovered_attacks(board: chess.Board, move: chess.Move) -> list[DiscoveredAttack]:
    """Those that a move uncovers. `board` is before the move."""
    played = after(board, move)
    unmoved = board.occupied_co[board.turn] & played.occupied_co[board.turn]
    found = []
    for slider in chess.SquareSet(unmoved & (board.bishops | board.rooks | board.queens)):
        uncovered = played.attacks(slider) - board.attacks(slider)
        found += [DiscoveredAttack(slider, target) for target in uncovered & played.occupied_co[played.turn]]
    return found


def is_pinned(board: chess.Board, square: chess.Square) -> bool:
    """To its king or to a dearer man."""
    return any(pin.pinned == square for pin in pins_against(board, bool(board.color_at(square))))


def has_no_safe_move(board: chess.Board, square: chess.Square) -> bool:
    """Of a knight, bishop, rook or queen. One that only a check or a pin to its king holds back does not count."""
    side = bool(board.color_at(square))
    if board.piece_type_at(square) in (chess.PAWN, chess.KING):
        return False
    if board.is_pinned(side, square) or (board.turn == side and board.is_check()):
        return False
    return not safe_moves(board, square)


def is_trapped(board: chess.Board, square: chess.Square) -> bool:
    """A piece hangs where it stands, and would be lost on every square that it can reach."""
    return is_hanging(board, square) and has_no_safe_move(board, square)
