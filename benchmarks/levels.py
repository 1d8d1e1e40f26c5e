"""Whether each UCI_Elo level keeps its strength: python -m benchmarks.levels [GAMES [LEVEL...]]

It plays the same level of the build that the scale was calibrated on. The top level, which that lacks, plays its top.
"""

import sys
from dataclasses import replace

from tuning.match.engines.limits import Limits
from tuning.match.engines.revisions import plywood_at
from tuning.match.engines.spec import PLYWOOD, EngineSpec
from tuning.match.game.adjudication import QUICK_DRAW, QUICK_RESIGN
from tuning.match.game.openings import load_openings
from tuning.match.game.referee import Rules, play_game
from tuning.match.scores.standings import Standings
from tuning.match.tournament import Tournament
from tuning.runs.workers import WorkerConfig
from uci_engine.thinking.strength import LEVELS

CALIBRATED, CALIBRATED_TOP = "d6eeb76", 3600
TOP_NODES = LEVELS[-1][1]  # Each engine's top level is full strength, so it needs a limit from outside.


def at_level(engine: EngineSpec, name: str, elo: int) -> EngineSpec:
    options = {"UCI_LimitStrength": "true", "UCI_Elo": str(elo), "Hash": "8"}
    return replace(engine, name=f"{name} at {elo}", options=options, limits=Limits(nodes=TOP_NODES))


if __name__ == "__main__":
    games, *levels = map(int, sys.argv[1:] or ["60"])
    rules = Rules(draw=QUICK_DRAW, resign=QUICK_RESIGN)
    with WorkerConfig().open() as workers:
        for elo in levels or [elo for elo, *_ in LEVELS]:
            engines = [
                at_level(EngineSpec(PLYWOOD), "Plywood", elo),
                at_level(plywood_at(CALIBRATED), "Calibrated", min(elo, CALIBRATED_TOP)),
            ]
            standings = Standings([engine.name for engine in engines], None)
            for game in workers.run(play_game, Tournament(engines, games, load_openings(None, 1), rules).pairings()):
                standings.add(game)
            print(standings.headline(), flush=True)
