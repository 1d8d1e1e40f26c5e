"""Labelled positions from PGN games."""

import itertools
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import chess
import chess.pgn

from chess_core.notation import GameText, split_games
from chess_core.notation.pgn import ENGLISH_LETTERS, RESULTS
from plywood_base.errors import InputError, quoted
from plywood_base.fingerprints import file_fingerprint
from plywood_base.journal import Journal
from plywood_base.terminal import ProgressBar, inform, warn
from tuning.data.formats.comments import ScoreConventions, comment_of, has_unread_score
from tuning.data.formats.conventions import PointOfView
from tuning.data.formats.epd import (
    BATCH_PATTERN,
    EXTRACTION_RULES,
    LARGEST_SCORE,
    batch_path,
    count_positions,
    labelled,
    warn_of_old_extraction,
    write_batch,
)
from tuning.data.formats.extent import record_extent
from tuning.data.quiet import is_quiet_board
from tuning.runs.folder import RunFolder
from tuning.runs.settings import UNKNOWN, Added
from tuning.runs.workers import WorkerConfig

GAMES_PER_BATCH = 200
FIRST_PLY = 16
LONGEST_SHUFFLE = 20
GAMES_SURVEYED, UNREAD_SHOWN = 50, 3
SKIPPED_FILE = "skipped.jsonl"


@dataclass
class PgnBatch:
    number: int
    games: list[tuple[GameText, ScoreConventions] | None]  # None keeps the place of a repeated game.
    lines: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # Comments that look like scores.


def _quiet_positions(
    game: chess.pgn.Game, result: str | None, number: int, conventions: ScoreConventions
) -> Iterator[str]:
    board = game.board()
    first_ply = 0 if "FEN" in game.headers and not board.chess960 else FIRST_PLY
    for node in game.mainline():
        score = conventions.score_for(board.turn, node)
        is_played = board.ply() >= first_ply and board.halfmove_clock <= LONGEST_SHUFFLE and "book" not in node.comments
        has_label = bool(result) if score is None else abs(score) <= LARGEST_SCORE
        if is_played and has_label and node.move and is_quiet_board(board, node.move):
            yield labelled(board.epd(shredder=board.chess960), result, score, number)
        board.push(node.move)


def extract_batch(batch: PgnBatch) -> PgnBatch:
    done = PgnBatch(batch.number, [])
    for number, entry in enumerate(batch.games, batch.number * GAMES_PER_BATCH + 1):
        if not entry:
            continue
        text, conventions = entry
        location = f"{text.path}:{text.numbers[0]}"
        try:
            game = text.parse()
            if text.result not in RESULTS:
                raise InputError(f"{location}: the game has no result")
        except InputError as error:
            done.faults.append(str(error))
            continue
        done.lines += _quiet_positions(game, text.earned_result, number, conventions)
        unread = filter(has_unread_score, game.mainline())
        done.unread += [f"{quoted(comment_of(node), 40)} in the game at {location}" for node in unread]
    return done


def _games_of(path: Path, scores_from: PointOfView | None, letters: str) -> Iterator[tuple[GameText, ScoreConventions]]:
    texts, surveyed = split_games(path, letters=letters), list[chess.pgn.Game]()
    head = list(itertools.islice(texts, GAMES_SURVEYED))
    for text in head:
        with suppress(InputError):
            surveyed.append(text.parse())
    try:
        conventions = ScoreConventions.of(surveyed, scores_from)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if conventions.views:
        inform(f"{path}: {conventions}")
    return zip(itertools.chain(head, texts), itertools.repeat(conventions))


class RepeatFilter:
    """Goes through all the games, also those of batches that are done, so that a resumed run counts alike."""

    def __init__(self) -> None:
        self._seen: set[str | None] = set()
        self._repeats = self._unearned = 0

    def is_new(self, text: GameText) -> bool:
        play = None if text.fault or text.result not in RESULTS else text.play
        if play and play in self._seen:
            self._repeats += 1
            return False
        self._seen.add(play)
        self._unearned += text.result in RESULTS and not text.earned_result
        return True

    def report(self) -> None:
        if self._repeats:
            inform(f"{self._repeats:,} games repeat the moves of earlier ones, and are left out")
        if self._unearned:
            inform(f"Games lost on time, by a crash or the like, whose results are no labels: {self._unearned:,}")


def _store(batches: Iterable[PgnBatch], out: Path) -> int:
    """Returns the number of positions in the folder."""
    positions, unread = sum(map(count_positions, out.glob(BATCH_PATTERN))), 0
    with ProgressBar("Positions", None) as bar:
        for batch in batches:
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
    return positions


def run_extract(
    paths: list[Path], scores_from: PointOfView | None, letters: str, out: Path, where: WorkerConfig
) -> str:
    """A game that cannot be used is reported and skipped."""
    settings = {
        "files": [file_fingerprint(path) for path in paths],
        "scores_from": scores_from,
        "letters": Added(letters, absence=ENGLISH_LETTERS),
        EXTRACTION_RULES: Added(1, absence=UNKNOWN),
    }
    first = _games_of(paths[0], scores_from, letters)  # If it needs a flag, no folder has been claimed yet.
    games = itertools.chain(first, (game for path in paths[1:] for game in _games_of(path, scores_from, letters)))
    repeats = RepeatFilter()
    distinct = (game if repeats.is_new(game[0]) else None for game in games)
    chunks = iter(lambda: list(itertools.islice(distinct, GAMES_PER_BATCH)), [])
    numbers = itertools.count()
    numbered = (PgnBatch(next(numbers), chunk) for chunk in chunks)
    batches = (batch for batch in numbered if not batch_path(out, batch.number).exists())
    with RunFolder(out, "extract", settings, [BATCH_PATTERN, SKIPPED_FILE]), where.open() as workers:
        warn_of_old_extraction(out)
        if not any(out.glob(BATCH_PATTERN)):
            record_extent(out, None)
        positions = _store(workers.run(extract_batch, batches), out)
        record_extent(out, next(numbers))
    repeats.report()
    if not positions:
        raise InputError("the games hold no quiet position with a label")
    scored = sum(path.read_bytes().count(b" ce ") for path in out.glob(BATCH_PATTERN))
    return f"{positions:,} positions in {out}, {scored:,} of them with a score"
