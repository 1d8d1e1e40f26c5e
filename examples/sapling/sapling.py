"""Sapling, a very small UCI engine with a linear evaluation. It needs python-chess.

python3 sapling.py                 speak UCI
python3 sapling.py features FILE   print the terms of an EPD file's positions, for plywood-lab texel --features
"""

import json
import random
import sys
from collections import Counter
from pathlib import Path

import chess

WEIGHTS = json.loads(Path(__file__).with_name("weights.json").read_bytes())
MATE = 30_000
CAPTURE_PLIES = 4


def features(board: chess.Board) -> Counter[str]:
    """White's counts less Black's."""
    counts = Counter[str]()
    for square, man in board.piece_map().items():
        sign, kind = 1 if man.color else -1, man.piece_type
        counts[f"material[{kind}]"] += sign
        if kind == chess.PAWN:
            counts[f"pawn_rank[{chess.square_rank(square if man.color else chess.square_mirror(square))}]"] += sign
    return counts


def evaluate(board: chess.Board) -> int:
    """For the side to move. A fit gives each weight as a list, which has one value where there is no phase."""
    score = sum(count * WEIGHTS[name][0] for name, count in features(board).items() if name in WEIGHTS)
    return round(score if board.turn else -score)


def quiescence(board: chess.Board, alpha: int, beta: int, plies: int) -> int:
    if board.is_checkmate():
        return -MATE
    best = evaluate(board)
    captures = board.generate_legal_captures() if plies and best < beta else ()
    for move in sorted(captures, key=lambda move: -(board.piece_type_at(move.to_square) or chess.PAWN)):
        board.push(move)
        best = max(best, -quiescence(board, -beta, -max(alpha, best), plies - 1))
        board.pop()
        if best >= beta:
            break
    return best


def think(board: chess.Board) -> tuple[chess.Move, int]:
    """One ply, and then the captures. It is so quick that it need not heed a limit."""
    moves, best = list(board.legal_moves), -MATE - 1
    random.Random(board.fen()).shuffle(moves)
    choice = moves[0]
    for move in moves:
        board.push(move)
        is_draw = board.is_repetition(2) or board.is_stalemate()
        score = 0 if is_draw else -quiescence(board, -MATE, -best, CAPTURE_PLIES)
        board.pop()
        if score > best:
            choice, best = move, score
    return choice, best


def read_position(words: list[str]) -> chess.Board:
    end = words.index("moves") if "moves" in words else len(words)
    board = chess.Board() if words[0] == "startpos" else chess.Board(" ".join(words[1:end]))
    for move in words[end + 1 :]:
        board.push_uci(move)
    return board


def speak_uci() -> None:
    board = chess.Board()
    for command, *words in filter(None, map(str.split, sys.stdin)):
        if command == "uci":
            print("id name Sapling\nuciok", flush=True)
        elif command == "isready":
            print("readyok", flush=True)
        elif command == "position":
            board = read_position(words)
        elif command == "go":
            move, score = think(board)
            print(f"info depth 1 score cp {score} pv {move}\nbestmove {move}", flush=True)
        elif command == "quit":
            return


def print_features(path: Path) -> None:
    for line in path.read_text(encoding="ascii").splitlines():
        if not line.startswith("#"):
            board, labels = chess.Board.from_epd(line)
            counts = (f"{name}={count}" for name, count in features(board).items() if count)
            print(f"result={labels['c9']}", f"game={labels['id']}", *counts)


if __name__ == "__main__":
    if sys.argv[1:2] == ["features"]:
        print_features(Path(sys.argv[2]))
    else:
        speak_uci()
