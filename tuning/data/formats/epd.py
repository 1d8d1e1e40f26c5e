"""The labelled positions that Plywood writes: EPD with result, score and game."""

import re
import zlib
from collections.abc import Iterable
from pathlib import Path

from plywood_base.files import write_atomically
from plywood_base.terminal import warn
from tuning.runs.folder import stored_settings

FORMAT_VERSION = 1
HEADER = "# plywood positions version "
BATCH_PATTERN = "positions-*.epd"
GAME_NUMBERS, OWN_ID = 1 << 32, re.compile(r"#[0-9a-f]{8}")
GAMES_PER_SELFPLAY_FILE = 20
LARGEST_SCORE = 2000
EXTRACTION_RULES = "rules"  # A setting that only folders with sound labels have.


def batch_path(folder: Path, batch: int) -> Path:
    return folder / BATCH_PATTERN.replace("*", f"{batch:06d}")


def labelled(epd: str, result: str | None, score: int | None, game: int | str) -> str:
    """`score` is in centipawns for the side to move."""
    ce = "" if score is None else f" ce {score};"
    c9 = f' c9 "{result}";' if result else ""
    return f'{epd}{c9}{ce} id "{game}";\n'


def game_id(number: int) -> str:
    """What `game_number` reads back as the same game."""
    return f"#{number % GAME_NUMBERS:08x}"


def game_number(name: str) -> int:
    """Without a sign."""
    return int(name[1:], 16) if OWN_ID.fullmatch(name) else zlib.crc32(name.encode())


def write_batch(folder: Path, batch: int, lines: Iterable[str]) -> None:
    write_atomically(batch_path(folder, batch), f"{HEADER}{FORMAT_VERSION}\n{''.join(lines)}")


def count_positions(path: Path) -> int:
    return path.read_bytes().count(b"\n") - 1


def warn_of_old_extraction(folder: Path) -> None:
    settings = stored_settings(folder)
    if "files" in settings and EXTRACTION_RULES not in settings:
        warn(
            f"{folder} was extracted before version 3.0.0, which gave [%eval] scores to the wrong positions, learnt "
            "from games lost on time and dropped some draws; extract its games again, into a new folder"
        )
