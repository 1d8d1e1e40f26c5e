"""Games from PGN. python-chess parses them; this splits the file and catches what it would skip."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import chess
import chess.pgn

from chess_core.boards import Variant, playable, variant_of, warn_of_unclear_rights
from plywood_base.encoding import printable
from plywood_base.errors import InputError, quoted
from plywood_base.fingerprints import fingerprint
from plywood_base.terminal import warn
from plywood_base.text import CutOffError, lines_or_cut, until_cut

MAX_GAME_LINES = 200_000
COLUMNS = 80  # Of the moves, in the games that are written for people.
TAG_START = r"\[\s*([A-Za-z0-9][\w+#=:-]*)\s*"
# As the standard has it; with bare quotes inside; with no quotes at all.
TAGS = [
    re.compile(rf"{TAG_START}{value}\s*\]\s*") for value in (r'"((?:[^"\\]|\\.)*)"', r'"(.*?)"', r'(?<=\s)([^"\]]*)')
]
RESULTS = ("1-0", "0-1", "1/2-1/2")
FORFEIT_RESULTS = ("0-0", "+/-", "-/+", "-/-")  # Of games that were not played out, in tournament programs.
# How referees and servers say that the board did not decide: in the Termination tag, and in the last comment.
OFF_THE_BOARD = (
    r"forfeit|abandon|illegal move|disconnect|stall(?:s|ed)\b|\bcrash(?:e[sd])?\b"
    r"|time ?out|(?:w[io]ns?|los[et]s?) on time"
)
UNEARNED_TAG = re.compile(rf"{OFF_THE_BOARD}|^time$|infraction|death|emergency|unterminated", re.IGNORECASE)
UNEARNED_COMMENT = re.compile(OFF_THE_BOARD, re.IGNORECASE)
COMMENT = re.compile(r"\{([^}]*)\}")
VARIATION = re.compile(r"\([^()]*\)")
SAN = re.compile(r"[NBKRQ]?[a-h]?[1-8]?[-x]?[a-h][1-8](?:=?[NBRQ]|=?[nbrq]\b)?|[O0]-[O0](?:-[O0])?")
STANDARD_NAMES = ("standard", "chess", "classical", "normal")
ENGLISH_LETTERS = "KQRBN"
RESULT = re.compile(r"(?:^|[\s)])(1-0|0-1|1/2-1/2|\*)(?=\s|$)")
FIRST_MOVE = re.compile(r"1\s*\.(?!\s*[.…])")
NEXT_GAME = re.compile(rf"{RESULT.pattern}\s+(?=\[|{FIRST_MOVE.pattern})")
ANY_MOVE = re.compile(r"[a-h][1-8]|O-O")
EN_PASSANT = re.compile(r"(?<=[36+#])\s*(?:e\.?\s?p\b\.?|\(e\.?p\.?\))")
# Moves, move numbers, results, and the marks that annotators leave.
MOVETEXT = re.compile(
    r"1-0|0-1|1/2-1/2|\*|[NBKRQ]?[a-h]?[1-8]?[-x]?[a-h][1-8](?:=?[nbrqNBRQ])?|O-O(?:-O)?|0-0(?:-0)?|Z0"
    r"|\$\d+|\d+|[-+#=/!?.…()±∓∞⩲⩱□⨀○⟳↑→⯹⇆⨁∆∇⌓≤≥\s]|N(?=\s|$)"
)
LETTERS_HINT = "; for pieces with other letters, give `analyse` or `extract` a flag such as --letters KDTLS"
DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212"
FIGURINES = dict(zip("♔♕♖♗♘♙♚♛♜♝♞♟", [*ENGLISH_LETTERS, ""] * 2, strict=True))
SPELLINGS = str.maketrans({"½": "1/2", "×": "x", "\ufe0e": "", "\ufe0f": ""} | dict.fromkeys(DASHES, "-") | FIGURINES)


def main_line_of(movetext: str) -> list[str]:
    """Its moves as they are written, found without parsing."""
    text, replaced = COMMENT.sub(" ", movetext), 1
    while replaced:
        text, replaced = VARIATION.subn(" ", text)
    return [move.replace("0", "O") for move in SAN.findall(text)]


def play_of(fen: str | None, movetext: str) -> str | None:
    """A fingerprint of a game's start and main line. None if there are no moves."""
    moves = " ".join(main_line_of(movetext))
    return fingerprint([(fen or chess.STARTING_FEN).split()[:4], moves]) if moves else None


