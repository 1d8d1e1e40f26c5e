"""What the coach says, as typed values. `output/phrases.py` puts them in words.

Each claim has a `line`, which starts on the board that is spoken of and ends where the claim can be seen to hold.
"""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Annotated, Any, Literal

import chess
from pydantic import Discriminator, PlainSerializer, PlainValidator, TypeAdapter

Move = Annotated[chess.Move, PlainSerializer(chess.Move.uci, str), PlainValidator(chess.Move.from_uci)]
Square = Annotated[chess.Square, PlainSerializer(chess.square_name, str), PlainValidator(chess.parse_square)]
Piece = Annotated[chess.PieceType, PlainSerializer(chess.piece_name, str), PlainValidator(chess.PIECE_NAMES.index)]
Side = Annotated[
    chess.Color,
    PlainSerializer(lambda side: chess.COLOR_NAMES[side], str),
    PlainValidator(lambda name: name == "white"),
]


class Pattern(StrEnum):
    """Each comment says what the `targets` of such a tactic are."""

    FORK = auto()  # The forked men.
    PIN = auto()  # The pinned man, and the one behind it.
    ATTACK_ON_PINNED = auto()  # The same.
    PINNED_DEFENDER = auto()  # The same.
    SKEWER = auto()  # The man in front, and the one behind it.
    DISCOVERED_ATTACK = auto()  # The man that the uncovered line reaches.
    TRAP = auto()  # The trapped piece.
    REMOVED_DEFENDER = auto()  # The defender that the move takes, and the man that it guarded.
    DEFLECTION = auto()  # The defender that the reply moves away, and the man that it guarded.
    MATE_THREAT = auto()  # The square on which the attacker would mate.
    ATTACK = auto()  # The man that now hangs.
    CAPTURE = auto()  # The square of the man that the move takes.
    DEFENDED_CAPTURE = auto()  # The same. The taker can be taken back.
    PROMOTION_THREAT = auto()  # The square on which the pawn would queen.
    PASSED_PAWN = auto()  # The pawn that has advanced.
    PAWN_BREAK = auto()  # The pawn that the advanced one now attacks.
    CHECK = auto()  # The king.
    KING_HUNT = auto()  # The king, which gets its second check in a row.
    SACRIFICE = auto()  # The man that is offered, and is not won back at once.


@dataclass(frozen=True)
class Tactic:
    """What the move at `ply` of a line does. The squares are those of the board after that move."""

    pattern: Pattern
    ply: int
    attacker: Square
    targets: list[Square]


@dataclass(frozen=True)
class Man:
    """One that is captured, or that a pawn becomes, at this ply of a line."""

    piece: Piece
    square: Square
    ply: int


@dataclass(frozen=True)
class MaterialChange:
    """What one side has won and given at the end of a line, where the exchanges are over. Even trades are left out."""

    line: list[Move]
    points: int
    taken: list[Man] = field(default_factory=list)
    given: list[Man] = field(default_factory=list)
    promoted: list[Man] = field(default_factory=list)


class Pace(StrEnum):
    """How soon a gain comes."""

    AT_ONCE = auto()  # The winner's first move takes it.
    FORCED = auto()  # A short line, or one of checks and captures.
    SLOW = auto()  # The line is an example, and other defences may lose in other ways.


@dataclass(frozen=True, kw_only=True)
class Gain(MaterialChange):
    """A side wins material in this line, and less or none in the `other` line, if one is compared."""

    type: Literal["gain"] = "gain"
    winner: Side
    pace: Pace
    shown: int  # The plies that a sentence gives.
    tactic: Tactic | None = None
    other: MaterialChange | None = None
    is_other_a_gift: bool = False  # The other line's loss may be by choice, so it is not set against this one.
    start: int = 0  # 1 if the count leaves out the first move's capture, as the other line wins that man too.
    is_recapture: bool = False  # The winner's first move takes back on the square of the game's last capture.


@dataclass(frozen=True, kw_only=True)
class HungPiece:
    """The line's second move takes a piece for far less. Other exchanges go on, so no balance is claimed."""

    type: Literal["hung_piece"] = "hung_piece"
    line: list[Move]


@dataclass(frozen=True, kw_only=True)
class Mate:
    """The line ends in checkmate, unless the mate is too far off to be followed."""

    type: Literal["mate"] = "mate"
    line: list[Move]
    winner: Side
    moves: int  # The winner's, at most.


