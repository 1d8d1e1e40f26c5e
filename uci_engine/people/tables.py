"""The move model's tables. A move has one cell in each. The board is seen from the mover's side.

A model file holds each table by its name and shape, so a table that changes its meaning needs a new name.
"""

from dataclasses import dataclass

from chess_core.constants import PIECE_NAMES
from eval.terms import MAN, RANK, SQUARE, Axis, count, either
from plywood_base.jit.records import Block


@dataclass(frozen=True)
class MoveTable(Block):
    axes: tuple[Axis, ...]


TABLES: dict[str, MoveTable] = {}
MANY, FARTHEST, HASHES = 2, 7, 1 << 14  # Counts stop at MANY, and distances and places at FARTHEST.


def table(name: str, *axes: Axis) -> MoveTable:
    offset = sum(one.size for one in TABLES.values())
    TABLES[name] = MoveTable(offset, tuple(len(axis.labels) for axis in axes), axes)
    return TABLES[name]


def whether(title: str) -> Axis:
    return Axis(title, ("no", "yes"))


def few(title: str) -> Axis:
    return count(title, MANY + 1)


def steps(title: str) -> Axis:
    return count(title, FARTHEST + 1)


def man(title: str) -> Axis:
    return Axis(title, PIECE_NAMES)


def man_or_none(title: str) -> Axis:
    return Axis(title, (*PIECE_NAMES, "none"))


def twice(axis: Axis) -> tuple[Axis, Axis]:
    return Axis(f"{axis.title}, before", axis.labels), Axis(f"{axis.title}, after", axis.labels)


def shortfall(score: str) -> Axis:
    return Axis(f"centipawns behind the best {score} score, at least", (0, *SHORTFALL_STEPS))


def approach(title: str) -> Axis:
    return Axis(title, ("away", "level", "towards", "none"))


# fmt: off
SHORTFALL_STEPS = (1, 8, 16, 26, 38, 52, 70, 95, 130, 180, 250, 350, 500, 750, 1200)
STATIC_LOSS, QUIET_LOSS, SHALLOW_LOSS = shortfall("static"), shortfall("quiet"), shortfall("shallow")
DEEP_LOSS = Axis(shortfall("deep").title, (*SHALLOW_LOSS.labels, "unsearched"))
PHASE = Axis("phase", ("opening", "middlegame", "ending"))
STANDING = Axis("the mover stands", ("lost", "worse", "level", "better", "won"))
MOVE_TYPE = Axis("move", ("forward", "backward", "capture", "check", "escape"))
EXCHANGE = Axis("exchange", ("loses_a_piece", "loses", "even", "wins", "wins_a_piece"))
DANGER = Axis("the most that can be lost", ("nothing", "pawn", "minor", "rook", "queen"))
VACATED = Axis("the square that the own last move left", ("avoids", "crosses", "lands_on"))
FLAG = Axis("flag", ("normal", "double_push", "castling", "en_passant", *PIECE_NAMES[1:-1]))
CHANGE, WING = range(-FARTHEST, FARTHEST + 1), ("a_to_c", "d_to_f", "g_and_h")
ORIGIN_SQUARE, TARGET_SQUARE = Axis("origin", SQUARE.labels), Axis("target", SQUARE.labels)
VICTIM, ATTACKER = man_or_none("victim"), man_or_none("cheapest attacker")
SAFE, CAPTURE, CHECK, RECAPTURE = whether("safe"), whether("capture"), whether("check"), whether("recapture")
QUEENS, NEW, SAME_MAN = whether("queens on"), whether("newly possible or called for"), whether("he moved last time")
MATE = ("is_mated", "neither", "mates")

# Where the man goes.
ORIGIN = table("origin", PHASE, MAN, ORIGIN_SQUARE)
TARGET = table("target", PHASE, MAN, TARGET_SQUARE)
ROUTE = table("route", MAN, ORIGIN_SQUARE, TARGET_SQUARE)
SPECIAL = table("special", PHASE, FLAG, either("queenside", "kingside"))
ADVANCE = table("advance", PHASE, MAN, Axis("ranks gained", CHANGE))
NEAR_KING = table("near_king", QUEENS, MAN, *twice(steps("from the enemy king")))
NEAR_OWN_KING = table("near_own_king", QUEENS, MAN, steps("from the own king, before"), whether("may castle"))
FILES = table("files", PHASE, MAN, *twice(Axis("file", ("closed", "half_open", "open"))))
BY_WINGS = table("by_wings", Axis("own king", WING), Axis("enemy king", WING), MAN, TARGET_SQUARE)
PASSER = table("passer", PHASE, whether("passed pawn"), Axis("a pawn's rank; 1 is a piece", RANK.labels), SAFE)
APPROACH = table("approach", PHASE, MAN, approach("enemy pawns"), approach("enemy passers"), approach("own passers"))
PAWNS_ABOUT = table("pawns_about", count("hash of the man, his target and the pawns around it", HASHES))
BY_OWN_KING = table("by_own_king", count("hash of the man, his target and the own king", HASHES))
AMONG_PAWNS = table("among_pawns", MAN, whether("a pawn defends him"), whether("a pawn can drive him off"),
                    whether("blocks an own pawn"), whether("blocks an enemy pawn"))

