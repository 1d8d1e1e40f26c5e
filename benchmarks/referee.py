"""What the match runner itself costs: python -m benchmarks.referee [move] [record] [memory] [book]

The time for a move around ply 100; the share of a core for recording and drawing; memory over 10,000 games; the time
and memory up to the end of a first, short game on a book of 2.6 million lines.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from chess_core.facts.outcome import Outcome
from tuning.match.engines.limits import Limits
from tuning.match.engines.player import Player
from tuning.match.engines.pool import with_engine_pool
from tuning.match.engines.spec import PLYWOOD, EngineSpec
from tuning.match.game.openings import SHIPPED_BOOK, load_openings
from tuning.match.game.referee import Pairing, Referee, Rules

GAMES, RECORDED_GAMES = 10_000, 30
BOOK_LINES = 2_600_000
MEGABYTE = 1 << 20
overheads: list[float] = []


class MeasuredReferee(Referee):
    """Notes the time from one engine's `bestmove` to the other's `go`."""

    answered = 0.0

    async def _take_turn(self, player: Player) -> Outcome | None:
        ending = await super()._take_turn(player)
        if 90 <= len(self._board.move_stack) <= 110:
            overheads.append(player.asked - self.answered)
        self.answered = player.answered
        return ending


def time_per_move() -> None:
    white, black = (EngineSpec(PLYWOOD, name=name, limits=Limits(nodes=500)) for name in "ab")
    for opening in load_openings(None, 1)[:10]:
        with_engine_pool(MeasuredReferee(Pairing(0, white, black, opening, Rules())).play)
    print(f"referee at plies 90 to 110: {statistics.mean(overheads) * 1000:.2f} ms a move ({len(overheads)} moves)")


def wait_for(journal: Path, games: int) -> None:
    while not journal.exists() or journal.read_bytes().count(b"\n") < games:
        time.sleep(0.3)


def memory() -> None:
    """The games are adjudicated after two plies. The engines' own memory is left out."""
    engine = "cmd=plywood option.Hash=1"
    with tempfile.TemporaryDirectory() as out:
        flags = ["--tc", "10", "--depth", "1", "--draw", "1,1,9999", "--games", str(GAMES), "--out", out]
        match = psutil.Popen(
            [sys.executable, "-m", "tuning", "match", engine, engine, *flags], stderr=subprocess.DEVNULL
        )
        for games in (GAMES // 10, GAMES // 2, GAMES - 300):
            wait_for(Path(out, "games.jsonl"), games)
            size = sum(process.memory_info().rss for process in [match, *match.children()])
            print(f"runner and workers after {games} games: {size / MEGABYTE:.1f} MB")
        match.wait()


def recording() -> None:
    """The runner's own process records and draws. Its workers referee, and write each game in progress."""
    with tempfile.TemporaryDirectory() as out:
        flags = ["--tc", "3+0.03", "--games", str(RECORDED_GAMES), "--concurrency", "2", "--out", out]
        match = psutil.Popen(
            [sys.executable, "-m", "tuning", "match", PLYWOOD, PLYWOOD, *flags], stderr=subprocess.DEVNULL
        )
        samples = []
        for games in (RECORDED_GAMES // 5, RECORDED_GAMES - 2):
            wait_for(Path(out, "games.jsonl"), games)
            samples.append((time.monotonic(), sum(match.cpu_times()[:2])))
        match.wait()
    (start, used_before), (end, used) = samples
    print(f"recording and drawing, with two games at once: {(used - used_before) / (end - start):.2%} of a core")


def large_book() -> None:
    """The shipped positions, again and again. Neither time nor memory depends on the lines being different."""
    engine = "cmd=plywood option.Hash=1"
    with tempfile.TemporaryDirectory() as folder:
        book, out, text = Path(folder, "book.epd"), Path(folder, "out"), SHIPPED_BOOK.read_bytes()
        with book.open("wb") as file:
            file.writelines(text for _ in range(BOOK_LINES // text.count(b"\n")))
        flags = ["--nodes", "100", "--sprt", "0,5", "--openings", str(book), "--concurrency", "1", "--out", str(out)]
        started, peak = time.monotonic(), 0
        match = psutil.Popen(
            [sys.executable, "-m", "tuning", "match", engine, engine, *flags], stderr=subprocess.DEVNULL
        )
        while not (out / "games.jsonl").exists() and match.poll() is None:
            peak = max(peak, sum(process.memory_info().rss for process in [match, *match.children()]))
            time.sleep(0.05)
        seconds, own = time.monotonic() - started, sum(match.cpu_times()[:2])
        used = own + sum(sum(process.cpu_times()[:2]) for process in match.children(recursive=True))
        match.terminate()
        match.wait()
    print(f"first game on {BOOK_LINES:,} lines: {seconds:.1f} s, {used:.1f} s of CPU, of which the runner {own:.1f}")
    print(f"runner and worker, at most: {peak / MEGABYTE:.0f} MB")


if __name__ == "__main__":
    measures = {"move": time_per_move, "record": recording, "memory": memory, "book": large_book}
    for name in sys.argv[1:] or measures:
        measures[name]()
