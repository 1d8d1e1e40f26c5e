"""Asking the drills that are due, one after another, and recording how each went."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime

from coach.training.attempt import DrillAttempt
from coach.training.drills import Drills
from coach.training.schedule import DrillSchedule, Memory
from plywood_base.errors import InputError


@dataclass(frozen=True)
class Outlook:
    """What is to come of some drills."""

    drills: int
    due: int
    new: int  # That have never been asked.
    next_back: Memory | None  # The one that is due first.


class Trainer:
    def __init__(self, schedule: DrillSchedule, now: Callable[[], datetime] = lambda: datetime.now(UTC)) -> None:
        self.schedule, self.now = schedule, now
        self.attempt: DrillAttempt | None = None
        self.save_error: OSError | None = None

    def outlook(self, drills: Drills, takes_all_new: bool = False) -> Outlook:
        memories = [memory for drill in drills.values() if (memory := self.schedule.memory_of(drill))]
        due = self.schedule.due(drills, self.now(), takes_all_new)
        next_back = min(memories, key=lambda memory: memory.due, default=None)
        return Outlook(len(drills), len(due), len(drills) - len(memories), next_back)

    def ask_next(self, drills: Drills, takes_all_new: bool = False) -> None:
        """An attempt that is under way stays, so that a reload does not undo a hint."""
        if self.attempt and not self.attempt.is_over and self.attempt.drill.key in drills:
            self.attempt.slip = None
            return
        due = self.schedule.due(drills, self.now(), takes_all_new)
        self.attempt = DrillAttempt(due[0]) if due else None

    @contextmanager
    def attempting(self, key: str) -> Iterator[DrillAttempt]:
        """The result is recorded as soon as it is certain: a slip counts even if the player then leaves."""
        attempt = self.attempt
        if attempt is None or attempt.drill.key != key:
            raise InputError("the drill had been closed, so here is the one that is due")
        was_rated = attempt.rating is not None
        yield attempt
        if attempt.rating and not was_rated:
            try:
                self.schedule.record(attempt.drill, attempt.rating, self.now())
                self.save_error = None
            except OSError as error:
                self.save_error = error
