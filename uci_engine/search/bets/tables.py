"""The tables of the bets. A node or a move has one cell in each table that applies to it.

Each bet gives the odds of a surprise: that a node at or above beta fails low all the same, or that a move raises alpha.
A bets file holds each table by its name and size, so a table that changes its meaning needs a new name.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from chess_core.constants import PIECE_NAMES
from plywood_base.jit.records import Block

LOGIT = 100  # Odds are in hundredths of a logit.
BET_NAMES = ("node", "move")
NODE_BET, MOVE_BET, BETS = range(len(BET_NAMES) + 1)


@dataclass(frozen=True)
class Axis:
    title: str
    labels: Sequence[object]
    is_ordered: bool = False  # Then the fit keeps neighbouring cells alike.


@dataclass(frozen=True)
class BetTable(Block):
    name: str
    axes: tuple[Axis, ...]


TABLES: list[BetTable] = []
NO_CELL = 0  # It fills up a sample, and its weight is zero.


def table(name: str, *axes: Axis) -> BetTable:
    offset = TABLES[-1].span.stop if TABLES else NO_CELL + 1
    TABLES.append(BetTable(offset, tuple(len(axis.labels) for axis in axes), name, axes))
    return TABLES[-1]


def whether(title: str) -> Axis:
    return Axis(title, ("no", "yes"))


def steps(title: str, lowest_values: Sequence[object]) -> Axis:
    return Axis(title, lowest_values, is_ordered=True)


# A score's grade is the number of these that it reaches. Coarser axes join two or four grades.
_SIZES = (8, 16, 26, 38, 52, 70, 92, 120, 155, 200, 260, 340, 450, 600, 800)
SCORE_STEPS = (*(-size for size in reversed(_SIZES)), 1, *_SIZES)
FINE, MEDIUM, COARSE = range(3)  # Bits to drop from a grade.


def centipawns(title: str, dropped_bits: int) -> Axis:
    return steps(title, ("less", *SCORE_STEPS)[:: 1 << dropped_bits])


DEPTH_STEPS = (1, 2, 3, 4, 5, 7, 9)
NUMBER_STEPS = (1, 2, 3, 4, 5, 6, 8, 11, 15, 20, 28)
HISTORY_STEP_BITS, HISTORY_STEPS = 11, 48
CHECKED = len(DEPTH_STEPS)  # A node in check has a row of its own, whatever its depth.

DEPTH = Axis("depth", (*DEPTH_STEPS, "in check"))
NUMBER = steps("the move's number", NUMBER_STEPS)
HISTORY = steps("history", [(step - HISTORY_STEPS // 2) << HISTORY_STEP_BITS for step in range(HISTORY_STEPS)])
MAN = Axis("man", PIECE_NAMES)
VICTIM = Axis("victim", (*PIECE_NAMES, "none"))
BOUND = Axis("bound", ("none", "upper", "lower", "exact"))
SURPLUS = centipawns("estimate less alpha", COARSE)

ALL_NODE, CUT_NODE, PV_NODE, SINGULAR_TEST = range(4)
NODE_TYPE = Axis("node type", ("all", "cut", "pv", "singular test"))
GOOD_CAPTURE, QUIET_MOVE, BAD_CAPTURE = range(3)
MOVE_TYPE = Axis("move", ("good capture", "quiet", "bad capture"))
# Why the parent is searching a move. A later move goes on by the logits against it.
PASSED, FIRST_MOVE, SECOND_LOOK, PROBCUT, LATER_MOVE = range(5)
MOST_LOGITS_AGAINST = 9
PROMISE = Axis("promise", ("passed", "first", "second look", "probcut", *range(MOST_LOGITS_AGAINST + 1)))
NOTHING, A_PAWN, A_MINOR, A_MAJOR = range(4)
LEFT_HANGING = Axis("the most that it leaves hanging", ("nothing", "pawn", "minor", "rook or queen"))

# What a square is to a man who goes there, a bit for each. The first two make four grades of safety.
HELD, OUTNUMBERED, THREATENS, CHECKS, ARRIVAL_BITS = range(5)
SAFETY = Axis("safety", ("free", "held", "outnumbered", "lost"))
FORCE = Axis("force", ("none", "threat", "check", "both"))
ARRIVAL = Axis("arrival", [(force, safety) for force in FORCE.labels for safety in SAFETY.labels])
# The same for the square that he leaves.
ATTACKED, HANGING, PASSED_PAWN, ADVANCED, DEPARTURE_BITS = range(5)
DEPARTURE = Axis("attacked, hanging, a passed pawn, in the far half", range(1 << DEPARTURE_BITS))

# Both bets have these.
ESTIMATE = table("estimate", DEPTH, centipawns("estimate less alpha", FINE))
EVALUATION = table("evaluation", centipawns("evaluation less alpha", MEDIUM))
TYPE = table("type", DEPTH, NODE_TYPE, whether("was on the PV"))
PARENT = table("parent", whether("its move is quiet"), PROMISE)
HASH = table(
    "hash",
    Axis("hash move", ("none", "quiet", "noisy")),
    BOUND,
    whether("hash score above alpha"),
    whether("nearly deep enough"),
)
CORRECTION = table("correction", centipawns("correction", MEDIUM))
TREND = table("trend", whether("is known"), centipawns("evaluation less that of two plies ago", MEDIUM))
STANDING = table("standing", SURPLUS, centipawns("alpha", COARSE))
PIECES = table("pieces", SURPLUS, steps("pieces on the board", range(0, 16, 2)))
NODE_TABLES = tuple(TABLES)

# Only the move bet has the rest.
NUMBER_BY_TYPE = table("number_by_type", MOVE_TYPE, NODE_TYPE, NUMBER)
NUMBER_BY_DEPTH = table("number_by_depth", DEPTH, NUMBER)

QUIET_HOPE = table("quiet_hope", DEPTH, FORCE, centipawns("evaluation and gain, less alpha", FINE))
QUIET_HISTORY = table("quiet_history", HISTORY)
QUIET_KILLER = table("quiet_killer", DEPTH, whether("is the killer"))
QUIET_ARRIVAL = table("quiet_arrival", MAN, ARRIVAL)
QUIET_DEPARTURE = table("quiet_departure", MAN, DEPARTURE)
QUIET_RISK = table("quiet_risk", Axis("depth", ("1", "2 to 4", "more")), LEFT_HANGING, ARRIVAL)

NOISY_HOPE = table(
    "noisy_hope", DEPTH, whether("is a bad capture"), centipawns("evaluation and victim, less alpha", MEDIUM)
)
NOISY_MEN = table("noisy_men", whether("is a bad capture"), MAN, VICTIM)
NOISY_KIND = table("noisy_kind", whether("is a bad capture"), whether("defended"), whether("check"), whether("retakes"))
NOISY_HISTORY = table("noisy_history", HISTORY)

TABLES_OF = {NODE_BET: NODE_TABLES, MOVE_BET: tuple(TABLES)}
CELL_COUNT = TABLES[-1].span.stop
WEIGHTS = Block(0, (BETS, CELL_COUNT))