def moves_of(board: chess.Board) -> str:
    """Its moves in UCI, with castling as king takes rook, which reads right in both kinds of game."""
    replay, words = board.root(), []
    for move in board.move_stack:
        words.append(replay.uci(move, chess960=True))
        replay.push(move)
    return " ".join(words)


@dataclass
class GameText:
    """One game's lines, not yet parsed, so that it can be sent to another process."""

    path: Path
    lines: list[str] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    tags: dict[str, str] = field(default_factory=dict)
    tag_lines: int = 0
    marker: str = "*"  # The result after the moves.
    fault: str = ""
    as_written: list[str] = field(default_factory=list)

    @property
    def result(self) -> str:
        tagged = self.tags.get("Result", "*").translate(SPELLINGS).replace(" ", "").replace("0.5", "1/2")
        return self.marker if tagged in ("*", "?", "") else tagged

    @property
    def earned_result(self) -> str | None:
        """The result, unless the clock, a crash or the like brought it about."""
        ending = self._movetext().rpartition("}")
        last_comment = "" if ANY_MOVE.search(ending[2]) else ending[0].rpartition("{")[2]
        termination, last_comment = self._unnamed(self.tags.get("Termination", "")), self._unnamed(last_comment)
        is_unearned = UNEARNED_TAG.search(termination) or UNEARNED_COMMENT.search(last_comment)
        return self.result if self.result in RESULTS and not is_unearned else None

    def _unnamed(self, text: str) -> str:
        """A player's name is no cause of a loss."""
        names = [self.tags.get(side, "") for side in ("White", "Black")]
        for name in sorted((name for name in names if name and name in text and name != text), key=len, reverse=True):
            text = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", "", text, count=1)
        return text

    @property
    def play(self) -> str | None:
        return play_of(self.tags.get("FEN"), self._movetext())

    @property
    def main_line(self) -> list[str]:
        return main_line_of(self._movetext())

    def _movetext(self) -> str:
        return " ".join(self.lines[self.tag_lines :])

    @property
    def is_chess(self) -> bool:
        try:
            return chess.pgn.Headers(Variant=self.tags.get("Variant", "Standard")).variant() is chess.Board
        except ValueError:
            return False

    @property
    def variant_fault(self) -> str:
        return f"{self.path}:{self.numbers[0]}: a game in the variant {quoted(self.tags['Variant'])}"

    def parse(self, chess960: bool = False) -> chess.pgn.Game:
        """With `chess960`, the user has named that variant."""
        if not self.is_chess:
            raise InputError(self.variant_fault)
        if self.fault:
            raise InputError(self.fault)
        fen, variant = self.tags.get("FEN"), Variant.CHESS960 if chess960 else self._variant()
        if variant == Variant.UNCLEAR:
            try:
                game = self._read(fen, chess960=False)
                warn_of_unclear_rights()
            except InputError:  # Then a side has castled.
                game = self._read(fen, chess960=True)
        else:
            game = self._read(fen, variant == Variant.CHESS960)
        if self.result in RESULTS:
            game.headers["Result"] = self.result
        return game

    def _variant(self) -> Variant:
        headers = chess.pgn.Headers(Variant=self.tags.get("Variant", ""))
        if headers.is_chess960() or headers.is_wild():
            return Variant.CHESS960
        with suppress(InputError):  # Reading the game will name the line.
            shown = variant_of(self.tags.get("FEN", ""))
            is_denied = shown == Variant.UNCLEAR and headers["Variant"].lower() in STANDARD_NAMES
            return Variant.STANDARD if is_denied else shown
        return Variant.STANDARD

    def _read(self, fen: str | None, chess960: bool) -> chess.pgn.Game:
        source = _LineCounter("\n".join(self.lines) + "\n")
        try:
            game = chess.pgn.read_game(source, Visitor=lambda: _StrictBuilder(None if chess960 else fen))
            assert game is not None
            playable(game.board())
        except ValueError as error:
            at = min(source.count, len(self.numbers)) - 1 if source.count and not isinstance(error, InputError) else 0
            raise InputError(f"{self.path}:{self.numbers[at]}: {error}") from None
        return game

    def blame(self, number: int, reason: str) -> None:
        self.fault = self.fault or f"{self.path}:{number}: {reason}"


