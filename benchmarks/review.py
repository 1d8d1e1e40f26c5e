"""How well game review agrees with Stockfish: python -m benchmarks.review GAMES FOLDER [COUNT] [SEED]

A seeded sample of people's games is reviewed at 100,000 nodes. Stockfish judges every position at
200,000 nodes, and at 2 million where the two disagree. A claim of material holds if Stockfish, going on from the
reply or the better move that the review names, sees at least half as much change hands, or a mate. Any other reason is
a fact about a line. It holds if at the line's end Stockfish still sees at least half an inaccuracy between the moves.
FOLDER keeps Stockfish's lines, so a second run costs only the review. Each failure is printed.
"""

import random
import shutil
import sys
from collections import Counter
from pathlib import Path

import chess
import chess.engine
import chess.pgn

from chess_core.facts.lines import PlayedLine, ScoredLine, material_gain
from coach.review.judging.findings import Fault, Finding
from coach.review.judging.review import Reviewer
from coach.review.judging.verdicts import LEAST_LOSS, Verdict, share_lost, verdict_on
from coach.review.lines.finder import FOLLOWED_PLIES
from coach.review.lines.scores import MATE, expected_points, moves_to_mate
from coach.review.output.wording import describe
from coach.review.reasons.facts import LOSSES, Kind, Mate
from plywood_base.journal import Journal
from plywood_base.terminal import ProgressBar
from tuning.people.games import RatedGame, read_games
from tuning.runs.workers import WorkerConfig
from uci_engine import Engine, Limit

OUR_NODES, QUICK_NODES, DEEP_NODES = 100_000, 200_000, 2_000_000
MEASURES = (
    "our blunders that are at least its mistakes",
    "its blunders that we mark",
    "our blunders and mistakes that get a reason",
    "those that get one of mate, draw or forced material",
    "claims that hold",
)
PRECISION, RECALL, REASONS, TACTICS, CLAIMS = MEASURES
UNFORCED = (Kind.SLOW_MATERIAL, Kind.EXCHANGE, Kind.KING, Kind.PASSED_PAWN, Kind.POSITIONAL)


class Judge:
    def __init__(self, stockfish: chess.engine.SimpleEngine, journal: Journal) -> None:
        self._stockfish, self._journal = stockfish, journal
        self._known = {tuple(record["key"]): record for record in journal.replay() if "key" in record}

    def line(self, board: chess.Board, nodes: int) -> ScoredLine:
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
        return ScoredLine(PlayedLine(board.copy(), moves), self._known[key]["score"])

    def verdict(self, board: chess.Board, move: chess.Move, nodes: int) -> Verdict | None:
        best, after = self.line(board, nodes), PlayedLine(board, [move]).boards[-1]
        if move in best.line.moves[:1]:
            return None
        score = 0 if after.is_repetition() or after.is_fifty_moves() else -self.line(after, nodes).score
        return verdict_on(share_lost(best.score, score))

    def _score_after(self, board: chess.Board, moves: list[chess.Move], nodes: int) -> int:
        """For the side to move on the board."""
        end = PlayedLine(board, moves).boards[-1]
        return self.line(end, nodes).score * (1 if end.turn == board.turn else -1)

    def _wins_material(self, start: PlayedLine, winner: chess.Color, amount: int, nodes: int) -> bool:
        defence = self.line(start.boards[-1], nodes)
        gain = material_gain(PlayedLine(start.boards[0], start.moves + defence.line.moves), winner)
        return moves_to_mate(-defence.score) is not None or bool(gain and 2 * gain.points >= amount)

    def upholds(self, board: chess.Board, best: list[chess.Move], fault: Fault, nodes: int) -> bool:
        played = PlayedLine(board, fault.played[:2])
        reason = fault.reason
        if isinstance(reason.fact, Mate):
            score = self.line(played.boards[fault.reason.kind == Kind.ALLOWED_MATE], nodes).score
            return (moves_to_mate(score) or MATE) <= reason.fact.moves
        if fault.reason.kind in (*LOSSES, Kind.TRAPPED_PIECE):
            return self._wins_material(played, not board.turn, reason.points, nodes)
        if fault.reason.kind == Kind.MISSED_GAIN:
            return self._wins_material(PlayedLine(board, best[:1]), board.turn, reason.points, nodes)
        lines = [reason.line if reason.line[:1] == line[:1] else line[:1] for line in (best, fault.played)]
        better, worse = (expected_points(self._score_after(board, line, nodes)) for line in lines)
        return better - worse >= LEAST_LOSS[Verdict.INACCURACY] / 2

    def checks(self, board: chess.Board, move: chess.Move, finding: Finding) -> dict[str, bool]:
        fault = finding.fault

        def on_verdict(nodes: int) -> dict[str, bool]:
            theirs, found = self.verdict(board, move, nodes), {}
            if fault and fault.verdict == Verdict.BLUNDER:
                found[PRECISION] = theirs in (Verdict.BLUNDER, Verdict.MISTAKE)
            if theirs == Verdict.BLUNDER:
                found[RECALL] = fault is not None
            return found

        found = on_verdict(QUICK_NODES)
        found = found if all(found.values()) else on_verdict(DEEP_NODES)
        if fault and fault.verdict in (Verdict.BLUNDER, Verdict.MISTAKE):
            found[REASONS] = fault.reason.kind != Kind.UNCLEAR
            found[TACTICS] = fault.reason.kind not in (Kind.UNCLEAR, *UNFORCED)
        if fault and fault.reason.kind != Kind.UNCLEAR:
            found[CLAIMS] = any(self.upholds(board, finding.best, fault, nodes) for nodes in (QUICK_NODES, DEEP_NODES))
        return found


def measure(task: tuple[Path, RatedGame]) -> Counter[tuple[str, bool]]:
    journal, counts = Journal(task[0]), Counter[tuple[str, bool]]()
    game, board = chess.pgn.Game(), chess.Board()
    game.add_line([move for _, move in task[1].plies()])
    path = shutil.which("stockfish") or "/usr/games/stockfish"
    with Engine() as engine, chess.engine.SimpleEngine.popen_uci(path) as stockfish:
        judge, findings = Judge(stockfish, journal), Reviewer(engine, Limit(nodes=OUR_NODES)).review(game)
        for move, finding in zip(game.mainline_moves(), findings, strict=True):
            checks = judge.checks(board, move, finding)
            counts.update(checks.items())
            for name in (name for name, holds in checks.items() if not holds and name != TACTICS):
                said = describe(board, finding)
                print(f"{name}: {board.fen()} {board.san(move)}, {said}", flush=True)
            board.push(move)
    return counts


def main(source: str, folder: str, games: str = "100", seed: str = "1") -> None:
    Path(folder).mkdir(parents=True, exist_ok=True)
    sample = read_games([Path(source)], rated=False)
    random.Random(seed).shuffle(sample)
    with WorkerConfig().open() as workers:
        tasks = ((Path(folder, f"{seed}-{number}.jsonl"), sample[number]) for number in range(int(games)))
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
