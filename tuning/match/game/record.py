"""What is kept of a game: its result, its PGN and its log."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from chess_core.notation.pgn import play_of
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
STREAM_MARKS = "<>!"  # To the engine, from it, and its standard error.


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

    @property
    def white_points(self) -> float:
        return POINTS[self.result]

    @property
    def forfeited_by(self) -> str | None:
        if self.termination not in FORFEITS:
            return None
        return self.white if self.reason.startswith("White") else self.black

    @property
    def play(self) -> str | None:
        tags, _, movetext = self.pgn.partition("\n\n")
        start = FEN_TAG.search(tags)
        return play_of(start[1] if start else None, movetext)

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
