"""The concepts of a static score, and what a move changes in them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

import chess

from chess_core.facts.attacks import after
from coach.concepts import table
from coach.concepts.sighting import Sighting
from coach.concepts.table import Family
from coach.concepts.valuing import find_concepts
from eval.evaluator import Evaluator
from eval.explain.parts import DIGITS

# These belong to a side as a whole, so they stay the same concept whichever men show them.
OF_A_SIDE = (table.DEVELOPMENT, table.ATTACKERS, table.ISLANDS, table.SIMPLIFIED, table.FEW_PAWNS, table.BISHOP_PAIR)


def subject_of(seen: Sighting) -> object:
    """The man that a concept is about, or else the concept itself."""
    is_of_one_man = seen.men.bit_count() == 1 and not seen.men & seen.board.kings and seen.concept != table.EXTRA
    return seen.men if is_of_one_man else (seen.colour, seen.key)


def one_for_each_man(sightings: Iterable[Sighting]) -> list[Sighting]:
    """The first is kept."""
    by_subject: dict[object, Sighting] = {}
    for seen in sightings:
        by_subject.setdefault(subject_of(seen), seen)
    return list(by_subject.values())


def without_twins(sightings: Iterable[Sighting]) -> list[Sighting]:
    """What both sides have alike cancels. The rest comes largest first."""
    kept = defaultdict[tuple[str, float], list[Sighting]](list)
    for seen in sightings:
        if twins := kept[seen.key, -seen.value]:
            twins.pop(0)
        elif seen.value:
            kept[seen.key, seen.value].append(seen)
    return sorted((seen for alike in kept.values() for seen in alike), key=lambda seen: -abs(seen.value))


def concepts_of(evaluator: Evaluator, board: chess.Board) -> list[Sighting]:
    """There are none where there is no move."""
    return without_twins(find_concepts(evaluator, board)) if any(board.legal_moves) else []


class Trend(StrEnum):
    """It speaks of the count alone. A concept that is no longer counted may still be true, under a graver name."""

    NEW = "now counted"
    MORE = "counts for more"
    LESS = "counts for less"
    GONE = "no longer counted"


@dataclass(frozen=True)
class Change:
    trend: Trend
    sighting: Sighting  # Its value is the change.

    def as_json(self) -> dict[str, object]:
        return self.sighting.as_json() | {"name": f"{self.trend}: {self.sighting.name}"}


def _identity(seen: Sighting, move: chess.Move | None) -> tuple[object, ...]:
    """A concept is the same though the move carries its man elsewhere."""
    if seen.concept.family == Family.MATERIAL:
        return seen.colour, seen.key, seen.grade
    if seen.concept in OF_A_SIDE:
        return seen.colour, seen.key
    men = chess.SquareSet(seen.men)
    if move and move.from_square in men:
        men.remove(move.from_square)
        men.add(move.to_square)
    return seen.colour, seen.key, men.mask


def _by_identity(sightings: list[Sighting], move: chess.Move | None = None) -> dict[tuple[object, ...], Sighting]:
    summed: dict[tuple[object, ...], Sighting] = {}
    for seen in sightings:
        identity = _identity(seen, move)
        earlier = summed.get(identity)
        summed[identity] = replace(earlier, value=earlier.value + seen.value) if earlier else seen
    return summed


def changes_by(evaluator: Evaluator, board: chess.Board, move: chess.Move) -> list[Change]:
    """The largest first. There are none if the move leaves no reply."""
    later = after(board, move)
    if not any(later.legal_moves):
        return []
    before = _by_identity(find_concepts(evaluator, board), move)
    changes = []
    for identity, seen in _by_identity(find_concepts(evaluator, later)).items():
        if earlier := before.pop(identity, None):
            trend = Trend.MORE if abs(seen.value) > abs(earlier.value) else Trend.LESS
            changes.append(Change(trend, replace(seen, value=round(seen.value - earlier.value, DIGITS))))
        else:
            changes.append(Change(Trend.NEW, seen))
    changes += [Change(Trend.GONE, replace(seen, value=-seen.value)) for seen in before.values()]
    changes.sort(key=lambda change: -abs(change.sighting.value))
    return [change for change in changes if change.sighting.value]


def rest_of(total: float, concepts: Iterable[Sighting]) -> float:
    """The finer points: what the concepts leave of a static score."""
    return round(total - sum(seen.value for seen in concepts), DIGITS)
