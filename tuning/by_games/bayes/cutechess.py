"""Our referee behind the part of cutechess-cli's interface that chess-tuning-tools calls.

The tool says only which values to try, in the `engines.json` that it writes. All else is in the plan.
"""

import json
import os
import random
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from plywood_base.errors import InputError
from plywood_base.journal import append_durably
from tuning.by_games.forfeits import Forfeits
from tuning.match.engines.cute_chess import FILE_NAME, engine_called
from tuning.match.engines.limits import Clock, Limits
from tuning.match.engines.spec import PLYWOOD, EngineSpec
from tuning.match.game.adjudication import QUICK_DRAW, QUICK_RESIGN
from tuning.match.game.openings import load_openings
from tuning.match.game.referee import Rules, play_game
from tuning.match.tournament import Tournament
from tuning.runs.folder import read_json
from tuning.runs.workers import WorkerConfig
from uci_engine.search.parameters import by_todays_names

PLAN_FILE, OPENINGS_FILE, PGN_FILE = "plan.json", "openings.epd", "out.pgn"
FAILURE_FILE = "failure.txt"  # The tool swallows our output, so an error is left here.


def games_in(pgn: Path) -> int:
    return pgn.read_bytes().count(b"[Event ") if pgn.exists() else 0


def _opening_seed(seed: int, pgn: Path) -> int:
    """Differs for each match of a run, and repeats when the run is repeated."""
    return random.Random(f"{seed} {games_in(pgn)}").getrandbits(32)


def play() -> None:
    plan, registry, pgn = read_json(Path(PLAN_FILE)), Path(FILE_NAME).absolute(), Path(PGN_FILE).absolute()
    openings = load_openings(Path(OPENINGS_FILE), _opening_seed(plan["seed"], pgn))
    fields = plan["engine"]
    clock = fields["limits"].pop("clock")
    limits = Limits(clock and Clock(**clock), **fields["limits"])
    base = EngineSpec(**fields | {"arguments": tuple(fields["arguments"]), "limits": limits})
    first, second = (entry["name"] for entry in json.loads(registry.read_bytes()))
    tried = {name: str(round(float(value))) for name, value in engine_called(first, registry).options.items()}
    tried = by_todays_names(tried) if base.command == PLYWOOD else tried
    engines = [replace(base, name=first, options=base.options | tried), replace(base, name=second)]
    tournament = Tournament(engines, 2 * plan["rounds"], openings, Rules(draw=QUICK_DRAW, resign=QUICK_RESIGN))
    tally: Counter[float] = Counter()
    forfeits, games_before = Forfeits(pgn.parent), games_in(pgn)
    values = {engine.name: {name: engine.options[name] for name in tried} for engine in engines}
    os.chdir(plan["folder"])  # The engine's paths are as the user gave them.
    with WorkerConfig(plan["concurrency"]).open() as workers:
        for game in workers.run(play_game, tournament.pairings()):
            tally[game.white_points if game.white == first else 1 - game.white_points] += 1
            append_durably(pgn, game.exported)
            if game.forfeited_by:
                forfeits.add(game, values[game.forfeited_by])
                forfeits.check(games_before + tally.total())
            score = (tally[1] + tally[0.5] / 2) / tally.total()
            ending = f"{game.outcome.result} {{{game.outcome.termination}}}"
            print(f"Finished game {game.number + 1} ({game.white} vs {game.black}): {ending}")
            print(
                f"Score of {first} vs {second}: {tally[1]} - {tally[0]} - {tally[0.5]}  [{score:.3f}] {tally.total()}",
                flush=True,
            )


if __name__ == "__main__":
    failure = Path(FAILURE_FILE).absolute()
    try:
        play()
    except (InputError, OSError) as error:
        failure.write_text(str(error), encoding="utf-8")
        sys.exit(1)
