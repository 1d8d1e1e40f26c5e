"""What is kept of a game: its result, its PGN and its log."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import chess

from chess_core.facts.outcome import BLACK_WINS, DRAW, WHITE_WINS, Outcome
from plywood_base.encoding import printable
from tuning.match.engines.connection import LogLine
from tuning.match.engines.player import Reply
from tuning.match.game.wording import CANNOT_BE_MATED, SIDE_NAMES, outcome_text

POINTS = {WHITE_WINS: 1, DRAW: 0.5, BLACK_WINS: 0}
PGN_COLUMNS = 79
UNBROKEN = re.compile(rf"\{{[^}}]{{0,{PGN_COLUMNS - 2}}}\}}|\S{{1,{PGN_COLUMNS}}}")
LINE_MARKS = ("%", "[", ";")  # At the start of a line, readers take these for escapes or tags, even in a comment.
STREAM_MARKS = "<>!"  # To the engine, from it, and its standard error.


@dataclass
class Effort:
    """What a side's PGN comments do not say."""

    nodes: int = 0
    node_seconds: float = 0  # Those that the nodes took.
    least_left: float | None = None  # Seconds on the clock, before the increment.

    def add(self, reply: Reply, time_left: float | None) -> None:
        if reply.nodes:
            self.nodes += reply.nodes
            self.node_seconds += reply.node_seconds
        if time_left is not None:
            self._note_left(time_left - reply.seconds)

    def merge(self, other: "Effort") -> None:
        self.nodes += other.nodes
        self.node_seconds += other.node_seconds
        if other.least_left is not None:
            self._note_left(other.least_left)

    def _note_left(self, seconds: float) -> None:
        self.least_left = seconds if self.least_left is None else min(self.least_left, seconds)


class Forfeit(NamedTuple):
    side: chess.Color
    fault: str  # What its engine did, with the engine's own words and figures.


class Ply(NamedTuple):
    """Scores are the mover's. A move of the opening has only its name."""

    san: str
    seconds: float | None = None
    depth: int | None = None
    centipawns: int | None = None
    mate: int | None = None

    @staticmethod
    def of(san: str, reply: Reply) -> "Ply":
        seconds, score = round(reply.seconds, 3), reply.score
        if score is None:
            return Ply(san, seconds)
        return Ply(san, seconds, reply.depth or 0, score.score(), score.mate())

    @property
    def comment(self) -> str:
        """As Cute Chess writes it."""
        if self.seconds is None:
            return "book"
        if self.mate is not None:
            return f"{'+' if self.mate > 0 else '-'}M{abs(self.mate)}/{self.depth} {self.seconds:.3f}s"
        score = "" if self.centipawns is None else f"{self.centipawns / 100:+.2f}/{self.depth} "
        return f"{score}{self.seconds:.3f}s"


@dataclass(frozen=True)
class GameRecord:
    number: int
    white: str
    black: str
    outcome: Outcome
    forfeit: Forfeit | None = None
    fen: str = chess.STARTING_FEN
    moves: str = ""  # In UCI, with castling as king takes rook.
    plies: list[Ply] = field(default_factory=list)
    efforts: list[dict[str, Any]] = field(default_factory=list)  # White's and Black's. Older folders lack them.
    replays: int = 0  # How often it was begun again, as the referee stood still.
    illegal_lines: dict[str, str] = field(default_factory=dict)  # By engine, its first PV with an illegal move.
    pgn: str = ""
    styled_pgn: str = ""  # For the user's own file, if that has a style.
    log: str = ""

    @property
    def white_points(self) -> float:
        return POINTS[self.outcome.result]

    @property
    def forfeited_by(self) -> str | None:
        if not self.forfeit:
            return None
        return self.white if self.forfeit.side == chess.WHITE else self.black

    @property
    def reason(self) -> str:
        """Why it ended, in words."""
        if not self.forfeit:
            return outcome_text(self.outcome)
        text = f"{SIDE_NAMES[self.forfeit.side]} {self.forfeit.fault}"
        return text + CANNOT_BE_MATED if self.outcome.winner is None else text

    @property
    def opening(self) -> str:
        """Its start, and its moves."""
        book = [ply.san for ply in self.plies if ply.seconds is None]
        return " ".join(book if self.fen == chess.STARTING_FEN else [self.fen, *book]) or "startpos"

    @property
    def exported(self) -> str:
        return wrapped(self.pgn)


def wrapped(pgn: str) -> str:
    """With the standard's line length, and a gap for the next game."""
    tags, _, movetext = pgn.partition("\n\n")
    lines = [""]
    for word in UNBROKEN.findall(movetext):
        if lines[-1] and len(lines[-1]) + 1 + len(word) > PGN_COLUMNS:
            lines.append("")
        is_safe_start = not lines[-1] and not word.startswith(LINE_MARKS)
        lines[-1] = word if is_safe_start else f"{lines[-1]} {word}"
    return "\n".join([tags, "", *lines, "", ""])


def format_log(traffic: Iterable[LogLine], started: float) -> str:
    return "".join(
        f"{time - started:9.3f} {engine} {STREAM_MARKS[stream]} {printable(line.decode(errors='replace'))}\n"
        for time, engine, stream, line in sorted(traffic, key=lambda said: said.time)
    )
