"""Why a move is bad that costs no material: the concepts that it brings about, or gives up."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import chess

from chess_core.facts.lines import PlayedLine, ScoredLine
from coach.concepts import table
from coach.concepts.sighting import Sighting
from coach.concepts.table import Family
from coach.review.lines.scores import DECIDED
from coach.review.reasons.facts import Kind, Observation, Reason

SOONEST_PLY, LATEST_PLY = 2, 10
LEAST_COST, LEAST_SHARE = 10, 0.07  # In centipawns, and of what the move loses. A trifle explains no blunder.
LEAST_VALUE = 6  # Of the one that is named.
KINDS = {Family.KING_SAFETY: Kind.KING, Family.PASSED_PAWNS: Kind.PASSED_PAWN}
# Other reasons tell of material, and these come and go with every move.
UNTOLD = (table.EXTRA, table.TEMPO, table.SIMPLIFIED, table.BOTH_WINGS, table.FEW_PAWNS, table.LONE_KING)
FLEETING = (table.UNDER_ATTACK, table.UNDER_PRESSURE, table.LOOSE, table.KICKABLE)

Concepts = Callable[[chess.Board], list[Sighting]]


class _Snapshot:
    """A position's concepts, valued for one side. Those of a kind and an owner form a group, though men move."""

    def __init__(self, board: chess.Board, concepts: Concepts, mover: chess.Color) -> None:
        self.values: dict[Observation, float] = {}
        self.groups = defaultdict[object, float](float)
        for seen in concepts(board):
            if seen.concept not in (*UNTOLD, *FLEETING):
                observation = Observation(seen.key, seen.colour, seen.men, seen.marks)
                self.values[observation] = seen.value_for(mover)
                self.groups[_group(observation)] += self.values[observation]
        self.known = {(one.concept, one.side, one.men) for one in self.values}


def _group(seen: Observation) -> object:
    family = table.CONCEPTS[seen.concept].family
    return family if family in KINDS else seen.concept, seen.side if family != Family.KING_SAFETY else None


def _quiet_plies(line: PlayedLine) -> Iterator[int]:
    """With the mover to move again."""
    return filter(line.is_quiet_at, range(SOONEST_PLY, min(len(line.moves), LATEST_PLY) + 1, 2))


class _Sign(NamedTuple):
    cost: float
    size: float
    observation: Observation

    @property
    def kind(self) -> Kind:
        return KINDS.get(table.CONCEPTS[self.observation.concept].family, Kind.POSITIONAL)


def _dearest(here: _Snapshot, other: _Snapshot, start: _Snapshot, direction: int, least: float) -> _Sign | None:
    """What is new in one line and not in the other, if it points the right way and its group shows a cost."""
    signs = []
    for seen, value in here.values.items():
        cost = direction * (here.groups[_group(seen)] - other.groups[_group(seen)])
        is_new = (seen.concept, seen.side, seen.men) not in other.known | start.known
        if direction * value >= LEAST_VALUE and cost >= least and is_new:
            signs.append(_Sign(cost, direction * value, seen))
    return max(signs, key=lambda sign: (sign.cost, sign.size), default=None)


def positional_reason(best: ScoredLine, played: ScoredLine, concepts: Concepts) -> Reason | None:
    """The dearest thing that soonest follows the move and not the better one, or the other way round."""
    start = played.line.boards[0]
    before = _Snapshot(start, concepts, start.turn)
    least = max(LEAST_COST, LEAST_SHARE * min(best.score - played.score, DECIDED))
    for best_plies, plies in zip(_quiet_plies(best.line), _quiet_plies(played.line), strict=False):
        better = _Snapshot(best.line.boards[best_plies], concepts, start.turn)
        worse = _Snapshot(played.line.boards[plies], concepts, start.turn)
        harm, missed = _dearest(worse, better, before, -1, least), _dearest(better, worse, before, 1, least)
        if harm and not (missed and missed.cost > 2 * harm.cost):
            return Reason(harm.kind, harm.observation, played.line.moves[:plies])
        if missed:
            return Reason(missed.kind, missed.observation, best.line.moves[:best_plies], missed=True)
    return None
