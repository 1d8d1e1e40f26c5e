"""The openings of a match."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import chess
import chess.polyglot
import numpy as np

from chess_core.facts.outcome import outcome_of
from chess_core.notation import EpdRecord
from chess_core.notation.indexed import IndexedSource
from chess_core.notation.pgn import moves_of
from plywood_base.errors import InputError
from plywood_base.fingerprints import fingerprint
from plywood_base.terminal import inform, warn
from uci_engine.knowledge.book import Book

SHIPPED_BOOK = Path(__file__).with_name("book.epd")
START_POSITION = "startpos"
BOOK_WALKS, BOOK_PLIES = 1000, 16  # Through a Polyglot book.
LARGEST_CHECKED_BOOK, CHECKED_OF_LARGE_BOOK = 10_000, 200  # Records that are parsed before the first game.
LARGE_MARK = "large "
SEEDS = 1 << 32


@dataclass(frozen=True, slots=True)
class Opening:
    fen: str
    moves: str
    chess960: bool

    def board(self) -> chess.Board:
        board = chess.Board(self.fen, chess960=self.chess960)
        for move in self.moves.split():
            board.push_uci(move)
        return board


def _walks(path: Path, plies: int, seed: int | None) -> Iterator[EpdRecord]:
    book = Book(str(path), seed or 0)
    for _ in range(BOOK_WALKS):
        board = chess.Board()
        while len(board.move_stack) < plies and (move := book.choose(board, None)):
            board.push(move)
        if board.move_stack and not outcome_of(board):
            yield EpdRecord(board, str(path))


class _Entry(NamedTuple):
    key: int  # Of the position that it reaches.
    opening: Opening


def _entry(record: EpdRecord, plies: int | None) -> _Entry:
    board = record.board
    while plies and len(board.move_stack) > plies:
        board.pop()
    if not all(board.move_stack):
        raise InputError(f"{record.location}: an opening cannot hold a null move")
    if outcome_of(board):
        raise InputError(f"{record.location}: the game is already over in this opening")
    start = board.root().fen(shredder=board.chess960)
    return _Entry(chess.polyglot.zobrist_hash(board), Opening(start, moves_of(board), board.chess960))


def _distinct(entries: Iterable[_Entry]) -> Iterator[_Entry]:
    seen = set[int]()
    for entry in entries:
        if entry.key not in seen:
            seen.add(entry.key)
            yield entry


class _Choice(NamedTuple):
    """What the user asked of a book."""

    seed: int | None
    chess960: bool
    plies: int | None
    start: int

    def in_order(self, entries: list[_Entry]) -> list[Opening]:
        chess960 = self.chess960 or any(entry.opening.chess960 for entry in entries)
        if self.seed is not None:
            entries = list(_distinct(entries))
            random.Random(self.seed).shuffle(entries)
        skipped = (self.start - 1) % len(entries)
        rotated = entries[skipped:] + entries[:skipped]
        return [replace(entry.opening, chess960=chess960) for entry in _distinct(rotated)]

    def checked(self, records: Iterable[EpdRecord], path: Path) -> list[Opening]:
        entries = [_entry(record, self.plies) for record in records]
        if not entries:
            raise InputError(f"{path} holds no openings")
        return self.in_order(entries)

    def first_of(self, source: IndexedSource, records: int) -> list[Opening]:
        return self.checked(source.positions(0, records, self.chess960), source.path)


class LargeBook(Sequence[Opening]):
    """Its openings are parsed as they are needed. Its length counts all records, so it may begin again early."""

    def __init__(self, source: IndexedSource, choice: _Choice) -> None:
        self._source, self._choice = source, choice
        self._chess960 = choice.first_of(source, CHECKED_OF_LARGE_BOOK)[0].chess960
        self._unread = _distinct(self._entries())
        self._read: list[Opening] = []

    def _order(self) -> Iterator[int]:
        count, seed = len(self), self._choice.seed
        # NumPy promises to keep the numbers of this generator, and of no other.
        order = np.arange(count) if seed is None else np.random.RandomState(seed % SEEDS).permutation(count)
        return (int(order[(self._choice.start - 1 + step) % count]) for step in range(count))

    def _entries(self) -> Iterator[_Entry]:
        """A bad record is passed over: to mend it would make another book, and so another match."""
        for number in self._order():
            try:
                for record in self._source.positions(number, number + 1, self._chess960):
                    if record.board.chess960 and not self._chess960:
                        raise InputError(f"{record.location}: a Chess960 opening needs --chess960")
                    yield _entry(record, self._choice.plies)
            except InputError as error:
                warn(f"passed over {error}")

    def __len__(self) -> int:
        return len(self._source)

    def __getitem__(self, number: Any) -> Any:
        number = range(len(self))[number]
        missing = max(number + 1 - len(self._read), 0)
        self._read += [entry.opening for entry in islice(self._unread, missing)]
        return self._read[number % len(self._read)]

    @cached_property
    def fingerprint(self) -> str:
        return LARGE_MARK + fingerprint([*self._source.blocks, *self._choice])

    @cached_property
    def parsed_whole(self) -> list[Opening]:
        inform(f"This run began with all of {self._source.path} parsed. To keep its openings, that is done again.")
        return self._choice.first_of(self._source, len(self))


def load_openings(
    path: Path | None, seed: int | None, chess960: bool = False, plies: int | None = None, start: int = 1
) -> Sequence[Opening]:
    """Each position once, from the `start`th on. Shuffled unless `seed` is None. One Chess960 opening makes all so."""
    choice = _Choice(seed, chess960, plies, start)
    if not path:  # Checking it would take a second.
        fens = SHIPPED_BOOK.read_text("ascii").splitlines()
        return choice.in_order([_Entry(number, Opening(fen, "", False)) for number, fen in enumerate(fens)])
    if str(path) == START_POSITION and not path.exists():
        return choice.checked([EpdRecord(chess.Board(), START_POSITION)], path)
    if path.suffix.lower() == ".bin":
        return choice.checked(_walks(path, plies or BOOK_PLIES, seed), path)
    source = IndexedSource(path)
    return LargeBook(source, choice) if len(source) > LARGEST_CHECKED_BOOK else choice.first_of(source, len(source))


def book_fingerprint(openings: Sequence[Opening], form: str = "{0.fen} {0.moves} {0.chess960}") -> str:
    """For a run's settings."""
    return openings.fingerprint if isinstance(openings, LargeBook) else fingerprint(map(form.format, openings))


def as_begun(openings: Sequence[Opening], stored: Mapping[str, Any]) -> Sequence[Opening]:
    """The openings for a run with these stored settings. Before version 5, every book was parsed whole."""
    if isinstance(openings, LargeBook) and not stored.get("openings", LARGE_MARK).startswith(LARGE_MARK):
        return openings.parsed_whole
    return openings
