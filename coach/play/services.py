"""All that the pages of `plywood play` call on, put together."""

from coach.play.current import CurrentGame
from coach.play.engines import Coach, Opponent
from coach.play.folder import GamesFolder
from coach.play.library.importing import Importer
from coach.play.library.library import Library
from coach.play.library.reviewing import REVIEW_LIMIT, BackgroundReviewer
from coach.training.drills import Drill, drills_of
from coach.training.schedule import DrillSchedule
from coach.training.trainer import Trainer
from uci_engine.engine import Limit

PROGRESS_FILE = "drills.json"


class Services:
    def __init__(self, folder: GamesFolder, review_limit: Limit = REVIEW_LIMIT) -> None:
        folder.clear_drafts()
        self.folder, self.coach, self.library = folder, Coach(), Library(folder)
        self.trainer = Trainer(DrillSchedule(folder.path / PROGRESS_FILE))
        self.current = CurrentGame(folder, Opponent(), self.coach)
        self.reviewer = BackgroundReviewer(self.library, lambda: self.current.is_thinking, review_limit)
        self.importer = Importer(folder, self.library.index, self.reviewer.wake)
        self.current.on_end = self.reviewer.wake

    def drills(self) -> list[Drill]:
        return drills_of(self.library.mistakes())

    def due_drills(self) -> int:
        return self.trainer.outlook(self.drills()).due
