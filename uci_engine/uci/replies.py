"""From typed results to UCI lines."""

import chess
import chess.polyglot

from eval.evaluator import StaticScore
from eval.explain.parts import Share
from uci_engine.results import Line, Progress, Result

SHORTEST_TIME = 1e-3


def _counters(event: Line | Progress) -> str:
    speed = round(event.nodes / max(event.time, SHORTEST_TIME))
    milliseconds = round(event.time * 1000)
    return f"nodes {event.nodes} nps {speed} hashfull {event.hashfull} tbhits {event.tbhits} time {milliseconds}"


def info_line(line: Line, show_wdl: bool) -> str:
    score = line.score.relative
    words = [f"info depth {line.depth} seldepth {line.seldepth} multipv {line.rank}"]
    words.append(f"score mate {score.mate()}" if score.is_mate() else f"score cp {score.score()}")
    if line.bound != "exact":
        words.append(f"{line.bound}bound")
    if show_wdl and line.wdl:
        words.append(f"wdl {line.wdl.wins} {line.wdl.draws} {line.wdl.losses}")
    words.append(_counters(line))
    if line.pv:
        words += ["pv", *(move.uci() for move in line.pv)]
    return " ".join(words)


def progress_line(progress: Progress) -> str:
    current_move = f"currmove {progress.move} currmovenumber {progress.number}"
    return f"info depth {progress.depth} {current_move} {_counters(progress)}"


def bestmove_line(result: Result) -> str:
    return f"bestmove {result.move or chess.Move.null()}" + (f" ponder {result.ponder}" if result.ponder else "")


def board_lines(board: chess.Board) -> list[str]:
    rows = [f"{rank}  {row}" for rank, row in zip(chess.RANK_NAMES[::-1], str(board).splitlines(), strict=True)]
    return [
        *rows,
        f"   {' '.join(chess.FILE_NAMES)}",
        f"Fen: {board.fen(shredder=board.chess960)}",
        f"Key: {chess.polyglot.zobrist_hash(board):016X}",
        f"Checkers: {' '.join(map(chess.square_name, board.checkers()))}".rstrip(),
    ]


def evaluation_lines(evaluation: StaticScore) -> list[str]:
    total = Share(*map(sum, zip(*evaluation.themes.values(), strict=True)))
    rows = [f"{'theme':16}{'White':>8}{'Black':>8}{'net':>8}"]
    for name, share in (*evaluation.themes.items(), ("total", total)):
        rows.append(f"{name:16}{share.white / 100:z8.2f}{share.black / 100:z8.2f}{share.net / 100:+z8.2f}")
    if evaluation.network is not None:
        rows.append(f"NNUE evaluation   {evaluation.network / 100:+.2f} (white side)")
    return [*rows, f"Final evaluation: {evaluation.final / 100:+.2f} (white side)"]
