"""Starts chess-tuning-tools: `launcher.py SEED REFEREE ARGUMENTS`. It runs in the tool's environment."""

import json
import os
import subprocess
import sys
import threading
from typing import Any

import numpy as np

TIE = 1e-9  # Scores this close differ by rounding alone.


def _end_with_parent() -> None:
    """The tool has no iteration limit, and must not outlive the process that holds our input."""
    os.read(0, 1)
    os._exit(1)


def _explore_while_scores_tie(optimizer_class: Any) -> None:
    """The model divides by the spread of the scores, so it has to wait for one."""
    tell = optimizer_class.tell

    def tell_without_fitting_ties(self: Any, x: Any, y: Any, **keywords: Any) -> Any:
        if np.ptp(np.append(self.yi, y)) < TIE:
            self._n_initial_points = max(self._n_initial_points, np.size(y) + 1)
        return tell(self, x, y, **keywords)

    optimizer_class.tell = tell_without_fitting_ties


def _play_through(referee: list[str]) -> None:
    """The tool starts `cutechess-cli` by that name, whatever may be on the PATH."""
    start = subprocess.Popen.__init__

    def start_ours_instead(self: Any, args: Any, *others: Any, **keywords: Any) -> None:
        if isinstance(args, list) and args[0] == "cutechess-cli":
            args, keywords["stdin"] = referee, subprocess.DEVNULL
        start(self, args, *others, **keywords)

    subprocess.Popen.__init__ = start_ours_instead  # type: ignore[method-assign]


def main(seed: str, referee: str, *arguments: str) -> None:
    from bask import Optimizer
    from tune.cli import cli

    # Only now: on Windows, importing NumPy can hang while a read is pending.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _play_through(json.loads(referee))
    np.random.seed(np.random.SeedSequence(int(seed)).generate_state(1))  # The tool's own seed misses this generator.
    _explore_while_scores_tie(Optimizer)
    cli(arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
