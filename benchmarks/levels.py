"""Whether the UCI_Elo levels stay in order: python -m benchmarks.levels [GAMES [LEVEL...]]

Each plays the level 300 below it. Levels that use the move model start from the usual position and play to the end.
"""

import sys
from pathlib import Path

from tuning.match.engines.limits import Limits
from tuning.match.engines.spec import PLYWOOD, EngineSpec
from tuning.match.game.adjudication import QUICK_DRAW, QUICK_RESIGN
from tuning.match.game.openings import START_POSITION, load_openings
from tuning.match.game.referee import Rules, play_game
from tuning.match.scores.standings import Standings
from tuning.match.scores.wording import headline
from tuning.match.tournament import Tournament
from tuning.runs.workers import WorkerConfig
from uci_engine.people.player import FADE
from uci_engine.thinking.strength import LEVELS

STEP = 300
TOP_NODES = LEVELS[-1][1]  # The top level is full strength, so it needs a limit from outside.


def at_level(elo: int) -> EngineSpec:
    options = {"UCI_LimitStrength": "true", "UCI_Elo": str(elo), "Hash": "8"}
    return EngineSpec(PLYWOOD, name=str(elo), options=options, limits=Limits(nodes=TOP_NODES))


def match_of(elo: int, games: int) -> Tournament:
    engines = [at_level(elo), at_level(elo - STEP)]
    if elo - STEP < FADE[1]:
        return Tournament(engines, games, load_openings(Path(START_POSITION), None), Rules())
    return Tournament(engines, games, load_openings(None, 1), Rules(draw=QUICK_DRAW, resign=QUICK_RESIGN))


if __name__ == "__main__":
    games, *levels = map(int, sys.argv[1:] or ["100"])
    with WorkerConfig().open() as workers:
        for elo in levels or [elo for elo, *_ in LEVELS[1:]]:
            standings = Standings([str(elo), str(elo - STEP)], None)
            for game in workers.run(play_game, match_of(elo, games).pairings()):
                standings.add(game)
            print(headline(standings), flush=True)
