"""Labelled positions from the engine's games against itself."""

import itertools
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import chess

from chess_core.bridge import decode_move
from eval.weights.file import Weights, weights_fingerprint
from plywood_base.terminal import ProgressBar
from tuning.data.formats.epd import (
    BATCH_PATTERN,
    GAMES_PER_SELFPLAY_FILE,
    LARGEST_SCORE,
    batch_path,
    count_positions,
    labelled,
    write_batch,
)
from tuning.data.making.player import QuickGame
from tuning.data.quiet import is_quiet_board
from tuning.match.game.adjudication import Adjudicator, DrawRule, ResignRule
from tuning.runs.folder import RunFolder
from tuning.runs.workers import WorkerConfig

RANDOM_PLIES = (8, 9)
MOST_LOPSIDED = 400
LONGEST_SHUFFLE = 30  # With a higher fifty-move count, the score says more about that than about the position.
DRAW_RULE = DrawRule(after_move=40, moves=6, score=8)
RESIGN_RULE = ResignRule(moves=3, score=1200)


@dataclass(frozen=True)
class GameBatch:
    number: int
    games: range
    seed: int
    nodes: int
    weights: Weights


def _open_at_random(game: QuickGame, rng: random.Random, nodes: int) -> None:
    while True:
        game.restart()
        for _ in range(rng.choice(RANDOM_PLIES)):
            if game.legal_moves:
                game.push(rng.choice(game.legal_moves))
        # Weights that find everything lopsided must not loop for ever.
        if game.legal_moves and (abs(game.think(nodes)[0].score) <= MOST_LOPSIDED or rng.random() < 0.01):
            return


def _play(game: QuickGame, batch: GameBatch, number: int) -> list[str]:
    _open_at_random(game, random.Random(f"{batch.seed}/{number}"), batch.nodes)
    board, kept, adjudicator = game.board, [], Adjudicator(DRAW_RULE, RESIGN_RULE)
    while not (result := game.result()):
        best = game.think(batch.nodes)[0]
        usable = abs(best.score) <= LARGEST_SCORE and board.halfmove_clock <= LONGEST_SHUFFLE
        move = decode_move(best.moves[0], chess960=False)
        if usable and is_quiet_board(board, move):
            kept.append((board.epd(), best.score))
        white_score = best.score if board.turn == chess.WHITE else -best.score
        if agreed := adjudicator.note(white_score, board, move):
            result = agreed.result
            break
        game.push(best.moves[0])
    return [labelled(epd, result, score, number + 1) for epd, score in kept]


def play_batch(batch: GameBatch) -> tuple[GameBatch, list[str]]:
    game = QuickGame(batch.weights)
    return batch, [line for number in batch.games for line in _play(game, batch, number)]


def run_selfplay(
    out: Path,
    weights: Weights,
    games: int | None,
    nodes: int,
    seed: int,
    where: WorkerConfig,
    has_time: Callable[[], bool] = lambda: True,
) -> int:
    """Play until `games` are done or the time is up, and return the number of positions in the folder."""
    settings = {"games": games, "nodes": nodes, "seed": seed, "weights": weights_fingerprint(weights)}

    def batches() -> Iterator[GameBatch]:
        for number in itertools.count():
            first = number * GAMES_PER_SELFPLAY_FILE
            last = min(first + GAMES_PER_SELFPLAY_FILE, games or first + GAMES_PER_SELFPLAY_FILE)
            if batch_path(out, number).exists():
                continue
            if first >= last or (number > 0 and not has_time()):
                return
            yield GameBatch(number, range(first, last), seed, nodes, weights)

    with RunFolder(out, "selfplay", settings, [BATCH_PATTERN]), where.open() as workers:
        finished = list(out.glob(BATCH_PATTERN))
        played, positions = len(finished) * GAMES_PER_SELFPLAY_FILE, sum(map(count_positions, finished))
        with ProgressBar("Self-play games", games, played) as bar:
            for batch, lines in workers.run(play_batch, batches()):
                write_batch(out, batch.number, lines)
                played, positions = played + len(batch.games), positions + len(lines)
                bar.update(min(played, games or played), f"{positions:,} positions")
    return positions
