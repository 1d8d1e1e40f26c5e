"""The concept that best tells two lines apart."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import chess

from chess_core.facts.lines import PlayedLine, ScoredLine
from coach.concepts import table
from coach.concepts.sighting import Sighting
from coach.concepts.table import Family
from coach.review.lines.scores import DECIDED
from coach.review.reasons.claims import ConceptClaim, Kind, Reason

LATEST_NAMED_PLY, LATEST_WEIGHED_PLY = 3, 10
LEAST_COST, LEAST_SHARE = 8, 0.05  # In centipawns, and of what the move loses. A trifle explains no blunder.
LEAST_VALUE = 5  # Centipawns, of the one concept that is named.
KINDS = {Family.KING_SAFETY: Kind.KING, Family.PASSED_PAWNS: Kind.PASSED_PAWN}
# What a player can see for a fact, and what lasts. The other concepts are matters of degree, and seldom the cause.
TOLD = (
    *(table.ISOLATED, table.DOUBLED, table.PASSED, table.OUTSIDE_PASSED, table.PROTECTED_PASSED),
    *(table.UNSTOPPABLE, table.ROOK_BEHIND, table.OPEN_FILE, table.DOUBLED_ROOKS, table.SHUT_IN_ROOK),
    *(table.BISHOP_PAIR, table.SEVENTH_RANK, table.PAWN_COVER, table.KING_IN_OPEN, table.OPPOSITION),
)

FindConcepts = Callable[[chess.Board], list[Sighting]]


def _theme(seen: Sighting) -> object:
    """Concepts of one theme are weighed together: all that concerns a side's passed pawns, say."""
    family = seen.concept.family
    if family == Family.KING_SAFETY:
        is_own_king = seen.concept.sign == table.BAD or seen.concept == table.DEFENDERS
        return family, seen.colour == is_own_king
    return family if family == Family.PASSED_PAWNS else seen.key, seen.colour


def _identity(seen: Sighting) -> object:
    """A concept stays the same one when its piece moves, or its pawn advances."""
    pawn_files = frozenset(map(chess.square_file, chess.SquareSet(seen.men & seen.board.pawns)))
    pieces = frozenset(map(seen.board.piece_type_at, chess.SquareSet(seen.men & ~seen.board.pawns)))
    is_passed_pawn = seen.concept in (table.PASSED, table.OUTSIDE_PASSED)
    return table.PASSED.key if is_passed_pawn else seen.key, seen.colour, pawn_files, pieces


class _History:
    """The concepts at each quiet place of a line, valued for the side that starts it."""

    def __init__(self, line: PlayedLine, concepts: FindConcepts) -> None:
        self.line, self.mover = line, line.boards[0].turn
        plies = filter(line.is_quiet_at, range(1, min(len(line.moves), LATEST_WEIGHED_PLY) + 1))
        self.seen = {ply: concepts(line.boards[ply]) for ply in plies}
        self.mean_values = defaultdict[object, float](float)
        for sightings in self.seen.values():
            for seen in sightings:
                self.mean_values[_theme(seen)] += seen.value_for(self.mover) / len(self.seen)

    def plies_from(self, ply: int) -> list[int]:
        """The next two quiet places."""
        return [later for later in self.seen if later >= ply][:2]

    def shows(self, seen: Sighting, ply: int) -> bool:
        return _identity(seen) in map(_identity, self.seen[ply])


def _is_self_inflicted(seen: Sighting, line: PlayedLine, plies: int) -> bool:
    """A side's own free move has put the man there that stands badly. It need not have, so nobody earned that."""
    if seen.concept.sign != table.BAD:
        return False
    own_plies = (ply for ply in range(1, plies) if line.boards[ply].turn == seen.colour)
    free_plies = (ply for ply in own_plies if ply not in line.captures and not line.boards[ply].is_check())
    return any(chess.BB_SQUARES[line.moves[ply].to_square] & seen.men for ply in free_plies)


def _is_worth_telling(seen: Sighting, line: PlayedLine, ply: int) -> bool:
    if seen.concept not in TOLD or _is_self_inflicted(seen, line, ply):
        return False
    return line.gain_at(ply, chess.WHITE) == 0  # Or the sentence would pass over a man that its own line wins or loses.


class _Candidate(NamedTuple):
    weight: float
    reason: Reason


def _candidates(
    here: _History, other: _History, start: list[Sighting], missed: bool, least_cost: float
) -> Iterator[_Candidate]:
    """What is new in one line, lasts there, and is absent from the other."""
    direction = 1 if missed else -1
    known = set(map(_identity, start))
    for ply, sightings in here.seen.items():
        other_plies = other.plies_from(ply)
        if ply > LATEST_NAMED_PLY or not other_plies:
            break
        for seen in sightings:
            if _identity(seen) in known or not _is_worth_telling(seen, here.line, ply):
                continue
            value = direction * seen.value_for(here.mover)
            cost = direction * (here.mean_values[_theme(seen)] - other.mean_values[_theme(seen)])
            if value < LEAST_VALUE or cost < least_cost:
                continue
            lasts = all(here.shows(seen, later) for later in here.plies_from(ply))
            if lasts and not any(other.shows(seen, later) for later in other_plies):
                claim = ConceptClaim(
                    line=here.line.moves[:ply],
                    key=seen.key,
                    side=seen.colour,
                    squares=list(map(chess.parse_square, seen.squares)),
                    name=seen.name,
                    other=other.line.moves[: other_plies[0]],
                )
                reason = Reason(KINDS.get(seen.concept.family, Kind.POSITIONAL), claim, missed)
                yield _Candidate((cost + value) / (LATEST_NAMED_PLY + ply), reason)


def _first_gain(line: PlayedLine) -> int:
    """The mover's, once the first exchanges are over."""
    return next(iter(line.quiet_gains(line.boards[0].turn).values()), 0)


def concept_reason(best: ScoredLine, played: ScoredLine, concepts: FindConcepts) -> Reason | None:
    """The dearest and soonest thing that follows the move and not the better one, or the other way round."""
    if _first_gain(played.line) < min(0, _first_gain(best.line)):
        return None  # The move drops a man at once, and that is the likelier cause.
    start = concepts(played.line.boards[0])
    better, worse = _History(best.line, concepts), _History(played.line, concepts)
    least_cost = max(LEAST_COST, LEAST_SHARE * min(best.score - played.score, DECIDED))
    harms = _candidates(worse, better, start, missed=False, least_cost=least_cost)
    misses = _candidates(better, worse, start, missed=True, least_cost=least_cost)
    dearest = max([*harms, *misses], key=lambda candidate: candidate.weight, default=None)
    return dearest.reason if dearest else None
