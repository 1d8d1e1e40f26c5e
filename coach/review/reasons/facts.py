"""What a reason says. `output/wording.py` puts it in words. An unfinished review stores these as JSON."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Annotated

import chess
from pydantic import PlainSerializer, PlainValidator

from chess_core.facts.lines import Capture

Move = Annotated[chess.Move, PlainSerializer(chess.Move.uci, str), PlainValidator(chess.Move.from_uci)]


class Kind(StrEnum):
    """As a summary counts them."""

    ALLOWED_MATE = auto()
    MISSED_MATE = auto()
    HUNG_PIECE = auto()
    TACTIC = auto()
    LOST_MATERIAL = auto()
    LOST_PAWN = auto()
    MISSED_GAIN = auto()
    ALLOWED_DRAW = auto()
    MISSED_DRAW = auto()
    SLOW_MATERIAL = auto()
    EXCHANGE = auto()
    KING = auto()
    PASSED_PAWN = auto()
    POSITIONAL = auto()
    UNCLEAR = auto()
    TRAPPED_PIECE = auto()


LOSSES = (Kind.HUNG_PIECE, Kind.TACTIC, Kind.LOST_MATERIAL, Kind.LOST_PAWN)


class Device(StrEnum):
    DOUBLE_CHECK = auto()
    DISCOVERED_CHECK = auto()
    DISCOVERED_ATTACK = auto()
    SKEWER = auto()
    PIN = auto()
    FORK = auto()
    TRAP = auto()
    PINNED_DEFENDER = auto()


class WayToDraw(StrEnum):
    STALEMATE = auto()
    PERPETUAL_CHECK = auto()
    INSUFFICIENT_MATERIAL = auto()
    FIFTY_MOVES = auto()
    REPETITION = auto()
    DISTANT = auto()  # So far off that the way says little.


@dataclass(frozen=True)
class Mate:
    moves: int


@dataclass(frozen=True)
class Draw:
    way: WayToDraw


@dataclass(frozen=True)
class Material:
    taken: list[Capture]
    given: list[Capture]
    device: Device | None = None


@dataclass(frozen=True)
class Promotion:
    square: chess.Square


@dataclass(frozen=True)
class Exchange:
    """Into an ending with pawns and this kind of man, or with None just of the queens."""

    ending: chess.PieceType | None


@dataclass(frozen=True)
class Observation:
    """A concept that the board shows at the line's end."""

    concept: str
    side: chess.Color
    men: chess.Bitboard
    squares: chess.Bitboard


@dataclass(frozen=True)
class Trap:
    """At the line's end, a piece is attacked and has nowhere to go."""

    trapped: chess.Square


@dataclass(frozen=True)
class Written:
    """An older review kept only its words."""

    text: str


@dataclass(frozen=True)
class Reason:
    kind: Kind
    fact: Mate | Draw | Material | Promotion | Exchange | Observation | Trap | Written | None = None
    line: list[Move] = field(default_factory=list)  # That shows it, from before the move.
    missed: bool = False  # The line is the better move's.
    points: int = 0  # Of material that changes hands.
