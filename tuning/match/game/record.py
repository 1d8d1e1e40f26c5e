"""What is kept of a game: its result, its PGN and its log."""

import io
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import chess
import chess.pgn

from chess_core.notation.pgn import moves_of, play_of
from plywood_base.encoding import printable
from tuning.match.engines.connection import Utterance
from tuning.match.engines.player import Reply
from tuning.match.game.adjudication import BLACK_WINS, DRAW, WHITE_WINS

TIME_FORFEIT = "time forfeit"
# The PGN standard's words for how a game ended.
PGN_TERMINATIONS = {
    "illegal move": "rules infraction",
    "output flood": "rules infraction",
    "crash": "abandoned",
    "stalled": "abandoned",
}
FORFEITS = (TIME_FORFEIT, *PGN_TERMINATIONS)
POINTS = {WHITE_WINS: 1, DRAW: 0.5, BLACK_WINS: 0}
PGN_COLUMNS = 79
UNBROKEN = re.compile(rf"\{{[^}}]{{0,{PGN_COLUMNS - 2}}}\}}|\S{{1,{PGN_COLUMNS}}}")
LINE_MARKS = ("%", "[", ";")  # At the start of a line, readers take these for escapes or tags, even in a comment.
FEN_TAG = re.compile(r'\[FEN "(.*)"\]')
COMMENTED_MOVE = re.compile(r"([^\s{}]+) \{\s*(?:book|(?:([-+]M?[\d.]+)/(\d+) )?([\d.]+)s)[^}]*\}")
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


class Ply(NamedTuple):
    san: str
    score: str | None  # As written, for the mover.
    depth: int | None
    seconds: float | None  # None in the opening.


@dataclass(frozen=True)
class GameRecord:
    number: int
    white: str
    black: str
    result: str
    termination: str
    reason: str
    pgn: str
    log: str = ""
    # Folders of earlier versions lack these.
    moves: str | None = None  # In UCI, with castling as king takes rook.
    efforts: list[dict[str, Any]] = field(default_factory=list)  # White's and Black's.

    @property
    def white_points(self) -> float:
        return POINTS[self.result]

    @property
    def forfeited_by(self) -> str | None:
        if self.termination not in FORFEITS:
            return None
        return self.white if self.reason.startswith("White") else self.black

    @property
    def cause(self) -> str:
        if self.termination in FORFEITS:
            return self.termination
        return self.reason.partition(" by ")[2].removeprefix("the ") or "checkmate"

    @property
    def fen(self) -> str:
        start = FEN_TAG.search(self.pgn.partition("\n\n")[0])
        return start[1] if start else chess.STARTING_FEN

    @property
    def play(self) -> str | None:
        return play_of(self.fen, self.pgn.partition("\n\n")[2])

    @cached_property
    def plies(self) -> list[Ply]:
        found = COMMENTED_MOVE.findall(self.pgn.partition("\n\n")[2])
        return [
            Ply(san, score or None, int(depth) if depth else None, float(seconds) if seconds else None)
            for san, score, depth, seconds in found
        ]

    @property
    def opening(self) -> str:
        """Its start, and its moves."""
        book = [ply.san for ply in self.plies if ply.seconds is None]
        return " ".join(book if self.fen == chess.STARTING_FEN else [self.fen, *book]) or "startpos"

    def uci_moves(self) -> str:
        if self.moves is not None:
            return self.moves
        game = chess.pgn.read_game(io.StringIO(self.pgn))
        return moves_of(game.end().board()) if game else ""

    @property
    def exported(self) -> str:
        """The PGN with the standard's line length, and a gap for the next game."""
        tags, _, movetext = self.pgn.partition("\n\n")
        lines = [""]
        for word in UNBROKEN.findall(movetext):
            if lines[-1] and len(lines[-1]) + 1 + len(word) > PGN_COLUMNS:
                lines.append("")
            is_safe_start = not lines[-1] and not word.startswith(LINE_MARKS)
            lines[-1] = word if is_safe_start else f"{lines[-1]} {word}"
        return "\n".join([tags, "", *lines, "", ""])


def move_comment(reply: Reply) -> str:
    """As Cute Chess writes it: the mover's score, depth and time."""
    if reply.score is None:
        return f"{reply.seconds:.3f}s"
    mate = reply.score.mate()
    score = f"{(reply.score.score() or 0) / 100:+.2f}" if mate is None else f"{'+' if mate > 0 else '-'}M{abs(mate)}"
    return f"{score}/{reply.depth or 0} {reply.seconds:.3f}s"


def format_log(traffic: Iterable[Utterance], started: float) -> str:
    return "".join(
        f"{time - started:9.3f} {engine} {STREAM_MARKS[stream]} {printable(line.decode(errors='replace'))}\n"
        for time, engine, stream, line in sorted(traffic, key=lambda said: said.time)
    )
