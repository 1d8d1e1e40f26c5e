"""How well game review agrees with Stockfish: python benchmarks/review.py FOLDER [GAMES] [SEED]

Seeded games between levels 1200 and 2400 are reviewed at 100,000 nodes. Stockfish judges every position at
200,000 nodes, and at 2 million where the two disagree. A claim of lost material holds if Stockfish, defending
against the reply that the review names, loses at least half as much or is mated. FOLDER keeps the games and
Stockfish's lines, so a second run costs only the review. Each failure is printed.
"""

import random
import shutil
import sys
from collections import Counter
from pathlib import Path

import chess
import chess.engine
import chess.pgn

from plywood_base.journal import Journal
from plywood_base.terminal import ProgressBar
from tuning.runs.workers import Site
from uci_engine import Engine, Limit
from uci_engine.analysis.concrete import LOSSES, Kind, Option
from uci_engine.analysis.exchanges import PlayedLine, material_gain
from uci_engine.analysis.review import FOLLOWED_PLIES, Fault, Reviewer
from uci_engine.analysis.verdicts import MATE, Verdict, mate_in, share_lost, verdict_on

OUR_NODES, QUICK_NODES, DEEP_NODES = 100_000, 200_000, 2_000_000
LEVELS, LONGEST_GAME, RESIGN_SCORE = range(1200, 2401, 100), 160, 1000
MATES = (Kind.ALLOWED_MATE, Kind.MISSED_MATE)
MEASURES = ("our blunders that are at least its mistakes", "its blunders that we mark", "claims that hold")
PRECISION, RECALL, CLAIMS = MEASURES


def play(seed: str, journal: Journal) -> chess.Board:
    board = chess.Board()
    for record in journal.replay():
        for move in record["game"]:
            board.push_uci(move)
        return board
    rng = random.Random(seed)
    players = [Engine({"UCI_LimitStrength": True, "UCI_Elo": rng.choice(LEVELS), "Hash": 8}) for _ in chess.COLORS]
    for player in players:
        player._random.seed(rng.random())
    while not board.is_game_over(claim_draw=True) and board.ply() < LONGEST_GAME:
        result = players[board.turn].play(board, Limit(nodes=OUR_NODES))
        if not result.move or -RESIGN_SCORE > result.lines[0].score.relative.score(mate_score=MATE) > -MATE / 2:
            break
        board.push(result.move)
    journal.append({"game": [move.uci() for move in board.move_stack]})
    return board


class Judge:
    def __init__(self, stockfish: chess.engine.SimpleEngine, journal: Journal) -> None:
        self._stockfish, self._journal = stockfish, journal
        self._known = {tuple(record["key"]): record for record in journal.replay() if "key" in record}

    def line(self, board: chess.Board, nodes: int) -> Option:
        key = (board.fen(), nodes)
        if key not in self._known:
            score, moves = 0, []
            if board.is_checkmate() or not board.is_game_over(claim_draw=False):
                with self._stockfish.analysis(board, Limit(nodes=nodes)) as analysis:
                    exact = [
                        info for info in analysis if "score" in info and not {"lowerbound", "upperbound"} & set(info)
                    ]
                score, moves = exact[-1]["score"].relative.score(mate_score=MATE), exact[-1].get("pv", [])
            self._known[key] = {"key": key, "score": score, "pv": [move.uci() for move in moves]}
            self._journal.append(self._known[key])
        moves = list(map(chess.Move.from_uci, self._known[key]["pv"][:FOLLOWED_PLIES]))
        return Option(PlayedLine(board.copy(), moves), self._known[key]["score"])

    def verdict(self, board: chess.Board, move: chess.Move, nodes: int) -> Verdict | None:
        best, after = self.line(board, nodes), PlayedLine(board, [move]).boards[-1]
        if move in best.line.moves[:1]:
            return None
        score = 0 if after.is_repetition() or after.is_fifty_moves() else -self.line(after, nodes).score
        return verdict_on(share_lost(best.score, score))

    def upholds(self, board: chess.Board, fault: Fault, nodes: int) -> bool:
        played = PlayedLine(board, list(map(chess.Move.from_uci, fault.played[:2])))
        if fault.kind in MATES:
            score = self.line(played.boards[fault.kind == Kind.ALLOWED_MATE], nodes).score
            return (mate_in(score) or MATE) <= fault.amount
        defence = self.line(played.boards[-1], nodes)
        gain = material_gain(PlayedLine(board, played.moves + defence.line.moves), not board.turn)
        return mate_in(-defence.score) is not None or bool(gain and 2 * gain.points >= fault.amount)

    def checks(self, board: chess.Board, move: chess.Move, fault: Fault | None) -> dict[str, bool]:
        def on_verdict(nodes: int) -> dict[str, bool]:
            theirs, found = self.verdict(board, move, nodes), {}
            if fault and fault.verdict == Verdict.BLUNDER:
                found[PRECISION] = theirs in (Verdict.BLUNDER, Verdict.MISTAKE)
            if theirs == Verdict.BLUNDER:
                found[RECALL] = fault is not None
            return found

        found = on_verdict(QUICK_NODES)
        found = found if all(found.values()) else on_verdict(DEEP_NODES)
        if fault and fault.kind in MATES + LOSSES:
            found[CLAIMS] = self.upholds(board, fault, QUICK_NODES) or self.upholds(board, fault, DEEP_NODES)
        return found


def measure(task: tuple[Path, str]) -> Counter[tuple[str, bool]]:
    journal, counts = Journal(task[0] / f"{task[1]}.jsonl"), Counter[tuple[str, bool]]()
    game, board = chess.pgn.Game.from_board(play(task[1], journal)), chess.Board()
    path = shutil.which("stockfish") or "/usr/games/stockfish"
    with Engine() as engine, chess.engine.SimpleEngine.popen_uci(path) as stockfish:
        judge, findings = Judge(stockfish, journal), Reviewer(engine, Limit(nodes=OUR_NODES)).review(game)
        for move, finding in zip(game.mainline_moves(), findings, strict=True):
            checks = judge.checks(board, move, finding.fault)
            counts.update(checks.items())
            for name in (name for name, holds in checks.items() if not holds):
                said = finding.fault and f"{finding.fault.verdict}: {finding.fault.why}"
                print(f"{name}: {board.fen()} {board.san(move)}, {said}", flush=True)
            board.push(move)
    return counts


def main(folder: str, games: str = "100", seed: str = "1") -> None:
    Path(folder).mkdir(parents=True, exist_ok=True)
    with Site().open() as workers:
        tasks = ((Path(folder), f"{seed}-{number}") for number in range(int(games)))
        counts = Counter[tuple[str, bool]]()
        with ProgressBar("Games", int(games)) as bar:
            for done, found in enumerate(workers.run(measure, tasks), 1):
                counts += found
                bar.update(done, "  ".join(f"{counts[name, True]}:{counts[name, False]}" for name in MEASURES))
    for name in MEASURES:
        total = counts[name, True] + counts[name, False]
        print(f"{name}: {counts[name, True]} of {total}, {counts[name, True] / max(total, 1):.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
