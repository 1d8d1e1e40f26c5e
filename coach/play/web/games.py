"""The page of the person's games: the list, adding games, and the person's names."""

import math
import unicodedata
from typing import Any, NamedTuple

import bottle
import chess

from coach.play.library import wording
from coach.play.library.importing import MOST_BYTES, TOO_LARGE, ImportProgress
from coach.play.library.library import Holdings
from coach.play.library.names import folded
from coach.play.library.reviews import LibraryGame
from coach.play.services import Services
from coach.play.web.routing import Action, Answer, add_actions, render
from plywood_base.encoding import printable

GAMES_ON_A_PAGE, MOST_OFFERED_NAMES = 25, 4
LONGEST_FILE_NAME = 100


class FoundGames(NamedTuple):
    shown: list[LibraryGame]
    games: int
    page: int
    pages: int


def _without_accents(text: str) -> str:
    letters = unicodedata.normalize("NFKD", folded(text))
    return letters if letters.isascii() else "".join(one for one in letters if not unicodedata.combining(one))


def _fits(game: LibraryGame, words: list[str]) -> bool:
    entry = game.entry
    text = _without_accents(f"{entry.white} {entry.black} {entry.opening} {entry.date}")
    return all(word in text for word in words)


def _import(progress: ImportProgress) -> dict[str, object]:
    is_done = progress.is_done  # First, as the counts are final only once this is set.
    share = (progress.added + progress.known + len(progress.bad)) / progress.total
    text, bad = wording.describe_import(progress, is_done), wording.name_bad_games(progress.bad)
    return {"isDone": is_done, "share": share, "text": text, "bad": bad}


class GamesPage:
    def __init__(self, services: Services) -> None:
        self._services, self._library = services, services.library

    def page(self) -> str:
        data = {"listing": self.listing(), "mostBytes": MOST_BYTES, "tooLarge": TOO_LARGE}
        return render(self._services, "Games", "library.html", data, folder=self._library.folder.path)

    def download(self, name: str) -> Any:
        return bottle.static_file(f"{name}.pgn", self._library.folder.path, download=True)

    def listing(self, page: int = 0, search: str = "") -> Answer:
        self._library.index.recheck(game.entry for game in self._search(page, search).shown)
        found, holdings = self._search(page, search), self._library.holdings()
        progress = self._services.importer.progress
        return {
            "games": [self._row(game) for game in found.shown],
            "count": found.games,
            "page": found.page,
            "pages": found.pages,
            "names": {"own": self._library.own_names.names, "others": holdings.other_names[:MOST_OFFERED_NAMES]},
            "reviews": self._reviews(holdings),
            "import": progress and _import(progress),
            "due": self._services.due_drills(),
        }

    def _search(self, page: int, search: str) -> FoundGames:
        games, words = self._library.holdings().games, _without_accents(search).split()
        found = [game for game in games if _fits(game, words)] if words else games
        pages = max(math.ceil(len(found) / GAMES_ON_A_PAGE), 1)
        page = min(max(page, 0), pages - 1)
        return FoundGames(found[page * GAMES_ON_A_PAGE : (page + 1) * GAMES_ON_A_PAGE], len(found), page, pages)

    def _row(self, game: LibraryGame) -> dict[str, object]:
        entry, side = game.entry, game.side
        if entry.error:
            return {"name": entry.name, "error": entry.error}
        digest = None if side is None else self._library.reviews.digest(game)
        return {
            "name": entry.name,
            "opponent": f"{entry.white} – {entry.black}" if side is None else entry.player(not side),
            "rating": None if side is None or entry.is_against_plywood else entry.rating(not side),
            "colour": None if side is None else chess.COLOR_NAMES[side],
            "result": wording.result_for(entry.result, side),
            "tone": wording.tone_of(entry.result, side),
            "opening": entry.opening,
            "date": entry.date,
            "review": wording.describe_digest(digest) if digest else "",
            "canResume": entry.can_resume,
        }

    def _reviews(self, holdings: Holdings) -> dict[str, object]:
        reviewer, waiting, done = self._services.reviewer, holdings.waiting, len(holdings.mistakes)
        if waiting:
            reviewer.wake()  # The user may have changed a file.
        errors = [error for game in waiting if reviewer.errors and (error := reviewer.errors.get(game.key))]
        is_stuck = bool(errors) and len(errors) == len(waiting)
        return {
            "done": done,
            "all": done + len(waiting),
            "inWork": reviewer.share_done,
            "isPaused": reviewer.is_paused or is_stuck,
            "problem": wording.review_failure(errors) if errors else None,
        }

    def add(self) -> None:
        name = printable(bottle.request.query.getunicode("name") or "the file")
        self._services.importer.start(bottle.request.body.read(), name[:LONGEST_FILE_NAME])


def add_routes(app: bottle.Bottle, services: Services) -> None:
    page, names = GamesPage(services), services.library.own_names
    app.get("/games")(page.page)
    app.get("/games/<name:re:[-0-9]+>.pgn")(page.download)
    actions: dict[str, Action] = {
        "list": page.listing,
        "add": page.add,
        "add-name": names.add_name,
        "remove-name": names.remove_name,
        "pause": services.reviewer.pause,
    }
    add_actions(app, "games", actions)