class WayToDraw(StrEnum):
    STALEMATE = auto()
    INSUFFICIENT_MATERIAL = auto()
    FIFTY_MOVES = auto()
    REPETITION = auto()
    PERPETUAL_CHECK = auto()
    DRAWN_ENDING = auto()  # By the search's score alone.


@dataclass(frozen=True, kw_only=True)
class Draw:
    type: Literal["draw"] = "draw"
    line: list[Move]
    side: Side  # That saves itself.
    way: WayToDraw


@dataclass(frozen=True, kw_only=True)
class Pressure:
    """The line's last move sets up a tactic. No material is claimed for it."""

    type: Literal["pressure"] = "pressure"
    line: list[Move]
    tactic: Tactic


@dataclass(frozen=True, kw_only=True)
class Simplification:
    """An even trade changes the game: into an ending of pawns and this kind of man, or with None to no queens."""

    type: Literal["simplification"] = "simplification"
    line: list[Move]
    ending: Piece | None
    other: list[Move]  # A line that does not get there.


@dataclass(frozen=True, kw_only=True)
class LostCastling:
    """The line's last move is one of the king, which could still have castled."""

    type: Literal["lost_castling"] = "lost_castling"
    line: list[Move]
    side: Side
    check: Move | None = None  # The best reply, if it is one.


@dataclass(frozen=True, kw_only=True)
class ConceptClaim:
    """The board at the line's end shows a concept, and that at the `other` line's end does not."""

    type: Literal["concept"] = "concept"
    line: list[Move]
    key: str
    side: Side
    squares: list[Square]
    name: str  # The concept's own sentence.
    other: list[Move]


@dataclass(frozen=True, kw_only=True)
class Rescue:
    """The man on this square hung, and after the move it does not."""

    type: Literal["rescue"] = "rescue"
    line: list[Move]
    square: Square


@dataclass(frozen=True, kw_only=True)
class Parry:
    """The opponent threatened this mate in one, and after the move has none."""

    type: Literal["parry"] = "parry"
    line: list[Move]
    threat: Move


@dataclass(frozen=True, kw_only=True)
class Trade:
    """The first move captures. If the line has a second move, that one takes back."""

    type: Literal["trade"] = "trade"
    line: list[Move]


@dataclass(frozen=True, kw_only=True)
class Sacrifice:
    """The first move offers a man, the second takes it, and nothing comes back at once. The move is still good."""

    type: Literal["sacrifice"] = "sacrifice"
    line: list[Move]
    piece: Piece


@dataclass(frozen=True, kw_only=True)
class OnlyMove:
    """The search finds every other move far worse."""

    type: Literal["only_move"] = "only_move"
    line: list[Move]
    keeps_advantage: bool


@dataclass(frozen=True, kw_only=True)
class StoredWords:
    """The first reviews kept only their words."""

    type: Literal["words"] = "words"
    line: list[Move] = field(default_factory=list)
    text: str


Flaw = Gain | HungPiece | Mate | Draw | Pressure | Simplification | Trade | LostCastling | ConceptClaim | StoredWords
Praise = Sacrifice | OnlyMove | StoredWords
Claim = Flaw | Praise | Rescue | Parry
_CLAIMS: TypeAdapter[Claim] = TypeAdapter(Annotated[Claim, Discriminator("type")])


def claim_as_json(board: chess.Board, claim: Claim) -> dict[str, Any]:
    return {"type": claim.type, "fen": board.fen(), **_CLAIMS.dump_python(claim, mode="json")}


class Kind(StrEnum):
    """Of mistake, as a summary counts them."""

    ALLOWED_MATE = auto()
    MISSED_MATE = auto()
    HUNG_PIECE = auto()
    TACTIC = auto()
    TRAPPED_PIECE = auto()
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


LOSSES = (Kind.HUNG_PIECE, Kind.TACTIC, Kind.TRAPPED_PIECE, Kind.LOST_MATERIAL, Kind.LOST_PAWN)


@dataclass(frozen=True)
class Reason:
    """Why a move is worse than the best."""

    kind: Kind
    claim: Annotated[Flaw, Discriminator("type")]
    missed: bool = False  # The claim's line is the better move's.
