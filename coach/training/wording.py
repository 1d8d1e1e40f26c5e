"""Drills and weaknesses in words."""

import math
from datetime import datetime

import chess
from fsrs import State

from coach.review.output.mistakes import Motif, name_motif
from coach.review.output.wording import refusal
from coach.training.attempt import DrillAttempt, Slip
from coach.training.drills import MistakeKind
from coach.training.schedule import Memory, day_of
from coach.training.trainer import Outlook
from coach.training.weaknesses import LEAST_CASES, LEAST_GAMES, Diagnosis, Weakness
from coach.wording import counted, side_name


def name_kind(kind: MistakeKind) -> str:
    """Empty for a mistake whose reason is not known."""
    return "" if kind.motif == Motif.UNCLEAR else name_motif(kind.motif, kind.missed).capitalize()


def heading(attempt: DrillAttempt) -> str:
    if attempt.is_over:
        return "The answer" if attempt.is_given_up else "Solved"
    return f"{side_name(attempt.board.turn)} to move"


def _refusal(board: chess.Board, slip: Slip) -> str:
    san = board.san(slip.move)
    if not slip.is_from_the_game:
        return f"{san} {refusal(slip.judgement)}. Try again."
    why = "" if slip.judgement.is_accepted else f" It {refusal(slip.judgement)}."
    return f"{san} is what you played in the game.{why} Try again."


def message(attempt: DrillAttempt) -> str:
    board, start = attempt.board, attempt.board.root()
    if attempt.is_over:
        answer = start.variation_san(attempt.drill.mistake.answer)
        return f"{start.variation_san(board.move_stack)} is as good as {answer}." if attempt.is_own_way else answer
    if attempt.slip:
        return _refusal(board, attempt.slip)
    if attempt.is_hint_shown:
        square = attempt.rest[0].from_square
        return f"Move the {chess.piece_name(board.piece_type_at(square) or chess.PAWN)} on {chess.square_name(square)}."
    if board.move_stack:
        return f"Right: {start.variation_san(board.move_stack)}. How do you go on?"
    return "You went wrong here. Find a better move."


def lesson(attempt: DrillAttempt) -> str:
    mistake = attempt.drill.mistake
    return f"You played {attempt.board.root().variation_san([mistake.played])}. {mistake.why}"


def when_due(memory: Memory, now: datetime) -> str:
    if memory.is_due(now):
        return "now"
    if memory.state != State.Review:
        return f"in {counted(math.ceil((memory.due - now).total_seconds() / 60), 'minute')}"
    days = (day_of(memory.due) - day_of(now)).days
    return "tomorrow" if days == 1 else f"in {days} days"


def describe_outlook(outlook: Outlook, now: datetime, waiting_games: int) -> tuple[str, str]:
    """A heading and its text, for when nothing is due."""
    if not (outlook.drills or waiting_games):
        return "No drills yet", "Each mistake in your games becomes a drill. Play a game, or add your own games."
    sentences = [f"The next drill comes back {when_due(outlook.next_back, now)}."] if outlook.next_back else []
    if outlook.new:
        sentences.append(f"You have {counted(outlook.new, 'new drill')} left for the coming days.")
    if waiting_games:
        sentences.append(f"The review of {counted(waiting_games, 'game')} is still to come, and may bring drills.")
    return "Done for now" if outlook.drills else "No drills yet", " ".join(sentences)


def describe_end_of_kind(others_due: int) -> tuple[str, str]:
    """A heading and its text, for when only drills of other kinds are due."""
    return "Done with this kind", f"You still have {counted(others_due, 'other drill')} due."


def describe_weakness(weakness: Weakness) -> str:
    return f"{name_kind(weakness.kind)} cost you {weakness.cost:.1f} game points, in {weakness.cases} positions."


def remark_on(diagnosis: Diagnosis) -> str:
    games = diagnosis.games
    if games < LEAST_GAMES:
        return f"Too few games to tell: it takes {LEAST_GAMES} reviewed games, and you have {games or 'none'}."
    if not diagnosis.weaknesses:
        return f"Too few cases to tell: in your last {games} games, no kind of mistake came {LEAST_CASES} times."
    return f"In your last {games} games. A win that is turned into a loss costs one game point."
