"""From the text of `setoption`, `position` and `go` to typed values."""

import math
import re
from dataclasses import dataclass, field

import chess
from chess.engine import Limit

from chess_core.boards import parse_fen
from plywood_base.errors import InputError, quoted
from uci_engine.thinking.clock import is_unlimited

MAX_GAME_PLIES = 20_000  # The longest legal game has 17,697.
LARGEST_NUMBER = 1 << 60

TIMES = {"wtime": "white_clock", "btime": "black_clock", "winc": "white_inc", "binc": "black_inc", "movetime": "time"}
COUNTS = {"movestogo": "remaining_moves", "depth": "depth", "nodes": "nodes", "mate": "mate"}
GO_WORDS = {*TIMES, *COUNTS, "perft", "infinite", "ponder", "searchmoves"}


def parse_setoption(arguments: str) -> tuple[str, str]:
    match = re.search(r"(?:^|\s)name\s+(.+?)(?:\svalue(?:\s(.*))?)?$", arguments, re.IGNORECASE | re.DOTALL)
    if not match:
        raise InputError("setoption needs: name NAME [value VALUE]")
    return match[1], match[2] or ""


def parse_move(board: chess.Board, word: str) -> chess.Move:
    try:
        move = board.parse_uci(word.lower())
    except ValueError:
        move = None
    is_bad_null = move == chess.Move.null() and (word != "0000" or board.is_check())
    if move is None or is_bad_null:
        raise InputError(f"illegal move {quoted(word)} in {board.fen()}")
    return move


class PositionReader:
    """Reads `position` commands. GUIs resend the whole game, so only the new moves are replayed."""

    def __init__(self) -> None:
        self._start: tuple[str, bool] | None = None
        self._words: list[str] = []
        self._board = chess.Board()

    def read(self, arguments: str, chess960: bool) -> chess.Board:
        """The board stays valid until the next call."""
        words = arguments.split()
        split = next((at for at, word in enumerate(words) if word.lower() == "moves"), len(words))
        start = _starting_fen(words[:split]), chess960
        moves = words[split + 1 :]
        if len(moves) > MAX_GAME_PLIES:
            raise InputError(f"the game has more than {MAX_GAME_PLIES} plies")
        if start != self._start:
            self._board, self._start, self._words = parse_fen(*start), start, []
        if self._words != moves[: len(self._words)]:
            shared = next(at for at, word in enumerate(self._words) if moves[at : at + 1] != [word])
            for _ in self._words[shared:]:
                self._board.pop()
            del self._words[shared:]
        for word in moves[len(self._words) :]:
            self._board.push(parse_move(self._board, word))
            self._words.append(word)
        return self._board


def _starting_fen(words: list[str]) -> str:
    for index, word in enumerate(map(str.lower, words)):
        if word == "fen":
            fields = words[index + 1 :]
            counters = [text for text in fields[4:6] if text.lstrip("-").isdigit()]
            return " ".join(fields[:4] + counters)
        if word == "startpos":
            if any(re.fullmatch(r"([a-h][1-8]){2}[nbrq]?", rest) for rest in words[index + 1 :]):
                raise InputError("position needs the word moves before its moves")
            return chess.STARTING_FEN
    raise InputError("position needs startpos, or fen and a FEN")


@dataclass
class Go:
    limit: Limit = field(default_factory=Limit)
    searchmoves: list[str] = field(default_factory=list)
    infinite: bool = False
    ponder: bool = False
    perft: int | None = None
    complaints: list[str] = field(default_factory=list)


def _number(text: str) -> int | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return None if math.isnan(number) else int(max(min(number, LARGEST_NUMBER), -LARGEST_NUMBER))


def parse_go(arguments: str) -> Go:
    """Never fails, since every `go` is owed a move. A limit that cannot be read counts as zero."""
    go, words = Go(), arguments.lower().split()
    keyword = ""
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if word not in GO_WORDS:
            if keyword == "searchmoves":
                go.searchmoves.append(word)
            continue
        keyword = word
        if word in ("infinite", "ponder"):
            setattr(go, word, True)
        elif word != "searchmoves":
            number = _number(following)
            if number is None:
                go.complaints.append(f"go {word} needs a number, not {quoted(following)}")
            if word in TIMES:
                setattr(go.limit, TIMES[word], (number or 0) / 1000)
            elif word in COUNTS:
                setattr(go.limit, COUNTS[word], number or 0)
            else:
                go.perft = number or 0
    if go.limit.mate is not None and go.limit.mate < 1:
        go.complaints.append("go mate needs at least 1 move")
        go.limit.mate = None
        if is_unlimited(go.limit):
            go.limit.time = 0
    if not go.ponder and is_unlimited(go.limit):
        go.infinite = True
    return go
