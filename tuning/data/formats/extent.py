"""How many files a folder of positions is to have, so that an unfinished one is never read as if whole."""

import math
from pathlib import Path

from plywood_base.errors import InputError
from tuning.data.formats.epd import GAMES_PER_SELFPLAY_FILE
from tuning.data.formats.packs import PACK_SIZE
from tuning.runs.folder import SETTINGS_FILE, read_json, write_json

EXTENT_FILE = "extent.json"
OPEN_ENDED = "positions and label"  # It stops when its time is up, as does self-play without a number of games.


def record_extent(folder: Path, files: int | None) -> None:
    """None until the number is known."""
    write_json(folder / EXTENT_FILE, {"files": files})


def _planned(folder: Path, command: str, settings: dict[str, int], seen: int) -> int | None:
    if (folder / EXTENT_FILE).is_file():
        files: int | None = read_json(folder / EXTENT_FILE).get("files")
        return files
    if command == "positions":
        return math.ceil(settings["count"] / PACK_SIZE)
    return math.ceil(settings["games"] / GAMES_PER_SELFPLAY_FILE) if command == "selfplay" else seen


def check_finished(folder: Path, files: list[Path]) -> None:
    """Where nothing tells the number, as in a `label` folder of version 3.0.0, only a gap shows."""
    if not (folder / SETTINGS_FILE).is_file():
        return
    run = read_json(folder / SETTINGS_FILE)
    command, settings = run.get("command", ""), run.get("settings", {})
    if command == OPEN_ENDED or (command == "selfplay" and not settings.get("games")):
        return
    numbers = {int(digits) for path in files if (digits := path.stem.rpartition("-")[2]).isdecimal()}
    planned = _planned(folder, command, settings, max(numbers, default=-1) + 1)
    lacking = len(set(range(planned or 0)) - numbers)
    if planned is None or lacking:
        state = (
            f"{lacking:,} of its {planned:,} files are missing" if planned else f"it stopped after {len(files):,} files"
        )
        raise InputError(
            f"{folder} is unfinished: {state}. Run its `plywood-lab {command}` command again to finish it, "
            f"or name the files themselves to use what is there: {folder / 'positions-*'}"
        )
