"""When each drill is asked again. FSRS decides that, from how the player has done with it."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from itertools import islice
from pathlib import Path

from fsrs import Card, Rating, Scheduler, State

from coach.training.drills import Drill, Drills
from plywood_base.stored import StoredFormat

NEW_EACH_DAY = 15
SECOND_TRY = (timedelta(minutes=10),)  # After a failure. A success goes straight to days.
SCHEDULER = Scheduler(learning_steps=SECOND_TRY, relearning_steps=SECOND_TRY)


@dataclass(frozen=True)
class Memory:
    """How well one drill is known, in the terms of FSRS."""

    first_asked: datetime
    last_asked: datetime
    due: datetime
    state: State
    step: int | None
    stability: float | None
    difficulty: float | None

    def is_due(self, now: datetime) -> bool:
        """A drill that waits for days is due from the start of its day."""
        return day_of(self.due) <= day_of(now) if self.state == State.Review else self.due <= now

    def card(self) -> Card:
        return Card(0, self.state, self.step, self.stability, self.difficulty, self.due, self.last_asked)


@dataclass(frozen=True)
class DrillProgress:
    drills: dict[str, Memory] = field(default_factory=dict)  # By a drill's key.


PROGRESS = StoredFormat(DrillProgress, version=1)


def day_of(moment: datetime) -> date:
    """Where the player lives."""
    return moment.astimezone().date()


class DrillSchedule:
    def __init__(self, file: Path) -> None:
        self._file, self._progress = file, PROGRESS.read(file) or DrillProgress()

    def memory_of(self, drill: Drill) -> Memory | None:
        """None for a drill that has never been asked."""
        return self._progress.drills.get(drill.key)

    def due(self, drills: Drills, now: datetime, takes_all_new: bool = False) -> list[Drill]:
        """Those that have come back, the longest overdue first, and then the day's new ones."""
        memories = self._progress.drills
        back = [key for key, memory in memories.items() if key in drills and memory.is_due(now)]
        new = (key for key in drills if key not in memories)
        today = day_of(now)
        begun_today = sum(day_of(memory.first_asked) == today for memory in memories.values())
        room = None if takes_all_new else max(NEW_EACH_DAY - begun_today, 0)
        back.sort(key=lambda key: memories[key].due)
        return [drills[key] for key in (*back, *islice(new, room))]

    def record(self, drill: Drill, rating: Rating, now: datetime) -> None:
        """If saving fails, this raises, and the next save that succeeds has the result too."""
        now, before = now.astimezone(UTC), self.memory_of(drill)
        card, _ = SCHEDULER.review_card(before.card() if before else Card(0, due=now), rating, now)
        first_asked = before.first_asked if before else now
        after = Memory(first_asked, now, card.due, card.state, card.step, card.stability, card.difficulty)
        self._progress = DrillProgress(self._progress.drills | {drill.key: after})  # Other threads may be reading.
        PROGRESS.write(self._file, self._progress)