# What he takes, attacks and defends.
TAKING = table("taking", MAN, VICTIM, EXCHANGE, CHECK)
TRADE = table("trade", STANDING, VICTIM, EXCHANGE, RECAPTURE)
CAPTOR = table("captor", MAN, VICTIM, man_or_none("cheapest other man that could go there"), RECAPTURE,
               Axis("capture by a pawn", ("no", "yes", "doubles")))
LEAVES = table("leaves", MAN, ATTACKER, whether("defended"), whether("attacked by the last move"), SAFE)
ENTERS = table("enters", MAN, ATTACKER, few("attackers"), few("defenders"), CAPTURE)
AIMS = table("aims", MAN, Axis("best man newly threatened", ("none", *PIECE_NAMES)), few("men newly threatened"),
             whether("one is undefended"), whether("attacks the man that moved last"), SAFE)
AIMS_AT = table("aims_at", count("hash of the man, his target and what he attacks", HASHES))
PRESSES = table("presses", MAN, few("pawns newly attacked"), few("pieces newly attacked"), SAFE)
OFFERS = table("offers", STANDING, MAN, *twice(whether("attacks his like")))
LINES_UP = table("lines_up", MAN, whether("in line with the king"), whether("in line with the queen"), SAFE)
REACH = table("reach", MAN, Axis("squares gained", CHANGE))
SAFE_SQUARES = table("safe_squares", MAN, *twice(steps("safe squares")))
GUARDS = table("guards", MAN, *twice(few("attacked men that he defends")))
KING_ATTACK = table("king_attack", MAN, *twice(count("attacked squares next to the enemy king", 4)), SAFE)

# What the move does to the fight between other men.
OWN_DANGER = table("own_danger", *twice(DANGER), MOVE_TYPE)
THEIR_DANGER = table("their_danger", *twice(DANGER), MOVE_TYPE, SAFE)
PILES_UP = table("piles_up", MAN, man_or_none("best man now attacked twice"), whether("attacks a pinned man"), SAFE)
UNMASKS = table("unmasks", MAN, man_or_none("best man under discovered attack"),
                Axis("other sliders' reach", ("less", "same", "more")), SAFE)
ABANDONS = table("abandons", MAN, *twice(few("own men with more attackers than defenders")), CAPTURE)
KING_NET = table("king_net", MAN, CHECK, SAFE, few("flights of the enemy king"),
                 Axis("own queen threatens mate", ("no", "newly", "still")), whether("enemy queen threatens mate"))

# How it follows on from the opponent's last move, and from the own move before that.
NEAR_LAST = table("near_last", MAN, steps("target from the last move"), whether("that was a capture"), CAPTURE)
NEAR_OWN = table("near_own", MAN, steps("origin from the own last move"), whether("to the vacated square"), CAPTURE)
REPLY = table("reply", man("last man"), Axis("his square", SQUARE.labels), MAN, Axis("goes", ("back", "level", "on")))
REPLY_SQUARE = table("reply_square", count("hash of this move and the last one", HASHES))
SEQUEL = table("sequel", count("hash of this move and the own last one", HASHES))
DEVELOPING = table("developing", Axis("from move", (1, 5, 8, 11, 15, 25)), MAN, whether("from rank 1"), SAME_MAN)
FRESH = table("fresh", MAN, VICTIM, EXCHANGE, whether("the victim has just moved"))
PREPARED = table("prepared", MAN, man("own last man"), VACATED, whether("he newly covers the target"), SAME_MAN,
                 CAPTURE)
NEW_CAPTURE = table("new_capture", NEW, VICTIM, EXCHANGE, CHECK)
MEETS = table("meets", MAN, whether("blocks the last move's attack"), whether("defends against it"),
              whether("it attacks another man"), whether("contests its empty squares"), SAFE)

# How its scores compare with those of the other moves.
STATIC = table("static", MOVE_TYPE, STATIC_LOSS)
QUIET = table("quiet", MOVE_TYPE, QUIET_LOSS)
SHALLOW = table("shallow", MOVE_TYPE, SHALLOW_LOSS)
DEEP = table("deep", MOVE_TYPE, DEEP_LOSS)
BY_STANDING = table("by_standing", STANDING, SHALLOW_LOSS)
BY_PHASE = table("by_phase", PHASE, DEEP_LOSS)
SURPRISE = table("surprise", QUIET_LOSS, DEEP_LOSS)
OVERLOOKED = table("overlooked", STATIC_LOSS, QUIET_LOSS)
BY_KIND = table("by_kind", MAN, CAPTURE, DEEP_LOSS)
PASSED_OVER = table("passed_over", NEW, MOVE_TYPE, DEEP_LOSS)
DEEP_PLACE = table("deep_place", MOVE_TYPE, count("moves with a better deep score", FARTHEST + 2))
PLACE = table("place", steps("moves with a better static score"), steps("moves with a better shallow score"))
MATING = table("mating", Axis("by the shallow score", MATE), Axis("by the deep score", MATE), CHECK)
POSITIONAL = table("positional", MOVE_TYPE, shortfall("non-capture's static"), SAFE)
MANS_BEST = table("mans_best", Axis("shortfall of this man's best move", SHALLOW_LOSS.labels), SHALLOW_LOSS)
RIVALS = table("rivals", MAN, few("other men's moves to the target"), few("better ones among them"), CAPTURE)
# fmt: on

TABLE_COUNT, CELL_COUNT = len(TABLES), sum(one.size for one in TABLES.values())
