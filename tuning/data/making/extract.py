"""Labelled positions from PGN games."""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import chess
import chess.pgn

from chess_core.notation import GameText, split_games
from plywood_base.errors import InputError, quoted
from plywood_base.fingerprints import file_fingerprint
from plywood_base.journal import Journal
from plywood_base.terminal import ProgressBar, inform, warn
from tuning.data.formats.comments import LOOKS_LIKE_SCORE, Dialect, comment_of
from tuning.data.formats.conventions import View
from tuning.data.formats.epd import (
    BATCH_PATTERN,
    LARGEST_SCORE,
    batch_path,
    count_positions,
    labelled,
    write_batch,
)
from tuning.data.quiet import is_quiet_board
from tuning.runs.folder import RunFolder
from tuning.runs.workers import Site

GAMES_PER_BATCH = 200
FIRST_PLY = 16
LONGEST_SHUFFLE = 20
GAMES_SURVEYED, UNREAD_SHOWN = 50, 3
SKIPPED_FILE = "skipped.jsonl"


@dataclass
class Batch:
    number: int
    games: list[tuple[GameText, Dialect]]
    lines: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # Comments that look like scores.


def _quiet_positions(game: chess.pgn.Game, number: int, dialect: Dialect, unread: list[str]) -> Iterator[str]:
    board = game.board()
    first_ply = 0 if "FEN" in game.headers and not board.chess960 else FIRST_PLY
    for node in game.mainline():
        score = dialect.score_for(board.turn, node)
        if score is None and LOOKS_LIKE_SCORE.search(comment_of(node)):
            unread.append(comment_of(node))
        usable = board.ply() >= first_ply and board.halfmove_clock <= LONGEST_SHUFFLE and "book" not in node.comments
        if usable and abs(score or 0) <= LARGEST_SCORE and node.move and is_quiet_board(board, node.move):
            yield labelled(board.epd(shredder=board.chess960), game.headers["Result"], score, number)
        board.push(node.move)


def extract_batch(batch: Batch) -> Batch:
    done = Batch(batch.number, [])
    for number, (text, dialect) in enumerate(batch.games, batch.number * GAMES_PER_BATCH + 1):
        try:
            game = text.parse()
            if game.headers["Result"] not in ("1-0", "0-1", "1/2-1/2"):
                raise InputError(f"{text.path}:{text.numbers[0]}: the game has no result")
            unread: list[str] = []
            done.lines += _quiet_positions(game, number, dialect, unread)
            done.unread += [f"{quoted(comment, 40)} in the game at {text.path}:{text.numbers[0]}" for comment in unread]
        except InputError as error:
            done.faults.append(str(error))
    return done


def _games_of(path: Path, scores_from: View | None) -> Iterator[tuple[GameText, Dialect]]:
    texts, head, surveyed = split_games(path), list[GameText](), list[chess.pgn.Game]()
    for text in itertools.islice(texts, GAMES_SURVEYED):
        head.append(text)
        with suppress(InputError):
            surveyed.append(text.parse())
    try:
        dialect = Dialect.of(surveyed, scores_from)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if dialect.views:
        inform(f"{path}: {dialect}")
    return zip(itertools.chain(head, texts), itertools.repeat(dialect))


def run_extract(paths: list[Path], scores_from: View | None, out: Path, site: Site) -> str:
    """A game that cannot be used is reported and skipped."""
    settings = {"files": [file_fingerprint(path) for path in paths], "scores_from": scores_from}
    first = _games_of(paths[0], scores_from)  # If it needs a flag, no folder has been claimed yet.
    games = itertools.chain(first, (game for path in paths[1:] for game in _games_of(path, scores_from)))
    chunks = iter(lambda: list(itertools.islice(games, GAMES_PER_BATCH)), [])
    batches = (Batch(number, chunk) for number, chunk in enumerate(chunks) if not batch_path(out, number).exists())
    with RunFolder(out, "extract", settings, [BATCH_PATTERN, SKIPPED_FILE]), site.open() as workers:
        positions, unread = sum(map(count_positions, out.glob(BATCH_PATTERN))), 0
        with ProgressBar("Positions", None) as bar:
            for batch in workers.run(extract_batch, batches):
                for fault in batch.faults:
                    warn(f"skipped {fault}")
                    Journal(out / SKIPPED_FILE).append({"skipped": fault})
                for comment in batch.unread[: max(UNREAD_SHOWN - unread, 0)]:
                    warn(f"cannot read the score {comment}")
                write_batch(out, batch.number, batch.lines)
                positions, unread = positions + len(batch.lines), unread + len(batch.unread)
                bar.update(positions)
    if unread > UNREAD_SHOWN:
        warn(f"{unread:,} comments in all look like scores and cannot be read")
    if not positions:
        raise InputError("the games hold no quiet position with a result")
    scored = sum(path.read_bytes().count(b" ce ") for path in out.glob(BATCH_PATTERN))
    return f"{positions:,} positions in {out}, {scored:,} of them with a score"
