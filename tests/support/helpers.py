"""What many tests need: engine processes, commands, random positions and the outside data."""

import io
import os
import queue
import random
import shutil
import subprocess
import sys
import threading
import time
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import chess
import numpy as np
import pytest

import tuning.__main__
import uci_engine.__main__
from eval.terms import EIGHTHS, TERMS
from eval.weights.file import Weights, read_tables, weights_from

ROOT = Path(__file__).resolve().parents[2]
PLYWOOD = [sys.executable, "-P", "-m", "uci_engine"]
LAB = [sys.executable, "-P", "-m", "tuning"]
PATIENCE = 240  # Only keeps a broken test from hanging: no test measures speed.

slow = pytest.mark.skipif(not os.environ.get("PLYWOOD_TEST_ALL"), reason="slow: set PLYWOOD_TEST_ALL=1")
long = pytest.mark.long


def shared(name):
    path = ROOT.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"needs ../shared/{name}")
    return path


def parse_weights(text):
    return weights_from(read_tables(text))


def debian_engine(name):
    return shutil.which(name, path="/usr/games") or shutil.which(name) or pytest.skip(f"{name} is not installed")


def _run_in_this_process(words):
    """Through the same `main`, but without the second that a new Python takes to import it all."""
    main = tuning.__main__.main if words[: len(LAB)] == LAB else uci_engine.__main__.main
    out, errors = io.StringIO(), io.StringIO()
    with (
        patch.object(sys, "argv", words[len(LAB) - 1 :]),
        redirect_stdout(out),
        redirect_stderr(errors),
        pytest.raises(SystemExit) as ending,
    ):
        main()
    code = ending.value.code or 0
    if isinstance(code, str):
        errors.write(f"{code}\n")
    return subprocess.CompletedProcess(words, code, out.getvalue(), errors.getvalue())


def run(command, *arguments, ok=True, **keywords):
    """A subcommand of ours gets a process of its own only if there are `keywords` for it."""
    words = list(map(str, [*command, *arguments]))
    if words[: len(LAB)] in (LAB, PLYWOOD) and len(words) > len(LAB) and not keywords:
        done = _run_in_this_process(words)
    else:
        environment = {**os.environ, "PYTHONUTF8": "1", **keywords.pop("env", {})}
        done = subprocess.run(
            words, capture_output=True, encoding="utf-8", timeout=2 * PATIENCE, env=environment, **keywords
        )
    assert "Traceback" not in done.stderr, done.stderr
    assert (done.returncode == 0) == ok, done.stdout + done.stderr
    return done


def refusal(command, *arguments):
    """The one line that a refused command leaves."""
    lines = [line for line in run(command, *arguments, ok=False).stderr.splitlines() if line.startswith("plywood")]
    assert len(lines) == 1
    return lines[0]


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def random_games(seed, count, plies=160):
    """Each position of random games, half of them Chess960. The board changes after it is yielded."""
    rng = random.Random(seed)
    for game in range(count):
        board = chess.Board.from_chess960_pos(rng.randrange(960)) if game % 2 else chess.Board()
        for _ in range(plies):
            yield board
            moves = list(board.legal_moves)
            if not moves:
                break
            special = [move for move in moves if board.is_castling(move) or board.is_en_passant(move)]
            board.push(rng.choice(special if special and rng.random() < 0.5 else moves))


def scattered_board(rng, men, symbols="PPPNBRQpppnbrq"):
    """A playable position, which need not be reachable."""
    while True:
        board = chess.Board(None)
        board.turn = rng.random() < 0.5
        for square, symbol in zip(
            rng.sample(range(64), men + 2), ["K", "k", *rng.choices(symbols, k=men)], strict=True
        ):
            if symbol not in "Pp" or 8 <= square < 56:
                board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        if not board.was_into_check() and any(board.legal_moves):
            return board


def board_with(rng, men, squares=chess.SQUARES):
    """A legal position with just these men."""
    while True:
        board = chess.Board(None)
        board.turn = rng.random() < 0.5
        board.set_piece_map(dict(zip(rng.sample(squares, len(men)), map(chess.Piece.from_symbol, men), strict=True)))
        if board.is_valid():
            return board


def random_weights(seed, size=40, large_size=10):
    """Every weight matters here, which is not so with tuned ones."""
    rng, weights = np.random.default_rng(seed), Weights()
    for term in TERMS:
        most = EIGHTHS * large_size if term.is_large else size
        weights.of(term)[:] = rng.integers(-most, most + 1, (term.size, 2))
    return weights


class Uci:
    def __init__(self, *arguments, command=PLYWOOD, **environment):
        self.process = subprocess.Popen(
            [*command, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env={**os.environ, **environment}
        )
        self._lines, self.sent = queue.Queue(), []
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        with self.process.stdout as output:
            for line in output:
                self._lines.put(line.decode().strip())
        self._lines.put(None)

    def send(self, *lines):
        self.sent += lines
        self.process.stdin.write(
            b"".join((line if isinstance(line, bytes) else line.encode()) + b"\n" for line in lines)
        )
        self.process.stdin.flush()

    def until(self, start):
        lines = []
        while not (lines and lines[-1].startswith(start)):
            lines.append(self._lines.get(timeout=PATIENCE))
            assert lines[-1] is not None, f"the engine died after {lines}"
        return lines

    def sync(self, *lines):
        """All that the engine says up to `readyok`."""
        self.send(*lines, "isready")
        return self.until("readyok")[:-1]

    def go(self, *lines):
        self.send(*lines)
        return self.until("bestmove")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()


def write(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def whole(positions):
    return np.concatenate(list(positions.chunks()))
