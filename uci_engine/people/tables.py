"""The move model's tables. A move has one cell in each. The board is seen from the mover's side.

A model file holds each table by its name and shape, so a table that changes its meaning needs a new name.
"""

from chess_core.constants import KINDS, SQUARES
from plywood_base.jit.records import Block

TABLES: dict[str, Block] = {}


def table(name: str, *shape: int) -> Block:
    TABLES[name] = Block(sum(one.size for one in TABLES.values()), shape)
    return TABLES[name]


KIND_OR_NONE = KINDS + 1
PHASES, EXCHANGES, DANGERS, SHORTFALLS, STANDINGS, STAGES, MANNERS, FLAGS, STEPS = 3, 5, 5, 16, 5, 6, 5, 8, 8
YES_NO, FEW, COURSES, RANK_CHANGES = 2, 3, 4, 15
HASHES = 1 << 14

ORIGIN = table("origin", PHASES, KINDS, SQUARES)
TARGET = table("target", PHASES, KINDS, SQUARES)
ROUTE = table("route", KINDS, SQUARES, SQUARES)
TAKING = table("taking", KINDS, KIND_OR_NONE, EXCHANGES, YES_NO)  # The victim, the exchange, and check.
SPECIAL = table("special", PHASES, FLAGS, YES_NO)  # Castling and the like, by the wing.
NEAR_LAST = table("near_last", KINDS, STEPS, YES_NO, YES_NO)  # To the last move; whether that took, and this does.
NEAR_OWN = table("near_own", KINDS, STEPS, YES_NO, YES_NO)  # To the own last move; going back; capture.
REPLY = table("reply", KINDS, SQUARES, KINDS, FEW)  # The last man and his square; this man; forward, level or back.
REPLY_SQUARE = table("reply_square", HASHES)  # A hash of both men and both squares.
SEQUEL = table("sequel", HASHES)  # The same, for the own last move.
LEAVES = table("leaves", KINDS, KIND_OR_NONE, YES_NO, YES_NO, YES_NO)  # Attacker; defended; by the last move; safe.
ENTERS = table("enters", KINDS, KIND_OR_NONE, FEW, FEW, YES_NO)  # Attacker; attackers; defenders; capture.
# The best target; how many; whether one is loose, or moved last; safe.
AIMS = table("aims", KINDS, KIND_OR_NONE, FEW, YES_NO, YES_NO, YES_NO)
OWN_DANGER = table("own_danger", DANGERS, DANGERS, MANNERS)  # The most that can be lost, before and after.
THEIR_DANGER = table("their_danger", DANGERS, DANGERS, MANNERS, YES_NO)
ADVANCE = table("advance", PHASES, KINDS, RANK_CHANGES)
NEAR_KING = table("near_king", YES_NO, KINDS, STEPS, STEPS)  # Queens on; from the enemy king, before and after.
NEAR_OWN_KING = table("near_own_king", YES_NO, KINDS, STEPS, YES_NO)  # Queens on; the origin; may still castle.
TRADE = table("trade", STANDINGS, KIND_OR_NONE, EXCHANGES, YES_NO)  # By the standing, and whether it takes back.
FILES = table("files", PHASES, KINDS, FEW, FEW)  # Closed, half-open or open, before and after.
PASSER = table("passer", PHASES, YES_NO, STEPS, YES_NO)  # A pawn: passed; its rank; safe.
REACH = table("reach", KINDS, RANK_CHANGES)  # The change in the squares that he attacks.
DEVELOPING = table("developing", STAGES, KINDS, YES_NO, YES_NO)  # From the back rank; moved last.
GUARDS = table("guards", KINDS, FEW, FEW)  # Attacked men of his own that he defends, before and after.
KING_ATTACK = table("king_attack", KINDS, FEW + 1, FEW + 1, YES_NO)  # Squares by the enemy king, before and after.
BY_WINGS = table("by_wings", FEW, FEW, KINDS, SQUARES)  # Where the two kings live; the target.
LINES_UP = table("lines_up", KINDS, YES_NO, YES_NO, YES_NO)  # With their king; with their queen; safe.
OFFERS = table("offers", STANDINGS, KINDS, YES_NO, YES_NO)  # He attacks one of his own kind, before and after.
PRESSES = table("presses", KINDS, FEW, FEW, YES_NO)  # Pawns and pieces that he newly attacks; safe.
# Backed by a pawn; can be kicked by one; blocks either side's.
AMONG_PAWNS = table("among_pawns", KINDS, YES_NO, YES_NO, YES_NO, YES_NO)
FRESH = table("fresh", KINDS, KIND_OR_NONE, EXCHANGES, YES_NO)  # Whether the victim has just moved.
# The own last man; the lane that he opened; he newly backs the target; he moves again; capture.
PREPARED = table("prepared", KINDS, KINDS, FEW, YES_NO, YES_NO, YES_NO)
NEW_CAPTURE = table("new_capture", YES_NO, KIND_OR_NONE, EXCHANGES, YES_NO)  # New; the victim; the exchange; check.
# Of what the last man newly attacks: it is shielded; defended; there is any; its empty squares are contested; safe.
MEETS = table("meets", KINDS, YES_NO, YES_NO, YES_NO, YES_NO, YES_NO)
# The best man that is now attacked twice; a pinned one is attacked; safe.
PILES_UP = table("piles_up", KINDS, KIND_OR_NONE, YES_NO, YES_NO)
UNMASKS = table("unmasks", KINDS, KIND_OR_NONE, FEW, YES_NO)  # What other sliders newly attack; their reach; safe.
ABANDONS = table("abandons", KINDS, FEW, FEW, YES_NO)  # Own men that are outnumbered, before and after; capture.
# The victim; the cheapest other man that could go there; it takes back; no pawn's capture, one, or one that doubles.
CAPTOR = table("captor", KINDS, KIND_OR_NONE, KIND_OR_NONE, YES_NO, FEW)
# Check; safe; the enemy king's flights; the queen threatens him: not, newly or still; theirs threatens ours.
KING_NET = table("king_net", KINDS, YES_NO, YES_NO, FEW, FEW, YES_NO)
APPROACH = table("approach", PHASES, KINDS, COURSES, COURSES, COURSES)  # To their pawns, their passers, and ours.
SAFE_SQUARES = table("safe_squares", KINDS, STEPS, STEPS)  # That he can go to, before and after.
# Hashes of the man and his target with something else.
PAWNS_ABOUT = table("pawns_about", HASHES)
BY_OWN_KING = table("by_own_king", HASHES)
AIMS_AT = table("aims_at", HASHES)
# How far the move falls short of the best, by each score.
STATIC = table("static", MANNERS, SHORTFALLS)
QUIET = table("quiet", MANNERS, SHORTFALLS)
SHALLOW = table("shallow", MANNERS, SHORTFALLS)
DEEP = table("deep", MANNERS, SHORTFALLS + 1)
BY_STANDING = table("by_standing", STANDINGS, SHORTFALLS)
BY_PHASE = table("by_phase", PHASES, SHORTFALLS + 1)
SURPRISE = table("surprise", SHORTFALLS, SHORTFALLS + 1)  # The quiet score against the deep one.
OVERLOOKED = table("overlooked", SHORTFALLS, SHORTFALLS)  # The static score against the quiet one.
BY_KIND = table("by_kind", KINDS, YES_NO, SHORTFALLS + 1)  # Capture; the deep score.
DEEP_PLACE = table("deep_place", MANNERS, STEPS + 1)
PLACE = table("place", STEPS, STEPS)  # Among the moves, by the static score and the shallow one.
MATING = table("mating", FEW, FEW, YES_NO)  # The shallow score and the deep: lost, neither or won by mate; check.
PASSED_OVER = table("passed_over", YES_NO, MANNERS, SHORTFALLS + 1)  # Whether the move is new; the deep score.
POSITIONAL = table("positional", MANNERS, SHORTFALLS, YES_NO)  # The static score, among those that take nothing; safe.
MANS_BEST = table("mans_best", SHORTFALLS, SHORTFALLS)  # The shallow score of this man's best move, and of this one.
RIVALS = table("rivals", KINDS, FEW, FEW, YES_NO)  # Other moves to the target; better ones among them; capture.

TABLE_COUNT, CELL_COUNT = len(TABLES), sum(one.size for one in TABLES.values())
