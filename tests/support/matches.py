"""For tests that play matches."""

import json
import shlex
import sys

from helpers import ROOT

MOCK_ENGINE = ROOT / "tests/support/mock_engine.py"
QUICK = ["--nodes", "1", "--draw", "1,8,0", "--concurrency", "2"]


def mock(fault="none", extra="", script=MOCK_ENGINE):
    return f"cmd={shlex.quote(sys.executable)} arg={shlex.quote(str(script))} arg={fault} {extra}"


def logged(path, extra=""):
    return mock(extra=f"{shlex.quote(f'arg=log:{path}')} {extra}")


def results(folder):
    return json.loads((folder / "results.json").read_bytes())


def games_played(folder):
    return (folder / "games.jsonl").read_bytes().count(b"\n") if (folder / "games.jsonl").exists() else 0
