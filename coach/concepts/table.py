"""The concepts. Each is good or bad for the side that has it, and its values are held to that sign.

A concept has a value for each of its grades, which are the cells of its axes. Stored values rely on their order.
The fields that a phrase may use are listed in `wording.py`.
"""

from dataclasses import dataclass
from enum import Enum, auto

from eval.terms import MINOR, NON_KING, PIECE, QUEEN_ON, Axis, count, either
from plywood_base.jit.records import Block

GOOD, BAD = 1, -1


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
class Concept(Block):
    """`CONCEPT[i, j]` is a grade's place among the grades of all concepts."""

    key: str
    family: Family
    sign: int
    phrase: str
    axes: tuple[Axis, ...]


CONCEPTS: dict[str, Concept] = {}


def concept(key: str, family: Family, sign: int, phrase: str, *axes: Axis) -> Concept:
    offset = sum(earlier.size for earlier in CONCEPTS.values())
    shape = tuple(len(axis.labels) for axis in axes)
    CONCEPTS[key] = Concept(offset, shape, key, family, sign, phrase, axes)
    return CONCEPTS[key]


PAWN_RANK = Axis("rank", range(2, 8))
FILE_AHEAD = either("closed", "open")
PAWN_OR_PIECE = either("pawn", "piece")
OWNER_WAITS = either("moving", "waiting")
OWNER_MOVES = either("waiting", "moving")
COVER = Axis("the file's pawns", ("own pawn advanced", "no own pawn ahead", "open file"))
ATTACKER_COUNT = Axis("attackers", (1, 2, 3, "4 or more"))
PIECES_LEFT = Axis("pieces of both sides", (0, "1 or 2", "3 or 4", "more"))

# fmt: off
_ = Family.MATERIAL
EXTRA = concept("extra", _, GOOD, "{side} has {count_of_men} more than {enemy}", NON_KING)

_ = Family.TEMPO
TEMPO = concept("tempo", _, GOOD, "{side} has the move")

_ = Family.PAWNS
ISOLATED = concept("isolated", _, BAD, "{side}'s pawn on {at} is isolated", FILE_AHEAD)
BACKWARD = concept("backward", _, BAD, "{side}'s pawn on {at} is backward", FILE_AHEAD)
DOUBLED = concept("doubled", _, BAD, "{side} has {doubled} pawns on the {file}-file", either("joined", "isolated"))
ISLANDS = concept("islands", _, BAD, "{side}'s pawns are split into {islands} islands")
PAWN_DUO = concept("pawn_duo", _, GOOD, "{side}'s pawns on {at} stand side by side", PAWN_RANK)
PAWN_CHAIN = concept("pawn_chain", _, GOOD, "{side}'s pawn on {at} is supported from {marks}", PAWN_RANK)
PAWN_CENTRE = concept("pawn_centre", _, GOOD, "{side} has a centre pawn on {at}")
WEDGE = concept("wedge", _, GOOD, "{side}'s pawn on {at} gains space in {enemy}'s half", either("fifth", "beyond"))
SPACE = concept("space", _, GOOD, "{side} has more space in the centre")
BLOCKED_CENTRE_PAWN = concept("blocked_centre_pawn", _, BAD, "{side}'s centre pawn on {at} is blocked at home")

_ = Family.PASSED_PAWNS
PASSED = concept("passed", _, GOOD, "{side} has a passed pawn on {at}", PAWN_RANK)
OUTSIDE_PASSED = concept("outside_passed", _, GOOD, "{side} has an outside passed pawn on {at}", PAWN_RANK)
PROTECTED_PASSED = concept(
    "protected_passed", _, GOOD, "{side}'s passed pawn on {at} has another pawn to support it", PAWN_RANK)
FREE_PASSED = concept(
    "free_passed", _, GOOD, "{side}'s passed pawn on {at} is free to advance", either("a step", "all the way"),
    PAWN_RANK)
BLOCKADED = concept("blockaded", _, BAD, "{side}'s passed pawn on {at} is blockaded", PAWN_RANK)
UNSTOPPABLE = concept("unstoppable", _, GOOD, "{enemy}'s king is outside the square of {side}'s passed pawn on {at}")
ESCORTED = concept(
    "escorted", _, GOOD,
    "{side}'s king is nearer than {enemy}'s to the square in front of {side}'s passed pawn on {at}", PAWN_RANK)
OVERTAKEN = concept(
    "overtaken", _, BAD,
    "{enemy}'s king is nearer than {side}'s to the square in front of {side}'s passed pawn on {at}", PAWN_RANK)
ROOK_BEHIND = concept("rook_behind", _, GOOD, "{side}'s rook stands behind {side}'s passed pawn on {at}")
CANDIDATE = concept("candidate", _, GOOD, "{side}'s pawn on {at} may become a passed pawn", PAWN_RANK)

_ = Family.PIECES
BISHOP_PAIR = concept("bishop_pair", _, GOOD, "{side} has the bishop pair")
OUTPOST = concept("outpost", _, GOOD, "{side}'s {man} has an outpost on {at}", MINOR, either("alone", "supported"))
CENTRALISED = concept("centralised", _, GOOD, "{side}'s {man} is centralised on {at}", PIECE)
ON_THE_RIM = concept("on_the_rim", _, BAD, "{side}'s knight on {at} is on the rim", either("edge", "corner"))
ACTIVE = concept("active", _, GOOD, "{side}'s {man} on {at} is active", PIECE)
PASSIVE = concept("passive", _, BAD, "{side}'s {man} on {at} has little scope", PIECE)
TRAPPED = concept("trapped", _, BAD, "{side}'s {man} on {at} has no safe move", PIECE)
INVASION = concept("invasion", _, GOOD, "{side}'s {man} on {at} controls squares in {enemy}'s half", PIECE)
BAD_BISHOP = concept(
    "bad_bishop", _, BAD, "{side}'s bishop on {at} is on the same colour as most of {side}'s pawns",
    either("mobile pawns", "fixed pawns"))
