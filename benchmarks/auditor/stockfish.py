"""Stockfish as a judge. Its answers are kept in a file, so that no position is searched twice."""

import shutil
from pathlib import Path
from typing import NamedTuple, Self

import chess
import chess.engine

from plywood_base.journal import Journal

MATE = 100_000


class Opinion(NamedTuple):
    score: int  # For the side to move: centipawns, or MATE less the moves to mate.
    line: list[str]


class Stockfish:
    def __init__(self, answers: Path) -> None:
        self._journal = Journal(answers)
        self._known = {record["key"]: Opinion(record["score"], record["line"]) for record in self._journal.replay()}
        self._engine = chess.engine.SimpleEngine.popen_uci(
            shutil.which("stockfish") or "/usr/games/stockfish", timeout=None
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._engine.close()

    def _search(self, board: chess.Board, nodes: int, moves: list[chess.Move] | None) -> Opinion:
        with self._engine.analysis(board, chess.engine.Limit(nodes=nodes), root_moves=moves) as analysis:
            exact = [info for info in analysis if "pv" in info and not {"lowerbound", "upperbound"} & set(info)]
        return Opinion(exact[-1]["score"].relative.score(mate_score=MATE), [move.uci() for move in exact[-1]["pv"]])

    def opinion(self, board: chess.Board, nodes: int, among: list[chess.Move] | None = None) -> Opinion:
        if board.is_checkmate():
            return Opinion(-MATE, [])
        if board.is_game_over() or board.is_repetition() or board.is_fifty_moves():
            return Opinion(0, [])
        key = " ".join([board.fen(), str(nodes), *map(str, among or [])])
        if key not in self._known:
            self._known[key] = self._search(board, nodes, among)
            self._journal.append({"key": key, **self._known[key]._asdict()})
        return self._known[key]
