"""A user's Syzygy tables: opened for the search, and asked at the root which moves keep the result."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import chess
import chess.syzygy

from chess_core.constants import FIFTY_MOVE_PLIES
from plywood_base.errors import InputError, quoted
from uci_engine.search.scores import DRAW, TABLE_WIN
from uci_engine.syzygy.files import MAGICS, WDL_SUFFIX, TableFile, TableSet, check_whole
from uci_engine.syzygy.layout import DRAWN, LOST, WON

# Until a win needs this many plies of the fifty-move count, the search may pick any winning move.
LEISURE_PLIES = 60
MOST_OPEN_AT_ROOT = 32  # Each takes a file descriptor.


@dataclass(frozen=True)
class RootRanking:
    """What the tables say of the moves on the board."""

    moves: list[chess.Move]  # Those that may be played.
    scores: dict[chess.Move, int]  # Of every move, best first.
    probes: int
    winning: list[chess.Move]  # With those that do not hurry to reset the fifty-move count. One may mate.
    needs_search: bool  # A win without DTZ files, to which the search has to find the way.


class Tablebases:
    def __init__(self, path: str, setting: str = "SyzygyPath") -> None:
        """Warnings name the `setting` that gave the path."""
        self._setting = setting
        self._tables = chess.syzygy.Tablebase(max_fds=MOST_OPEN_AT_ROOT)
        self.warnings: list[str] = []
        self.most_men = 0
        mapped: dict[str, TableFile] = {}
        for folder in filter(None, map(str.strip, path.replace(";", os.pathsep).split(os.pathsep))):
            for file in self._tables_in(folder):
                try:
                    if file.suffix == WDL_SUFFIX:
                        mapped[file.name] = TableFile(file)
                    else:
                        check_whole(file)
                except (OSError, ValueError) as error:
                    self._warn(f"{quoted(file, 300)} is damaged or cannot be read", error)
                    continue
                self._tables.add_file(file)
                self.most_men = max(self.most_men, len(file.stem) - len("v"))
        if self.most_men and not mapped:
            self.warnings.append(
                f"{setting}: there are only DTZ files, which are of no use without the {WDL_SUFFIX} files"
            )
        self.table_set = TableSet(mapped.values())

    def _tables_in(self, folder: str) -> list[Path]:
        try:
            files = sorted(Path(folder).expanduser().iterdir())
        except (OSError, ValueError, RuntimeError) as error:
            self._warn(f"cannot read {quoted(folder, 300)}", error)
            return []
        tables = [file for file in files if file.suffix in MAGICS and chess.syzygy.is_tablename(file.stem)]
        if not tables:
            self.warnings.append(f"{self._setting}: no tables in {quoted(folder, 300)}")
        return tables

    def _warn(self, text: str, error: Exception) -> None:
        self.warnings.append(f"{self._setting}: {text}: {getattr(error, 'strerror', error)}")

    def close(self) -> None:
        self._tables.close()

    def certain_result(self, board: chess.Board) -> int | None:
        """1, 0 or -1 for the side to move, under the fifty-move rule. None unless the tables settle it."""
        if board.occupied.bit_count() > self.most_men:
            return None
        try:
            result = int(self._tables.probe_wdl(board.copy(stack=False)) / WON)
            if result == 0 or board.halfmove_clock == 0:
                return result
            plies = board.halfmove_clock + abs(self._tables.probe_dtz(board.copy(stack=False)))
        except Exception:  # A table is missing, or is damaged and fails in any way.
            return None
        return result if plies < FIFTY_MOVE_PLIES else None

    def rank_moves(
        self,
        board: chess.Board,
        moves: list[chess.Move],
        line_count: int,
        fifty_moves: bool,
        in_a_hurry: Callable[[], bool],
    ) -> RootRanking | None:
        """None if the tables do not reach the position or the time is too short."""
        if board.occupied.bit_count() > self.most_men or board.castling_rights:
            return None
        probe = _RootProbe(self._tables, board.copy(stack=FIFTY_MOVE_PLIES), fifty_moves, in_a_hurry)
        try:
            return probe.rank_moves(moves, line_count)
        except chess.syzygy.MissingTableError as error:
            raise InputError(f"Syzygy: {error.args[0]}; playing without it") from None
        except Exception as error:  # A damaged table can fail in any way.
            raise InputError(f"Syzygy: a table for {chess.syzygy.calc_key(board)} is damaged: {error}") from None


class _RootProbe:
    def __init__(
        self, tables: chess.syzygy.Tablebase, board: chess.Board, fifty_moves: bool, in_a_hurry: Callable[[], bool]
    ) -> None:
        self._tables, self._board = tables, board
        self._fifty_moves, self._in_a_hurry = fifty_moves, in_a_hurry
        self._probes = 0

    def rank_moves(self, moves: list[chess.Move], line_count: int) -> RootRanking | None:
        results = {}
        for move in moves:
            if self._in_a_hurry():
                return None
            results[move] = self._result_after(move)
        best_result = max(results.values())
        equals = [move for move in moves if results[move] == best_result]
        plies = self._plies_to_progress(equals, best_result) if best_result != DRAWN else {}
        playable = self._playable(best_result, plies) if plies else equals
        is_winning = best_result > DRAWN
        needs_search = is_winning and not plies

        losing = [move for move in moves if results[move] == LOST]
        if losing and best_result != LOST and line_count > len(playable):  # The fifty-move rule may save some.
            plies |= self._plies_to_progress(losing, LOST)
        scores = {move: self._score(results[move], plies.get(move, 0)) for move in moves}

        def merit(move: chess.Move) -> tuple[int, int, int]:
            delay = plies.get(move, FIFTY_MOVE_PLIES)
            return scores[move], results[move], -delay if results[move] > DRAWN else delay

        ranked = {move: scores[move] for move in sorted(moves, key=merit, reverse=True)}
        return RootRanking(playable, ranked, self._probes, equals if is_winning else [], needs_search)

    def _score(self, result: int, plies_to_progress: int) -> int:
        is_too_slow = abs(result) != WON or plies_to_progress > FIFTY_MOVE_PLIES
        if result == DRAWN or (self._fifty_moves and is_too_slow):
            return DRAW
        return TABLE_WIN if result > DRAWN else -TABLE_WIN

    def _playable(self, result: int, plies: dict[chess.Move, int]) -> list[chess.Move]:
        """Of moves with the same result. The winner must make progress in time, and the loser delays it."""
        if result > DRAWN:
            quickest = min(plies.values())
            limit = quickest if self._has_repeated() else max(quickest, LEISURE_PLIES)
            return [move for move in plies if plies[move] <= limit]
        slowest = max(plies.values())
        if self._score(result, slowest) == DRAW:
            return [move for move in plies if plies[move] == slowest]
        return list(plies)

    def _result_after(self, move: chess.Move) -> int:
        board = self._board
        self._probes += 1
        board.push(move)
        is_drawn = board.is_repetition() or (self._fifty_moves and board.is_fifty_moves())
        result = DRAWN if is_drawn else -self._tables.probe_wdl(board)
        board.pop()
        return result

    def _plies_to_progress(self, moves: list[chess.Move], result: int) -> dict[chess.Move, int]:
        """For each move, what the fifty-move count will have reached when it is next reset.

        These probes are the slow ones. Short of time, a winner stops at the first move that gets closer.
        """
        board, plies = self._board, dict[chess.Move, int]()
        try:
            self._probes += 1
            needed = board.halfmove_clock + abs(self._tables.probe_dtz(board))
            for move in sorted(moves, key=lambda move: not board.is_zeroing(move)):
                if self._in_a_hurry():
                    gets_closer = any(count <= max(needed, LEISURE_PLIES) for count in plies.values())
                    return plies if result > DRAWN and gets_closer else {}
                board.push(move)
                try:
                    if board.is_checkmate() or board.halfmove_clock == 0:
                        plies[move] = 0
                    else:
                        self._probes += 1
                        plies[move] = board.halfmove_clock + abs(self._tables.probe_dtz(board))
                finally:
                    board.pop()
        except chess.syzygy.MissingTableError:  # Many users have only the WDL files.
            return {}
        return plies

    def _has_repeated(self) -> bool:
        board = self._board.copy()
        while board.move_stack and board.halfmove_clock:
            if board.is_repetition(2):
                return True
            board.pop()
        return False
