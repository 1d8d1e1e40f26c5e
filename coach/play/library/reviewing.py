"""Reviewing the person's games in the background: the latest first, but before all one that a page waits for."""

import threading
import time
from collections.abc import Callable

from coach.play.engines import SharedEngine
from coach.play.library.library import Library
from coach.play.library.reviews import LibraryGame
from coach.review.judging.findings import Finding
from coach.review.judging.review import Reviewer
from plywood_base.errors import InputError
from uci_engine.engine import Limit

REVIEW_LIMIT = Limit(nodes=50_000)
YIELDING_SECONDS = 0.1


class BackgroundReviewer:
    """It stands still while `must_wait` says so, and leaves the processor to a game."""

    def __init__(self, library: Library, must_wait: Callable[[], bool]) -> None:
        self._library, self._must_wait = library, must_wait
        self._engine, self._woken = SharedEngine(), threading.Event()
        self._wanted: LibraryGame | None = None
        self._progress: tuple[str, float] = ("", 0)  # The key of the game in work, and the share that is done.
        self.is_paused = False
        self.errors: dict[str, Exception] = {}  # By a game's key. Such a game is passed over.
        self.wake()
        threading.Thread(target=self._work, daemon=True).start()

    def wake(self) -> None:
        """There may be new games."""
        self._woken.set()

    def pause(self, is_paused: bool) -> None:
        """Going on gives the games that have failed another try."""
        self.is_paused = is_paused
        if not is_paused:
            self.errors = {}
        self.wake()

    def hurry(self, listed: LibraryGame) -> float:
        """Takes the game next, and returns the share of it that is done. A failure is raised here, once."""
        if error := self.errors.pop(listed.key, None):
            raise error
        self._wanted = listed
        self.wake()
        key, share = self._progress
        return share if key == listed.key else 0

    @property
    def share_done(self) -> float:
        """Of the game in work."""
        return self._progress[1]

    def _is_open(self, listed: LibraryGame) -> bool:
        return listed.key not in self.errors and not self._library.reviews.digest(listed)

    def _next(self) -> LibraryGame | None:
        if self._wanted and self._is_open(self._wanted):
            return self._wanted
        self._wanted = None
        return None if self.is_paused else next(filter(self._is_open, self._library.holdings().waiting), None)

    def _work(self) -> None:
        while self._woken.wait():
            self._woken.clear()
            while listed := self._next():
                try:
                    self._review(listed)
                except Exception as error:  # Whatever it is, the page must hear of it, and the other games go on.
                    self.errors[listed.key] = error
                self._progress = "", 0

    def _must_give_way(self, listed: LibraryGame) -> bool:
        wanted = self._wanted
        return wanted.key != listed.key if wanted else self.is_paused

    def _review(self, listed: LibraryGame) -> None:
        game = self._library.folder.read(listed.entry.name)
        if self._library.game(listed.entry.name).key != listed.key:
            raise InputError("the game has changed")
        plies, findings = len(list(game.mainline_moves())), list[Finding]()
        # People choose an opponent near their own strength.
        rating = listed.entry.white_rating or listed.entry.black_rating
        with self._engine.borrowed() as engine:
            for finding in Reviewer(engine, REVIEW_LIMIT, rating).review(game, listed.sides):
                findings.append(finding)
                self._progress = listed.key, len(findings) / plies
                while self._must_wait():
                    time.sleep(YIELDING_SECONDS)
                if self._must_give_way(listed):
                    return
        self._library.reviews.keep(listed, game, findings)
