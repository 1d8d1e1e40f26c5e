"""Why a move is bad that costs no material: the evaluation's terms, as far as a player can see them on the board."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import chess

from chess_core.points import officer_points_of
from eval.explain.parts import Part
from eval.explain.wording import listed
from eval.terms import Theme
from uci_engine.analysis.concrete import Kind, Option, Reason
from uci_engine.analysis.exchanges import PlayedLine
from uci_engine.analysis.verdicts import DECIDED

SOONEST_PLY, LATEST_PLY = 2, 10
LEAST_COST, LEAST_SHARE = 12, 0.08  # In centipawns, and of what the move loses. A trifle explains no blunder.
FEW_SQUARES, MANY_SQUARES = 2, 8
ENOUGH_TO_ATTACK = 13  # Points of officers, if a queen is not among them.
KINDS = {Theme.KING_SAFETY.key: Kind.KING, Theme.PASSED_PAWNS.key: Kind.PASSED_PAWN}

Terms = Callable[[chess.Board], list[Part]]


class Sight(NamedTuple):
    """A term in its position."""

    part: Part
    board: chess.Board

    @property
    def square(self) -> chess.Square:
        return chess.parse_square(self.part.squares[0])

    @property
    def owner(self) -> chess.Color:
        return bool(self.board.color_at(self.square))

    @property
    def helps_owner(self) -> bool:
        return (self.part.value > 0) == (self.owner == chess.WHITE)

    @property
    def subject(self) -> str:
        return f"the {self.part.name.partition(': ')[0]}"

    @property
    def detail(self) -> str:
        return self.part.name.partition(": ")[2]


def _king_statement(sight: Sight) -> str | None:
    board, king, enemy = sight.board, sight.subject, not sight.owner
    can_attack = board.pieces(chess.QUEEN, enemy) or officer_points_of(board, enemy) >= ENOUGH_TO_ATTACK
    if sight.helps_owner or not can_attack:
        return None
    others = listed(sight.part.squares[1:])
    if sight.part.table == "shelter":
        cover = [board.piece_at(chess.parse_square(name)) for name in sight.part.squares[1:4]]
        is_bare = chess.Piece(chess.PAWN, sight.owner) not in cover
        return f"{king} lacks {sight.detail}" if is_bare and not board.has_castling_rights(sight.owner) else None
    return {
        "safe_checks": f"{king} is open to check from {others}",
        "weak_ring": f"{king} is under attack, and short of defenders on {others}",
        "discovery": f"{king} is {sight.detail}",
        "ring_attacks": f"{sight.detail} beside {king}",
    }.get(sight.part.table)


def _mobility_statement(sight: Sight) -> str | None:
    count = int(re.findall(r"\d+", sight.detail)[0])
    if sight.helps_owner:
        return f"{sight.subject} is active, and reaches {count} safe squares" if count >= MANY_SQUARES else None
    is_developed = chess.BB_SQUARES[sight.square] & ~chess.BB_BACKRANKS
    few = ("no safe square", "only one safe square", "only two safe squares")
    return f"{sight.subject} reaches {few[count]}" if count <= FEW_SQUARES and is_developed else None


ASSETS = {
    "bishop_pair": "{} are the only bishop pair",
    "outpost": "{} has an outpost",
    "centre_pawns": "{} holds the centre",
    "long_diagonal": "{} rakes the long diagonal",
    "passed": "{} is a passed pawn",
    "passed_file": "{} is a passed pawn",
    "passed_own_king": "{} is passed, and the kings stand in its favour",
    "passed_connected": "{} is a connected passed pawn",
    "passed_clear_path": "{} is passed, with a clear path",
    "unstoppable": "{} cannot be caught",
    "candidate": "{} can become a passed pawn",
}
WEAKNESSES = {
    "isolated": "{} is isolated",
    "backward": "{} is backward",
    "doubled": "{} is doubled",
    "pinned": "{} is pinned to its king",
    "double_threat": "{} are in danger at once",
}


def _statement(sight: Sight) -> str | None:
    """None for a term that would tell a player nothing here."""
    table = sight.part.table
    if table in ("shelter", "safe_checks", "weak_ring", "discovery", "ring_attacks"):
        return _king_statement(sight)
    if table in ("knight_mobility", "bishop_mobility", "rook_mobility", "queen_mobility"):
        return _mobility_statement(sight)
    if table == "rook_file":
        return f"{sight.subject} has the open file" if sight.detail == "open file" and sight.helps_owner else None
    if table == "bishop_pair" and len(sight.board.pieces(chess.BISHOP, not sight.owner)) > 1:
        return None
    text = (ASSETS if sight.helps_owner else WEAKNESSES).get(table)
    is_plural = " and " in sight.subject
    return text.format(sight.subject) if text and is_plural == (" are " in text) else None


class _View:
    """A position's terms, for one side. Those of a table and an owner form a group, though men move."""

    def __init__(self, board: chess.Board, terms: Terms, mover: chess.Color) -> None:
        self.sign = 1 if mover == chess.WHITE else -1
        self.sights = [Sight(part, board) for part in terms(board) if ": " in part.name and part.squares]
        self.statements = {text: sight for sight in self.sights if (text := _statement(sight))}
        self.groups = defaultdict[tuple[str, chess.Color], float](float)
        for sight in self.sights:
            self.groups[_group(sight)] += self.sign * sight.part.value


