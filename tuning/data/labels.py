"""Reading labelled positions in the spellings that tuners use. Fast, as there are millions."""

import re
import zlib
from array import array
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

import chess
import numpy as np
from numpy.typing import NDArray

from chess_core.constants import MAX_MEN_PER_SIDE, PIECE_POINTS, SQUARES
from chess_core.notation import Source
from chess_core.notation.positions import COMMENT_STARTS
from plywood_base.errors import InputError, quoted
from plywood_base.jit.records import signed
from plywood_base.terminal import warn
from tuning.data.positions import BATCH_PATTERN, FORMAT_VERSION, HEADER
from tuning.data.spellings import FEN, FEN_MARK, Labels, choose_reader, is_header, read_epd

EXPAND = str.maketrans({str(count): "." * count for count in range(1, 9)})
SNIFFED_LINES = 500
FAULTS_SHOWN = 10
LINES_PER_GUESSED_GAME = 100  # Without game ids, neighbouring lines are held out together.
PROGRESS_LINES = 1 << 16
CLEAR_REVERSAL = -3.0  # Standard errors.


class View(StrEnum):
    """Whose side a label is from."""

    WHITE = "white"
    MOVER = "mover"


@dataclass
class Positions:
    """One source's positions. Results and scores are from White's side, and a missing score is NaN."""

    name: str
    boards: NDArray[np.int8]  # 64 FEN letters each, from a8.
    black_to_move: NDArray[np.int8]
    castling: NDArray[np.int64]
    results: NDArray[np.float32]
    scores: NDArray[np.float32]
    games: NDArray[np.uint32]  # Hashed.
    skipped: int

    def __len__(self) -> int:
        return len(self.results)

    def material(self, black_sign: int = -1) -> NDArray[np.int32]:
        """White's lead in points, or with `black_sign` 1 the points on the board."""
        points = np.zeros(128, np.int8)
        for letter, value in zip(b"PNBRQ", PIECE_POINTS, strict=False):
            points[letter], points[ord(chr(letter).lower())] = value, black_sign * value
        return np.concatenate([points[part].sum(axis=1, dtype=np.int32) for part in np.array_split(self.boards, 64)])


@lru_cache(maxsize=4096)
def _castling_rooks(rights: str, eighth_rank: str, first_rank: str) -> int:
    ranks = (rank.replace(".", "1") for rank in (eighth_rank, first_rank))
    board = chess.Board(None, chess960=True)
    board.set_board_fen(re.sub("1+", lambda run: str(len(run[0])), "{}/8/8/8/8/8/8/{}".format(*ranks)))
    board.set_castling_fen(rights)
    return signed(board.clean_castling_rights())


def _board_letters(placement: str) -> str:
    ranks = placement.translate(EXPAND)
    letters = ranks.replace("/", "")
    if len(letters) != SQUARES or ranks[8::9] != "///////":
        raise ValueError("the FEN does not have 8 ranks of 8 squares")
    if letters.count("K") != 1 or letters.count("k") != 1:
        raise ValueError("each side needs one king")
    if "p" in (letters[:8] + letters[-8:]).lower():
        raise ValueError("a pawn stands on a back rank")
    if (
        letters.count(".") < SQUARES - MAX_MEN_PER_SIDE
        and max(sum(map(case, letters)) for case in (str.isupper, str.islower)) > MAX_MEN_PER_SIDE
    ):
        raise ValueError(f"a side has more than {MAX_MEN_PER_SIDE} men")
    return letters


