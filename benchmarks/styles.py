"""How each style plays, beside the default weights in the same games: python -m benchmarks.styles [GAMES [STYLE...]]

A sacrifice is a position, four plies after a side's own move, where it is down by two points more than before that
move, with no exchange under way, though its score at the move was at least level. A run of them counts once.
"""

import statistics
import sys
from collections import defaultdict
from itertools import pairwise

import chess

from chess_core.facts.lines import PlayedLine
from eval.weights.sources import STYLES
from tuning.match.engines.limits import Limits
from tuning.match.engines.spec import PLYWOOD, EngineSpec
from tuning.match.game.adjudication import QUICK_DRAW, QUICK_RESIGN
from tuning.match.game.openings import load_openings
from tuning.match.game.record import GameRecord
from tuning.match.game.referee import Rules, play_game
from tuning.match.scores.standings import Standings
from tuning.match.scores.wording import headline
from tuning.match.tournament import Tournament
from tuning.runs.workers import WorkerConfig

NODES, SACRIFICE_POINTS, SACRIFICE_PLIES, Z_95 = 5000, 2, 4, 1.96


def sacrifices(game: GameRecord, line: PlayedLine, plies: range) -> int:
    def has_given(ply: int) -> bool:
        played, later = game.plies[ply], ply + SACRIFICE_PLIES
        score = played.mate or played.centipawns
        if score is None or score < 0 or later >= len(line.moves) or not line.is_quiet_at(later):
            return False
        side = line.boards[ply].turn
        return line.gain_at(ply, side) - line.gain_at(later, side) >= SACRIFICE_POINTS

    return sum(now and not before for before, now in pairwise([False, *map(has_given, plies)]))


def measures(game: GameRecord, style: str) -> dict[str, float]:
    """Those of a side are the style's less its opponent's."""
    line = PlayedLine(chess.Board(game.fen), list(map(chess.Move.from_uci, game.moves.split())))
    first = int(line.boards[0].turn != (game.white == style))
    own, other = (range(start, len(line.moves), 2) for start in (first, 1 - first))
    checks = [sum(line.boards[ply + 1].is_check() for ply in plies) for plies in (own, other)]
    return {
        "more sacrifices in 100 games": 100 * (sacrifices(game, line, own) - sacrifices(game, line, other)),
        "more checks in 100 games": 100 * (checks[0] - checks[1]),
        "moves a game": len(line.moves) / 2,
        "per cent drawn": 100 * (game.white_points == 1 / 2),
    }


def player(name: str, weights: str) -> EngineSpec:
    return EngineSpec(PLYWOOD, name=name, options={"EvalFile": weights, "Hash": "8"}, limits=Limits(nodes=NODES))


if __name__ == "__main__":
    count, *chosen = sys.argv[1:] or ["400"]
    rules = Rules(draw=QUICK_DRAW, resign=QUICK_RESIGN)
    with WorkerConfig().open() as workers:
        for style in chosen or (*STYLES, "default"):
            tournament = Tournament(
                [player(style, style), player("plain", "default")], int(count), load_openings(None, 1), rules
            )
            standings, found = Standings([style, "plain"], None), defaultdict(list)
            for game in workers.run(play_game, tournament.pairings()):
                standings.add(game)
                for name, value in measures(game, style).items():
                    found[name].append(value)
            print(headline(standings))
            for name, values in found.items():
                margin = Z_95 * statistics.stdev(values) / len(values) ** 0.5
                print(f"  {statistics.mean(values):.1f} ±{margin:.1f} {name}", flush=True)