def _group(sight: Sight) -> tuple[str, chess.Color]:
    is_whole_theme = sight.part.theme in KINDS
    return sight.part.theme if is_whole_theme else sight.part.table, sight.owner


def _quiet_plies(line: PlayedLine) -> Iterator[int]:
    """With the mover to move again."""
    return filter(line.is_quiet_at, range(SOONEST_PLY, min(len(line.moves), LATEST_PLY) + 1, 2))


class _Sign(NamedTuple):
    cost: float
    size: float
    text: str
    sight: Sight


def _signs(seen: _View, other: _View, start: _View, direction: int, least: float) -> Iterator[_Sign]:
    """What is new in one line and not in the other, if it points the right way and its group shows a cost."""
    for text, sight in seen.statements.items():
        size = direction * seen.sign * sight.part.value
        cost = direction * (seen.groups[_group(sight)] - other.groups[_group(sight)])
        if size > 0 and cost >= least and text not in other.statements and text not in start.statements:
            yield _Sign(cost, size, text, sight)


def _reason_at(before: _View, best: Option, best_plies: int, played: Option, plies: int, terms: Terms) -> Reason | None:
    mover = played.line.boards[0].turn
    better = _View(best.line.boards[best_plies], terms, mover)
    worse = _View(played.line.boards[plies], terms, mover)
    least = max(LEAST_COST, LEAST_SHARE * min(best.score - played.score, DECIDED))
    harm = max(_signs(worse, better, before, -1, least), key=lambda sign: sign[:2], default=None)
    missed = max(_signs(better, worse, before, 1, least), key=lambda sign: sign[:2], default=None)
    if harm and not (missed and missed.cost > 2 * harm.cost):
        sign, line, text = harm, played.line.moves[:plies], f"after {played.line.san(1, plies - 1)},"
    elif missed:
        sign, line, text = missed, best.line.moves[:best_plies], f"misses {best.line.san(0, best_plies - 1)}, when"
    else:
        return None
    return Reason(KINDS.get(sign.sight.part.theme, Kind.POSITIONAL), f"{text} {sign.text}", 0, line)


def positional_reason(best: Option, played: Option, terms: Terms) -> Reason | None:
    """The dearest thing that soonest follows the move and not the better one, or the other way round."""
    start = played.line.boards[0]
    before = _View(start, terms, start.turn)
    moments = zip(_quiet_plies(best.line), _quiet_plies(played.line), strict=False)
    reasons = (_reason_at(before, best, best_plies, played, plies, terms) for best_plies, plies in moments)
    return next(filter(None, reasons), None)