class _Collector:
    def __init__(self, results_from: View, scores_from: View | None, on_progress: Callable[[int], None]) -> None:
        self._results_from, self._scores_from, self._on_progress = results_from, scores_from, on_progress
        self._boards, self._black = bytearray(), bytearray()
        self._castling, self._games = array("q"), array("I")
        self._results, self._scores = array("f"), array("f")
        self._skipped = 0

    def read(self, path: Path) -> None:
        source = Source(path)
        if source.is_pgn:
            raise InputError(f"{path} holds games; make positions from it with `plywood-lab extract`")
        lines = source.lines
        head = list(islice(lines, SNIFFED_LINES))
        if head and head[0][1].startswith(HEADER) and head[0][1] != f"{HEADER}{FORMAT_VERSION}":
            raise InputError(f"{path}: {quoted(head[0][1])}; this Plywood reads version {FORMAT_VERSION}")
        try:
            reader = choose_reader([line for _, line in head if not line.startswith(COMMENT_STARTS)])
        except ValueError as error:
            raise InputError(f"{path}: {error}") from None
        scores_from = self._scores_from or (View.MOVER if reader is read_epd else View.WHITE)
        first = len(self._results)
        for number, line in chain(head, lines):
            if line.startswith(COMMENT_STARTS) or not line.strip(",;|"):
                continue
            if len(self._results) == first and is_header(line):
                continue
            try:
                self._add(line, reader, scores_from)
            except ValueError as error:
                self._skipped += 1
                if self._skipped <= FAULTS_SHOWN:
                    warn(f"skipped {path}:{number}: {error}")

    def _add(self, line: str, reader: Callable[[str], Labels], scores_from: View) -> None:
        fen = FEN.search(line)
        if not fen:
            raise ValueError(f"no FEN in {quoted(line)}")
        letters, black, count = _board_letters(fen[1]), fen[2] == "b", len(self._results)
        castling = 0 if fen[3] == "-" else _castling_rooks(fen[3], letters[:8], letters[-8:])
        result, score, game = reader(f"{line[: fen.start()]}{FEN_MARK}{line[fen.end() :]}")
        self._boards += letters.encode()
        self._black.append(black)
        self._castling.append(castling)
        self._results.append(1 - result if black and self._results_from == View.MOVER else result)
        self._scores.append(-score if black and scores_from == View.MOVER else score)
        self._games.append(zlib.crc32((game or f"lines {count // LINES_PER_GUESSED_GAME}").encode()))
        if count % PROGRESS_LINES == 0:
            self._on_progress(count)

    def finish(self, name: str) -> Positions:
        if self._skipped > FAULTS_SHOWN:
            warn(f"skipped {self._skipped:,} lines of {name} in all")
        if len(self._results) <= self._skipped:
            raise InputError(f"{name}: " + ("most lines cannot be read" if self._skipped else "no positions"))
        return Positions(
            name,
            np.frombuffer(self._boards, np.int8).reshape(-1, SQUARES),
            np.frombuffer(self._black, np.int8),
            np.frombuffer(self._castling, np.int64),
            np.frombuffer(self._results, np.float32),
            np.frombuffer(self._scores, np.float32),
            np.frombuffer(self._games, np.uint32),
            self._skipped,
        )


def _check_direction(positions: Positions) -> None:
    """More material should go with better labels, whoever is to move."""
    lead = np.sign(positions.material())
    for kind, labels in (("results", positions.results - 0.5), ("scores", positions.scores)):
        votes = lead * np.sign(np.nan_to_num(labels))
        by_turn = [votes[positions.black_to_move == black] for black in (0, 1)]
        reversed_for = [part.sum() < CLEAR_REVERSAL * np.sqrt(np.count_nonzero(part)) for part in by_turn]
        if reversed_for[0]:
            raise InputError(f"{positions.name}: the {kind} look reversed: they favour the side with less material")
        if reversed_for[1]:
            raise InputError(
                f"{positions.name}: the {kind} look reversed when Black is to move; "
                f"say whose side they are from with --{kind}-from white or --{kind}-from mover"
            )


def source_files(source: Path) -> list[Path]:
    files = sorted(source.glob(BATCH_PATTERN)) if source.is_dir() else [source]
    if not files:
        raise InputError(f"{source} holds no {BATCH_PATTERN} files")
    return files


def read_labelled(
    source: Path,
    results_from: View = View.WHITE,
    scores_from: View | None = None,
    on_progress: Callable[[int], None] = lambda count: None,
) -> Positions:
    """Read a file, or a folder that `selfplay` or `extract` wrote. Unreadable lines are reported and skipped.

    By default an EPD `ce` score is the mover's, as the standard says, and a score in a column is White's.
    """
    collector = _Collector(results_from, scores_from, on_progress)
    for path in source_files(source):
        collector.read(path)
    positions = collector.finish(str(source))
    _check_direction(positions)
    return positions
