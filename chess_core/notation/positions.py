"""Positions from EPD, FEN lists, or the ends of PGN games."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import chess

from chess_core.boards import Variant, parse_fen, variant_of
from chess_core.notation.pgn import GameText, split_games
from plywood_base.encoding import printable
from plywood_base.errors import InputError, quoted
from plywood_base.text import lines_or_cut, until_cut

COMMENT_STARTS = ("#", "%", ";", "//")
PGN_START = re.compile(r"\[|\{|\d+\s*\.|[a-hN][a-h]?[1-8]([a-h][1-8])?\s")
RECORD = re.compile(r'"?(\S+\s+\S+\s+\S+\s+[-a-h1-8]+(?:\s+\d+(?:\s+\d+)?(?![^\s;,"]))?)"?[\s;,]*(.*)')
OPERATION = re.compile(r'([A-Za-z]\w*)((?:"(?:[^"\\]|\\.)*"|[^;])*)')
MOVE_WORD, MATE_WORD = re.compile(r"[A-Za-z0-9#][-\w=+#]*", re.ASCII), re.compile(r"#([-+]?\d+)")
SURVEYED, FEWEST_UNCLEAR = 100, 5
NUMBER_CODES = ("dm", "hmvc", "fmvn", "ce", "acd")


@dataclass(frozen=True)
class EpdRecord:
    """A position with its EPD operations. From PGN, the board's stack holds the game."""

    board: chess.Board
    location: str
    operations: dict[str, Any] = field(default_factory=dict)


def _operations(board: chess.Board, text: str) -> dict[str, Any]:
    """More lenient than the standard, as test suites are."""
    operations: dict[str, Any] = {}
    for code, operand in OPERATION.findall(text):
        operand = operand.strip() if code != "id" else printable(operand.strip())
        if code in ("bm", "am"):
            operations[code] = []
            for word in MOVE_WORD.findall(operand):
                if mate := MATE_WORD.fullmatch(word):
                    operations["dm"] = int(mate[1])
                else:
                    operations[code].append(board.parse_san(word))
        elif code in NUMBER_CODES and (number := re.fullmatch(r"([-+]?\d+)[^ -~]*", operand)):
            operations[code] = int(number[1])
        else:
            inside = re.match(r'"(.*)"', operand)
            operations[code] = re.sub(r'\\([\\"])', r"\1", inside[1]) if inside else operand
    return operations


def parse_epd(line: str, location: str, chess960: bool = False) -> EpdRecord:
    try:
        match = RECORD.fullmatch(line)
        if not match:
            raise InputError(f"not a FEN or EPD record: {quoted(line)}")
        board = parse_fen(match[1], chess960 or None)
        operations = _operations(board, match[2])
        if isinstance(clock := operations.get("hmvc"), int) and clock >= 0:
            board.halfmove_clock = clock
        if isinstance(move_number := operations.get("fmvn"), int) and move_number > 0:
            board.fullmove_number = move_number
    except ValueError as error:
        raise InputError(f"{location}: {error}") from None
    return EpdRecord(board, location, operations)


def _end_of(text: GameText, chess960: bool) -> EpdRecord:
    return EpdRecord(text.parse(chess960).end().board(), f"{text.path}:{text.numbers[0]}")


def _are_mostly_chess960(lines: Iterable[str]) -> bool:
    """Rights that were left standing seldom happen to suit Chess960."""
    variants = []
    for match in filter(None, map(RECORD.fullmatch, lines)):
        with suppress(InputError):
            variants.append(variant_of(match[1]))
    unclear = variants.count(Variant.UNCLEAR)
    return unclear >= FEWEST_UNCLEAR and 2 * unclear > len(variants)


class Source:
    """A file of games or of positions. It is opened once, so it may be a pipe."""

    def __init__(self, path: Path, chess960: bool = False, lines: Iterable[tuple[int, str]] | None = None) -> None:
        """`lines` are some of the file's, if it has been read already."""
        self.path, self._chess960 = path, chess960
        rest = lines_or_cut(path) if lines is None else iter(lines)
        head = list[tuple[int, str]]()
        for number, line in rest:
            head.append((number, line))
            if not line.startswith(COMMENT_STARTS):
                break
        self.is_pgn = bool(head and PGN_START.match(head[-1][1]))
        self.lines: Iterator[tuple[int, str]] = chain(head, rest)
        if not self.is_pgn:  # The reader of games must see a cut itself.
            self.lines = until_cut(self.lines)

    def games(self) -> Iterator[GameText]:
        return split_games(self.path, self.lines)

    def epd_lines(self) -> Iterator[tuple[int, str]]:
        return (numbered for numbered in self.lines if not numbered[1].startswith(COMMENT_STARTS))

    def unparsed(self) -> Iterator[Callable[[], EpdRecord]]:
        """For each position, what will parse it."""
        if self.is_pgn:
            return (partial(_end_of, text, self._chess960) for text in self.games())
        records = self.epd_lines()
        head = list(islice(records, SURVEYED))
        chess960 = self._chess960 or _are_mostly_chess960(line for _, line in head)
        return (partial(parse_epd, line, f"{self.path}:{number}", chess960) for number, line in chain(head, records))

    def positions(self) -> Iterator[EpdRecord]:
        return (parse() for parse in self.unparsed())


def read_positions(path: Path, chess960: bool = False) -> Iterator[EpdRecord]:
    return Source(path, chess960).positions()
