"""Having a UCI engine score positions, so that no fault of the engine puts a label on the wrong one."""

import math
import re
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass

import chess
import chess.engine
import numpy as np

from chess_core.boards import parse_fen
from plywood_base.errors import InputError, quoted
from tuning.data.samples import Samples, epds_of
from tuning.match.engines.connection import EngineFaultError
from tuning.match.engines.player import Player
from tuning.match.engines.pool import EnginePool, with_engine_pool
from tuning.match.engines.spec import CHESS960, EngineSpec
from tuning.match.game.referee import Rules

# Stockfish's network, else the final figure, which is how Plywood and Stockfish without a network end.
STATIC_LINES = (b"NNUE evaluation  ", b"Final evaluation")
STATIC_SCORE = re.compile(rb"[a-zA-Z :]+?([-+]?\d{1,4}\.\d+) \(white side\)|[a-zA-Z :]+ none")
TRIES = 2  # At one position.
MOST_FAULTS_RUNNING = 2 * TRIES
MOST_FAULTS = 40  # In one pack.


@dataclass(frozen=True)
class Teacher:
    """An engine without limits is asked for its static evaluation."""

    engine: EngineSpec
    stall_seconds: float = Rules.stall_seconds


@dataclass(frozen=True)
class Lesson:
    number: int
    samples: Samples
    teacher: Teacher


def static_score(reply: bytes) -> float:
    """Centipawns for White, or NaN where the engine says that it has none, as Stockfish does in check."""
    start = next((start for start in STATIC_LINES if start in reply), STATIC_LINES[-1])
    found = STATIC_SCORE.match(reply, reply.find(start)) if reply.count(start) == 1 else None
    if not found:
        said = quoted(reply.strip()[-80:].decode(errors="replace"))
        raise EngineFaultError("nonsense", f"did not answer `eval` with one evaluation, but with {said}")
    return round(float(found[1]) * 100) if found[1] else math.nan


async def _evaluations(player: Player, samples: Samples, teacher: Teacher) -> AsyncGenerator[float, None]:
    chess960 = player.has_option(CHESS960)
    commands = [f"position fen {epd} 0 1\neval" for epd in epds_of(samples, chess960)]
    if chess960:
        player.set_option(CHESS960, "true")
    async with aclosing(player.converse(commands, teacher.stall_seconds)) as replies:
        async for reply in replies:
            yield static_score(reply)


async def _searches(player: Player, samples: Samples, teacher: Teacher) -> AsyncGenerator[float, None]:
    """One at a time, since UCI does not say what a command means during a search."""
    limits = teacher.engine.limits
    limit = chess.engine.Limit(time=limits.movetime, depth=limits.depth, nodes=limits.nodes)
    chess960 = player.has_option(CHESS960)
    if chess960:
        player.set_option(CHESS960, "true")
    for epd in epds_of(samples, chess960):
        try:
            board = parse_fen(epd, chess960)
        except InputError:
            board = chess.Board(None)
        if not any(board.legal_moves):
            yield math.nan
            continue
        score = (await player.move(board, limit, teacher.stall_seconds)).score
        if score is None:
            raise EngineFaultError("nonsense", "moved without a score")
        centipawns = chess.engine.PovScore(score, board.turn).white().score()
        yield math.nan if centipawns is None else centipawns


async def _score(pool: EnginePool, lesson: Lesson) -> tuple[list[float], list[str]]:
    """After a fault the engine is restarted and asked again. A position that fails twice gets no score."""
    teacher, scores, faults, running = lesson.teacher, list[float](), list[str](), 0
    ask = _searches if teacher.engine.limits else _evaluations
    while len(scores) < len(lesson.samples):
        player = None
        try:
            player = await pool.ready(teacher.engine, False)
            async with aclosing(ask(player, lesson.samples[len(scores) :], teacher)) as answers:
                async for score in answers:
                    scores.append(score)
                    running = 0
        except EngineFaultError as fault:
            if player:
                await pool.dismiss(player)  # What it has yet to say belongs to other positions.
            (epd,) = epds_of(lesson.samples[len(scores) :][:1])
            faults.append(f"the teacher {quoted(teacher.engine.label)} {fault}, at {epd}")
            running += 1
            if running >= MOST_FAULTS_RUNNING or len(faults) >= MOST_FAULTS:
                raise InputError(f"{faults[-1]}; giving up after {len(faults)} faults") from None
            if running % TRIES == 0:
                scores.append(math.nan)
    return scores, faults


def teach(lesson: Lesson) -> tuple[int, Samples, list[str]]:
    """The task that workers run. Returns the positions that got a score, and what went wrong."""
    scores, faults = with_engine_pool(lambda pool: _score(pool, lesson))
    samples = lesson.samples.copy()
    samples["score"] = scores
    return lesson.number, samples[np.isfinite(samples["score"])], faults


def has_static_evaluation(teacher: Teacher) -> bool:
    async def probe(pool: EnginePool) -> bool:
        player = await pool.ready(teacher.engine, False)
        try:
            async for reply in player.converse(["position startpos\neval"], teacher.stall_seconds):
                static_score(reply)
        except EngineFaultError:
            await pool.dismiss(player)
            return False
        return True

    return with_engine_pool(probe)