GOOD_BISHOP = concept("good_bishop", _, GOOD, "{side} has a good bishop on {at}")
LONG_DIAGONAL = concept("long_diagonal", _, GOOD, "{side}'s bishop on {at} is well placed on the long diagonal")
CLOSED_KNIGHT = concept("closed_knight", _, GOOD, "{side}'s knight on {at} suits the closed position")
OPEN_FILE = concept("open_file", _, GOOD, "{side}'s rook on {at} stands on an open file")
HALF_OPEN_FILE = concept("half_open_file", _, GOOD, "{side}'s rook on {at} stands on a half-open file")
SEVENTH_RANK = concept(
    "seventh_rank", _, GOOD, "{side}'s {man} on {at} has reached the {seventh} rank", either("rook", "queen"))
DOUBLED_ROOKS = concept("doubled_rooks", _, GOOD, "{side}'s rooks are doubled on {at}")
CONNECTED_ROOKS = concept("connected_rooks", _, GOOD, "{side}'s rooks are connected")
SHUT_IN_ROOK = concept("shut_in_rook", _, BAD, "{side}'s rook on {at} is shut in by its own king")
DEVELOPMENT = concept("development", _, GOOD, "{side} has a lead in development", either("one piece", "more"))
EARLY_QUEEN = concept("early_queen", _, BAD, "{side}'s queen has come out early")
CENTRE_CONTROL = concept("centre_control", _, GOOD, "{side} has more control of the centre")

_ = Family.THREATS
PINNED = concept("pinned", _, BAD, "{side}'s {man} on {at} is pinned to the {marked_man} on {marks}", PAWN_OR_PIECE)
LOOSE = concept("loose", _, BAD, "{side}'s {man} on {at} is undefended", PAWN_OR_PIECE)
UNDER_ATTACK = concept("under_attack", _, BAD, "{side}'s {man} on {at} is under attack", NON_KING, OWNER_WAITS)
UNDER_PRESSURE = concept(
    "under_pressure", _, BAD, "{side}'s {man} on {at} is under pressure", PAWN_OR_PIECE, OWNER_WAITS)
KICKABLE = concept("kickable", _, BAD, "{side}'s {man} on {at} can be attacked by a pawn", OWNER_WAITS)

_ = Family.KING_SAFETY
UNCASTLED = concept("uncastled", _, BAD, "{side} has yet to castle")
KING_IN_CENTRE = concept(
    "king_in_centre", _, BAD, "{side}'s king on {at} is near the centre, where it is easier to attack",
    Axis("rank", (1, 2)))
KING_IN_OPEN = concept(
    "king_in_open", _, BAD, "{side}'s king on {at} has left the shelter of its back ranks",
    either("third rank", "beyond"), QUEEN_ON)
PAWN_COVER = concept(
    "pawn_cover", _, BAD, "{side}'s king lacks pawn cover on the {marked_file}-file", COVER,
    either("next file", "king's file"))
PAWN_STORM = concept(
    "pawn_storm", _, GOOD, "{side}'s pawn on {at} has advanced toward {enemy}'s king", either("three steps", "nearer"))
ATTACKERS = concept(
    "attackers", _, GOOD, "{side} aims at the squares around {enemy}'s king with {men}", ATTACKER_COUNT, QUEEN_ON)
SAFE_CHECK = concept("safe_check", _, BAD, "{side}'s king is open to a check from {any_mark}", PIECE, OWNER_MOVES)
WEAK_SQUARES = concept("weak_squares", _, BAD, "{side} is short of defenders for {marks}, near {side}'s king", QUEEN_ON)
OPEN_LINES = concept("open_lines", _, BAD, "{side}'s king on {at} is exposed along open lines", QUEEN_ON)
DEFENDERS = concept("defenders", _, GOOD, "{side}'s {man} on {at} helps to guard {side}'s king", MINOR)
BACK_RANK = concept("back_rank", _, BAD, "{side}'s back rank is weak")

_ = Family.ENDING
ACTIVE_KING = concept("active_king", _, GOOD, "{side} has the more active king", PIECES_LEFT)
KING_AT_PAWNS = concept(
    "king_at_pawns", _, GOOD, "{side}'s king is close to {enemy}'s pawn on {marks}", Axis("steps", (1, 2, 3)))
KING_AWAY = concept("king_away", _, BAD, "{side}'s king on {at} is far from the pawns")
KING_CONFINED = concept("king_confined", _, BAD, "{side}'s king on {at} has little room")
OPPOSITION = concept("opposition", _, GOOD, "{side} has the opposition")
SIMPLIFIED = concept(
    "simplified", _, GOOD, "{side}'s extra material counts for more in an ending", count("enemy pieces", 3))
FEW_PAWNS = concept("few_pawns", _, BAD, "{side} has {pawns_left} left to promote", count("own pawns", 3))
BOTH_WINGS = concept("both_wings", _, GOOD, "{side} is ahead in material, and there are pawns on both wings")
LONE_KING = concept("lone_king", _, BAD, "{side} has only the king left")
# fmt: on

GRADE_COUNT = sum(each.size for each in CONCEPTS.values())
