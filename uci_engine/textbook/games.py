"""Games to search: chess, tic-tac-toe and the four-square race."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import chess

from chess_core.constants import FIFTY_MOVE_PLIES
from chess_core.facts.material import points, points_ahead
from plywood_base.logistic import sigmoid
from uci_engine.search.scores import DRAW, MATE
from uci_engine.textbook.game import MAX, MIN, Game

ROLLOUT_CENTIPAWNS_PER_LOGIT = 200
Evaluate = Callable[[chess.Board], int]  # Centipawns for the side to move.


def count_material(board: chess.Board) -> int:
    """Centipawns for the side to move, at 1/3/3/5/9."""
    return 100 * points_ahead(board, board.turn)


class Chess(Game[chess.Board, chess.Move]):
    """MAX is the side to move at the start."""

    def __init__(self, board: chess.Board, evaluation: Evaluate, first_moves: list[chess.Move] | None = None) -> None:
        self.initial = board.copy(stack=False)
        self._evaluation, self._first_moves = evaluation, first_moves
        self._played: Counter[Hashable] = Counter()
        earlier = board.copy()
        while earlier.move_stack:
            earlier.pop()
            self._played[self.key(earlier)] += 1

    def to_move(self, state: chess.Board) -> int:
        return MAX if state.turn == self.initial.turn else MIN

    def actions(self, state: chess.Board) -> Sequence[chess.Move]:
        return self._first_moves if self._first_moves and state is self.initial else list(state.legal_moves)

    def result(self, state: chess.Board, action: chess.Move) -> chess.Board:
        after = state.copy(stack=False)
        after.push(action)
        return after

    def is_terminal(self, state: chess.Board) -> bool:
        if not any(state.generate_legal_moves()):
            return True
        if state is self.initial:  # A draw that nobody has claimed leaves the game running.
            return False
        repeated = bool(self._played) and self._played[self.key(state)] >= 2
        return repeated or state.halfmove_clock >= FIFTY_MOVE_PLIES or state.is_insufficient_material()

    def utility(self, state: chess.Board, player: int) -> float:
        if not state.is_checkmate():
            return DRAW
        win = MATE - (state.ply() - self.initial.ply())  # Sooner is better.
        return -win if player == self.to_move(state) else win

    def evaluate(self, state: chess.Board, player: int) -> float:
        score = self._evaluation(state)
        return score if player == self.to_move(state) else -score

    def key(self, state: chess.Board) -> Hashable:
        men = (state.pawns, state.knights, state.bishops, state.rooks, state.queens, state.kings)
        en_passant = state.ep_square if state.has_legal_en_passant() else None
        return men, state.occupied_co[chess.WHITE], state.turn, state.clean_castling_rights(), en_passant

    def priority(self, state: chess.Board, action: chess.Move) -> float:
        """The most valuable victim first, taken by the least valuable attacker."""
        gain = points(action.promotion)
        if state.is_capture(action):
            gain += points(state.piece_type_at(action.to_square) or chess.PAWN)  # En passant lands on an empty square.
        return 10 * gain - points(state.piece_type_at(action.from_square)) if gain else 0

    def noisy_actions(self, state: chess.Board) -> Sequence[chess.Move]:
        pushes = state.generate_legal_moves(state.pawns, chess.BB_BACKRANKS & ~state.occupied)
        return [*state.generate_legal_captures(), *(move for move in pushes if move.promotion == chess.QUEEN)]

    def must_act(self, state: chess.Board) -> bool:
        return state.is_check()

    def win_chance(self, value: float) -> float:
        return sigmoid(value / ROLLOUT_CENTIPAWNS_PER_LOGIT)

    def action_name(self, state: chess.Board, action: chess.Move) -> str:
        return state.san(action)


class TicTacToe(Game[str, int]):
    """A state is the nine cells, row by row from the top. X is MAX."""

    initial = "." * 9
    MARKS = "XO"
    LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))

    def to_move(self, state: str) -> int:
        return MAX if state.count(".") % 2 else MIN

    def actions(self, state: str) -> Sequence[int]:
        return [cell for cell, mark in enumerate(state) if mark == "."]

    def result(self, state: str, action: int) -> str:
        return state[:action] + self.MARKS[self.to_move(state)] + state[action + 1 :]

    def winner(self, state: str) -> str | None:
        return next((state[a] for a, b, c in self.LINES if state[a] == state[b] == state[c] != "."), None)

    def is_terminal(self, state: str) -> bool:
        return "." not in state or self.winner(state) is not None

    def utility(self, state: str, player: int) -> float:
        return {None: 0, self.MARKS[player]: 1}.get(self.winner(state), -1)

    def evaluate(self, state: str, player: int) -> float:
        """Lines still open to the player, less those open to the opponent, in tenths."""
        marks_by_line = [{state[cell] for cell in line} for line in self.LINES]
        ours = sum(self.MARKS[1 - player] not in marks for marks in marks_by_line)
        theirs = sum(self.MARKS[player] not in marks for marks in marks_by_line)
        return (ours - theirs) / 10

    def priority(self, state: str, action: int) -> float:
        return sum(action in line for line in self.LINES)

    def action_name(self, state: str, action: int) -> str:
        return "abc"[action % 3] + "321"[action // 3]


class Places(NamedTuple):
    a: int
    b: int
    player: int


class Race(Game[Places, int]):
    """A starts on square 1 and B on 4. Each steps to a free neighbour or jumps over the other, and
    the first to reach the other's start wins. They can step back, so the tree has cycles."""

    FIRST, LAST = 1, 4
    initial = Places(FIRST, LAST, MAX)

    def to_move(self, state: Places) -> int:
        return state.player

    def actions(self, state: Places) -> Sequence[int]:
        own, other = state[state.player], state[1 - state.player]
        left = own - 2 if other == own - 1 else own - 1
        right = own + 2 if other == own + 1 else own + 1
        return [target for target in (left, right) if self.FIRST <= target <= self.LAST]

    def result(self, state: Places, action: int) -> Places:
        return Places(action, state.b, MIN) if state.player == MAX else Places(state.a, action, MAX)

    def is_terminal(self, state: Places) -> bool:
        return state.a == self.LAST or state.b == self.FIRST

    def utility(self, state: Places, player: int) -> float:
        winner = MAX if state.a == self.LAST else MIN
        return 1 if player == winner else -1

    def action_name(self, state: Places, action: int) -> str:
        return f"{'AB'[state.player]}{action}"
