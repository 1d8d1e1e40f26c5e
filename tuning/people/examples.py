"""Positions from people's games, each with its moves' scores and the move that was played."""

import io
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import chess
import numpy as np
from numpy.lib.recfunctions import assign_fields_by_name
from numpy.typing import NDArray

from chess_core.bridge import encode_move, recent_history
from eval.weights.file import weights_fingerprint
from eval.weights.sources import load_weights
from plywood_base.errors import InputError
from plywood_base.jit.records import Record, dtype_of
from tuning.data.making.player import quick_searcher
from tuning.people.games import RatedGame
from uci_engine.people.records import Choice, Situation
from uci_engine.people.scoring import MOST_NODES, ScoredMoves, score_moves
from uci_engine.thinking.searcher import Searcher

FORMAT_VERSION = 1
POSITIONS_PER_GAME, GAMES_PER_TASK = 12, 200
FIRST_PLY = 4
BAND = 200
UNNAMED_WEIGHTS = "cc8feec1c78198eb"  # Files of release 4 do not say which weights scored their moves. These did.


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

    @staticmethod
    def read(path: Path) -> "Examples":
        with _opened(path) as archive:
            return Examples(_as_records(archive["situations"], Situation), _as_records(archive["choices"], Choice))


def _as_records(stored: NDArray[Any], kind: type[Record]) -> NDArray[Any]:
    records = np.zeros(len(stored), dtype_of(kind))
    assign_fields_by_name(records, stored)
    return records


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    try:
        with np.load(path) as archive:
            if archive["version"] != FORMAT_VERSION:
                raise ValueError
            yield archive
    except Exception:  # A damaged archive can fail in any way.
        raise InputError(f"{path} is damaged, or of a later version; remove it, and it is made again") from None


def weights_behind(path: Path) -> str:
    """The fingerprint of the weights that scored the moves in a file of examples."""
    with _opened(path) as archive:
        return str(archive.get("weights", UNNAMED_WEIGHTS))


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
class ExampleTask:
    name: str  # Of its file.
    games: list[RatedGame]
    seed: int


def make_examples(task: ExampleTask) -> tuple[str, bytes]:
    """The name and the content of its file."""
    weights = load_weights("default")
    searcher, rng = quick_searcher(weights), random.Random(f"{task.seed}/{task.name}")
    positions = (scored for game in task.games for _, scored in sampled_positions(searcher, game, rng))
    examples = Examples.joined(Examples(scored.situation, scored.choices) for scored in positions)
    buffer = io.BytesIO()
    np.savez_compressed(buffer, version=FORMAT_VERSION, weights=weights_fingerprint(weights), **examples._asdict())
    return task.name, buffer.getvalue()
