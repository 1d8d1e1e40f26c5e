"""`selfplay --engine`: any UCI engine as the player of self-play games."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import chess
import chess.engine
import numpy as np

from chess_core.constants import PLAIN_MATE
from plywood_base.errors import InputError, quoted
from tuning.data.formats.epd import GAMES_PER_SELFPLAY_FILE, game_number
from tuning.data.formats.packs import PACK_PATTERN, Pack, pack_length, pack_path
from tuning.data.formats.text import samples_of
from tuning.data.making.selfplay import GameBatch, PlayedBatch, Storage, for_white, play_batches, play_game
from tuning.data.making.signs import agreement, check_point_of_view, is_contradiction
from tuning.data.samples import Samples, blank_samples
from tuning.match.builds import BUILDS_FILE, Builds
from tuning.match.engines.connection import EngineFaultError
from tuning.match.engines.player import Player
from tuning.match.engines.pool import EnginePool, check_engine, with_engine_pool
from tuning.match.engines.spec import EngineSpec
from tuning.match.game.record import POINTS
from tuning.runs.folder import RunFolder
from tuning.runs.workers import WorkerConfig

MOST_FAULTS_RUNNING = 8


@dataclass(frozen=True)
class SelfPlayer:
    engine: EngineSpec
    stall_seconds: float

    async def _search(self, player: Player, board: chess.Board) -> tuple[chess.Move, int | None]:
        limits = self.engine.limits
        limit = chess.engine.Limit(time=limits.movetime, depth=limits.depth, nodes=limits.nodes)
        reply = await player.move(board, limit, self.stall_seconds)
        return reply.move, None if reply.score is None else reply.score.score(mate_score=PLAIN_MATE)

    async def _play(self, pool: EnginePool, seed: int, game: int, faults: list[str]) -> Samples:
        """A game in which the engine fails gives no labels. The engine is restarted, and plays another."""
        for attempt in range(MOST_FAULTS_RUNNING):
            try:
                search = partial(self._search, await pool.ready(self.engine, False))
                positions, result = await play_game(search, random.Random(f"{seed}/{game}/{attempt}"))
            except EngineFaultError as fault:
                faults.append(f"the engine {quoted(self.engine.label)} {fault}, in game {game + 1}")
                continue
            samples = samples_of([position.board for position in positions]) if positions else blank_samples(0)
            samples["score"] = np.array([for_white(score, board) for board, score in positions], float)
            samples["result"] = POINTS[result]
            samples["game"] = np.uint32(game_number(f"{seed}/{game}")).view(np.int32)
            return samples
        raise InputError(f"{faults[-1]}; giving up after {MOST_FAULTS_RUNNING} faults running")

    def play_batch(self, batch: GameBatch) -> PlayedBatch:
        faults: list[str] = []
        games = (partial(self._play, seed=batch.seed, game=game, faults=faults) for game in batch.games)
        samples = np.concatenate([with_engine_pool(game) for game in games])
        agreed = agreement(samples["score"], samples["result"] - 0.5, samples["game"])
        if is_contradiction(agreed):
            raise InputError(
                f"the scores of {quoted(self.engine.label)} contradict its results: the side that it scores far ahead "
                f"wins only {agreed.value:.0%} of the time. In UCI a score is for the side to move, at every depth"
            )
        return PlayedBatch(batch, Pack.of(batch.number, samples).content, len(samples), faults)


def run_engine_play(
    player: SelfPlayer,
    games: int | None,
    seed: int,
    allow_changed: bool,
    out: Path,
    where: WorkerConfig,
    wants_more: Callable[[int], bool] = lambda games: True,
) -> int:
    """The positions are stored as packs. Returns their number."""
    engine = player.engine
    if engine.limits.clock:
        raise InputError("self-play has no clock: give --nodes, or depth= or st= with the engine, instead of tc=")
    settings = {"engine": engine.settings(), "games": games, "seed": seed}
    with where.open() as workers:
        list(workers.run(check_engine, [(engine, False)]))
        list(workers.run(check_point_of_view, [(engine, player.stall_seconds)]))
        with RunFolder(out, "selfplay", settings, [PACK_PATTERN, BUILDS_FILE]):
            played = len(list(out.glob(PACK_PATTERN))) * GAMES_PER_SELFPLAY_FILE
            if games is None or played < games:
                Builds(out, [engine], workers).check(played > 0, allow_changed)
            storage = Storage(PACK_PATTERN, pack_path, pack_length)
            return play_batches(player.play_batch, storage, games, seed, out, workers, wants_more)
