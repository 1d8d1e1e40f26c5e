"""`selfplay --engine`: labelled positions from any UCI engine's games against itself."""

import math
import random
from dataclasses import dataclass
from pathlib import Path

import chess
import chess.engine
import numpy as np

from chess_core.constants import PLAIN_MATE
from chess_core.facts.outcome import outcome_of
from plywood_base.errors import InputError, quoted
from plywood_base.terminal import ProgressBar, warn
from tuning.data.formats.epd import GAMES_PER_SELFPLAY_FILE, LARGEST_SCORE, game_number
from tuning.data.formats.packs import PACK_PATTERN, Pack, pack_length, pack_path
from tuning.data.formats.text import samples_of
from tuning.data.making.selfplay import DRAW_RULE, LONGEST_SHUFFLE, MOST_LOPSIDED, RANDOM_PLIES, RESIGN_RULE
from tuning.data.quiet import is_quiet_board
from tuning.data.samples import Samples, blank_samples
from tuning.match.builds import BUILDS_FILE, Builds
from tuning.match.engines.connection import EngineFaultError
from tuning.match.engines.player import Player, Reply
from tuning.match.engines.pool import EnginePool, check_engine, with_engine_pool
from tuning.match.engines.spec import EngineSpec
from tuning.match.game.adjudication import Adjudicator
from tuning.match.game.record import POINTS
from tuning.runs.folder import RunFolder
from tuning.runs.workers import WorkerConfig

MOST_OPENINGS_TRIED = 20  # An engine that finds everything lopsided must still play.
MOST_FAULTS_RUNNING = 8


@dataclass(frozen=True)
class Task:
    number: int
    games: range
    seed: int
    engine: EngineSpec
    stall_seconds: float


def _random_opening(rng: random.Random) -> chess.Board:
    while True:
        board = chess.Board()
        for _ in range(rng.choice(RANDOM_PLIES)):
            if not board.is_game_over():
                board.push(rng.choice(list(board.legal_moves)))
        if not board.is_game_over():
            return board


def _for_white(reply: Reply, board: chess.Board) -> int | None:
    return None if reply.score is None else reply.score.score(mate_score=PLAIN_MATE) * (1 if board.turn else -1)


async def _play(player: Player, task: Task, rng: random.Random) -> Samples:
    limits = task.engine.limits
    limit = chess.engine.Limit(time=limits.movetime, depth=limits.depth, nodes=limits.nodes)
    for _ in range(MOST_OPENINGS_TRIED):
        board = _random_opening(rng)
        reply = await player.move(board, limit, task.stall_seconds)
        if abs(_for_white(reply, board) or 0) <= MOST_LOPSIDED:
            break
    boards, scores, adjudicator = [], [], Adjudicator(DRAW_RULE, RESIGN_RULE)
    while True:
        score = _for_white(reply, board)
        is_usable = abs(score or 0) <= LARGEST_SCORE and board.halfmove_clock <= LONGEST_SHUFFLE
        if is_usable and is_quiet_board(board, reply.move):
            boards.append(board.copy(stack=False))
            scores.append(math.nan if score is None else score)
        agreed = adjudicator.note(score, board, reply.move)
        board.push(reply.move)
        if outcome := outcome_of(board) or agreed:
            samples = samples_of(boards) if boards else blank_samples(0)
            samples["score"], samples["result"] = scores, POINTS[outcome.result]
            return samples
        reply = await player.move(board, limit, task.stall_seconds)


async def _play_all(pool: EnginePool, task: Task) -> tuple[Pack, list[str]]:
    """A game in which the engine fails gives no labels. It is restarted, and plays another in its place."""
    parts, faults = [], []
    for game in task.games:
        for attempt in range(MOST_FAULTS_RUNNING):
            try:
                player = await pool.ready(task.engine, False)
                parts.append(await _play(player, task, random.Random(f"{task.seed}/{game}/{attempt}")))
                break
            except EngineFaultError as fault:
                faults.append(f"the engine {quoted(task.engine.label)} {fault}, in game {game + 1}")
        else:
            raise InputError(f"{faults[-1]}; giving up after {MOST_FAULTS_RUNNING} faults running")
        parts[-1]["game"] = np.uint32(game_number(f"{task.seed}/{game}")).view(np.int32)
    return Pack.of(task.number, np.concatenate(parts)), faults


def play_pack(task: Task) -> tuple[Pack, list[str]]:
    return with_engine_pool(lambda pool: _play_all(pool, task))


def run_engine_play(
    engine: EngineSpec, games: int, seed: int, stall_seconds: float, allow_changed: bool, out: Path, where: WorkerConfig
) -> int:
    """Returns the number of positions in the folder."""
    if engine.limits.clock:
        raise InputError("self-play has no clock: give --nodes, or depth= or st= with the engine, instead of tc=")
    batches = (range(games)[first:][:GAMES_PER_SELFPLAY_FILE] for first in range(0, games, GAMES_PER_SELFPLAY_FILE))
    tasks = (Task(number, batch, seed, engine, stall_seconds) for number, batch in enumerate(batches))
    settings = {"engine": engine.settings(), "games": games, "seed": seed}
    with where.open() as workers:
        list(workers.run(check_engine, [(engine, False)]))
        with RunFolder(out, "selfplay", settings, [PACK_PATTERN, BUILDS_FILE]):
            finished = list(out.glob(PACK_PATTERN))
            played, positions = len(finished) * GAMES_PER_SELFPLAY_FILE, sum(map(pack_length, finished))
            if played < games:
                Builds(out, [engine], workers).check(bool(finished), allow_changed)
            with ProgressBar("Self-play games", games, played) as bar:
                for pack, faults in workers.run(
                    play_pack, (one for one in tasks if not pack_path(out, one.number).exists())
                ):
                    for fault in faults:
                        warn(f"{fault}; it was restarted")
                    pack.write(out)
                    played, positions = played + GAMES_PER_SELFPLAY_FILE, positions + pack.count
                    bar.update(min(played, games), f"{positions:,} positions")
    return positions