class Exporter(chess.pgn.StringExporter):
    def visit_result(self, result: str) -> None:
        """The tag may hold anything, but the moves must end in a result."""
        super().visit_result(result if result in RESULTS else "*")


class _LineCounter(io.StringIO):
    count = 0

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        self.count += 1
        return super().readline(size)


class _StrictBuilder(chess.pgn.GameBuilder[chess.pgn.Game]):
    def __init__(self, standard_fen: str | None) -> None:
        super().__init__()
        self._fen, self._written = standard_fen, ""

    def end_headers(self) -> None:
        """python-chess takes any game for Chess960 whose castling rights are out of date."""
        if self._fen and (board := chess.Board(self._fen)).has_chess960_castling_rights():
            self.game.headers["FEN"] = board.fen(en_passant="fen")

    def begin_parse_san(self, board: chess.Board, san: str) -> None:
        self._written = f"{board.fullmove_number}{'.' if board.turn else '...'} {san}"

    def handle_error(self, error: Exception) -> None:
        if isinstance(error, chess.IllegalMoveError):
            raise ValueError(f"illegal move {self._written}")
        if isinstance(error, chess.AmbiguousMoveError):
            raise ValueError(f"ambiguous move {self._written}: more than one piece can go there")
        raise error


class _Splitter:
    """A game ends at the tags or the first move of the next, or at a result with more moves after it."""

    def __init__(self, path: Path, letters: dict[int, int]) -> None:
        self.game, self._letters = GameText(path), letters
        self.in_moves = self.has_moved = self.has_numbers = self.ended = False
        self.comment_opened = self.depth = 0

    def _repeated_tag(self, line: str) -> str | None:
        tag = re.match(TAG_START, line)
        return tag[1] if tag and tag[1] in self.game.tags else None

    def starts_new_game(self, number: int, line: str, following: str) -> bool:
        if self.comment_opened:
            return line.startswith('[Event "')
        after_gap = bool(self.game.numbers) and number > self.game.numbers[-1] + 1
        if line.startswith("["):
            if self.in_moves or not (name := self._repeated_tag(line)):
                return self.in_moves
            # One tag may be there twice by mistake. Two running are the next game's, in a file of tags alone.
            is_other_start = name == "FEN" and self.game.tags[name] not in line
            next_tag = line.partition("]")[2].strip() or following
            return after_gap or is_other_start or self._repeated_tag(next_tag) not in (None, name)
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
        game.as_written.append(line[: len(line) - len(rest)])
        if not self.in_moves:
            game.tag_lines += 1
        return rest

    def _tag(self, number: int, line: str) -> tuple[str, str]:
        line = line if '"' in line else line.replace("“", '"').replace("”", '"')
        tag = next(filter(None, (spelling.match(line) for spelling in TAGS)), None)
        if not tag:
            self.game.blame(number, f"malformed tag {quoted(line)}")
            return line, ""
        name, value = tag[1], tag[2] if '"' in tag[0] else tag[2].strip()
        value = "Standard" if name == "Variant" and value in ("", "?") else printable(value)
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
        moves = moves.translate(self._letters) if self._letters else moves
        moves = moves if moves.isascii() else moves.translate(SPELLINGS)
        moves = EN_PASSANT.sub("", moves) if "p" in moves else moves
        if MOVETEXT.sub("", moves):
            word = next(word for word in moves.split() if MOVETEXT.sub("", word))
            hint = LETTERS_HINT if word.lstrip("0123456789.")[:1].isupper() else ""
            self.game.blame(number, f"cannot read {quoted(word)} as a move{hint}")
        self.depth += moves.count("(") - moves.count(")")
        self.has_moved = self.has_moved or bool(ANY_MOVE.search(moves))
        self.has_numbers |= "." in moves
        if result := RESULT.search(moves):
            self.ended, self.game.marker = True, result[1]
            if moves[result.end() :].strip():
                self.game.blame(number, "text follows the result on the same line")
        return moves

    def _drop_forfeit_result(self) -> None:
        """As the last word, `0-0` repeats the tag, and is not castling unless a move number comes first."""
        game = self.game
        before, _, word = game.lines[-1].rstrip().rpartition(" ")
        if word == game.result and word in FORFEIT_RESULTS and not self.ended and not before.endswith("."):
            game.lines[-1] = f"{before} *"

    def finish(self) -> GameText:
        self._drop_forfeit_result()
        if self.comment_opened:
            self.game.blame(self.comment_opened, "a comment is never closed")
        if self.depth:
            self.game.blame(self.game.numbers[0], "the game's parentheses do not match")
        return self.game


