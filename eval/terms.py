"""The term table: every weight of the evaluation is declared here, once.

A term is a table of (middlegame, endgame) weights. `TERM[i, j]` is an index into the one flat
weight vector. Weight files, explanations and the tuner's columns all follow from this file.
"""

import itertools
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import chess

from chess_core.constants import KING, PAWN, PIECE_NAMES, SQUARES
from plywood_base.jit.records import Block

PHASES = ("mg", "eg")
MIDDLEGAME, ENDGAME, PHASE_COUNT = range(len(PHASES) + 1)
EIGHTHS = 8  # In a centipawn. Sums are made in these.
MOST_PRINTED_CELLS = 1000  # Stored files rely on which terms are larger.
# Centipawns. A large term has 16 bits for a weight in eighths, which the pair terms share.
MAX_WEIGHT, MAX_LARGE_WEIGHT, MAX_PAIR_WEIGHT = 10_000, 4000, 250
CENTIPAWNS_PER_LOGIT = 190  # The scale of our weights, which the search's margins suit.
EACH_ROW = "each row"
NO_CELL = -1
ALL_PAIRS, ALL_IDLE = "pairs", "idle"  # The pair terms as one, and the idle ones.


class Theme(StrEnum):
    MATERIAL = "material"
    PLACEMENT = "piece placement"
    MOBILITY = "mobility"
    KING_SAFETY = "king safety"
    CENTRE = "centre control"
    PAWNS = "pawn structure"
    PASSED_PAWNS = "passed pawns"
    THREATS = "threats"
    ENDINGS = "endings"
    TEMPO = "tempo"

    @property
    def key(self) -> str:
        """As files and flags spell it."""
        return self.value.replace(" ", "_")


THEMES_BY_NAME = {theme.key: theme for theme in Theme}


@dataclass(frozen=True)
class Axis:
    title: str
    labels: Sequence[object]


