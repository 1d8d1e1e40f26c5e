"""Positions from EPD, FEN lists, or the ends of PGN games."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

import chess

from chess_core.boards import parse_fen
from chess_core.notation.pgn import GameText, split_games
from plywood_base.errors import InputError, quoted
from plywood_base.text import numbered_lines

COMMENT_STARTS = ("#", "%", ";", "//")
PGN_START = re.compile(r"\[|\{|\d+\s*\.|[a-hN][a-h]?[1-8]([a-h][1-8])?\s")
RECORD = re.compile(r'"?(\S+\s+\S+\s+\S+\s+[-a-h1-8]+(?:\s+\d+(?:\s+\d+)?(?![^\s;,"]))?)"?[\s;,]*(.*)')


@dataclass(frozen=True)
class Entry:
    """A position with its EPD operations. From PGN, the board's stack holds the game."""

    board: chess.Board
    location: str
    operations: dict[str, Any] = field(default_factory=dict)


def parse_epd(line: str, location: str) -> Entry:
    try:
        match = RECORD.fullmatch(line)
        if not match:
            raise InputError(f"not a FEN or EPD record: {quoted(line)}")
        board = parse_fen(match[1])
        operations = board.copy().set_epd(f"{board.epd(shredder=board.chess960)} {match[2]}".strip())
        if isinstance(clock := operations.get("hmvc"), int) and clock >= 0:
            board.halfmove_clock = clock
        if isinstance(move_number := operations.get("fmvn"), int) and move_number > 0:
            board.fullmove_number = move_number
    except ValueError as error:
        raise InputError(f"{location}: {error}") from None
    return Entry(board, location, dict(operations))


class Source:
    """A file of games or of positions. It is opened once, so it may be a pipe."""

    def __init__(self, path: Path) -> None:
        self.path = path
        rest, head = numbered_lines(path), list[tuple[int, str]]()
        for number, line in rest:
            head.append((number, line))
            if not line.startswith(COMMENT_STARTS):
                break
        self.is_pgn = bool(head and PGN_START.match(head[-1][1]))
        self.lines = chain(head, rest)

    def games(self) -> Iterator[GameText]:
        return split_games(self.path, self.lines)

    def positions(self) -> Iterator[Entry]:
        if self.is_pgn:
            for text in self.games():
                yield Entry(text.parse().end().board(), f"{self.path}:{text.numbers[0]}")
        else:
            for number, line in self.lines:
                if not line.startswith(COMMENT_STARTS):
                    yield parse_epd(line, f"{self.path}:{number}")


def read_positions(path: Path) -> Iterator[Entry]:
    return Source(path).positions()
