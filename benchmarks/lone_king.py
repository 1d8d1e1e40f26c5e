"""How often each level mates a lone king: python -m benchmarks.lone_king [GAMES [LEVEL...]]

The positions are seeded, with the level to move and none of its pieces attacked. Plywood itself defends.
"""

import random
import sys

import chess

from benchmarks.endings import random_position
from chess_core.facts.outcome import outcome_of
from uci_engine import Engine, Limit

ENDINGS = ("KQvK", "KRvK", "KBBvK", "KBNvK")
LEVELS = (600, 1200, 1700, 2000, 2200, 2400)
NO_HURRY, DEFENCE = Limit(time=60), Limit(nodes=3000)


def won_position(rng: random.Random, ending: str) -> chess.Board:
    while True:
        board = random_position(rng, ending)
        is_attacked = any(board.is_attacked_by(chess.BLACK, square) for square in board.piece_map())
        if board.turn == chess.WHITE and not is_attacked and not board.is_insufficient_material():
            return board


def mates(level: Engine, defender: Engine, board: chess.Board) -> bool:
    level.new_game()
    defender.new_game()
    while not outcome_of(board):
        played = level.play(board, NO_HURRY) if board.turn == chess.WHITE else defender.play(board, DEFENCE)
        assert played.move
        board.push(played.move)
    return board.is_checkmate()


def main(games: int = 20, *levels: int) -> None:
    with Engine({"Hash": 1, "UCI_LimitStrength": True}) as level, Engine({"Hash": 1}) as defender:
        for elo in levels or LEVELS:
            level.set_option("UCI_Elo", elo)
            counts = []
            for ending in ENDINGS:
                rng = random.Random(ending)
                won = sum(mates(level, defender, won_position(rng, ending)) for _ in range(games))
                counts.append(f"{ending} {won}")
            print(f"{elo}, of {games} games: {', '.join(counts)}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
