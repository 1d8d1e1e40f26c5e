"""For tests that play matches."""

import json
import shlex
import sys

from helpers import ROOT
from warm import WARM_PYTHON

MOCK_ENGINE = ROOT / "tests/support/mock_engine.py"
COLD = {"python": [sys.executable]}  # For a mock that must be the very process that the referee starts.
QUICK = ["--nodes", "1", "--draw", "1,8,0", "--concurrency", "2"]


def mock(fault="none", extra="", script=MOCK_ENGINE, python=WARM_PYTHON):
    program, *arguments = *python, script, fault
    return shlex.join([f"cmd={program}", *(f"arg={argument}" for argument in arguments)]) + f" {extra}"


def logged(path, extra="", python=WARM_PYTHON):
    return mock(extra=f"{shlex.quote(f'arg=log:{path}')} {extra}", python=python)


def results(folder):
    return json.loads((folder / "results.json").read_bytes())


def games_played(folder):
    return (folder / "games.jsonl").read_bytes().count(b"\n") if (folder / "games.jsonl").exists() else 0
