"""What a search needs to know about a game."""

from collections.abc import Hashable, Sequence
from typing import Protocol, TypeVar

State = TypeVar("State")
Action = TypeVar("Action")

# Players are numbered from 0, who moves first. Two-player searches give values for MAX.
MAX, MIN, CHANCE = 0, 1, -1


class Game(Protocol[State, Action]):
    """Subclass this and write the first five methods. The others have defaults."""

    initial: State
    players: int = 2

    def to_move(self, state: State) -> int:
        """A player's number, or CHANCE."""
        ...

    def actions(self, state: State) -> Sequence[Action]: ...

    def result(self, state: State, action: Action) -> State:
        """The next state. This one is left as it was."""
        ...

    def is_terminal(self, state: State) -> bool: ...

    def utility(self, state: State, player: int) -> float:
        """What a finished game is worth to a player."""
        ...

    def evaluate(self, state: State, player: int) -> float:
        """A guess at the utility, for where a search reaches its depth limit."""
        return 0

    def probabilities(self, state: State) -> Sequence[float]:
        """At a chance node, the probability of each action in turn."""
        count = len(self.actions(state))
        return [1 / count] * count

    def key(self, state: State) -> Hashable:
        """Equal for states that are the same position."""
        return state

    def priority(self, state: State, action: Action) -> float:
        """For move ordering: the higher, the sooner an action is tried."""
        return 0

    def noisy_actions(self, state: State) -> Sequence[Action]:
        """For quiescence: the actions that would upset the evaluation."""
        return ()

    def must_act(self, state: State) -> bool:
        """For quiescence: whether the player cannot settle for the evaluation, as when in check."""
        return False

    def win_chance(self, value: float) -> float:
        """For Monte Carlo search: a utility or evaluation on a scale from 0 to 1."""
        return (value + 1) / 2

    def action_name(self, state: State, action: Action) -> str:
        return str(action)
