"""Try a download as a user would: python -m bundle.check ARCHIVE

It is unpacked to a read-only folder with an awkward name, and run with an empty home folder and no PATH.
"""

import json
import os
import shutil
import stat
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import chess
import chess.engine

from plywood_app.commands.warmup import PROGRAM
from uci_engine.bench import run_bench

GAME = '[White "Zoë"]\n\n1. e4 e5 2. Nf3 Qg5 3. Nxg5 *\n'
OPENING_SECONDS = 10
READ_ONLY = ~(stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH)


class Download:
    def __init__(self, archive: str, scratch: Path) -> None:
        shutil.unpack_archive(archive, scratch / "Zoë's échecs")
        (self.folder,) = (scratch / "Zoë's échecs").iterdir()
        self.home = scratch / "home"
        self.home.mkdir()
        needed = {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
        self._environment = {"HOME": str(self.home), "USERPROFILE": str(self.home), **needed}
        for path in [self.folder, *self.folder.rglob("*")]:
            path.chmod(path.stat().st_mode & READ_ONLY)

    def run(self, *arguments: str) -> str:
        command = [str(self.folder / PROGRAM), *arguments]
        done = subprocess.run(command, cwd=self.home, env=self._environment, capture_output=True, input=b"")
        return (done.stdout + done.stderr).decode(errors="replace")

    def start(self, *arguments: str) -> subprocess.Popen[str]:
        command = [str(self.folder / PROGRAM), *arguments]
        return subprocess.Popen(command, env=self._environment, stdout=subprocess.PIPE, text=True, errors="replace")

    def engine(self) -> chess.engine.SimpleEngine:
        return chess.engine.SimpleEngine.popen_uci([str(self.folder / PROGRAM)], cwd=self.home, env=self._environment)


def expect(text: str, said: str) -> None:
    if text not in said:
        sys.exit(f"Expected {text!a} in: {said!a}")


def check_play(download: Download) -> None:
    started = time.perf_counter()
    with download.engine() as white:
        white.ping()
        print(f"The first readyok took {time.perf_counter() - started:.2f} s.")
        with download.engine() as black:
            board = chess.Board()
            black.configure({"EvalFile": "attacker", "Skill Level": 2})
            while not board.is_game_over(claim_draw=True):
                move = (white if board.turn else black).play(board, chess.engine.Limit(nodes=5000)).move
                board.push(move or sys.exit(f"No move in {board.fen()}"))
    if left := list(download.home.iterdir()):
        sys.exit(f"It wrote {left}")


def check_commands(download: Download) -> None:
    *_, installed = run_bench()
    expect(f"\n{installed.split()[0]} nodes", download.run("bench"))
    (download.home / "game.pgn").write_text(GAME, encoding="utf-8")
    expect("hangs the queen", download.run("analyse", "game.pgn", "--nodes", "5000", "--html", "review.html"))
    expect("Practise", (download.home / "review.html").read_text(encoding="utf-8"))
    expect("King's Knight", download.run("analyse", "game.pgn", "--nodes", "500", "--json"))
    expect("White has the move", download.run("explain", "startpos", "--html", "why.html"))
    expect("finer points", download.run("explain", "startpos", "--option", "EvalFile=solid"))
    expect("matplotlib", download.run("compare", "--depth", "1", "--out", "plot.svg"))
    expect("Best line", download.run("tree", "chess", "--depth", "1", "--out", "tree.svg"))
    expect("Usage", download.run("--help"))


def check_board(download: Download) -> None:
    """Plywood has White, and must open. A game that is added must become a drill."""
    with download.start("play", "--no-browser", "--port", "0") as server:
        try:
            assert server.stdout
            url, opener = server.stdout.readline().split()[-1], build_opener(ProxyHandler({}))

            def ask(action: str, body: object) -> str:
                request = Request(f"{url}api/{action}", json.dumps(body).encode(), {"Content-Type": "application/json"})
                return str(opener.open(request).read().decode())

            expect("Play Plywood", opener.open(url).read().decode())
            ask("game/new", {"setup": {"side": False}})
            opener.open(Request(f"{url}api/games/add", b'[White "You"]\n\n1. e4 e5 2. Ba6 bxa6 0-1\n'))
            time.sleep(OPENING_SECONDS)
            expect("a7a6", ask("game/watch", {}))
            drill = json.loads(ask("drills/next", {}))["drill"]
            expect("Comes back", ask("drills/answer", {"key": drill["key"]}))
        finally:
            server.kill()


def check_damage(download: Download) -> None:
    weights = download.folder / "_internal" / "eval" / "weights" / "default.toml"
    weights.chmod(stat.S_IRUSR | stat.S_IWUSR)
    weights.write_bytes(weights.read_bytes()[:-1])
    expect("default.toml is damaged", download.run())


def main(archive: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        download = Download(archive, Path(scratch))
        for check in (check_play, check_commands, check_board, check_damage):
            check(download)
    print(f"{Path(archive).name}, {Path(archive).stat().st_size / 1e6:.0f} MB: all checks passed")


if __name__ == "__main__":
    main(*sys.argv[1:])
