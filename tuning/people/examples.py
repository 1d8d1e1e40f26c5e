"""Positions from people's games, each with its moves' scores and the move that was played."""

import io
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import chess
import numpy as np
from numpy.lib.recfunctions import assign_fields_by_name
from numpy.typing import NDArray

from chess_core.bridge import encode_move, recent_history
from eval.weights.sources import load_weights
from plywood_base.errors import InputError
from plywood_base.jit.records import dtype_of
from tuning.data.making.player import quick_searcher
from tuning.people.games import RatedGame
from uci_engine.people.records import Choice, Situation
from uci_engine.people.scoring import MOST_NODES, ScoredMoves, score_moves
from uci_engine.thinking.searcher import Searcher

FORMAT_VERSION = 1
POSITIONS_PER_GAME, GAMES_PER_TASK = 12, 200
FIRST_PLY = 4
BAND = 200


class Examples(NamedTuple):
    situations: NDArray[Any]
    choices: NDArray[Any]

    @staticmethod
    def joined(parts: Iterable["Examples"]) -> "Examples":
        situations, choices = [np.zeros(0, dtype_of(Situation))], [np.zeros(0, dtype_of(Choice))]
        for part in parts:
            situations.append(part.situations)
            choices.append(part.choices)
        whole = np.concatenate(situations, dtype=dtype_of(Situation))
        whole["first"] = np.cumsum(whole["count"]) - whole["count"]
        return Examples(whole, np.concatenate(choices, dtype=dtype_of(Choice)))

    def as_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez_compressed(buffer, version=FORMAT_VERSION, **self._asdict())
        return buffer.getvalue()

    @staticmethod
    def read(path: Path) -> "Examples":
        try:
            with np.load(path) as archive:
                version, stored = archive["version"], [archive[name] for name in Examples._fields]
        except Exception:  # A damaged archive can fail in any way.
            version = None
        if version != FORMAT_VERSION:
            raise InputError(f"{path} is damaged, or of a later version; remove it, and it is made again")
        arrays = [np.zeros(len(old), dtype_of(kind)) for old, kind in zip(stored, (Situation, Choice), strict=True)]
        for new, old in zip(arrays, stored, strict=True):
            assign_fields_by_name(new, old)
        return Examples(*arrays)


def chosen_games(games: list[RatedGame], positions: int, evenness: float, seed: int) -> list[RatedGame]:
    """With `evenness` 0 it is a plain sample, and with 1 all bands of ratings are alike in it."""
    bands = [sum(game.ratings) // (2 * BAND) for game in games]
    sizes = Counter(bands)
    weights = np.array([sizes[band] for band in bands], float) ** -evenness
    count = min(max(positions // POSITIONS_PER_GAME, 1), len(games))
    return [games[at] for at in np.random.default_rng(seed).choice(len(games), count, False, weights / weights.sum())]


def sampled_positions(
    searcher: Searcher, game: RatedGame, rng: random.Random, count: int = POSITIONS_PER_GAME, first_ply: int = FIRST_PLY
) -> Iterator[tuple[chess.Board, ScoredMoves]]:
    """The board changes after it is yielded."""
    plies = range(first_ply, len(game.moves.split()))
    wanted = set(rng.sample(plies, min(count, len(plies))))
    for board, move in game.plies(max(wanted, default=0) + 1):
        if board.ply() in wanted:
            moves = searcher.set_history(*recent_history(board))
            searcher.begin(MOST_NODES)
            if scored := score_moves(searcher, board, moves, game.ratings[board.turn == chess.BLACK]):
                scored.situation["played"] = moves.index(encode_move(board, move))
                yield board, scored


@dataclass(frozen=True)
class Task:
    name: str  # Of its file.
    games: list[RatedGame]
    seed: int


def make_examples(task: Task) -> tuple[str, bytes]:
    searcher, rng = quick_searcher(load_weights("default")), random.Random(f"{task.seed}/{task.name}")
    positions = (scored for game in task.games for _, scored in sampled_positions(searcher, game, rng))
    return task.name, Examples.joined(Examples(scored.situation, scored.choices) for scored in positions).as_bytes()
