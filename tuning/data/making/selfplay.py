"""Labelled positions from an engine's games against itself: the game, the run, and Plywood as the player."""

import asyncio
import itertools
import random
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import chess

from chess_core.bridge import decode_move, encode_move
from chess_core.facts.outcome import outcome_of
from eval.weights.file import Weights, weights_fingerprint
from plywood_base.files import write_atomically
from plywood_base.terminal import ProgressBar, warn
from tuning.data.formats import epd
from tuning.data.making.player import QuickGame
from tuning.data.quiet import is_quiet_board
from tuning.match.game.adjudication import Adjudicator, DrawRule, ResignRule
from tuning.runs.folder import RunFolder
from tuning.runs.workers import WorkerConfig, Workers

RANDOM_PLIES = (8, 9)
MOST_LOPSIDED = 400
MOST_OPENINGS_TRIED = 20  # An engine that finds everything lopsided must still play.
LONGEST_SHUFFLE = 30  # With a higher fifty-move count, the score says more about that than about the position.
DRAW_RULE = DrawRule(after_move=40, moves=6, score=8)
RESIGN_RULE = ResignRule(moves=3, score=1200)

Search = Callable[[chess.Board], Awaitable[tuple[chess.Move, int | None]]]  # The best move, and the mover's score.


class QuietPosition(NamedTuple):
    board: chess.Board
    score: int | None  # For the side to move.


class GameBatch(NamedTuple):
    """The games of one file."""

    number: int
    games: range
    seed: int


class PlayedBatch(NamedTuple):
    batch: GameBatch
    content: bytes
    positions: int
    faults: list[str]


@dataclass(frozen=True)
class Storage:
    """How a folder keeps its batches."""

    pattern: str
    path: Callable[[Path, int], Path]
    count_positions: Callable[[Path], int]


def for_white(score: int | None, board: chess.Board) -> int | None:
    return score if score is None or board.turn == chess.WHITE else -score


def _random_opening(rng: random.Random) -> chess.Board:
    while True:
        board = chess.Board()
        for _ in range(rng.choice(RANDOM_PLIES)):
            if moves := list(board.legal_moves):
                board.push(rng.choice(moves))
        if not outcome_of(board):
            return board


async def play_game(search: Search, rng: random.Random) -> tuple[list[QuietPosition], str]:
    """The quiet positions of one game, and its result."""
    for _ in range(MOST_OPENINGS_TRIED):
        board = _random_opening(rng)
        move, score = await search(board)
        if abs(score or 0) <= MOST_LOPSIDED:
            break
    positions = []
    adjudicator = Adjudicator(DRAW_RULE, RESIGN_RULE)
    while True:
        is_usable = abs(score or 0) <= epd.LARGEST_SCORE and board.halfmove_clock <= LONGEST_SHUFFLE
        if is_usable and is_quiet_board(board, move):
            positions.append(QuietPosition(board.copy(stack=False), score))
        adjudicated = adjudicator.note(for_white(score, board), board, move)
        board.push(move)
        if outcome := outcome_of(board) or adjudicated:
            return positions, outcome.result
        move, score = await search(board)


def play_batches(
    play: Callable[[GameBatch], PlayedBatch],
    storage: Storage,
    games: int | None,
    seed: int,
    out: Path,
    workers: Workers,
    wants_more: Callable[[int], bool],
) -> int:
    """Play until `games` are done, or until `wants_more` than so many says no. Returns the folder's positions."""

    def batches() -> Iterator[GameBatch]:
        for number in itertools.count():
            first = number * epd.GAMES_PER_SELFPLAY_FILE
            end = first + epd.GAMES_PER_SELFPLAY_FILE
            if storage.path(out, number).exists():
                continue
            if (games and first >= games) or (first and not wants_more(first)):
                return
            yield GameBatch(number, range(first, min(end, games or end)), seed)

    finished = list(out.glob(storage.pattern))
    played = len(finished) * epd.GAMES_PER_SELFPLAY_FILE
    positions = sum(map(storage.count_positions, finished))
    with ProgressBar("Self-play games", games, played) as bar:
        for done in workers.run(play, batches()):
            for fault in done.faults:
                warn(f"{fault}; it was restarted")
            write_atomically(storage.path(out, done.batch.number), done.content)
            played += len(done.batch.games)
            positions += done.positions
            bar.update(min(played, games or played), f"{positions:,} positions")
    return positions


def _play_own_batch(weights: Weights, nodes: int, batch: GameBatch) -> PlayedBatch:
    game = QuickGame(weights)
    followed = None

    async def search(board: chess.Board) -> tuple[chess.Move, int]:
        nonlocal followed
        if board is not followed:
            followed = board
            game.restart()
        for move in board.move_stack[game.board.ply() :]:
            game.push(encode_move(game.board, move))
        best = game.think(nodes)[0]
        return decode_move(best.moves[0], chess960=False), best.score

    lines = []
    for number in batch.games:
        positions, result = asyncio.run(play_game(search, random.Random(f"{batch.seed}/{number}")))
        lines += [epd.labelled(board.epd(), result, score, number + 1) for board, score in positions]
    text = f"{epd.HEADER}{epd.FORMAT_VERSION}\n{''.join(lines)}"
    return PlayedBatch(batch, text.encode(), len(lines), [])


def run_selfplay(
    out: Path,
    weights: Weights,
    games: int | None,
    nodes: int,
    seed: int,
    where: WorkerConfig,
    wants_more: Callable[[int], bool] = lambda games: True,
) -> int:
    """Plywood's own games, as EPD. Returns the number of positions in the folder."""
    settings = {"games": games, "nodes": nodes, "seed": seed, "weights": weights_fingerprint(weights)}
    storage = Storage(epd.BATCH_PATTERN, epd.batch_path, epd.count_positions)
    with RunFolder(out, "selfplay", settings, [storage.pattern]), where.open() as workers:
        return play_batches(partial(_play_own_batch, weights, nodes), storage, games, seed, out, workers, wants_more)
