"""All that the pages of `plywood play` call on, put together."""

from coach.play.current import CurrentGame
from coach.play.engines import Coach, Opponent
from coach.play.folder import GamesFolder
from coach.play.library.importing import Importer
from coach.play.library.library import Library
from coach.play.library.reviewing import BackgroundReviewer
from coach.training.schedule import DrillSchedule
from coach.training.trainer import Trainer

PROGRESS_FILE = "drills.json"


class Services:
    def __init__(self, folder: GamesFolder) -> None:
        folder.clear_drafts()
        self.folder, self.coach, self.library = folder, Coach(), Library(folder)
        self.trainer = Trainer(DrillSchedule(folder.path / PROGRESS_FILE))
        self._opponent = Opponent()
        self.current = CurrentGame(folder, self._opponent, self.coach)
        self.reviewer = BackgroundReviewer(self.library, self._is_thinking)
        self.importer = Importer(folder, self.library.index, self.reviewer.wake)
        self.current.on_end = self.reviewer.wake

    def _is_thinking(self) -> bool:
        return self.coach.is_thinking or self._opponent.is_thinking

    def due_drills(self) -> int:
        return len(self.trainer.schedule.due(self.library.holdings().drills, self.trainer.now()))
