"""The concepts. Each is good or bad for the side that has it, and its weights are held to that sign.

A phrase names the `{man}` that shows it, the squares that it is `{at}` or its `{file}`, or its other `{squares}`.
"""

from dataclasses import dataclass
from enum import Enum, auto

GOOD, BAD = 1, -1
RANKS, PIECE_KINDS, MAN_KINDS = 6, 4, 5  # As grades.


class Family(Enum):
    MATERIAL = auto()
    PAWNS = auto()
    PASSED_PAWNS = auto()
    PIECES = auto()
    KING_SAFETY = auto()
    THREATS = auto()
    ENDING = auto()
    TEMPO = auto()


@dataclass(frozen=True)
class Concept:
    key: str
    family: Family
    sign: int
    article: str
    phrase: str
    grades: int  # Each has weights of its own: for a rank, say, or a kind of piece.
    first: int  # Its place among all grades.


CONCEPTS: dict[str, Concept] = {}


def concept(key: str, family: Family, sign: int, article: str, phrase: str, grades: int = 1) -> Concept:
    CONCEPTS[key] = Concept(key, family, sign, article, phrase, grades, sum(one.grades for one in CONCEPTS.values()))
    return CONCEPTS[key]


# fmt: off
_ = Family.MATERIAL
EXTRA = concept("extra", _, GOOD, "", "{extra}", MAN_KINDS)

_ = Family.TEMPO
TEMPO = concept("tempo", _, GOOD, "the", "move")

_ = Family.PAWNS
ISOLATED = concept("isolated", _, BAD, "an", "isolated pawn on {at}", 2)
BACKWARD = concept("backward", _, BAD, "a", "backward pawn on {at}", 2)
DOUBLED = concept("doubled", _, BAD, "", "doubled pawns on the {file}-file", 2)
ISLANDS = concept("islands", _, BAD, "", "pawns in three islands or more")
PAWN_DUO = concept("pawn_duo", _, GOOD, "", "pawns side by side on {at}", RANKS)
PAWN_CHAIN = concept("pawn_chain", _, GOOD, "a", "pawn chain on {at}", RANKS)
PAWN_CENTRE = concept("pawn_centre", _, GOOD, "a", "central pawn on {at}")
WEDGE = concept("wedge", _, GOOD, "a", "far-advanced pawn on {at}", 2)
SPACE = concept("space", _, GOOD, "", "greater space")
BLOCKED_CENTRE_PAWN = concept("blocked_centre_pawn", _, BAD, "a", "centre pawn stuck at home on {at}")

_ = Family.PASSED_PAWNS
PASSED = concept("passed", _, GOOD, "a", "passed pawn on {at}", RANKS)
OUTSIDE_PASSED = concept("outside_passed", _, GOOD, "an", "outside passed pawn on {at}", RANKS)
PROTECTED_PASSED = concept("protected_passed", _, GOOD, "", "pawn support for the passed pawn on {at}", RANKS)
FREE_PASSED = concept("free_passed", _, GOOD, "a", "free way ahead for the passed pawn on {at}", 2 * RANKS)
BLOCKADED = concept("blockaded", _, BAD, "a", "blockaded passed pawn on {at}", RANKS)
UNSTOPPABLE = concept("unstoppable", _, GOOD, "a", "pawn on {at} that the king cannot catch")
ESCORTED = concept("escorted", _, GOOD, "a", "king nearer than the enemy's to the passed pawn on {at}", RANKS)
OVERTAKEN = concept("overtaken", _, BAD, "a", "passed pawn on {at} to which the enemy king is nearer", RANKS)
ROOK_BEHIND = concept("rook_behind", _, GOOD, "a", "rook behind the passed pawn on {at}")
CANDIDATE = concept("candidate", _, GOOD, "a", "pawn on {at} that can become passed", RANKS)

