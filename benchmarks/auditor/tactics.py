"""Whether the board shows the tactic that a claim names."""

from collections.abc import Callable
from typing import Any

import chess

from benchmarks.auditor.material import captures_win, hangs, lead, name_at, passed, points_at, replayed


class Scene:
    """The boards around the tactic's move. The victim's side is to move on `board`."""

    def __init__(self, boards: list[chess.Board], tactic: dict[str, Any]) -> None:
        self.before, self.board, *self.later = boards[tactic["ply"] :]
        self.move = self.board.peek()
        self.attacker = chess.parse_square(tactic["attacker"])
        self.targets = list(map(chess.parse_square, tactic["targets"]))

    def attacks(self, target: chess.Square) -> bool:
        is_enemy = self.board.color_at(target) == self.board.turn
        return is_enemy and target in self.board.attacks(self.attacker)

    def is_line_through(self, slider: chess.Square) -> bool:
        """The first target alone stands between the slider and the second."""
        front, behind = self.targets
        opened = self.board.copy(stack=False)
        opened.remove_piece_at(front)
        are_victims = all(self.board.color_at(target) == self.board.turn for target in self.targets)
        return are_victims and behind in opened.attacks(slider) - self.board.attacks(slider)


def _fork(scene: Scene) -> bool:
    return scene.attacker == scene.move.to_square and len(scene.targets) > 1 and all(map(scene.attacks, scene.targets))


def _pin(scene: Scene) -> bool:
    pinned, behind = scene.targets
    return scene.is_line_through(scene.attacker) and points_at(scene.board, behind) > points_at(scene.board, pinned)


def _attack_on_pinned(scene: Scene) -> bool:
    pinners = scene.board.attackers(scene.before.turn, scene.targets[0])
    return scene.attacks(scene.targets[0]) and any(map(scene.is_line_through, pinners))


def _pinned_defender(scene: Scene) -> bool:
    return _pin(scene) and scene.move.to_square in scene.board.attacks(scene.targets[0])


def _skewer(scene: Scene) -> bool:
    front, behind = scene.targets
    return scene.is_line_through(scene.attacker) and points_at(scene.board, front) >= points_at(scene.board, behind)


def _discovered_attack(scene: Scene) -> bool:
    (target,) = scene.targets
    vacated = scene.before.occupied & ~scene.board.occupied  # Two squares, after a capture en passant.
    is_uncovered = bool(chess.SquareSet.between(scene.attacker, target) & vacated)
    return scene.attacks(target) and is_uncovered and scene.attacker != scene.move.to_square


def _trap(scene: Scene) -> bool:
    board, (piece,) = scene.board, scene.targets
    for move in board.generate_legal_moves(chess.BB_SQUARES[piece]):
        fled = replayed(board, [move.uci()])[-1]
        if captures_win(fled, chess.BB_SQUARES[move.to_square]) <= points_at(board, move.to_square):
            return False
    return hangs(board, piece) and not board.is_check() and not board.is_pinned(board.turn, piece)


def _removed_defender(scene: Scene) -> bool:
    defender, guarded = scene.targets
    return scene.move.to_square == defender and defender in scene.before.attackers(scene.board.turn, guarded)


def _deflection(scene: Scene) -> bool:
    defender, guarded = scene.targets
    if defender not in scene.board.attackers(scene.board.turn, guarded):
        return False
    if not scene.later:  # The claim ends with the tactic's move, so the defender need only have a reason to leave.
        return scene.board.is_check() or scene.move.to_square in scene.board.attacks(defender)
    reply = scene.later[0].peek()
    return reply.from_square == defender and guarded not in scene.later[0].attacks(reply.to_square)


def _mate_threat(scene: Scene) -> bool:
    board, (square,) = passed(scene.board), scene.targets
    moves = board.generate_legal_moves(chess.BB_SQUARES[scene.attacker])
    mates = (move for move in moves if replayed(board, [move.uci()])[-1].is_checkmate())
    return not scene.board.is_check() and any(move.to_square == square for move in mates)


