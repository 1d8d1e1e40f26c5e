"""Having a UCI engine score positions, so that no fault of the engine puts a label on the wrong one."""

import math
import re
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass, replace

import chess
import chess.engine

from chess_core.boards import parse_fen
from plywood_base.errors import InputError, quoted
from plywood_base.terminal import warn
from tuning.data.formats.packs import PACK_SIZE
from tuning.data.making.signs import check_point_of_view
from tuning.data.samples import Samples, epds_of
from tuning.data.teaching.teacher import STATIC
from tuning.match.engines.connection import EngineFaultError
from tuning.match.engines.identity import build_hash, written_options
from tuning.match.engines.limits import Limits
from tuning.match.engines.player import Player
from tuning.match.engines.pool import EnginePool, check_engine, with_engine_pool
from tuning.match.engines.spec import CHESS960, EngineSpec
from tuning.match.game.referee import Rules
from tuning.runs.settings import UNKNOWN, Added, Unchecked
from tuning.runs.workers import Workers

# Stockfish's network, else the final figure, which is how Plywood and Stockfish without a network end.
STATIC_LINES = [
    re.compile(rb"%s[ :]+(?:([-+]?\d{1,4}\.\d+) \(white side\)|none)" % start)
    for start in (b"NNUE evaluation", b"Final evaluation")
]
SEARCH_LIMITS = Limits(depth=5)  # For a teacher that has no `eval` command.
SEARCHED_PACK_SIZE = 1000  # Searches are slow, and an interruption loses the packs in hand.
TRIES = 2  # At one position.
MOST_FAULTS_RUNNING = 2 * TRIES


@dataclass(frozen=True)
class UciTeacher:
    """An engine without limits is asked for its static evaluation. Unless `static`, one that has none searches."""

    engine: EngineSpec
    stall_seconds: float = Rules.stall_seconds
    static: bool = False
    may_change: bool = False  # A run goes on though the engine was rebuilt.

    @property
    def label(self) -> str:
        return self.engine.label

    @property
    def pack_size(self) -> int:
        return SEARCHED_PACK_SIZE if self.engine.limits else PACK_SIZE

    def settings(self) -> dict[str, object]:
        return self.engine.settings()

    def examined(self, workers: Workers) -> tuple["UciTeacher", dict[str, object]]:
        engine = self.engine
        if engine.limits.clock:
            raise InputError("a teacher has no clock: give --static, --depth or --nodes instead of tc=")
        if self.static and engine.limits:
            raise InputError("--static takes no depth, nodes or time")
        ((_, name, _),) = workers.run(check_engine, [(engine, False)])
        if not engine.limits and not all(workers.run(_has_static_evaluation, [self])):
            lack = f"the teacher {quoted(name)} has no `eval` command that can be read"
            if self.static:
                raise InputError(f"{lack}; give --depth")
            warn(f"{lack}, so it searches to {SEARCH_LIMITS}")
            engine = replace(engine, limits=SEARCH_LIMITS)
        if engine.limits:
            list(workers.run(check_point_of_view, [(engine, self.stall_seconds)]))
        (build,) = workers.run(_build_of, [engine])
        return replace(self, engine=engine), {
            "teacher": Unchecked(name),
            "limit": str(engine.limits) or STATIC,
            "engine": engine.settings(),
            "teacher's build": Unchecked(build) if self.may_change else Added(build, absence=UNKNOWN),
        }

    def score(self, samples: Samples) -> tuple[list[float], list[str]]:
        return with_engine_pool(lambda pool: _score(pool, self, samples))


def _build_of(engine: EngineSpec) -> str:
    return build_hash(engine, written_options(engine))


def static_score(reply: bytes) -> float:
    """Centipawns for White, or NaN where the engine says that it has none, as Stockfish does in check."""
    found = next(filter(None, (line.findall(reply) for line in STATIC_LINES)), [])
    if len(found) != 1:
        said = quoted(reply.strip()[-80:].decode(errors="replace"))
        raise EngineFaultError(f"did not answer `eval` with one evaluation, but with {said}")
    return round(float(found[0]) * 100) if found[0] else math.nan


async def _evaluations(player: Player, samples: Samples, teacher: UciTeacher) -> AsyncGenerator[float, None]:
    chess960 = player.has_option(CHESS960)
    commands = [f"position fen {epd} 0 1\neval" for epd in epds_of(samples, chess960)]
    if chess960:
        player.set_option(CHESS960, "true")
    async with aclosing(player.converse(commands, teacher.stall_seconds)) as replies:
        async for reply in replies:
            yield static_score(reply)


async def _searches(player: Player, samples: Samples, teacher: UciTeacher) -> AsyncGenerator[float, None]:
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
            raise EngineFaultError("moved without a score")
        centipawns = chess.engine.PovScore(score, board.turn).white().score()
        yield math.nan if centipawns is None else centipawns


async def _score(pool: EnginePool, teacher: UciTeacher, samples: Samples) -> tuple[list[float], list[str]]:
    """After a fault the engine is restarted and asked again. A position that fails twice gets no score."""
    scores, faults, running = list[float](), list[str](), 0
    ask = _searches if teacher.engine.limits else _evaluations
    while len(scores) < len(samples):
        player = None
        try:
            player = await pool.ready(teacher.engine, False)
            async with aclosing(ask(player, samples[len(scores) :], teacher)) as answers:
                async for score in answers:
                    scores.append(score)
                    running = 0
        except EngineFaultError as fault:
            if player:
                await pool.dismiss(player)  # What it has yet to say belongs to other positions.
            (epd,) = epds_of(samples[len(scores) :][:1])
            faults.append(f"the teacher {quoted(teacher.engine.label)} {fault}, at {epd}")
            warn(faults[-1])
            running += 1
            if running >= MOST_FAULTS_RUNNING:
                raise InputError(f"{faults[-1]}; giving up after {running} faults running") from None
            if running % TRIES == 0:
                scores.append(math.nan)
    return scores, faults


def _has_static_evaluation(teacher: UciTeacher) -> bool:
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
