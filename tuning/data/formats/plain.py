"""Stockfish's `.plain` text: a line for each field, and `e` after each position. Labels are the mover's."""

import math
from collections.abc import Callable, Iterable, Iterator

from chess_core.moves import NO_MOVE
from plywood_base.errors import InputError, quoted
from plywood_base.terminal import inform
from tuning.data.formats.columns import FEN
from tuning.data.formats.conventions import CENTIPAWNS_IN, Conventions, PointOfView, Span
from tuning.data.formats.drops import MALFORMED, Drops
from tuning.data.formats.fens import read_placement
from tuning.data.formats.searched import Searched, move_code, quiet_among
from tuning.data.samples import GUESSED_GAME_LENGTH, MATE_SCORES, Positions

END, SKIP = "e", "32002"  # The score of a position that Stockfish's trainer is to pass over.
UNITS_PER_PAWN = 208
Lines = Iterable[tuple[int, str]]


def is_plain(head: Lines) -> bool:
    lines = [line for _, line in head]
    return END in lines and lines[0].startswith("fen ")


def _records(name: str, lines: Lines) -> Iterator[tuple[int, dict[str, str]]]:
    """Each position's first line, and its fields."""
    start, fields = 0, dict[str, str]()
    for number, line in lines:
        key, _, value = line.partition(" ")
        if key in fields:
            raise InputError(f"{name}:{number}: the position at line {start:,} has no `{END}` line")
        if key != END:
            start = start if fields else number
            fields[key] = value.strip()
        elif fields:
            yield start, fields
            fields = {}
    if fields:
        raise InputError(f"{name} is cut off: it ends inside the position at line {start:,}")


class PlainReader:
    def __init__(self, conventions: Conventions) -> None:
        self._unit, self._span = conventions.scores_in, conventions.results_as or Span.SIGNED
        self._centipawns = CENTIPAWNS_IN[self._unit] if self._unit else 100 / UNITS_PER_PAWN
        self._scores_from = conventions.scores_from or PointOfView.MOVER
        self._results_from = conventions.results_from or PointOfView.MOVER

    def _score(self, text: str, is_blacks_move: bool) -> float:
        score = float(text) * self._centipawns
        if abs(score) >= MATE_SCORES:
            return math.nan
        return -score if is_blacks_move and self._scores_from == PointOfView.MOVER else score

    def _result(self, text: str, is_blacks_move: bool) -> float:
        loss, win = self._span.ends
        share = (float(text) - loss) / (win - loss)
        if share < 0 or share > 1:
            raise ValueError(f"the result {quoted(text)} is not within {self._span}")
        return 1 - share if is_blacks_move and self._results_from == PointOfView.MOVER else share

    def _position(self, fields: dict[str, str], game: int) -> Searched:
        if not (fen := FEN.match(fields.get("fen", ""))):
            raise ValueError("it has no FEN")
        placement = read_placement(*fen.groups())
        try:
            move = move_code(fields["move"]) if "move" in fields else NO_MOVE
        except KeyError:
            raise ValueError(f"{quoted(fields['move'])} is not a move") from None
        score = self._score(fields.get("score", "nan"), placement.is_blacks_move)
        result = self._result(fields.get("result", "nan"), placement.is_blacks_move)
        return Searched(placement, move, score, result, game)

    def _positions(self, name: str, lines: Lines, drops: Drops) -> Iterator[Searched]:
        """A game ends where the plies stop rising."""
        game, last_ply = 0, -1
        for count, (number, fields) in enumerate(_records(name, lines)):
            try:
                ply = int(fields.get("ply", count % GUESSED_GAME_LENGTH))
                game += ply <= last_ply
                last_ply = ply
                if fields.get("score") == SKIP:
                    drops["marked to be skipped"] += 1
                else:
                    yield self._position(fields, game)
            except ValueError as error:
                drops.name(MALFORMED, f"{name}:{number}: {error}")

    def read(self, name: str, lines: Lines, on_progress: Callable[[int], None]) -> Positions:
        unit = self._unit or f"units of 1/{UNITS_PER_PAWN} pawn"
        results = f"results {self._span} for {self._results_from.side}"
        inform(f"{name}: Stockfish's plain format; {results}; scores in {unit} for {self._scores_from.side}")
        drops = Drops()
        return quiet_among(name, self._positions(name, lines, drops), drops, on_progress)
