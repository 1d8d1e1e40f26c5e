"""Labelled positions from PGN games."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import chess
import chess.pgn

from chess_core.constants import PIECE_POINTS
from chess_core.notation import GameText, split_games
from plywood_base.errors import InputError
from plywood_base.terminal import ProgressBar, warn
from tuning.data.positions import (
    BATCH_PATTERN,
    LARGEST_SCORE,
    batch_path,
    count_positions,
    is_quiet,
    labelled,
    write_batch,
)
from tuning.runs.folder import RunFolder, file_fingerprint
from tuning.runs.journal import Journal
from tuning.runs.workers import Site

GAMES_PER_BATCH = 200
FIRST_PLY = 16
LONGEST_SHUFFLE = 20
MATE_SCORE = 100_000
SCORE = re.compile(r"(?:^|\bwv=)([-+]?)(?:M\d+|(\d+\.\d+))(/\d+)?(?=[\s,]|$)")
SKIPPED_FILE = "skipped.jsonl"


@dataclass
class Batch:
    number: int
    games: list[GameText]
    lines: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def _score_for_mover(node: chess.pgn.ChildNode, mover: chess.Color) -> int | None:
    """`{+0.31/12}` is from the mover's side, as Cute Chess writes it. `{0.31}` and `[%eval]` are from White's."""
    if (evaluation := node.eval()) is not None:
        return evaluation.pov(mover).score(mate_score=MATE_SCORE)
    match = SCORE.search(" ".join(node.comments))
    if not match:
        return None
    score = (round(float(match[2]) * 100) if match[2] else MATE_SCORE) * (-1 if match[1] == "-" else 1)
    return score if match[3] or mover == chess.WHITE else -score


def _has_free_capture(board: chess.Board) -> bool:
    for move in board.generate_legal_captures():
        attacker, victim = (board.piece_type_at(square) or chess.PAWN for square in (move.from_square, move.to_square))
        if PIECE_POINTS[victim - 1] > PIECE_POINTS[attacker - 1] or not board.is_attacked_by(
            not board.turn, move.to_square
        ):
            return True
    return False


def _quiet_positions(game: chess.pgn.Game, number: int) -> Iterator[str]:
    board = game.board()
    first_ply = 0 if "FEN" in game.headers and not board.chess960 else FIRST_PLY
    for node in game.mainline():
        score = _score_for_mover(node, board.turn)
        usable = board.ply() >= first_ply and board.halfmove_clock <= LONGEST_SHUFFLE and "book" not in node.comments
        if usable and abs(score or 0) <= LARGEST_SCORE and is_quiet(board, node.move) and not _has_free_capture(board):
            yield labelled(board.epd(shredder=board.chess960), game.headers["Result"], score, number)
        board.push(node.move)


def extract_batch(batch: Batch) -> Batch:
    done = Batch(batch.number, [])
    for number, text in enumerate(batch.games, batch.number * GAMES_PER_BATCH + 1):
        try:
            game = text.parse()
            if game.headers["Result"] not in ("1-0", "0-1", "1/2-1/2"):
                raise InputError(f"{text.path}:{text.numbers[0]}: the game has no result")
            done.lines += _quiet_positions(game, number)
        except InputError as error:
            done.faults.append(str(error))
    return done


def run_extract(paths: list[Path], out: Path, site: Site) -> int:
    """Returns the number of positions in the folder. A game that cannot be used is reported and skipped."""
    settings = {"files": [file_fingerprint(path) for path in paths]}
    games = (text for path in paths for text in split_games(path))
    chunks = iter(lambda: list(itertools.islice(games, GAMES_PER_BATCH)), [])
    batches = (Batch(number, chunk) for number, chunk in enumerate(chunks) if not batch_path(out, number).exists())
    with RunFolder(out, "extract", settings, [BATCH_PATTERN, SKIPPED_FILE]), site.open() as workers:
        positions = sum(map(count_positions, out.glob(BATCH_PATTERN)))
        with ProgressBar("Positions", None) as bar:
            for batch in workers.run(extract_batch, batches):
                for fault in batch.faults:
                    warn(f"skipped {fault}")
                    Journal(out / SKIPPED_FILE).append({"skipped": fault})
                write_batch(out, batch.number, batch.lines)
                positions += len(batch.lines)
                bar.update(positions)
    if not positions:
        raise InputError("the games hold no quiet position with a result")
    return positions
