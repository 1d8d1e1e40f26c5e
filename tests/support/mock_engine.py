"""A quick UCI engine that plays at random, and misbehaves in the way that its argument names. A second names a log."""

import os
import random
import subprocess
import sys
import time

import chess

OPTIONS = """id name Mock
option name Skill type spin default 1 min 0 max 9
option name Ponder type check default false
option name MultiPV type spin default 1 min 1 max 9
option name Notes type string default
option name Workers type spin default -1 min 0 max 64
option name Table max size type spin default 8 min 1 max 64
option name Nonsense type
option name Book File type String default
option name UCI_Chess960 type check default false"""


def choose(board):
    choices = [move for move in board.legal_moves if not board.is_castling(move)] or list(board.legal_moves)
    return random.Random(board.fen() + fault).choice(choices).uci() if choices else "0000"


fault = sys.argv[1] if len(sys.argv) > 1 else "none"
board, moves, skill, notes = chess.Board(), 0, 1, None
for line in sys.stdin:
    words = line.split()
    if len(sys.argv) > 2:
        with open(sys.argv[2].removeprefix("log:"), "a") as file:  # noqa: PTH123
            file.write(line)
    if words == ["quit"]:
        break
    if words[:3] == ["setoption", "name", "Skill"]:
        skill = int(words[-1])
    elif words[:3] == ["setoption", "name", "Notes"]:
        notes = words[-1]
    elif words == ["uci"]:
        print(f"{OPTIONS}\nuciok".replace("Mock", os.environ.get("MOCK_NAME", "Mock")), flush=True)
    elif words == ["isready"]:
        print("readyok", flush=True)
    elif words[0] == "position":
        board = chess.Board(chess.STARTING_FEN if words[1] == "startpos" else " ".join(words[2:8]), chess960=True)
        for word in words[words.index("moves") + 1 :] if "moves" in words else []:
            squares = (chess.parse_square(word[at : at + 2]) for at in (0, 2))
            board.push(board.find_move(*squares, chess.Move.from_uci(word).promotion))
    elif words[0] in ("go", "ponderhit", "stop") and "ponder" not in words:
        moves += 1
        if fault == "fragile" and skill > 5:
            sys.exit("too skilful")
        if fault == "mortal" and moves == 300:
            sys.exit("worn out")
        if fault == "learner":
            with open(notes, "a") as file:  # noqa: PTH123
                file.write(line)
        if fault == "parent":
            print(subprocess.Popen(["sleep", "100"]).pid, file=sys.stderr, flush=True)
            sys.exit(1)
        move = choose(board)
        board.push_uci(move)
        if moves % 3 == 0 or fault == "asleep":
            if fault == "crash":
                sys.exit("out of cheese")
            time.sleep({"hang": 1000, "asleep": 1000, "slow": 0.6}.get(fault, 0))
            while fault == "flood":
                sys.stdout.write("x" * 65536)
            move = {"illegal": "a1a1q", "null": "0000"}.get(fault, move)
        line = f"{move} {move}" if fault == "dreamer" else move
        print(f"info depth 3 score cp 0 pv {line}\ninfo depth 4 score cp -900 upperbound")
        print(f"bestmove {move} ponder {choose(board)}", flush=True)
