"""A concept on the board."""

from dataclasses import dataclass, field

import chess

from coach.concepts.table import Concept
from coach.concepts.wording import worded


@dataclass(frozen=True, slots=True, repr=False)
class Sighting:
    """A concept that one side has. `name`, `squares`, `value`, `key` and `side` are public."""

    concept: Concept
    colour: chess.Color  # That has it.
    men: chess.Bitboard  # That it is about.
    marks: chess.Bitboard  # Other squares that show it.
    grade: tuple[int, ...]  # A place on each of the concept's axes.
    amount: float
    board: chess.Board = field(compare=False)
    value: float = 0  # In centipawns for White, once it has been valued.

    @property
    def count_for_white(self) -> float:
        """The amount, with a minus if it is bad for White."""
        count = self.concept.sign * self.amount
        return count if self.colour == chess.WHITE else -count

    def value_for(self, colour: chess.Color) -> float:
        return self.value if colour == chess.WHITE else -self.value

    @property
    def key(self) -> str:
        return self.concept.key

    @property
    def side(self) -> str:
        return chess.COLOR_NAMES[self.colour]

    @property
    def squares(self) -> tuple[str, ...]:
        """Those of its men come first."""
        squares = [*chess.SquareSet(self.men), *chess.SquareSet(self.marks & ~self.men)]
        return tuple(map(chess.square_name, squares))

    @property
    def name(self) -> str:
        """A clause, as in "White's knight has an outpost on d5". It starts with the name of a side."""
        return worded(self.concept.phrase, self.board, self.colour, self.men, self.marks, self.amount)

    def as_json(self) -> dict[str, object]:
        return {"name": self.name, "squares": self.squares, "value": self.value, "key": self.key, "side": self.side}

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in self.as_json().items())
        return f"Sighting({fields})"
