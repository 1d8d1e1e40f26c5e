"""Positions from EPD, FEN lists, or the ends of PGN games."""

import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import chess

from chess_core.boards import parse_fen
from chess_core.errors import InputError, quoted
from chess_core.reader.pgn import split_games
from chess_core.reader.text import numbered_lines

COMMENT_STARTS = ("#", "%", ";", "//")
RECORD = re.compile(r'"?(\S+\s+\S+\s+\S+\s+[-a-h1-8]+(?:\s+\d+(?:\s+\d+)?(?![^\s;,"]))?)"?[\s;,]*(.*)')


@dataclass(frozen=True)
class Entry:
    """A position with its EPD operations. From PGN, the board's stack holds the game."""

    board: chess.Board
    location: str
    operations: dict[str, Any] = field(default_factory=dict)


def is_pgn(path: Path) -> bool:
    with closing(numbered_lines(path)) as lines:
        first = next((line for _, line in lines if not line.startswith(COMMENT_STARTS)), "")
    return re.match(r"\[|\{|\d+\s*\.|[a-hN][a-h]?[1-8]([a-h][1-8])?\s", first) is not None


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


def read_positions(path: Path) -> Iterator[Entry]:
    if is_pgn(path):
        for text in split_games(path):
            yield Entry(text.parse().end().board(), f"{path}:{text.numbers[0]}")
    else:
        for number, line in numbered_lines(path):
            if not line.startswith(COMMENT_STARTS):
                yield parse_epd(line, f"{path}:{number}")