def check_letters(letters: str) -> str:
    if not (len(set(letters)) == len(letters) == len(ENGLISH_LETTERS) and letters.isalpha() and letters.isupper()):
        raise InputError(
            f"--letters takes five capitals, for king, queen, rook, bishop and knight; not {quoted(letters)}"
        )
    return letters


def _with_following(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str, str]]:
    """Each numbered line with the next one's text. The last line before a cut is not lost."""
    held = None
    try:
        for number, line in lines:
            if held:
                yield *held, line
            held = number, line
    except CutOffError:
        if held:
            yield *held, ""
        raise
    if held:
        yield *held, ""


def _games_or_cut(path: Path, lines: Iterable[tuple[int, str]], letters: dict[int, int]) -> Iterator[GameText]:
    splitter = _Splitter(path, letters)
    try:
        for number, line, following in _with_following(lines):
            if not splitter.comment_opened and (line[0] == "%" or (line[0] in ";#" and not splitter.in_moves)):
                continue
            while line:
                if splitter.starts_new_game(number, line, following):
                    yield splitter.finish()
                    splitter = _Splitter(path, letters)
                line = splitter.add(number, line)
    except CutOffError:
        if splitter.ended:
            yield splitter.finish()
        raise
    if splitter.game.lines:
        yield splitter.finish()


def all_games(path: Path, lines: Iterable[tuple[int, str]], letters: str = ENGLISH_LETTERS) -> Iterator[GameText]:
    """Of any variant. A game that a cut in the file has left without its result is left out."""
    table = {} if letters == ENGLISH_LETTERS else str.maketrans(check_letters(letters), ENGLISH_LETTERS)
    return until_cut(_games_or_cut(path, lines, table))


def split_games(
    path: Path, lines: Iterable[tuple[int, str]] | None = None, letters: str = ENGLISH_LETTERS
) -> Iterator[GameText]:
    """Games in other variants are named and passed over. `lines` are the file's, if it is open already."""
    for game in all_games(path, lines or lines_or_cut(path), letters):
        if game.is_chess:
            yield game
        else:
            warn(f"passed over {game.variant_fault}")


def read_games(path: Path) -> Iterator[chess.pgn.Game]:
    return (text.parse() for text in split_games(path))
