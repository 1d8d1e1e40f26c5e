"""`plywood-lab suite`: scoring an engine on EPD test positions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import chess
import chess.engine

from chess_core.notation import EpdRecord, read_positions
from plywood_base.errors import InputError, quoted
from tuning.match.engines.connection import EngineFaultError
from tuning.match.engines.pauses import undisturbed
from tuning.match.engines.player import Reply
from tuning.match.engines.pool import EnginePool, check_engine, with_engine_pool
from tuning.match.engines.spec import EngineSpec
from tuning.match.game.timer import LATE_SECONDS, MOVETIME_MARGIN
from tuning.runs.workers import WorkerConfig

MOVE_POINTS = re.compile(r"([^\s,]+)=(\d+)(?=\s*(?:,|$))")


@dataclass(frozen=True)
class Problem:
    name: str
    board: chess.Board
    best: list[chess.Move]
    avoid: list[chess.Move]
    mate: int | None
    points: dict[chess.Move, int]


@dataclass(frozen=True)
class Attempt:
    problem: Problem
    reply: Reply | None
    fault: str = ""

    @property
    def claimed_mate(self) -> int | None:
        return self.reply.score.mate() if self.reply and self.reply.score else None

    @property
    def solved(self) -> bool:
        problem = self.problem
        if not self.reply or self.reply.move in problem.avoid or (problem.best and self.reply.move not in problem.best):
            return False
        return problem.mate is None or 0 < (self.claimed_mate or 0) / problem.mate <= 1

    @property
    def beats_known_mate(self) -> bool:
        """It claims a mate faster than the fastest known, or for the wrong side: almost surely false."""
        return bool(self.claimed_mate is not None and self.problem.mate and self.claimed_mate / self.problem.mate < 1)

    @property
    def points(self) -> int:
        return self.problem.points.get(self.reply.move, 0) if self.reply else 0

    def __str__(self) -> str:
        problem = self.problem
        asked = {"bm": problem.best, "am": problem.avoid}
        wanted = [f"{code} {' '.join(map(problem.board.san, moves))}" for code, moves in asked.items() if moves]
        wanted += [f"dm {problem.mate}"] if problem.mate else []
        played = f"{problem.board.san(self.reply.move)} ({self.reply.score})" if self.reply else f"engine {self.fault}"
        return f"{'ok  ' if self.solved else 'MISS'} {problem.name}: {played}; {', '.join(wanted)}"


def _move_points(entry: EpdRecord) -> dict[chess.Move, int]:
    """STS gives `c0 "f5=10, Bf2=3"`, and in later editions points in c8 for the moves in c9."""
    text = {code: str(entry.operations.get(code, "")) for code in ("c0", "c8", "c9")}
    if text["c8"].replace(" ", "").isdigit() and len(text["c8"].split()) == len(text["c9"].split()):
        return {
            entry.board.parse_uci(move): int(worth)
            for move, worth in zip(text["c9"].split(), text["c8"].split(), strict=True)
        }
    pairs = MOVE_POINTS.findall(text["c0"]) if not MOVE_POINTS.sub("", text["c0"]).strip(", ") else []
    return {entry.board.parse_san(move): int(worth) for move, worth in pairs}


def read_suite(path: Path) -> list[Problem]:
    problems = []
    for entry in read_positions(path):
        operations = entry.operations
        try:
            points = _move_points(entry)
        except ValueError as error:
            raise InputError(f"{entry.location}: {error}") from None
        best = operations.get("bm") or [move for move in points if points[move] == max(points.values())]
        mate = operations.get("dm")
        if mate is not None and not (isinstance(mate, int) and mate):
            raise InputError(f"{entry.location}: dm needs a number of moves, not {quoted(mate)}")
        if not (best or operations.get("am") or mate):
            raise InputError(f"{entry.location}: the position has no bm, am, dm or move points")
        if not any(entry.board.legal_moves):
            raise InputError(f"{entry.location}: the position has no legal move")
        name = str(operations.get("id", entry.location))
        problems.append(Problem(name, entry.board, best, operations.get("am", []), mate, points))
    if not problems:
        raise InputError(f"{path} holds no positions")
    return problems


@dataclass(frozen=True)
class SuiteTask:
    problem: Problem
    engine: EngineSpec
    go_mate: bool
    stall_seconds: float

    async def run(self, pool: EnginePool) -> Attempt:
        problem, limits = self.problem, self.engine.limits
        asks_for_mate = self.go_mate and (problem.mate or 0) > 0
        limit = chess.engine.Limit(limits.movetime, limits.depth, limits.nodes, problem.mate if asks_for_mate else None)
        patience = limits.movetime + MOVETIME_MARGIN + LATE_SECONDS if limits.movetime else self.stall_seconds
        try:
            player = await pool.ready(self.engine, problem.board.chess960)
            return Attempt(problem, await player.move(problem.board, limit, patience))
        except EngineFaultError as fault:
            return Attempt(problem, None, str(fault))


def attempt(trial: SuiteTask) -> Attempt:
    return with_engine_pool(lambda pool: undisturbed(lambda: trial.run(pool)))


def run_suite(
    problems: list[Problem], engine: EngineSpec, go_mate: bool, stall_seconds: float, where: WorkerConfig
) -> Iterator[Attempt]:
    if engine.limits.clock:
        raise InputError("a suite has no clock: give --movetime, --nodes or --depth instead of tc=")
    with where.open() as workers:
        list(workers.run(check_engine, [(engine, any(problem.board.chess960 for problem in problems))]))
        yield from workers.run(attempt, (SuiteTask(problem, engine, go_mate, stall_seconds) for problem in problems))


def summary_lines(attempts: list[Attempt]) -> list[str]:
    lines = [f"Solved {sum(attempt.solved for attempt in attempts)} of {len(attempts)}"]
    if most := sum(max(attempt.problem.points.values(), default=0) for attempt in attempts):
        lines.append(f"Points {sum(attempt.points for attempt in attempts)} of {most}")
    mates = [attempt for attempt in attempts if attempt.problem.mate]
    for length in sorted({attempt.problem.mate or 0 for attempt in mates}):
        group = [attempt for attempt in mates if attempt.problem.mate == length]
        slowest = max((attempt.reply.seconds for attempt in group if attempt.reply), default=0)
        lines.append(
            f"Mate in {length}: {sum(attempt.solved for attempt in group)} of {len(group)}, slowest {slowest:.1f} s"
        )
    if mates:
        lines.append(f"Mates claimed faster than dm: {sum(attempt.beats_known_mate for attempt in mates)}")
    return lines
