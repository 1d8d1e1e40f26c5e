"""Reviewing a file of games. Each is saved as it ends, and the same command goes on where it stopped."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import chess
import chess.pgn

from chess_core.notation import GameText, Source
from chess_core.notation.pgn import Exporter, all_games
from plywood_base.errors import InputError, quoted
from plywood_base.files import can_write, write_atomically
from plywood_base.fingerprints import unordered_fingerprint
from plywood_base.jit.build import cache_folder
from plywood_base.journal import Journal, append_durably
from plywood_base.terminal import ProgressBar, warn
from uci_engine.analysis.annotate import annotate, describe
from uci_engine.analysis.page import game_data, write_games
from uci_engine.analysis.review import Finding, Reviewer
from uci_engine.analysis.summary import Summary
from uci_engine.analysis.verdicts import SYMBOLS, Verdict
from uci_engine.engine import Engine, Limit

FORMAT_VERSION = 1
SIDE_TAGS = {chess.WHITE: "White", chess.BLACK: "Black"}


@dataclass(frozen=True)
class Request:
    limit: Limit
    options: Mapping[str, object]
    player: str | None
    out: Path | None
    html: Path | None
    letters: str


class Progress:
    """The findings of an unfinished run. They are found by a hash of the game and the settings."""

    def __init__(self, source: Path, request: Request) -> None:
        output, cache = request.out or request.html, cache_folder()
        spare = cache / f"review-{unordered_fingerprint([source.absolute()])}.jsonl" if can_write(cache) else None
        self._path = output.with_name(f"{output.name}.progress") if output else spare
        self._settings = (request.limit, dict(request.options), request.player)
        records = Journal(self._path).replay() if self._path else ()
        self._known = {one["key"]: one["findings"] for one in records if one.get("version") == FORMAT_VERSION}

    def _key(self, text: GameText) -> str:
        return unordered_fingerprint([text.lines, self._settings])

    def recall(self, text: GameText) -> list[Finding] | None:
        known = self._known.get(self._key(text))
        return None if known is None else list(map(Finding.from_json, known))

    def keep(self, text: GameText, findings: list[Finding]) -> None:
        if self._path:
            record = {"version": FORMAT_VERSION, "key": self._key(text), "findings": list(map(asdict, findings))}
            Journal(self._path).append(record)

    def finish(self) -> None:
        if self._path:
            self._path.unlink(missing_ok=True)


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


def _print_faults(game: chess.pgn.Game, findings: list[Finding]) -> None:
    board = game.board()
    for move, finding in zip(game.mainline_moves(), findings, strict=False):
        if fault := finding.fault:
            print(f"  {board.variation_san([move])}{SYMBOLS[Verdict(fault.verdict)]} {describe(board, fault)}")
        board.push(move)


class Review:
    def __init__(self, source: Source, request: Request) -> None:
        self._source, self._request, self._texts = (
            source.path,
            request,
            list(all_games(source.path, source.lines, request.letters)),
        )
        if not self._texts:
            raise InputError(f"{source.path} holds no game of chess")
        self._player = Summary(_full_name(request.player, self._texts)) if request.player else None
        self._progress, self._faults = Progress(source.path, request), list[InputError]()
        self._pages: list[dict[str, object]] = []

    def _sides(self, text: GameText) -> list[chess.Color]:
        wanted = self._player and _folded(self._player.name)
        return [side for side, tag in SIDE_TAGS.items() if wanted in (None, _folded(text.tags.get(tag, "")))]

    def run(self, engine: Engine) -> None:
        request = self._request
        try:
            with ProgressBar("Games", len(self._texts)) as bar:
                for number, text in enumerate(self._texts):
                    pgn = self._reviewed(text, engine, partial(bar.update, number))
                    if request.out and number:
                        append_durably(request.out, f"\n{pgn}\n")
                    elif request.out:
                        write_atomically(request.out, f"{pgn}\n")
                bar.update(len(self._texts))
        finally:  # After Ctrl-C, the page has the finished games.
            if request.html and self._pages:
                write_games(request.html, self._source, self._pages, self._player)
        self._progress.finish()
        if len(self._faults) == len(self._texts):
            raise InputError(f"no game could be reviewed: {self._faults[0]}")
        if self._faults:
            warn(f"{len(self._faults):,} of {len(self._texts):,} games were not reviewed")
        if self._player:
            print(f"In {self._player.games} games, {self._player}")
            print(*(f"{count:5} {kind}" for kind, count in self._player.commonest), sep="\n")

    def _reviewed(self, text: GameText, engine: Engine, show: Callable[[str], None]) -> str:
        """The game's PGN. One that cannot be read is named, and stays as it was written."""
        try:
            game = text.parse()
        except InputError as error:
            warn(f"passed over {error}")
            self._faults.append(error)
            tags, moves = text.as_written[: text.tag_lines], text.as_written[text.tag_lines :]
            return "\n".join([*tags, "", *moves]).strip()
        if sides := self._sides(text):
            self._present(game, self._findings(text, game, engine, show), sides)
        return game.accept(Exporter(columns=None))

    def _findings(
        self, text: GameText, game: chess.pgn.Game, engine: Engine, show: Callable[[str], None]
    ) -> list[Finding]:
        findings = self._progress.recall(text)
        if findings is None:
            findings = []
            for finding in Reviewer(engine, self._request.limit).review(game, self._sides(text)):
                findings.append(finding)
                show(f"ply {len(findings)}")
            self._progress.keep(text, findings)
        return findings

    def _present(self, game: chess.pgn.Game, findings: list[Finding], sides: list[chess.Color]) -> None:
        tags, first = game.headers, game.board().turn
        by_side = {side: findings[side != first :: 2] for side in sides}
        players = [Summary(tags[SIDE_TAGS[side]]).add_game(own) for side, own in by_side.items()]
        if self._player:
            self._player.add_game(findings)
        if self._request.html:
            self._pages.append(game_data(game, findings, players, flipped=chess.WHITE not in sides))
        print(f"{tags['White']} - {tags['Black']}, {tags['Result']}")
        _print_faults(game, findings)
        print(*(f"  {player}" for player in players), sep="\n", flush=True)
        annotate(game, findings)
