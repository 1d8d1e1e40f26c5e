"""Positions from lines of text, in the spellings that tuners use. Fast, as there are millions."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

import chess
import numpy as np
from numpy.typing import NDArray

from chess_core.constants import BLACK
from chess_core.notation import Source
from chess_core.notation.positions import COMMENT_STARTS
from plywood_base.errors import InputError, quoted
from plywood_base.terminal import inform, warn
from tuning.data.formats.columns import (
    FEN,
    FEN_MARK,
    Columns,
    Labels,
    choose_reader,
    is_header,
    read_epd,
    read_plain_result,
)
from tuning.data.formats.conventions import CENTIPAWNS_IN, Conventions, PointOfView, result_span, score_unit
from tuning.data.formats.drops import FAULTS_SHOWN
from tuning.data.formats.epd import FORMAT_VERSION, HEADER, game_number
from tuning.data.formats.fens import Placement, read_placement, samples_from
from tuning.data.formats.packs import PACK_SIZE
from tuning.data.samples import GUESSED_GAME_LENGTH, MATE_SCORES, Positions, Samples

SNIFFED_LINES = 500


def _are_blacks(samples: Samples, view: PointOfView) -> NDArray[np.bool_]:
    """Which labels are written from Black's side."""
    return np.asarray((samples["side"] == BLACK) & (view == PointOfView.MOVER))


class TextReader:
    """Turns lines into samples. Without `conventions` it wants no labels, and keeps those that are plain."""

    def __init__(self, conventions: Conventions | None, on_progress: Callable[[int], None]) -> None:
        self._conventions, self._on_progress = conventions, on_progress
        self._reader: Callable[[str], Labels] = read_plain_result
        self._parts: list[Samples] = []
        self._rows: list[tuple[Placement, float, float, int]] = []
        self._count = self._skipped = 0

    def read(self, source: Source) -> None:
        path = source.path
        if source.is_pgn and self._conventions:
            raise InputError(f"{path} holds games; make positions from it with `plywood-lab extract`")
        if source.is_pgn:
            self._read_games(source)
            return
        head = list(islice(source.lines, SNIFFED_LINES))
        if head and head[0][1].startswith(HEADER) and head[0][1] != f"{HEADER}{FORMAT_VERSION}":
            raise InputError(f"{path}: {quoted(head[0][1])}; this Plywood reads version {FORMAT_VERSION}")
        try:
            records = [line for _, line in head if not line.startswith(COMMENT_STARTS)]
            self._reader = choose_reader(records, self._conventions.columns) if self._conventions else read_plain_result
        except ValueError as error:
            raise InputError(f"{path}: {error}") from None
        first = self._count
        for number, line in chain(head, source.lines):
            if line.startswith(COMMENT_STARTS) or not line.strip(",;|"):
                continue
            is_title = isinstance(self._reader, Columns) and line in self._reader.titles
            if is_title or (self._count == first and is_header(line)):
                continue
            try:
                self.add(line)
            except ValueError as error:
                self._skip(f"{path}:{number}: {error}")

    def _read_games(self, source: Source) -> None:
        for text in source.games():
            try:
                game = text.parse()
            except InputError as error:
                self._skip(str(error))
                continue
            board = game.board()
            labels = f'c9 "{text.earned_result or "*"}"; id "{source.path.name} {text.numbers[0]}";'
            self.add(f"{board.epd(shredder=True)} {labels}")
            for move in game.mainline_moves():
                board.push(move)
                self.add(f"{board.epd(shredder=True)} {labels}")

    def _skip(self, reason: str) -> None:
        self._skipped += 1
        if self._skipped <= FAULTS_SHOWN:
            warn(f"skipped {reason}")

    def add(self, line: str) -> None:
        earlier = self._reader.fens_before if isinstance(self._reader, Columns) else 0
        fen = next(islice(FEN.finditer(line), earlier, None), None) if earlier else FEN.search(line)
        if not fen:
            raise ValueError(f"no FEN in {quoted(line)}")
        placement = read_placement(*fen.groups())
        result, score, game = self._reader(f"{line[: fen.start()]}{FEN_MARK}{line[fen.end() :]}")
        game_hash = game_number(game or f"lines {self._count // GUESSED_GAME_LENGTH}")
        self._rows.append((placement, result, score, game_hash))
        self._count += 1
        if len(self._rows) == PACK_SIZE:
            self._flush()

    def _flush(self) -> None:
        if self._rows:
            placements, results, scores, games = zip(*self._rows, strict=True)
            samples = samples_from(list(placements))
            samples["result"], samples["score"] = results, scores
            samples["game"] = np.array(games, np.uint32).view(np.int32)
            self._parts.append(samples)
            self._rows = []
            self._on_progress(self._count)

    def _known(self, label: str) -> NDArray[np.float32]:
        return np.concatenate([part[label][np.isfinite(part[label])] for part in self._parts])

    def _settle_results(self, conventions: Conventions) -> Iterator[str]:
        """Bring them to White's side, from 0 to 1, and say how they were read."""
        if len(results := self._known("result")) == 0:
            return
        span = conventions.results_as or result_span(results)
        loss, win = span.ends
        view = conventions.results_from or PointOfView.WHITE
        for part in self._parts:
            share = (part["result"] - loss) / (win - loss)
            part["result"] = np.where(_are_blacks(part, view), 1 - share, share)
        self._parts = [part[~(np.abs(part["result"] - 0.5) > 0.5)] for part in self._parts]
        if strays := np.count_nonzero((results < loss) | (results > win)):
            warn(f"skipped {strays:,} lines whose results are not within {span}")
            self._count, self._skipped = self._count - int(strays), self._skipped + int(strays)
        yield f"results {loss}/{(loss + win) / 2:g}/{win} for {view.side}"

    def _settle_scores(self, conventions: Conventions) -> Iterator[str]:
        if len(scores := self._known("score")) == 0:
            return
        unit = conventions.scores_in or score_unit(scores)
        view = conventions.scores_from or (PointOfView.MOVER if self._reader is read_epd else PointOfView.WHITE)
        for part in self._parts:
            part["score"] *= CENTIPAWNS_IN[unit]
            part["score"][_are_blacks(part, view)] *= -1
            part["score"][np.abs(part["score"]) >= MATE_SCORES] = np.nan
        yield f"scores in {unit} for {view.side}"

    def finish(self, name: str) -> Positions:
        self._flush()
        if self._conventions and self._parts:
            try:
                decided = [*self._settle_results(self._conventions), *self._settle_scores(self._conventions)]
            except InputError as error:
                raise InputError(f"{name}: {error}") from None
            ignored = self._reader.ignored if isinstance(self._reader, Columns) else []
            inform(f"{name}: {'; '.join(decided + [f'the column {quoted(column)} is ignored' for column in ignored])}")
        if self._skipped > FAULTS_SHOWN:
            warn(f"skipped {self._skipped:,} lines of {name} in all")
        if self._count <= self._skipped:
            raise InputError(f"{name}: " + ("most lines cannot be read" if self._skipped else "no positions"))
        return Positions(name, lambda: map(np.copy, self._parts), list(map(len, self._parts)), self._skipped)


def samples_of(boards: Iterable[chess.Board]) -> Samples:
    reader = TextReader(None, lambda count: None)
    for board in boards:
        reader.add(board.epd(shredder=True))
    return np.concatenate(list(reader.finish("boards").chunks()))
