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
from plywood_base.terminal import warn
from plywood_base.text import numbered_lines

MAX_GAME_LINES = 200_000
TAG_START = r"\[\s*([A-Za-z0-9][\w+#=:-]*)\s*"
# As the standard has it; with bare quotes inside; with no quotes at all.
TAGS = [
    re.compile(rf"{TAG_START}{value}\s*\]\s*") for value in (r'"((?:[^"\\]|\\.)*)"', r'"(.*?)"', r'(?<=\s)([^"\]]*)')
]
ONE_TO_A_GAME = ("Event", "FEN")
RESULT = re.compile(r"(?:^|[\s)])(1-0|0-1|1/2-1/2|\*)(?=\s|$)")
FIRST_MOVE = re.compile(r"1\s*\.(?!\s*[.…])")
NEXT_GAME = re.compile(rf"{RESULT.pattern}\s+(?=\[|{FIRST_MOVE.pattern})")
ANY_MOVE = re.compile(r"[a-h][1-8]|O-O")
EN_PASSANT = re.compile(r"(?<=[36+#])\s*(?:e\.?\s?p\b\.?|\(e\.?p\.?\))")
# Moves, move numbers, results, and the marks that annotators leave.
MOVETEXT = re.compile(
    r"1-0|0-1|1/2-1/2|\*|[NBKRQ]?[a-h]?[1-8]?[-x]?[a-h][1-8](?:=?[nbrqNBRQ])?|O-O(?:-O)?|0-0(?:-0)?|Z0"
    r"|\$\d+|\d+|[-+#=/!?.…()±∓∞⩲⩱\s]|N(?=\s|$)"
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
    tags: dict[str, str] = field(default_factory=dict)
    marker: str = "*"  # The result after the moves.
    fault: str = ""

    @property
    def result(self) -> str:
        tagged = self.tags.get("Result", "*").translate(SPELLINGS)
        return self.marker if tagged in ("*", "?", "") else tagged

    @property
    def is_chess(self) -> bool:
        try:
            return chess.pgn.Headers(Variant=self.tags.get("Variant", "Standard")).variant() is chess.Board
        except ValueError:
            return False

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
    """A game ends at the tags or the first move of the next, or at a result with more moves after it."""

    def __init__(self, path: Path) -> None:
        self.game = GameText(path)
        self.in_moves = self.has_moved = self.has_numbers = self.ended = False
        self.comment_opened = self.depth = 0

    def starts_new_game(self, number: int, line: str) -> bool:
        if self.comment_opened:
            return line.startswith('[Event "')
        after_gap = bool(self.game.numbers) and number > self.game.numbers[-1] + 1
        if line.startswith("["):
            name = tag[1] if (tag := re.match(TAG_START, line)) else ""
            return self.in_moves or (name in self.game.tags and (after_gap or name in ONE_TO_A_GAME))
        if self.ended:
            return line[0] not in "{;"
        is_bare_list = after_gap and not (self.game.tags or self.has_numbers)
        return self.has_moved and self.depth == 0 and (is_bare_list or bool(FIRST_MOVE.match(line)))

    def add(self, number: int, line: str) -> str:
        """Take a tag or moves from the start of the line, and return the rest."""
        game, is_tag = self.game, line.startswith("[") and not self.comment_opened
        self.in_moves |= not is_tag
        kept, rest = self._tag(number, line) if is_tag else self._movetext(number, line)
        if len(game.lines) >= MAX_GAME_LINES:
            raise InputError(f"{game.path}:{number}: the game is over {MAX_GAME_LINES} lines long")
        game.lines.append(kept)
        game.numbers.append(number)
        return rest

    def _tag(self, number: int, line: str) -> tuple[str, str]:
        line = line if '"' in line else line.replace("“", '"').replace("”", '"')
        tag = next(filter(None, (spelling.match(line) for spelling in TAGS)), None)
        if not tag:
            self.game.blame(number, f"malformed tag {quoted(line)}")
            return line, ""
        name, value = tag[1], tag[2] if '"' in tag[0] else tag[2].strip()
        value = "Standard" if name == "Variant" and value in ("", "?") else value
        self.game.tags[name] = re.sub(r'\\([\\"])', r"\1", value)
        return f'[{name} "{value}"]', line[tag.end() :]

    def _movetext(self, number: int, rest: str) -> tuple[str, str]:
        kept = []
        while rest:
            if self.comment_opened:
                comment, brace, rest = rest.partition("}")
                kept += [comment, brace]
                self.comment_opened = 0 if brace else self.comment_opened
                continue
            if self.ended and (rest.lstrip().startswith("[") or FIRST_MOVE.match(rest.lstrip())):
                break
            moves, mark, rest = (*re.split(r"([{;])", rest, maxsplit=1), "", "")[:3]
            if (following := NEXT_GAME.search(moves)) and self.depth == 0:
                moves, mark, rest = moves[: following.end()], "", moves[following.end() :] + mark + rest
            if mark == ";":  # python-chess would drop a rest-of-line comment.
                rest = rest.replace("}", "") + "}"
            kept += [self._checked_moves(number, moves), "{" if mark else ""]
            self.comment_opened = number if mark else 0
        return "".join(kept), rest.lstrip()

    def _checked_moves(self, number: int, moves: str) -> str:
        moves = moves if moves.isascii() else moves.translate(SPELLINGS)
        moves = EN_PASSANT.sub("", moves) if "p" in moves else moves
        if MOVETEXT.sub("", moves):
            word = next(word for word in moves.split() if MOVETEXT.sub("", word))
            self.game.blame(number, f"cannot read {quoted(word)} as a move")
        self.depth += moves.count("(") - moves.count(")")
        self.has_moved = self.has_moved or bool(ANY_MOVE.search(moves))
        self.has_numbers |= "." in moves
        if result := RESULT.search(moves):
            self.ended, self.game.marker = True, result[1]
            if moves[result.end() :].strip():
                self.game.blame(number, "text follows the result on the same line")
        return moves

    def finish(self) -> GameText:
        if self.comment_opened:
            self.game.blame(self.comment_opened, "a comment is never closed")
        if self.depth:
            self.game.blame(self.game.numbers[0], "the game's parentheses do not match")
        return self.game


def _split(path: Path, lines: Iterable[tuple[int, str]]) -> Iterator[GameText]:
    splitter = _Splitter(path)
    for number, line in lines:
        if not splitter.comment_opened and (line[0] == "%" or (line[0] in ";#" and not splitter.in_moves)):
            continue
        while line:
            if splitter.starts_new_game(number, line):
                yield splitter.finish()
                splitter = _Splitter(path)
            line = splitter.add(number, line)
    if splitter.game.lines:
        yield splitter.finish()


def split_games(path: Path, lines: Iterable[tuple[int, str]] | None = None) -> Iterator[GameText]:
    """Games in other variants are named and passed over. `lines` are the file's, if it is open already."""
    for game in _split(path, lines or numbered_lines(path)):
        if game.is_chess:
            yield game
        else:
            warn(f"passed over {path}:{game.numbers[0]}: a game in the variant {quoted(game.tags['Variant'])}")


def read_games(path: Path) -> Iterator[chess.pgn.Game]:
    return (text.parse() for text in split_games(path))
