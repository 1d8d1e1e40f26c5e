"""Reviewing a file of games. Each is saved as it ends, and the same command goes on where it stopped."""

import json
import threading
from collections.abc import Mapping
from concurrent.futures import CancelledError
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import chess
import chess.pgn

from chess_core.notation import GameText, Source
from chess_core.notation.pgn import Exporter, all_games
from coach.review.journal import ReviewJournal
from coach.review.judging.findings import Finding, of_side, with_boards
from coach.review.judging.review import Reviewer
from coach.review.judging.summary import Summary
from coach.review.output.annotate import annotate, clear_verdicts
from coach.review.output.breakdown import Breakdown
from coach.review.output.data import JSON_VERSION, as_json, unread_as_json
from coach.review.output.mistakes import Mistake, mistakes_of
from coach.review.output.page import game_data, write_games
from coach.review.output.puzzles import puzzles
from coach.review.output.wording import describe, sum_up, symbol
from coach.review.pool import ReviewPool
from plywood_base.errors import InputError, quoted
from plywood_base.files import write_atomically
from plywood_base.listings import Listing
from plywood_base.terminal import ProgressBar, inform, warn
from uci_engine.engine import Engine, Limit

SIDE_TAGS = {chess.WHITE: "White", chess.BLACK: "Black"}


@dataclass(frozen=True)
class ReviewRequest:
    limit: Limit
    options: Mapping[str, object]
    player: str | None
    out: Path | None
    html: Path | None
    letters: str
    concurrency: int | None = None
    puzzles: Path | None = None
    as_json: bool = False
    rating: int | None = None

    @property
    def outputs(self) -> list[Path]:
        return list(filter(None, (self.out, self.html, self.puzzles)))


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())


def _full_name(asked: str, games: list[GameText]) -> str:
    """A part of a name will do, if only one player has it."""
    names = {_folded(name): name for text in games for tag in SIDE_TAGS.values() if (name := text.tags.get(tag))}
    found = [key for key in names if _folded(asked) == key] or [key for key in names if _folded(asked) in key]
    if len(found) != 1:
        candidates = quoted("; ".join(names[key] for key in found or names), 300)
        raise InputError(f"{'several players are' if found else 'no player is'} called {quoted(asked)}: {candidates}")
    return names[found[0]]


def _print_comments(game: chess.pgn.Game, findings: list[Finding]) -> None:
    for board, move, finding in with_boards(game, findings):
        if text := describe(board, finding):
            print(f"  {board.variation_san([move])}{symbol(finding)} {text}")


