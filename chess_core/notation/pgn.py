"""Games from PGN. python-chess parses them; this splits the file and catches what it would skip."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import chess
import chess.pgn

from chess_core.boards import playable
from plywood_base.errors import InputError, quoted
from plywood_base.text import numbered_lines

MAX_GAME_LINES = 200_000
TAG_LINE = re.compile(r'\[[A-Za-z0-9][\w+#=:-]*\s+".*"\s*\]')
RESULT = re.compile(r"(?:^|[\s)])(?:1-0|0-1|1/2-1/2|\*)(?=\s|$)")
# Moves, move numbers, results, and the marks that annotators leave.
MOVETEXT = re.compile(
    r"1-0|0-1|1/2-1/2|\*|[NBKRQ]?[a-h]?[1-8]?[-x]?[a-h][1-8](?:=?[nbrqNBRQ])?|O-O(?:-O)?|0-0(?:-0)?|Z0"
    r"|e\.p\.|\$\d+|\d+|[-+#=/!?.…()±∓∞⩲⩱\s]|N(?=\s|$)"
)
SPELLINGS = str.maketrans(
    {"½": "1/2", "–": "-", "—": "-", "−": "-", "×": "x", **dict(zip("♔♕♖♗♘", "KQRBN", strict=True))}
)


@dataclass
class GameText:
    """One game's lines, not yet parsed, so that it can be sent to another process."""

    path: Path
    lines: list[str] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    fault: str = ""

    def parse(self) -> chess.pgn.Game:
        if self.fault:
            raise InputError(self.fault)
        source = _LineCounter("\n".join(self.lines) + "\n")
        try:
            game = chess.pgn.read_game(source, Visitor=_StrictBuilder)
            assert game is not None
            playable(game.board())
        except ValueError as error:
            at = min(source.count, len(self.numbers)) - 1 if source.count and not isinstance(error, InputError) else 0
            raise InputError(f"{self.path}:{self.numbers[at]}: {error}") from None
        return game

    def blame(self, number: int, reason: str) -> None:
        self.fault = self.fault or f"{self.path}:{number}: {reason}"


class _LineCounter(io.StringIO):
    count = 0

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        self.count += 1
        return super().readline(size)


class _StrictBuilder(chess.pgn.GameBuilder[chess.pgn.Game]):
    def handle_error(self, error: Exception) -> None:
        raise error


class _Splitter:
    """A game ends at the tags of the next, or at a result with more moves after it. Not at a blank line."""

    def __init__(self, path: Path) -> None:
        self.game = GameText(path)
        self.in_moves = self.ended = False
        self.comment_opened = self.depth = 0

    def starts_new_game(self, line: str) -> bool:
        if self.comment_opened:
            return line.startswith('[Event "')
        if line.startswith("["):
            return self.in_moves or (
                line.startswith("[Event ") and any(old.startswith("[Event ") for old in self.game.lines)
            )
        return self.ended and line[0] not in "{;"

    def add(self, number: int, line: str) -> None:
        game = self.game
        if line.startswith("[") and not self.comment_opened:
            line = line.replace("“", '"').replace("”", '"') if '"' not in line else line
            if not TAG_LINE.fullmatch(line):
                game.blame(number, f"malformed tag {quoted(line)}")
        else:
            self.in_moves = True
            line = self._checked_movetext(number, line)
        if len(game.lines) >= MAX_GAME_LINES:
            raise InputError(f"{game.path}:{number}: the game is over {MAX_GAME_LINES} lines long")
        game.lines.append(line)
        game.numbers.append(number)

    def _checked_movetext(self, number: int, rest: str) -> str:
        kept = []
        while rest:
            if self.comment_opened:
                comment, brace, rest = rest.partition("}")
                kept += [comment, brace]
                self.comment_opened = 0 if brace else self.comment_opened
                continue
            moves, mark, rest = (*re.split(r"([{;])", rest, maxsplit=1), "", "")[:3]
            moves = moves if moves.isascii() else moves.translate(SPELLINGS)
            if MOVETEXT.sub("", moves):
                word = next(word for word in moves.split() if MOVETEXT.sub("", word))
                self.game.blame(number, f"cannot read {quoted(word)} as a move")
            self.depth += moves.count("(") - moves.count(")")
            if result := RESULT.search(moves):
                self.ended = True
                if moves[result.end() :].strip():
                    self.game.blame(number, "text follows the result on the same line")
            if mark == ";":  # python-chess would drop a rest-of-line comment.
                rest = rest.replace("}", "") + "}"
            kept += [moves, "{" if mark else ""]
            self.comment_opened = number if mark else 0
        return "".join(kept)

    def finish(self) -> GameText:
        if self.comment_opened:
            self.game.blame(self.comment_opened, "a comment is never closed")
        if self.depth:
            self.game.blame(self.game.numbers[0], "the game's parentheses do not match")
        return self.game


def split_games(path: Path, lines: Iterable[tuple[int, str]] | None = None) -> Iterator[GameText]:
    """`lines` are the file's, if it is open already."""
    splitter = _Splitter(path)
    for number, line in lines or numbered_lines(path):
        if not splitter.comment_opened and (line[0] == "%" or (line[0] in ";#" and not splitter.in_moves)):
            continue
        if splitter.starts_new_game(line):
            yield splitter.finish()
            splitter = _Splitter(path)
        splitter.add(number, line)
    if splitter.game.lines:
        yield splitter.finish()


def read_games(path: Path) -> Iterator[chess.pgn.Game]:
    return (text.parse() for text in split_games(path))
