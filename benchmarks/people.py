"""How like people the levels play: python -m benchmarks.people GAMES FOLDER [POSITIONS]

GAMES is what `plywood-lab people` read, and only its held-out games are used. In each band of ratings, positions
from move 6 on are put to the level of the mover's rating. Its figures are expectations over its chances, so no luck
enters. Stockfish scores each likely move at depth 9, and FOLDER keeps those scores.
"""

import random
import shutil
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import chess
import chess.engine
import numpy as np

from chess_core.bridge import decode_move
from eval.weights.sources import load_weights
from plywood_base.journal import Journal
from plywood_base.listings import Listing
from tuning.data.making.player import quick_searcher
from tuning.people.examples import sampled_positions
from tuning.people.games import RatedGame, read_games
from uci_engine import Engine, Limit
from uci_engine.people.model import Floats, shipped_model
from uci_engine.people.player import losses_of, playing_chances
from uci_engine.people.scoring import ScoredMoves
from uci_engine.thinking.build import PEOPLE_BUILD

BANDS = [range(low, low + 200) for low in range(1200, 2200, 200)]
FIRST_PLY, POSITIONS_PER_GAME = 10, 6
DEPTH, LARGEST_SCORE, BLUNDER = 9, 1000, 200
LEAST_CHANCE = 0.004  # By the model. A rarer move's loss is that of our own short search.
HABITS_RATING, HABITS_GAMES, CASTLING_PLIES = 1500, 200, 40
MAIN_OPENINGS = ("e4", "d4", "c4", "Nf3")


class Case(NamedTuple):
    board: chess.Board
    scored: ScoredMoves
    losses: Floats  # For each choice, in centipawns.


def _losses(stockfish: chess.engine.SimpleEngine, board: chess.Board, scored: ScoredMoves) -> list[float | None]:
    moves = [decode_move(code, False) for code in scored.choices["move"].tolist()]
    is_wanted = shipped_model().chances(scored.situation, scored.choices) >= LEAST_CHANCE
    is_wanted[scored.situation["played"]] = is_wanted[scored.choices["deep"].argmax()] = True
    wanted = [move for move, chosen in zip(moves, is_wanted, strict=True) if chosen]
    lines = stockfish.analyse(board, Limit(depth=DEPTH), multipv=len(wanted), root_moves=wanted)
    scores = {line["pv"][0]: line["score"].relative.score(mate_score=100 * LARGEST_SCORE) for line in lines}
    capped = {move: min(max(score, -LARGEST_SCORE), LARGEST_SCORE) for move, score in scores.items()}
    return [max(capped.values()) - capped[move] if move in capped else None for move in moves]


def cases_of(games: list[RatedGame], band: range, journal: Journal) -> Iterator[Case]:
    searcher = quick_searcher(load_weights("default"))
    known = {record["fen"]: record["losses"] for record in journal.replay()}
    with chess.engine.SimpleEngine.popen_uci(shutil.which("stockfish") or "/usr/games/stockfish") as stockfish:
        for game in (game for game in games if all(rating in band for rating in game.ratings)):
            for board, scored in sampled_positions(
                searcher, game, random.Random(game.moves), POSITIONS_PER_GAME, FIRST_PLY
            ):
                if board.fen() not in known:
                    known[board.fen()] = _losses(stockfish, board, scored)
                    journal.append({"fen": board.fen(), "losses": known[board.fen()]})
                losses = np.array(known[board.fen()], float)
                yield Case(board.copy(), scored, np.where(np.isnan(losses), losses_of(scored), losses))


def figures_of(case: Case) -> list[float]:
    """The chance of the person's move; then the loss and the chance of a blunder, for the level and the person."""
    played, losses = case.scored.situation["played"][0], case.losses
    chances = playing_chances(shipped_model(), case.board, case.scored, case.scored.situation["rating"][0])
    blunders = losses >= BLUNDER
    return [chances[played], float(chances @ losses), losses[played], float(chances @ blunders), blunders[played]]


def row_of(name: str, cases: list[Case]) -> list[str]:
    same, loss, their_loss, blunders, their_blunders = np.mean(list(map(figures_of, cases)), axis=0)
    losses = f"{loss:.0f} / {their_loss:.0f} = {loss / their_loss:.2f}"
    shares = f"{blunders:.1%} / {their_blunders:.1%} = {blunders / their_blunders:.2f}"
    return [name, f"{len(cases):,}", f"{same:.1%}", losses, shares]


def _own_game(engine: Engine) -> list[str]:
    board, moves = chess.Board(), []
    while board.ply() < CASTLING_PLIES and (move := engine.play(board, Limit(time=1)).move):
        moves.append(board.san_and_push(move))
    return moves


def _habits(name: str, games: list[list[str]]) -> list[str]:
    sides = [moves[first:CASTLING_PLIES:2] for moves in games if len(moves) >= CASTLING_PLIES for first in (0, 1)]
    castled = np.mean([any(move.startswith("O-O") for move in side) for side in sides])
    return [name, f"{len(games):,}", f"{np.mean([moves[0] in MAIN_OPENINGS for moves in games]):.0%}", f"{castled:.0%}"]


def main(source: str, folder: str, positions: str = "800") -> None:
    Path(folder).mkdir(parents=True, exist_ok=True)
    games = [game for game in read_games([Path(source)], rated=True) if game.is_held_out]
    with Engine({"UCI_LimitStrength": True, "UCI_Elo": HABITS_RATING}) as engine:
        PEOPLE_BUILD.load()
        journal = Journal(Path(folder, "scores.jsonl"))
        cases = {band: list(islice(cases_of(games, band, journal), int(positions))) for band in BANDS}
        rows = [row_of(f"{band[0]} to {band[-1]}", found) for band, found in cases.items()]
        rows.append(row_of("all", [case for found in cases.values() for case in found]))
        header = ["rating", "positions", "same move", "mean loss", "blunders"]
        print(*Listing("The level / the people", header, rows).lines(), sep="\n", flush=True)
        own = [_own_game(engine) for _ in range(HABITS_GAMES)]
    theirs = [game.moves.split() for game in games if all(abs(one - HABITS_RATING) <= 100 for one in game.ratings)]
    header = ["", "games", f"opens {', '.join(MAIN_OPENINGS)}", "has castled by move 20"]
    print(*Listing(f"At {HABITS_RATING}", header, [_habits("level", own), _habits("people", theirs)]).lines(), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
