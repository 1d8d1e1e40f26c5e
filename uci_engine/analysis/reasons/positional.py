"""Why a move is bad that costs no material: the evaluation's terms, as far as a player can see them on the board."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import chess

from chess_core.points import piece_points_of
from eval.explain.components import Component
from eval.terms import ALL_PAIRS, Theme
from uci_engine.analysis.lines.exchanges import PlayedLine, ScoredLine
from uci_engine.analysis.lines.scores import DECIDED
from uci_engine.analysis.reasons.facts import Kind, Observation, Reason

SOONEST_PLY, LATEST_PLY = 2, 10
LEAST_COST, LEAST_SHARE = 12, 0.08  # In centipawns, and of what the move loses. A trifle explains no blunder.
FEW_SQUARES, MANY_SQUARES = 2, 8
ENOUGH_TO_ATTACK = 13  # Points of pieces, if a queen is not among them.
KINDS = {Theme.KING_SAFETY: Kind.KING, Theme.PASSED_PAWNS: Kind.PASSED_PAWN}
KING_DANGERS = ("shelter", "safe_checks", "weak_ring", "discovery", "ring_attacks")
MOBILITIES = ("knight_mobility", "bishop_mobility", "rook_mobility", "queen_mobility")
ASSETS = (
    *("outpost", "centre_pawns", "long_diagonal", "unstoppable", "candidate"),
    *("passed", "passed_file", "passed_own_king", "passed_connected", "passed_clear_path"),
)
WEAKNESSES = ("isolated", "backward", "doubled", "pinned")
COVER_SQUARES = 3

Components = Callable[[chess.Board], list[Component]]


def _owner(board: chess.Board, men: chess.Bitboard) -> chess.Color:
    return bool(men & board.occupied_co[chess.WHITE])


def _is_real_danger(board: chess.Board, seen: Observation) -> bool:
    owner = _owner(board, seen.men)
    can_attack = board.pieces(chess.QUEEN, not owner) or piece_points_of(board, not owner) >= ENOUGH_TO_ATTACK
    if seen.is_asset or not can_attack:
        return False
    if seen.table != "shelter":
        return True
    nearest = sorted(chess.SquareSet(seen.squares & ~seen.men), reverse=owner == chess.BLACK)[:COVER_SQUARES]
    return not (board.pieces(chess.PAWN, owner) & chess.SquareSet(nearest) or board.has_castling_rights(owner))


def _is_telling(board: chess.Board, seen: Observation) -> bool:
    if seen.table in KING_DANGERS:
        return _is_real_danger(board, seen)
    if seen.table in MOBILITIES:
        is_developed = seen.men & chess.BB_BACKRANKS == 0
        return seen.figure >= MANY_SQUARES if seen.is_asset else seen.figure <= FEW_SQUARES and is_developed
    if seen.table == "rook_file":
        return seen.is_asset and seen.label == "open"
    if seen.table == "bishop_pair":
        return seen.is_asset and len(board.pieces(chess.BISHOP, not _owner(board, seen.men))) <= 1
    if seen.table == "double_threat":
        return not seen.is_asset
    return seen.table in (ASSETS if seen.is_asset else WEAKNESSES) and seen.men.bit_count() == 1


class _Snapshot:
    """A position's components, for one side. Those of a table and an owner form a group, though men move."""

    def __init__(self, board: chess.Board, components: Components, mover: chess.Color) -> None:
        self.sign = 1 if mover == chess.WHITE else -1
        self.observed: dict[Observation, tuple[Component, tuple[str, chess.Color]]] = {}
        self.groups = defaultdict[tuple[str, chess.Color], float](float)
        for component in components(board):
            men = component.subject.men
            if men and component.table != ALL_PAIRS:
                owner = _owner(board, men)
                group = component.theme if component.theme in KINDS else component.table, owner
                self.groups[group] += self.sign * component.value
                squares = component.squares if component.table in KING_DANGERS else 0
                is_asset = (component.value > 0) == (owner == chess.WHITE)
                seen = Observation(component.table, men, squares, component.subject.label, component.figure, is_asset)
                if _is_telling(board, seen):
                    self.observed[seen] = component, group


def _quiet_plies(line: PlayedLine) -> Iterator[int]:
    """With the mover to move again."""
    return filter(line.is_quiet_at, range(SOONEST_PLY, min(len(line.moves), LATEST_PLY) + 1, 2))


class _Sign(NamedTuple):
    cost: float
    size: float
    observation: Observation
    theme: Theme


def _dearest(here: _Snapshot, other: _Snapshot, start: _Snapshot, direction: int, least: float) -> _Sign | None:
    """What is new in one line and not in the other, if it points the right way and its group shows a cost."""
    signs = []
    for seen, (component, group) in here.observed.items():
        size = direction * here.sign * component.value
        cost = direction * (here.groups[group] - other.groups[group])
        if size > 0 and cost >= least and seen not in other.observed and seen not in start.observed:
            signs.append(_Sign(cost, size, seen, component.theme))
    return max(signs, key=lambda sign: (sign.cost, sign.size), default=None)


def positional_reason(best: ScoredLine, played: ScoredLine, components: Components) -> Reason | None:
    """The dearest thing that soonest follows the move and not the better one, or the other way round."""
    start = played.line.boards[0]
    before = _Snapshot(start, components, start.turn)
    least = max(LEAST_COST, LEAST_SHARE * min(best.score - played.score, DECIDED))
    for best_plies, plies in zip(_quiet_plies(best.line), _quiet_plies(played.line), strict=False):
        better = _Snapshot(best.line.boards[best_plies], components, start.turn)
        worse = _Snapshot(played.line.boards[plies], components, start.turn)
        harm, missed = _dearest(worse, better, before, -1, least), _dearest(better, worse, before, 1, least)
        if harm and not (missed and missed.cost > 2 * harm.cost):
            return Reason(KINDS.get(harm.theme, Kind.POSITIONAL), harm.observation, played.line.moves[:plies])
        if missed:
            return Reason(
                KINDS.get(missed.theme, Kind.POSITIONAL), missed.observation, best.line.moves[:best_plies], True
            )
    return None