_ = Family.PIECES
BISHOP_PAIR = concept("bishop_pair", _, GOOD, "the", "bishop pair")
OUTPOST = concept("outpost", _, GOOD, "an", "outpost for the {man} on {at}", 4)
CENTRALISED = concept("centralised", _, GOOD, "a", "centralised {man} on {at}", PIECE_KINDS)
ON_THE_RIM = concept("on_the_rim", _, BAD, "a", "knight on the rim, on {at}", 2)
ACTIVE = concept("active", _, GOOD, "an", "active {man} on {at}", PIECE_KINDS)
PASSIVE = concept("passive", _, BAD, "a", "passive {man} on {at}", PIECE_KINDS)
TRAPPED = concept("trapped", _, BAD, "a", "{man} on {at} with no safe move", PIECE_KINDS)
INVASION = concept("invasion", _, GOOD, "a", "{man} on {at} that reaches into the enemy's half", PIECE_KINDS)
BAD_BISHOP = concept("bad_bishop", _, BAD, "a", "bad bishop on {at}", 2)
GOOD_BISHOP = concept("good_bishop", _, GOOD, "a", "good bishop on {at}")
LONG_DIAGONAL = concept("long_diagonal", _, GOOD, "a", "bishop on {at} that rakes the long diagonal")
CLOSED_KNIGHT = concept("closed_knight", _, GOOD, "a", "knight on {at} in a closed position")
OPEN_FILE = concept("open_file", _, GOOD, "a", "rook on the open {file}-file")
HALF_OPEN_FILE = concept("half_open_file", _, GOOD, "a", "rook on the half-open {file}-file")
SEVENTH_RANK = concept("seventh_rank", _, GOOD, "a", "{man} on the seventh rank, on {at}", 2)
DOUBLED_ROOKS = concept("doubled_rooks", _, GOOD, "", "doubled rooks on {at}")
CONNECTED_ROOKS = concept("connected_rooks", _, GOOD, "", "connected rooks")
SHUT_IN_ROOK = concept("shut_in_rook", _, BAD, "a", "rook on {at} that its own king shuts in")
DEVELOPMENT = concept("development", _, GOOD, "a", "lead in development", 2)
EARLY_QUEEN = concept("early_queen", _, BAD, "a", "queen out early, on {at}")
CENTRE_CONTROL = concept("centre_control", _, GOOD, "", "greater control of the centre")

_ = Family.THREATS
PINNED = concept("pinned", _, BAD, "a", "pinned {man} on {at}", 2)
LOOSE = concept("loose", _, BAD, "an", "undefended {man} on {at}", 2)
UNDER_ATTACK = concept("under_attack", _, BAD, "a", "{man} under attack on {at}", 2 * MAN_KINDS)
UNDER_PRESSURE = concept("under_pressure", _, BAD, "a", "{man} under pressure on {at}", 4)
KICKABLE = concept("kickable", _, BAD, "a", "{man} on {at} that a pawn can drive off", 2)

_ = Family.KING_SAFETY
UNCASTLED = concept("uncastled", _, BAD, "a", "king that has yet to castle")
KING_IN_CENTRE = concept("king_in_centre", _, BAD, "a", "king stuck in the centre, on {at}", 2)
KING_IN_OPEN = concept("king_in_open", _, BAD, "a", "king out in the open, on {at}", 4)
PAWN_COVER = concept("pawn_cover", _, BAD, "a", "king that lacks pawn cover on the {other_file}-file", 6)
PAWN_STORM = concept("pawn_storm", _, GOOD, "a", "pawn on {at} that storms the enemy king", 2)
ATTACKERS = concept("attackers", _, GOOD, "the", "{men} bearing down on the enemy king", 8)
SAFE_CHECK = concept("safe_check", _, BAD, "a", "king open to a safe check from {squares}", 2 * PIECE_KINDS)
WEAK_SQUARES = concept("weak_squares", _, BAD, "a", "king short of defenders on {squares}", 2)
OPEN_LINES = concept("open_lines", _, BAD, "", "open lines to the king on {at}", 2)
DEFENDERS = concept("defenders", _, GOOD, "a", "{man} on {at} that guards its king", 2)
BACK_RANK = concept("back_rank", _, BAD, "a", "weak back rank")

_ = Family.ENDING
ACTIVE_KING = concept("active_king", _, GOOD, "the", "more active king, on {at}", 4)
KING_AT_PAWNS = concept("king_at_pawns", _, GOOD, "a", "king close to the enemy pawn on {squares}", 3)
KING_AWAY = concept("king_away", _, BAD, "a", "king on {at} that is far from the pawns")
KING_CONFINED = concept("king_confined", _, BAD, "a", "king on {at} with little room")
OPPOSITION = concept("opposition", _, GOOD, "the", "opposition")
SIMPLIFIED = concept("simplified", _, GOOD, "a", "material lead with few pieces left", 3)
FEW_PAWNS = concept("few_pawns", _, BAD, "a", "lead with few pawns left to promote", 3)
BOTH_WINGS = concept("both_wings", _, GOOD, "a", "lead with pawns on both wings")
LONE_KING = concept("lone_king", _, BAD, "a", "lone king")
# fmt: on

GRADE_COUNT = sum(one.grades for one in CONCEPTS.values())
