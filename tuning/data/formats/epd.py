"""The labelled positions that Plywood writes: EPD with result, score and game."""

from collections.abc import Iterable
from pathlib import Path

from plywood_base.files import write_atomically

FORMAT_VERSION = 1
HEADER = "# plywood positions version "
BATCH_PATTERN = "positions-*.epd"
LARGEST_SCORE = 2000


def batch_path(folder: Path, batch: int) -> Path:
    return folder / BATCH_PATTERN.replace("*", f"{batch:06d}")


def labelled(epd: str, result: str | None, score: int | None, game: int) -> str:
    """`score` is in centipawns for the side to move."""
    ce = "" if score is None else f" ce {score};"
    c9 = f' c9 "{result}";' if result else ""
    return f'{epd}{c9}{ce} id "{game}";\n'


def write_batch(folder: Path, batch: int, lines: Iterable[str]) -> None:
    write_atomically(batch_path(folder, batch), f"{HEADER}{FORMAT_VERSION}\n{''.join(lines)}")


def count_positions(path: Path) -> int:
    return path.read_bytes().count(b"\n") - 1
