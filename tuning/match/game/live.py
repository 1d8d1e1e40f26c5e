"""A game in progress, as a file from which the report draws it."""

import asyncio
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

LIVE_GAME_PATTERN = "playing-*.json"
SHOW_SECONDS = 0.5


class LiveGame(NamedTuple):
    number: int
    white: str
    black: str
    fen: str
    moves: list[str]  # The referee adds to it.


async def _keep_current(game: LiveGame, path: Path) -> None:
    shown = None
    while True:
        if shown != len(game.moves):
            shown = len(game.moves)
            with suppress(OSError):  # No game is lost over its picture.
                path.write_text(json.dumps(game._asdict()), "ascii")
        await asyncio.sleep(SHOW_SECONDS)


@contextmanager
def published(game: LiveGame, folder: Path | None) -> Iterator[None]:
    if folder is None:
        yield
        return
    path = folder / LIVE_GAME_PATTERN.replace("*", str(game.number))
    task = asyncio.create_task(_keep_current(game, path))
    try:
        yield
    finally:
        task.cancel()
        with suppress(OSError):
            path.unlink()
