"""Sapling, a beginner's engine: alpha-beta, with tapered material and piece-square tables.

python3 sapling.py            speaks UCI
python3 sapling.py features   reads one FEN a line, and prints the counts of its evaluation's terms
"""

import math
import random
import sys
import time
from contextlib import suppress
from itertools import pairwise
from operator import getitem

from rules import EMPTY, WHITE_PIECES, Mailbox, Move, read_fen
from weights import MATERIAL_EG, MATERIAL_MG, PSQT_EG, PSQT_MG

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -"
KINDS = {piece: kind for kind, white in enumerate(WHITE_PIECES) for piece in (white, white.lower())}
KING = KINDS["K"]
PHASE_POINTS = {"N": 1, "B": 1, "R": 2, "Q": 4, "n": 1, "b": 1, "r": 2, "q": 4}
FULL_PHASE = 24
OTHER_SIDE = 0b111000  # Flips a square's rank.
MATE, DEEPEST, MOVES_TO_GO = 30_000, 32, 30


def describe(piece: str, square: int) -> tuple[int, int, int]:
    """The piece's sign, its kind, and its square as its own side sees the board."""
    return (1, KINDS[piece], square) if piece.isupper() else (-1, KINDS[piece], square ^ OTHER_SIDE)


def values_by_square(material: list[int], psqt: list[list[int]]) -> list[dict[str, int]]:
    """For each square, what each piece is worth there to White."""
    values = [{EMPTY: 0} for _ in range(64)]
    for square in range(64):
        for piece in KINDS:
            sign, kind, own_square = describe(piece, square)
            values[square][piece] = sign * (psqt[kind][own_square] + (0 if kind == KING else material[kind]))
    return values


MIDDLEGAME = values_by_square(MATERIAL_MG, PSQT_MG)
ENDGAME = values_by_square(MATERIAL_EG, PSQT_EG)


def phase(board: Mailbox) -> float:
    """It falls from 1 to 0 as pieces are exchanged."""
    points = sum([each * board.squares.count(piece) for piece, each in PHASE_POINTS.items()])
    return min(points / FULL_PHASE, 1)


def evaluate(board: Mailbox) -> int:
    """For the side to move."""
    middlegame: int = sum(map(getitem, MIDDLEGAME, board.squares))
    endgame: int = sum(map(getitem, ENDGAME, board.squares))
    score = round(endgame + (middlegame - endgame) * phase(board))
    return score if board.white_to_move else -score


def features(board: Mailbox) -> str:
    """How often `evaluate` uses each weight. A name may come twice, and the lab then adds its counts up."""
    words = [f"phase={phase(board):.4f}"]
    for square, piece in enumerate(board.squares):
        if piece != EMPTY:
            sign, kind, own_square = describe(piece, square)
            words.append(f"psqt[{kind}][{own_square}]={sign}")
            if kind != KING:
                words.append(f"material[{kind}]={sign}")
    return " ".join(words)


def urgency(board: Mailbox, capture: Move) -> tuple[int, int]:
    """The most valuable victim comes first, by the least valuable attacker."""
    source, target, _ = capture
    return KINDS.get(board.squares[target], 0), -KINDS[board.squares[source]]


class SaplingSearch:
    def __init__(self, game: list[Mailbox], most_nodes: float, seconds: float) -> None:
        self.root, self.seen = game[-1], set(game)
        self.nodes, self.most_nodes = 0, most_nodes
        self.deadline = time.monotonic() + seconds
        self.may_stop = False

    def score(self, board: Mailbox, depth: int, ply: int, alpha: int, beta: int) -> int:
        """Below depth 1 this is a quiescence search: only captures are tried, and a side may stand pat."""
        self.nodes += 1
        if self.may_stop and (self.nodes > self.most_nodes or time.monotonic() > self.deadline):
            raise TimeoutError
        if board in self.seen:
            return 0
        best = -MATE if depth > 0 else evaluate(board)
        if best >= beta:
            return best
        captures, quiet = board.moves()
        captures.sort(key=lambda capture: urgency(board, capture), reverse=True)
        for move in captures + quiet if depth > 0 else captures:
            if after := board.after(move):
                best = max(best, -self.score(after, depth - 1, ply + 1, -beta, -max(alpha, best)))
                if best >= beta:
                    break
        if best == -MATE:  # No move is legal.
            return ply - MATE if board.is_in_check(board.white_to_move) else 0
        return best

    def best_move(self, most_depth: int) -> str:
        """One ply deeper each time, until a limit is reached. The best move so far is tried first."""
        boards = self.root.legal_moves()
        moves = list(boards)
        if not moves:
            return "0000"
        random.Random(self.root.squares).shuffle(moves)  # Or it would always play the first of many equal moves.
        report = ""
        with suppress(TimeoutError):
            for depth in range(1, most_depth + 1):
                best = -MATE
                for move in moves.copy():
                    score = -self.score(boards[move], depth - 1, 1, -MATE, -best)
                    if score > best:
                        best = score
                        moves.remove(move)
                        moves.insert(0, move)
                        report = f"depth {depth} score cp {score}"
                self.may_stop = True
        print(f"info {report} nodes {self.nodes} pv {moves[0]}")
        return moves[0]


def read_game(words: list[str]) -> list[Mailbox]:
    end = words.index("moves") if "moves" in words else len(words)
    game = [read_fen(START if words[0] == "startpos" else " ".join(words[1:end]))]
    for move in words[end + 1 :]:
        game.append(game[-1].after_uci(move))
    return game


def go(words: list[str], game: list[Mailbox]) -> str:
    limits = {name: int(value) for name, value in pairwise(words) if value.isdecimal()}
    clock = limits.get("wtime" if game[-1].white_to_move else "btime", math.inf)
    milliseconds = limits.get("movetime", clock / MOVES_TO_GO)
    search = SaplingSearch(game, limits.get("nodes", math.inf), milliseconds / 1000)
    return search.best_move(limits.get("depth", DEEPEST))


def speak_uci() -> None:
    game = [read_fen(START)]
    for command, *words in filter(None, map(str.split, sys.stdin)):
        if command == "uci":
            print("id name Sapling\nuciok", flush=True)
        elif command == "isready":
            print("readyok", flush=True)
        elif command == "position":
            game = read_game(words)
        elif command == "go":
            print(f"bestmove {go(words, game)}", flush=True)
        elif command == "quit":
            return


if __name__ == "__main__":
    if sys.argv[1:] == ["features"]:
        for fen in sys.stdin:
            print(features(read_fen(fen)))
    else:
        speak_uci()
