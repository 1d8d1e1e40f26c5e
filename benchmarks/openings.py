"""How often the review's openings agree with Lichess's list: `python -m benchmarks.openings GAMES NAMES.tsv [COUNT]`.

GAMES are read as `plywood-lab people` reads them. NAMES.tsv has the columns `eco`, `name` and `pgn` of
lichess-org/chess-openings, where a game takes the name of its last listed position.

A name is foreign to a game if the list gives it to none of the game's positions. That is how a main line would get the
name of a freak.
"""

import csv
import io
import sys
from collections import Counter
from pathlib import Path

import chess
import chess.pgn

from coach.review.judging.openings import opening_of
from tuning.people.games import read_games

OPENING_PLIES = 40
SHOWN_DIFFERENCES = 10
Listed = dict[str, tuple[str, str]]  # Code and name, by EPD.


def parsed(moves: str) -> chess.pgn.Game:
    return chess.pgn.read_game(io.StringIO(moves)) or chess.pgn.Game()


def read_list(path: Path) -> Listed:
    rows = csv.DictReader(path.read_text(encoding="utf-8").splitlines(), delimiter="\t")
    return {parsed(row["pgn"]).end().board().epd(): (row["eco"], row["name"]) for row in rows}


def names_on_the_way(game: chess.pgn.Game, listed: Listed) -> list[tuple[str, str]]:
    board, found = game.board(), [("", "")]
    for move in game.mainline_moves():
        board.push(move)
        if board.epd() in listed:
            found.append(listed[board.epd()])
    return found


def main(games_file: str, names_file: str, count: str = "3000") -> None:
    listed = read_list(Path(names_file))
    games = read_games([Path(games_file)], rated=False)[: int(count)]
    agreements, differences, foreign = Counter[str](), Counter[str](), Counter[str]()
    for rated in games:
        game = parsed(" ".join(rated.moves.split()[:OPENING_PLIES]))
        on_the_way = names_on_the_way(game, listed)
        code, name = on_the_way[-1]
        ours = opening_of(game)
        our_code, our_name = (ours.eco, ours.name) if ours else ("", "")
        agreements["the code's letter and first digit"] += our_code[:2] == code[:2]
        agreements["the whole code"] += our_code == code
        agreements["the whole name"] += our_name == name
        if our_code[:2] != code[:2]:
            differences[f"{our_code} {our_name}, for {code} {name}"] += 1
        if our_name not in [earlier for _, earlier in on_the_way]:
            foreign[f"{our_name}, for {name}"] += 1
    print(f"Agreement in {len(games):,} games:")
    for what, agreed in agreements.items():
        print(f"{agreed / len(games):8.1%}  {what}")
    print("The commonest differences in the letter or first digit:")
    for difference, times in differences.most_common(SHOWN_DIFFERENCES):
        print(f"{times:8}  {difference}")
    print(f"Games with a foreign name: {foreign.total()}")
    for difference, times in foreign.most_common(SHOWN_DIFFERENCES):
        print(f"{times:8}  {difference}")


if __name__ == "__main__":
    main(*sys.argv[1:])