class Review:
    def __init__(self, source: Source, request: ReviewRequest) -> None:
        self._source, self._request = source.path, request
        self.texts = list(all_games(source.path, source.lines, request.letters))
        if not self.texts:
            raise InputError(f"{source.path} holds no game of chess")
        self._player = Summary(_full_name(request.player, self.texts)) if request.player else None
        settings = (request.limit, dict(request.options), request.player)
        rated = (*settings, request.rating) if request.rating else settings
        self._journal = ReviewJournal(source.path, next(iter(request.outputs), None), rated)
        self._breakdown, self._errors = Breakdown(), list[InputError]()
        self._pages: list[dict[str, object]] = []
        self._pgns, self._data = list[str](), list[object]()
        self._mistakes: list[tuple[chess.pgn.Headers, Mistake]] = []
        self._plies_done = 0

    def _sides(self, text: GameText) -> list[chess.Color]:
        wanted = self._player and _folded(self._player.name)
        return [side for side, tag in SIDE_TAGS.items() if wanted in (None, _folded(text.tags.get(tag, "")))]

    def run(self, pool: ReviewPool) -> None:
        request = self._request
        try:
            self._review_all(pool)
        finally:  # After Ctrl-C, the files have the finished games.
            listings = list(self._breakdown.listings())
            self._write_files(listings)
        self._journal.finish()
        if len(self._errors) == len(self.texts):
            raise InputError(f"no game could be reviewed: {self._errors[0]}")
        if self._errors:
            warn(f"{len(self._errors):,} of {len(self.texts):,} games were not reviewed")
        if request.as_json:
            print(json.dumps({"version": JSON_VERSION, "games": self._data}))
        elif self._player:
            games = "1 game" if self._player.games == 1 else f"{self._player.games} games"
            print(f"In {games}, {sum_up(self._player)}")
            print(*(line for listing in listings for line in listing.lines()), sep="\n")

    def _write_files(self, listings: list[Listing]) -> None:
        request = self._request
        if request.out and self._pgns:
            write_atomically(request.out, "\n\n".join(self._pgns) + "\n")
        if request.html and self._pages:
            write_games(request.html, self._source, self._pages, self._player, listings)
        if request.puzzles and self._pgns:
            pgns = puzzles(self._mistakes)
            write_atomically(request.puzzles, "".join(f"{pgn}\n\n" for pgn in pgns))
            inform(f"{len(pgns):,} puzzles in {request.puzzles}")

    def _review_all(self, pool: ReviewPool) -> None:
        with ProgressBar("Games", len(self.texts)) as bar:
            outcomes = pool.map(partial(self._judge, pool.dismissed, bar), self.texts)
            for number, (text, outcome) in enumerate(zip(self.texts, outcomes, strict=True), 1):
                if isinstance(outcome, InputError):
                    self._pgns.append(self._passed_over(number, text, outcome))
                else:
                    self._pgns.append(self._present(number, text, *outcome))
            bar.update(len(self._pgns))

    def _judge(
        self, dismissed: threading.Event, bar: ProgressBar, engine: Engine, text: GameText
    ) -> tuple[chess.pgn.Game, list[Finding]] | InputError:
        """On a thread of the pool."""
        try:
            game = text.parse()
        except InputError as error:
            return error
        request, sides = self._request, self._sides(text)
        if not sides:
            return game, []
        reviewer = Reviewer(engine, request.limit, request.rating, refute=request.html is not None)
        stored = self._journal.recall(text)
        if stored and not stored.is_lacking(request.html is not None):
            return game, stored.findings
        findings = []
        for finding in reviewer.completed(game, stored.findings) if stored else reviewer.review(game, sides):
            if dismissed.is_set():  # Then a search may have been cut short.
                raise CancelledError
            findings.append(finding)
            self._plies_done += 1
            bar.update(len(self._pgns), f"{self._plies_done:,} plies")
        self._journal.keep(text, findings)
        return game, findings

    def _passed_over(self, number: int, text: GameText, error: InputError) -> str:
        """A game that cannot be read is named, and stays as it was written."""
        warn(f"passed over {error}")
        self._errors.append(error)
        self._data.append(unread_as_json(number, text.tags, error))
        tags, moves = text.as_written[: text.tag_lines], text.as_written[text.tag_lines :]
        return "\n".join([*tags, "", *moves]).strip()

    def _present(self, number: int, text: GameText, game: chess.pgn.Game, findings: list[Finding]) -> str:
        """Returns the game's PGN."""
        tags = game.headers
        by_side = {side: of_side(game, findings, side) for side in self._sides(text)}
        players = {side: Summary(tags[SIDE_TAGS[side]]).add_game(own) for side, own in by_side.items()}
        if players:
            clear_verdicts(game)
        if self._request.puzzles:
            self._mistakes += [(tags, mistake) for mistake in mistakes_of(game, findings)]
        if players and self._player:
            self._player.add_game(findings)
            self._breakdown.add_game(game, findings)
        if players and self._request.html:
            self._pages.append(game_data(game, findings, players))
        if players and self._request.as_json:
            self._data.append(as_json(number, game, findings))
        elif players:
            print(f"{tags['White']} - {tags['Black']}, {tags['Result']}")
            _print_comments(game, findings)
            print(*(f"  {sum_up(player)}" for player in players.values()), sep="\n", flush=True)
        annotate(game, findings)
        return game.accept(Exporter(columns=None))
