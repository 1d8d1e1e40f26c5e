"""Which features make one reason for a score. A term that is not listed is a topic of its own, about its men."""

from enum import Enum, auto
from typing import NamedTuple

from eval import terms
from eval.terms import Term


class About(Enum):
    MEN = auto()
    FILE = auto()  # Its men, and the file of its squares.
    SIDE = auto()
    BOARD = auto()  # Both sides at once.


class Topic(NamedTuple):
    terms: tuple[Term, ...]  # It goes by the name of the first.
    about: About = About.MEN
    split_by: int | None = None  # The axis whose labels are told apart.
    figure: int | None = None  # The axis that measures it. Else that is the count.

    @property
    def name(self) -> str:
        return self.terms[0].name


_MOBILITY = (terms.KNIGHT_MOBILITY, terms.BISHOP_MOBILITY, terms.ROOK_MOBILITY, terms.QUEEN_MOBILITY)
_PASSED_BY_KINGS = (
    *(terms.PASSED_OWN_KING, terms.PASSED_ENEMY_KING, terms.PASSED_BY_DISTANCES),
    *(terms.PASSED_BY_OWN_KING, terms.PASSED_BY_ENEMY_KING),
)
_OF_A_SIDE = (
    *(terms.NO_PAWNS, terms.PIECE_LEAD, terms.PAWN_MOBILITY, terms.RESTRICTION, terms.SPACE, terms.BOTH_WINGS),
    *(terms.PAWN_ENDING_LEAD, terms.PAWNLESS_LEAD, terms.TEMPO),
)
_TOPICS = (
    Topic((terms.MATERIAL, terms.PIECE_BY_PAWNS, terms.TWIN_PIECES), About.BOARD, split_by=0),
    Topic((terms.ARMIES, terms.ARMIES_BY_PAWNS), About.BOARD),
    Topic((terms.OUTPOST_IN_REACH,), About.SIDE, split_by=0),
    Topic((terms.BISHOP_PAWNS, terms.BISHOP_RAMMED_PAWNS)),
    Topic((terms.ROOK_FILE,), split_by=0),
    Topic((*_MOBILITY, terms.KING_MOBILITY), figure=0),
    Topic((terms.RING_ATTACKS,), split_by=1),
    Topic((terms.SAFE_CHECKS, terms.CHECK_AT_HAND), split_by=1),
    Topic((terms.UNSAFE_CHECKS,), split_by=1),
    Topic((terms.KING_PRESSURE, terms.PRESSURE_BY_TURN, terms.PRESSURE_BY_FORCE, terms.PRESSURE_BY_LEAD)),
    Topic((terms.SHELTER, terms.STORM), About.FILE),
    Topic((terms.CENTRE_ATTACKS,), About.SIDE, split_by=0),
    Topic((terms.THREE_FILES,), About.BOARD),
    Topic((terms.PAWN_BY_OWN_KING, terms.PAWN_BY_ENEMY_KING)),
    Topic((terms.KING_PAWN_DISTANCE,), split_by=0, figure=1),
    Topic((terms.PASSED, terms.PASSED_FILE, terms.PASSED_TO_MOVE, terms.PASSED_AGAINST, terms.PASSED_BY_LEAD)),
    Topic(_PASSED_BY_KINGS),
    Topic((terms.PASSED_ROOK,), split_by=0),
    Topic((terms.RACE,), About.BOARD),
    Topic((terms.THREAT,), split_by=1),
    Topic((terms.QUEEN_HUNT,), split_by=0),
    Topic((terms.LEAD_BY_PAWNS, terms.LEAD_BY_FORCES, terms.LEAD_BY_STRUCTURE), About.SIDE),
    Topic((terms.LONE_KING_EDGE, terms.LONE_KING_CLOSE, terms.LONE_KING_CORNER)),
    *(Topic((term,), About.SIDE) for term in _OF_A_SIDE),
)
_BY_TERM = {term.name: topic for topic in _TOPICS for term in topic.terms}


def topic_of(term: Term) -> Topic:
    return _BY_TERM.get(term.name) or Topic((term,))