def _attack(scene: Scene) -> bool:
    (target,) = scene.targets
    return scene.attacks(target) and name_at(scene.board, target) != "king" and hangs(scene.board, target)


def _capture(scene: Scene) -> bool:
    """The captures on that square leave the taker ahead."""
    (target,), side = scene.targets, scene.before.turn
    is_taken = scene.before.color_at(target) == (not side) and scene.board.color_at(target) != (not side)
    kept = lead(scene.board, side) - captures_win(scene.board, chess.BB_SQUARES[scene.move.to_square])
    return is_taken and kept > lead(scene.before, side)


def _defended_capture(scene: Scene) -> bool:
    (target,), side = scene.targets, scene.before.turn
    is_taken = scene.before.color_at(target) == (not side) and scene.board.color_at(target) != (not side)
    return is_taken and any(scene.board.generate_legal_captures(to_mask=chess.BB_SQUARES[scene.move.to_square]))


def _promotion_threat(scene: Scene) -> bool:
    """After a pass the pawn queens, and the captures on that square leave its side more than a pawn richer."""
    board, (square,) = passed(scene.board), scene.targets
    promotion = chess.Move(scene.attacker, square, chess.QUEEN)
    if scene.board.is_check() or not board.is_legal(promotion):
        return False
    queened = replayed(board, [promotion.uci()])[-1]
    return lead(queened, board.turn) - captures_win(queened, chess.BB_SQUARES[square]) > lead(board, board.turn) + 1


def _passed_pawn(scene: Scene) -> bool:
    side, square = scene.before.turn, scene.move.to_square
    rank, file, forward = chess.square_rank(square), chess.square_file(square), 1 if side else -1
    near = (pawn for pawn in scene.board.pieces(chess.PAWN, not side) if abs(chess.square_file(pawn) - file) <= 1)
    return name_at(scene.board, square) == "pawn" and all(
        (chess.square_rank(pawn) - rank) * forward <= 0 for pawn in near
    )


def _pawn_break(scene: Scene) -> bool:
    (target,) = scene.targets
    return scene.attacks(target) and name_at(scene.board, target) == name_at(scene.board, scene.attacker) == "pawn"


def _check(scene: Scene) -> bool:
    return scene.attacker in scene.board.checkers()


def _king_hunt(scene: Scene) -> bool:
    earlier = scene.before.copy()
    earlier.pop()
    return earlier.is_check() and _check(scene)


def _sacrifice(scene: Scene) -> bool:
    """One way to take the man leaves its side more than a pawn poorer."""
    side = scene.before.turn
    takings = scene.board.generate_legal_captures(to_mask=chess.BB_SQUARES[scene.move.to_square])
    taken = (replayed(scene.board, [move.uci()])[-1] for move in takings)
    return any(lead(board, side) + captures_win(board) < lead(scene.before, side) - 1 for board in taken)


PATTERNS: dict[str, Callable[[Scene], bool]] = {
    "fork": _fork,
    "pin": _pin,
    "attack_on_pinned": _attack_on_pinned,
    "pinned_defender": _pinned_defender,
    "skewer": _skewer,
    "discovered_attack": _discovered_attack,
    "trap": _trap,
    "removed_defender": _removed_defender,
    "deflection": _deflection,
    "mate_threat": _mate_threat,
    "attack": _attack,
    "capture": _capture,
    "defended_capture": _defended_capture,
    "promotion_threat": _promotion_threat,
    "passed_pawn": _passed_pawn,
    "pawn_break": _pawn_break,
    "check": _check,
    "king_hunt": _king_hunt,
    "sacrifice": _sacrifice,
}


def is_on_the_board(boards: list[chess.Board], tactic: dict[str, Any]) -> bool:
    scene = Scene(boards, tactic)
    return scene.board.color_at(scene.attacker) == scene.before.turn and PATTERNS[tactic["pattern"]](scene)
