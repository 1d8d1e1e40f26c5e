"""How each UCI_Elo level scores against the one 300 below it: python benchmarks/levels.py [GAMES]"""

import itertools
import sys

from tuning.match.engines.limits import Limits
from tuning.match.engines.spec import PLYWOOD, EngineSpec
from tuning.match.game.adjudication import QUICK_DRAW, QUICK_RESIGN
from tuning.match.game.openings import load_openings
from tuning.match.game.referee import Rules, play_game
from tuning.match.scores.standings import Standings
from tuning.match.tournament import Tournament
from tuning.runs.workers import Site
from uci_engine.thinking.strength import LEVELS

TOP_NODES = LEVELS[-1][1]  # The top level is full strength, so it needs a limit from outside.


def level(elo: int) -> EngineSpec:
    options = {"UCI_LimitStrength": "true", "UCI_Elo": str(elo), "Hash": "8"}
    return EngineSpec(PLYWOOD, name=str(elo), options=options, limits=Limits(nodes=TOP_NODES))


if __name__ == "__main__":
    games, rules = int(sys.argv[1]) if sys.argv[1:] else 60, Rules(draw=QUICK_DRAW, resign=QUICK_RESIGN)
    with Site().open() as workers:
        for (weaker, *_), (stronger, *_) in itertools.pairwise(LEVELS):
            match = Tournament([level(stronger), level(weaker)], games, load_openings(None, 1), rules)
            standings = Standings([str(stronger), str(weaker)], None)
            for game in workers.run(play_game, match.pairings()):
                standings.add(game)
            print(standings.headline(), flush=True)