@dataclass(frozen=True)
class Term(Block):
    name: str
    theme: Theme | None  # None for a pair term, whose cells each have a theme.
    meaning: str
    axes: tuple[Axis, ...]
    # The piece that lands in exactly one cell, or EACH_ROW if the first axis names it. Adding a constant
    # to such a table only changes that piece's value, so the tuner keeps the table centred on zero.
    once_per: str | None
    # For what results cannot teach, as every such position is won. The tuner sets it and leaves it.
    preset: int | None
    since: int  # The first version of weights files that had it.
    # The default leaves it at zero, as it does not earn its time. Weights that use no such term skip them all.
    is_idle: bool

    @property
    def is_large(self) -> bool:
        """Too large to print, or to name its cells. Each is seldom met, so it has small and fine weights."""
        return self.size > MOST_PRINTED_CELLS

    @property
    def is_pair(self) -> bool:
        return self.theme is None

    @property
    def steps_per_centipawn(self) -> int:
        return EIGHTHS if self.is_large else 1

    @property
    def limit(self) -> int:
        if self.is_pair:
            return MAX_PAIR_WEIGHT
        return MAX_LARGE_WEIGHT if self.is_large else MAX_WEIGHT

    @property
    def slots(self) -> slice:
        """Its place in a vector that has each weight's phases in turn."""
        return slice(len(PHASES) * self.offset, len(PHASES) * self.span.stop)

    def labels_of(self, cell: int) -> list[str]:
        """Where a cell of the whole vector lies on each axis."""
        places = ((cell - self.offset) // stride for stride in self.strides)
        return [str(axis.labels[place % len(axis.labels)]) for axis, place in zip(self.axes, places, strict=False)]

    def cell_names(self) -> list[str]:
        cells = itertools.product(*(map(str, axis.labels) for axis in self.axes))
        return ["_".join((self.name, *cell)) for cell in cells]


TERMS: list[Term] = []


def term(
    name: str,
    theme: Theme | None,
    meaning: str,
    *axes: Axis,
    once_per: str | None = None,
    preset: int | None = None,
    since: int = 1,
    idle: bool = False,
) -> Term:
    offset = TERMS[-1].span.stop if TERMS else 0
    shape = tuple(len(axis.labels) for axis in axes) or (1,)
    TERMS.append(Term(offset, shape, name, theme, meaning, axes, once_per, preset, since, idle))
    return TERMS[-1]


def pair_theme(first_kind: int, second_kind: int) -> Theme:
    if KING in (first_kind, second_kind):
        return Theme.KING_SAFETY
    return Theme.PAWNS if first_kind == second_kind == PAWN else Theme.PLACEMENT


def count(title: str, size: int) -> Axis:
    return Axis(title, range(size))


def either(no: str, yes: str) -> Axis:
    return Axis(f"{no} or {yes}", (no, yes))


MAN = Axis("man", PIECE_NAMES)
NON_KING = Axis("man", PIECE_NAMES[:-1])
PIECE = Axis("piece", PIECE_NAMES[1:-1])
MINOR = Axis("piece", PIECE_NAMES[1:3])
VICTIM = Axis("victim", PIECE_NAMES[:-1])
# Seen from the owner's side, and mirrored so that the owner's king is on files e to h.
SQUARE = Axis("square", tuple(chess.SQUARE_NAMES))
RANK = Axis("rank", tuple(chess.RANK_NAMES))
EDGE = Axis("file", ("ah", "bg", "cf", "de"))
RANKS_AHEAD = Axis("ranks ahead of the king", (*(f"back{n}" for n in range(7, 0, -1)), *map(str, range(8))))
FILES_APART = count("files from the king", 8)
DISTANCE = count("distance", 8)
TURN = either("waiting", "moving")
ASSAULT = Axis("assault", ("queenless", "attackers0", "attackers1", "attackers2", "attackers3"))
QUEEN_ON = either("queenless", "queen")
FORCES = ("none", *PIECE_NAMES[1:-1], "two", "more", "queen_and_more")  # A side's pieces.
OWN_FORCE, ENEMY_FORCE = Axis("own pieces", FORCES), Axis("enemy pieces", FORCES)
LEAD = count("lead in points", 7)
SIGN_PAIRS = count("pairs of signs", 16)
# A bit for each kind of piece, with the knight's lowest.
KIND_SETS = tuple("".join(kinds) or "none" for kinds in itertools.product(*(("", letter) for letter in "QRBN")))
ENEMY_KINDS = Axis("enemy kinds of piece", KIND_SETS)
ARMY_NAMES = tuple(
    "Q" * queens + "R" * rooks + "B" * bishops + "N" * knights or "none"
    for queens, knights, bishops, rooks in itertools.product(range(2), range(3), range(3), range(3))
)
ARMY = Axis("pieces", ARMY_NAMES)
ALL_PIECES = count("pieces of both sides", 8)
OWN_KING = Axis("own king", tuple(name for name in chess.SQUARE_NAMES if name[0] in "efgh"))
ENEMY_KING = Axis("enemy king", SQUARE.labels)
RING_PATTERN = count("a bit for each square of the ring", 1 << 9)
FILE_PAWNS = count("the rank of each side's hindmost pawn", 6 * 6)
PAWN_STATE = count("a bit each for defended, rammed, open and in a phalanx", 16)
LOPSIDED = count("files with pawns of one side only", 8)
PASSERS = count("passed pawns", 3)
FOREMOST = Axis("foremost passed pawn; rank 1 is none", RANK.labels)
TWICE = either("once", "twice")
STANDING = Axis("lead in points", ("behind2", "behind1", "level", "ahead1", "ahead2"))
POST = count("a bit each for an own pawn ahead, an enemy pawn ahead, one on a file beside, and a pawn's defence", 16)

# fmt: off
_ = Theme.MATERIAL
MATERIAL = term("material", _, "each piece", NON_KING)
BISHOP_PAIR = term("bishop_pair", _, "bishops on both colours")
PIECE_BY_PAWNS = term("piece_by_pawns", _, "each piece, by its side's pawns", PIECE, count("pawns", 9),
                      once_per=EACH_ROW)
NO_PAWNS = term("no_pawns", _, "a side without pawns")
TWIN_PIECES = term("twin_pieces", _, "two or more of a kind", PIECE)
PIECE_LEAD = term("piece_lead", _, "more pieces than the opponent, by the pieces left to them",
                  count("enemy pieces", 8))
ARMIES = term("armies", _, "the pieces of both sides", ARMY, ARMY, since=3)
ARMIES_BY_PAWNS = term("armies_by_pawns", _, "the pieces and pawns of both sides",
                       ARMY, ARMY, count("own pawns", 9), count("enemy pawns", 9), since=3)

_ = Theme.PLACEMENT
PIECE_SQUARE = term("piece_square", _, "a man on a square", MAN, SQUARE, once_per=EACH_ROW)
NEAR_OWN_KING = term("near_own_king", _, "a man's place relative to its king",
                     NON_KING, RANKS_AHEAD, FILES_APART, once_per=EACH_ROW)
NEAR_ENEMY_KING = term("near_enemy_king", _, "a man's place relative to the enemy king",
                       NON_KING, RANKS_AHEAD, FILES_APART, once_per=EACH_ROW)
OUTPOST = term("outpost", _, "an advanced minor that no pawn can drive off", MINOR, either("alone", "supported"),
               idle=True)
OUTPOST_IN_REACH = term("outpost_in_reach", _, "a minor one move from a supported outpost", MINOR)
BEHIND_PAWN = term("behind_pawn", _, "a minor right behind a pawn", MINOR, idle=True)
KNIGHT_CLOSEDNESS = term("knight_closedness", _, "a knight, by rammed pawns", count("rammed pawns", 9),
                         once_per="knight")
BISHOP_PAWNS = term("bishop_pawns", _, "a bishop, by own pawns on its colour", count("pawns", 9),
                    once_per="bishop")
BISHOP_RAMMED_PAWNS = term("bishop_rammed_pawns", _, "each rammed own pawn on a bishop's colour")
BISHOP_TARGETS = term("bishop_targets", _, "each enemy pawn on a bishop's colour")
LONG_DIAGONAL = term("long_diagonal", _, "a bishop that sees two centre squares past the pawns", idle=True)
ROOK_FILE = term("rook_file", _, "a rook, by the pawns on its file",
                 Axis("file", ("closed", "rammed", "half_open", "open")), once_per="rook", idle=True)
ROOKS_CONNECTED = term("rooks_connected", _, "a rook that sees the other", idle=True)
PIECE_POST = term("piece_post", _, "a piece on a square, by the pawns that bear on it", PIECE, TURN, POST, SQUARE,
                  since=4)
QUEEN_EXPOSED = term("queen_exposed", _, "a queen open to a pin or discovered attack", idle=True)

_ = Theme.MOBILITY
KNIGHT_MOBILITY = term("knight_mobility", _, "a knight, by safe squares", count("squares", 9), once_per="knight")
BISHOP_MOBILITY = term("bishop_mobility", _, "a bishop, by safe squares", count("squares", 14), once_per="bishop")
ROOK_MOBILITY = term("rook_mobility", _, "a rook, by safe squares", count("squares", 15), once_per="rook")
QUEEN_MOBILITY = term("queen_mobility", _, "a queen, by safe squares", count("squares", 28), once_per="queen")
KING_MOBILITY = term("king_mobility", _, "a king, by unattacked free squares", count("squares", 9))
FORWARD_MOBILITY = term("forward_mobility", _, "each safe square in the enemy half", PIECE, idle=True)
PAWN_MOBILITY = term("pawn_mobility", _, "each pawn that can safely advance", idle=True)
RESTRICTION = term("restriction", _, "each square that the enemy attacks but does not hold, and we attack too",
                   idle=True)

_ = Theme.KING_SAFETY
RING_ATTACKS = term("ring_attacks", _, "each attack on a square around the king", ASSAULT, PIECE)
WEAK_RING = term("weak_ring", _, "each attacked square there that only king or queen defends", ASSAULT)
SAFE_CHECKS = term("safe_checks", _, "each square for a safe check", ASSAULT, PIECE)
UNSAFE_CHECKS = term("unsafe_checks", _, "each square for a check that can be taken", QUEEN_ON, PIECE, idle=True)
RING_DEFENDERS = term("ring_defenders", _, "each square around the king that a minor defends", ASSAULT, idle=True)
KING_PRESSURE = term("king_pressure", _, "all signs of an attack, counted together", QUEEN_ON, count("signs", 32))
PRESSURE_BY_TURN = term("pressure_by_turn", _, "the signs again, by whether the king's side is to move",
                        QUEEN_ON, TURN, SIGN_PAIRS, since=2)
PRESSURE_BY_FORCE = term("pressure_by_force", _, "the signs again, by what the enemy has to attack with",
                         count("pieces, in fours of points", 8), SIGN_PAIRS, since=2)
PRESSURE_BY_LEAD = term("pressure_by_lead", _, "the signs again, by the material lead of the king's side",
                        STANDING, QUEEN_ON, TURN, SIGN_PAIRS, since=4)
CHECKS_AND_FLIGHTS = term("checks_and_flights", _, "which kinds of piece can safely check, and the king's free squares",
                          ENEMY_KINDS, TURN, count("free squares", 9), Axis("checking kinds", KIND_SETS), since=4)
CHECK_AT_HAND = term("check_at_hand", _, "a safe check that the enemy can give at once", QUEEN_ON, PIECE, since=2,
                     idle=True)
RING_FLIGHTS = term("ring_flights", _, "which squares the king can go to",
                    QUEEN_ON, TURN, OWN_KING, RING_PATTERN, since=3, idle=True)
KING_LINES = term("king_lines", _, "each square on an open line to the king", ASSAULT)
FLANK_ATTACKS = term("flank_attacks", _, "each enemy attack on the king's flank", QUEEN_ON)
FLANK_DEFENCE = term("flank_defence", _, "each defended square on the king's flank", QUEEN_ON, idle=True)
PINNED = term("pinned", _, "a man pinned to the king", NON_KING)
DISCOVERY = term("discovery", _, "an enemy piece that can give a discovered check")
SHELTER = term("shelter", _, "the nearest own pawn on a file by the king; rank 1 is none",
               either("beside", "king_file"), EDGE, RANK)
STORM = term("storm", _, "the nearest enemy pawn on a file by the king; rank 1 is none",
             either("free", "blocked"), EDGE, RANK)
COVER = term("cover", _, "both sides' pawns on the three files by the king, as one pattern",
             QUEEN_ON, either("same_wing", "opposite_wings"), Axis("king, up to rank 4", OWN_KING.labels[:16]),
             count("pattern", 1 << 12), since=3)
CASTLING_RIGHTS = term("castling_rights", _, "each right to castle")

_ = Theme.CENTRE
CENTRE_ATTACKS = term("centre_attacks", _, "each centre square that a kind of piece attacks", NON_KING)
CENTRE_PAWNS = term("centre_pawns", _, "each pawn on a centre square", idle=True)
SPACE = term("space", _, "each safe square behind the central pawns, by own pieces", count("pieces", 8))

_ = Theme.PAWNS
ISOLATED = term("isolated", _, "a pawn with no neighbour", either("opposed", "open"), EDGE)
BACKWARD = term("backward", _, "a pawn behind its neighbours, unable to advance", either("opposed", "open"), RANK)
DOUBLED = term("doubled", _, "a pawn behind another", either("connected", "isolated"), EDGE)
PHALANX = term("phalanx", _, "a pawn beside another", either("opposed", "open"), RANK)
SUPPORTED = term("supported", _, "each pawn that defends a pawn", either("opposed", "open"), RANK)
RAMMED = term("rammed", _, "a pawn blocked by an enemy pawn", RANK)
THREE_FILES = term("three_files", _, "both sides' pawns on three files side by side, as one pattern",
                   count("first file", 6), FILE_PAWNS, FILE_PAWNS, FILE_PAWNS, since=3)
PAWN_BY_OWN_KING = term("pawn_by_own_king", _, "a pawn, by its neighbours and its king's square",
                        OWN_KING, SQUARE, PAWN_STATE, since=3)
PAWN_BY_ENEMY_KING = term("pawn_by_enemy_king", _, "a pawn, by its neighbours and the enemy king's square",
                          ENEMY_KING, SQUARE, PAWN_STATE, since=3)
KING_PAWN_DISTANCE = term("king_pawn_distance", _, "a king, by its nearest pawn",
                          either("own", "enemy"), DISTANCE)

_ = Theme.PASSED_PAWNS
PASSED = term("passed", _, "a passed pawn, by the square in front",
              either("free", "blocked"), either("safe", "attacked"), RANK)
PASSED_FILE = term("passed_file", _, "a passed pawn, by its file", EDGE)
PASSED_CONNECTED = term("passed_connected", _, "a passed pawn with a pawn beside or defending it", RANK)
PASSED_OWN_KING = term("passed_own_king", _, "a passed pawn, by its king's distance", RANK, DISTANCE)
PASSED_ENEMY_KING = term("passed_enemy_king", _, "a passed pawn, by the enemy king's distance", RANK, DISTANCE)
PASSED_BY_DISTANCES = term("passed_by_distances", _, "a passed pawn, by both kings' distances",
                           TURN, either("unopposed", "pieces"), RANK, DISTANCE, DISTANCE, since=3)
PASSED_BY_OWN_KING = term("passed_by_own_king", _, "a passed pawn, by its king's square and what can stop it",
                          ENEMY_KINDS, OWN_KING, SQUARE, since=3)
PASSED_BY_ENEMY_KING = term("passed_by_enemy_king", _, "a passed pawn, by the enemy king's square and pieces",
                            ENEMY_KINDS, ENEMY_KING, SQUARE, since=3)
PASSED_BY_RUN = term("passed_by_run", _, "a passed pawn, by how far it can safely run", ENEMY_KINDS, TURN, RANK,
                     count("steps; 7 is all the way", 8), either("loose", "defended"), either("safe", "attacked"),
                     since=3)
RACE = term("race", _, "the foremost passed pawns of the side to move and of the other",
            ALL_PIECES, FOREMOST, FOREMOST, since=3)
PASSED_CLEAR_PATH = term("passed_clear_path", _, "a passed pawn with nothing hostile on its path", RANK, idle=True)
PASSED_ESCORTED = term("passed_escorted", _, "a passed pawn whose next square is defended", RANK, idle=True)
PASSED_ROOK = term("passed_rook", _, "a rook or queen right behind a passed pawn", either("own", "enemy"), RANK)
PASSED_TO_MOVE = term("passed_to_move", _, "a passed pawn whose side is to move", either("held", "free"), RANK,
                      since=2, idle=True)
PASSED_AGAINST = term("passed_against", _, "a passed pawn, by what can stop it", ENEMY_FORCE, RANK, since=2)
PASSED_BY_LEAD = term("passed_by_lead", _, "a passed pawn, by its side's material lead", STANDING, TURN,
                      either("free", "blocked"), either("safe", "attacked"), RANK, since=4)
PASSED_SEVERAL = term("passed_several", _, "two or more passed pawns", ENEMY_FORCE, since=2)
UNSTOPPABLE = term("unstoppable", _, "a passed pawn that a lone king cannot catch", RANK)
CANDIDATE = term("candidate", _, "a pawn that can force its way through", either("alone", "supported"), RANK)

_ = Theme.THREATS
THREAT = term("threat", _, "an attack on a man", TURN, Axis("attacker", PIECE_NAMES), VICTIM,
              either("weak", "defended"), idle=True)
ATTACKED = term("attacked", _, "an attacked man, by who attacks and defends him", TURN, VICTIM,
                Axis("cheapest attacker", PIECE_NAMES), TWICE,
                Axis("cheapest defender", (*PIECE_NAMES, "none")), TWICE, since=3)
KNIGHT_FORK = term("knight_fork", _, "a safe square from which a knight would attack king or queen",
                   TURN, either("queen", "king"), either("alone", "fork"), since=4)
HANGING = term("hanging", _, "each attacked piece that nothing defends", TURN, idle=True)
DOUBLE_THREAT = term("double_threat", _, "two pieces in danger at once", TURN, idle=True)
PUSH_THREAT = term("push_threat", _, "each piece that a safe pawn push would attack", TURN, idle=True)
QUEEN_HUNT = term("queen_hunt", _, "each safe square from which to attack the queen",
                  Axis("piece", PIECE_NAMES[1:4]), idle=True)

_ = Theme.ENDINGS
BOTH_WINGS = term("both_wings", _, "a material lead with pawns on both wings")
PAWN_ENDING_LEAD = term("pawn_ending_lead", _, "a material lead in a pawn ending")
PAWNLESS_LEAD = term("pawnless_lead", _, "a lead too slim to win without pawns, by the enemy's pawns",
                     either("cannot_mate", "can_mate"), count("pawns", 5), since=2)
LEAD_BY_PAWNS = term("lead_by_pawns", _, "a material lead, by the leader's pawns", LEAD, count("pawns", 9), since=2)
LEAD_BY_FORCES = term("lead_by_forces", _, "a material lead, by both sides' pieces",
                      OWN_FORCE, ENEMY_FORCE, count("lead in points", 5), since=2)
LEAD_BY_STRUCTURE = term("lead_by_structure", _, "a material lead, by the pawn structure",
                         count("lead in points", 5), ALL_PIECES, LOPSIDED, PASSERS, PASSERS, since=3)
LONE_KING = term("lone_king", _, "mating material, or a pawn that wins, against a lone king", preset=600)
LONE_KING_EDGE = term("lone_king_edge", _, "each step of the lone king from the centre, or of the pawn that wins",
                      preset=20)
LONE_KING_CLOSE = term("lone_king_close", _, "each step of the winning king toward it", preset=12)
LONE_KING_CORNER = term("lone_king_corner", _, "each step toward a corner where bishop and knight mate",
                        preset=60)

# These are not added to the score. They change its scale, whichever side the score favours.
SCALE_BY_FORCES = term("scale_by_forces", _, "per cent added to the scale, by both sides' pieces",
                       OWN_FORCE, ENEMY_FORCE, count("leader's pawns", 6), since=2)
SCALE_BY_LEAD = term("scale_by_lead", _, "per cent added to the scale, by the lead",
                     OWN_FORCE, count("lead in points", 5), count("leader's pawns", 6), since=2)
SCALE_BY_PAWNS = term("scale_by_pawns", _, "per cent added to the scale, by both sides' pawns",
                      either("other", "opposite_bishops"), count("leader's pawns", 9), count("pawns", 9), since=2)
SCALE_BY_RUNNER = term("scale_by_runner", _, "per cent added to the scale, by the foremost pawn against a leader "
                       "who lacks pawns to win; rank 1 is every other position", count("pawns", 4), RANK, since=2)
SCALE_BY_ARMIES = term("scale_by_armies", _, "per cent added to the scale, by the pieces of both sides",
                       ARMY, ARMY, since=3)
SCALE_BY_STRUCTURE = term("scale_by_structure", _, "per cent added to the scale, by the pawn structure",
                          ALL_PIECES, either("one_wing", "both_wings"), count("pairs of pawns", 9), LOPSIDED,
                          count("rammed pawns", 5), PASSERS, since=3)
SCALE_BY_RACE = term("scale_by_race", _, "per cent added to the scale, by the foremost passed pawns: first the "
                     "leader's, or else the mover's", Axis("leader", ("waiting", "moving", "none")), ALL_PIECES,
                     FOREMOST, FOREMOST, since=3)
SCALE_BY_PAWN = term("scale_by_pawn", _, "per cent added to the scale, for each pawn", either("other", "passed"),
                     either("connected", "isolated"), PAWN_STATE, SQUARE, since=4)
SCALE_BY_PIECE = term("scale_by_piece", _, "per cent added to the scale, for each piece", STANDING, PIECE, SQUARE,
                      since=4)
SCALE_BY_PRESSURE = term("scale_by_pressure", _, "per cent added to the scale, by the signs of an attack on each king",
                         STANDING, QUEEN_ON, TURN, SIGN_PAIRS, since=4)
GENERAL_SCALE_TERMS = (SCALE_BY_FORCES, SCALE_BY_LEAD, SCALE_BY_PAWNS, SCALE_BY_RUNNER, SCALE_BY_ARMIES,
                       SCALE_BY_STRUCTURE, SCALE_BY_RACE, SCALE_BY_PAWN, SCALE_BY_PIECE, SCALE_BY_PRESSURE)
# A position has a cell in at most one of these.
SCALE_BY_DEFENCE = term("scale_by_defence", _, "per cent added to the scale, with rook and pawn against rook",
                        TURN, Axis("attacking rook", ("elsewhere", "in_front")),
                        Axis("defending rook", ("elsewhere", "beside", "behind")),
                        Axis("defending king", ("on_path", "by_path", "far_corner", "elsewhere")),
                        Axis("file", ("ah", "bg", "c_to_f")), Axis("rank", RANK.labels[1:-1]), since=4)
SCALE_BY_FORTRESS = term("scale_by_fortress", _, "per cent added to the scale, with queen against a rook that a "
                         "pawn defends", either("loose", "guarded"), either("shut_out", "king_inside"), EDGE, RANK,
                         since=4)
SCALE_BY_BLOCKADE = term("scale_by_blockade", _, "per cent added to the scale, when no pawn can move",
                         either("sealed", "king_gets_in"), either("bare", "defending_piece"),
                         Axis("leader's pieces", ("harmless", "minor", "major")), since=4)
BOOK_SCALE_TERMS = (SCALE_BY_DEFENCE, SCALE_BY_FORTRESS, SCALE_BY_BLOCKADE)
SCALE_TERMS = (*GENERAL_SCALE_TERMS, *BOOK_SCALE_TERMS)
SCALE_SLOTS = len(SCALE_TERMS) + SQUARES  # More than any position fills.

TEMPO = term("tempo", Theme.TEMPO, "being the side to move")

# The pair terms come last. They go from coarse to fine: each learns from little data what the next refines.
# Pairs that are alike under a term's symmetries share a cell, which `pairs/cells.py` numbers.
RELATIVE_PAIRS = term("relative_pairs", None, "two men, by the offset between them", count("cell", 3709), since=2)
ABSOLUTE_PAIRS = term("absolute_pairs", None, "two men, by their squares", count("cell", 65_532), since=2)
WING_PAIRS = term("wing_pairs", None, "two men, by their squares and the wings of both kings", count("cell", 220_896),
                  since=2)
PAIR_TERMS = (RELATIVE_PAIRS, ABSOLUTE_PAIRS, WING_PAIRS)
# fmt: on

WEIGHT_COUNT = TERMS[-1].span.stop
THEME_WEIGHT_COUNT = PAIR_TERMS[0].offset  # Those that the themes count.
IDLE_TERMS = tuple(term for term in TERMS if term.is_idle)
TERMS_BY_NAME = {term.name: term for term in TERMS}
_OFFSETS = [term.offset for term in TERMS]


def term_of(cell: int) -> Term:
    return TERMS[bisect_right(_OFFSETS, cell) - 1]
