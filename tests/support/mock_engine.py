"""A quick UCI engine that plays at random, and misbehaves in the way that its argument names."""

import os
import random
import sys
import time

import chess

fault = sys.argv[1] if len(sys.argv) > 1 else "none"
board, moves = chess.Board(), 0
for line in sys.stdin:
    words = line.split()
    if log := os.environ.get("MOCK_LOG"):
        with open(f"{log}.{fault}", "a") as file:  # noqa: PTH123
            file.write(line)
    if words == ["uci"]:
        print("id name Mock\noption name Skill type spin default 1 min 0 max 9")
        print("option name UCI_Chess960 type check default false\nuciok", flush=True)
    elif words == ["isready"]:
        print("readyok", flush=True)
    elif words[0] == "position":
        board = chess.Board(chess.STARTING_FEN if words[1] == "startpos" else " ".join(words[2:8]), chess960=True)
        for word in words[words.index("moves") + 1 :] if "moves" in words else []:
            board.push(
                board.find_move(
                    *(chess.parse_square(word[at : at + 2]) for at in (0, 2)), chess.Move.from_uci(word).promotion
                )
            )
    elif words[0] == "go":
        moves += 1
        choices = [move for move in board.legal_moves if not board.is_castling(move)] or list(board.legal_moves)
        move = random.Random(board.fen() + fault).choice(choices).uci()
        if moves % 3 == 0:
            if fault == "crash":
                sys.exit("out of cheese")
            time.sleep({"hang": 1000, "slow": 0.6}.get(fault, 0))
            while fault == "flood":
                sys.stdout.write("x" * 65536)
            move = {"illegal": "a1a1q", "null": "0000"}.get(fault, move)
        print(f"info depth 3 score cp 0 pv {move}\nbestmove {move}", flush=True)
