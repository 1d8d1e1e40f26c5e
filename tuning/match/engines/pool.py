"""The engine processes that one worker thread keeps from game to game."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from typing import Any, NamedTuple, TypeVar

from plywood_base.errors import InputError, quoted
from tuning.match.engines.connection import Connection, EngineFaultError
from tuning.match.engines.declared import Declared
from tuning.match.engines.player import Player
from tuning.match.engines.spec import EngineSpec

T = TypeVar("T")

IDLE_SECONDS = 3.0  # A cluster's worker outlives the match, so it lets idle engines go.
ENGINES_KEPT = 4

_local = threading.local()


class EnginePool:
    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._players: dict[object, Player] = {}
        self._busy = threading.Lock()
        self._reaper: threading.Timer | None = None

    def run(self, work: Callable[["EnginePool"], Coroutine[Any, Any, T]]) -> T:
        with self._busy:
            if self._reaper:
                self._reaper.cancel()
            try:
                return self._loop.run_until_complete(work(self))
            finally:
                self._reaper = threading.Timer(IDLE_SECONDS, self._reap)
                self._reaper.daemon = True
                self._reaper.start()

    def _reap(self) -> None:
        if self._busy.acquire(blocking=False):
            try:
                while self._players:
                    self._loop.run_until_complete(self._players.popitem()[1].connection.close())
            finally:
                self._busy.release()

    async def ready(self, spec: EngineSpec, chess960: bool, logged: bool = False) -> Player:
        """The engine, set for a new game. One that has died since its last game is started again."""
        key = (spec.name, spec.command, spec.arguments, spec.folder, tuple(spec.options))
        known = self._players.pop(key, None)
        while True:
            player = known or Player(await Connection.open(spec))
            player.connection.keep_traffic(whole=logged)
            try:
                if not known:
                    await player.greet()
                await player.new_game(spec, chess960)
                break
            except BaseException as error:
                await player.connection.close()
                if isinstance(error, EngineFaultError):
                    error.traffic = player.connection.take_traffic()
                if not (known and isinstance(error, EngineFaultError)):
                    raise
                known = None
        self._players[key] = player
        if len(self._players) > ENGINES_KEPT:
            await self._players.pop(next(iter(self._players))).connection.close()
        return player

    async def dismiss(self, player: Player) -> None:
        self._players = {key: other for key, other in self._players.items() if other is not player}
        await player.connection.close()


def with_engine_pool(work: Callable[[EnginePool], Coroutine[Any, Any, T]]) -> T:
    if not hasattr(_local, "pool"):
        _local.pool = EnginePool()
    pool: EnginePool = _local.pool
    return pool.run(work)


class EngineInfo(NamedTuple):
    spec: EngineSpec
    name: str  # Its own.
    options: dict[str, Declared]


def check_engine(task: tuple[EngineSpec, bool]) -> EngineInfo:
    """Start an engine and set its options, to find faults before any game."""
    spec, chess960 = task
    try:
        player = with_engine_pool(lambda pool: pool.ready(spec, chess960))
    except EngineFaultError as fault:
        raise InputError(f"engine {quoted(spec.label)} {fault}") from None
    return EngineInfo(spec, player.name or spec.label, player.options)
