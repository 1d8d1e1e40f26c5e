"""A drill is a position in which the player went wrong."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from coach.review.output.mistakes import Mistake, Motif, distinct, position_of


@dataclass(frozen=True)
class MistakeKind:
    """A kind of mistake. Missing a fork is another than running into one."""

    motif: Motif
    missed: bool

    @property
    def key(self) -> str:
        return f"missed_{self.motif}" if self.missed else f"{self.motif}"


@dataclass(frozen=True)
class Drill:
    mistake: Mistake
    game: str  # Its name.

    @property
    def key(self) -> str:
        """Progress is stored by position, so it outlasts a new review of the game."""
        return position_of(self.mistake)

    @property
    def kind(self) -> MistakeKind:
        return MistakeKind(self.mistake.motif, self.mistake.missed)


Drills = Mapping[str, Drill]  # By their keys.


def drills_of(games: Mapping[str, Sequence[Mistake]]) -> Drills:
    """In the order of the games."""
    drills = {id(mistake): Drill(mistake, name) for name, mistakes in games.items() for mistake in mistakes}
    firsts = distinct(mistake for own in games.values() for mistake in own)
    return {position_of(mistake): drills[id(mistake)] for mistake in firsts}
