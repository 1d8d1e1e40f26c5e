"""The page of drills."""

import threading

import bottle
import chess

from chess_core.pages import king_in_check, legal_moves_of, spelt_line
from coach.play.services import Services
from coach.play.web.routing import Action, Answer, add_actions, legal_move, render
from coach.play.wording import cause_of
from coach.review.output.page import punishment_of
from coach.training import wording
from coach.training.attempt import DrillAttempt
from coach.training.drills import Drill, Drills
from coach.training.weaknesses import diagnose


def weaknesses_of(services: Services) -> dict[str, object]:
    """What `weaknesses.html` shows."""
    diagnosis = diagnose(services.library.holdings().mistakes)
    named = [{"sentence": wording.describe_weakness(one), "kind": one.kind.key} for one in diagnosis.weaknesses]
    return {"weaknesses": named, "weaknesses_note": wording.remark_on(diagnosis)}


class DrillsPage:
    """Each request says which drills the page is for: those of a `kind`, or all."""

    def __init__(self, services: Services) -> None:
        self._services, self._trainer, self._lock = services, services.trainer, threading.Lock()

    def page(self) -> str:
        data = {"fen": chess.STARTING_FEN}
        return render(self._services, "Drills", "drills.html", data, **weaknesses_of(self._services))

    def next(self, kind: str | None = None, takes_all_new: bool = False) -> Answer:
        with self._lock:
            self._trainer.ask_next(self._drills(kind), takes_all_new)
            return self._state(kind, takes_all_new)

    def move(self, key: str, move: str, kind: str | None = None, takes_all_new: bool = False) -> Answer:
        with self._lock:
            with self._trainer.attempting(key) as attempt:
                attempt.play(legal_move(attempt.board, move), self._services.coach.judge)
            return self._state(kind, takes_all_new)

    def hint(self, key: str, kind: str | None = None, takes_all_new: bool = False) -> Answer:
        with self._lock:
            with self._trainer.attempting(key) as attempt:
                attempt.hint()
            return self._state(kind, takes_all_new)

    def answer(self, key: str, kind: str | None = None, takes_all_new: bool = False) -> Answer:
        with self._lock:
            with self._trainer.attempting(key) as attempt:
                attempt.give_up()
            return self._state(kind, takes_all_new)

    def _drills(self, kind: str | None) -> Drills:
        drills = self._services.library.holdings().drills
        return {key: drill for key, drill in drills.items() if kind in (None, drill.kind.key)}

    def _state(self, kind: str | None, takes_all_new: bool) -> Answer:
        trainer, error = self._trainer, self._trainer.save_error
        outlook = trainer.outlook(self._drills(kind), takes_all_new)
        waiting_games = len(self._services.library.holdings().waiting)
        heading, text = wording.describe_outlook(outlook, trainer.now(), waiting_games)
        due = self._services.due_drills()
        if kind and due:
            heading, text = wording.describe_end_of_kind(due)
        return {
            "drill": trainer.attempt and self._drill(trainer.attempt, names_kind=kind is not None),
            "left": outlook.due,
            "due": due,
            "heading": heading,
            "outlook": text,
            "hasMore": outlook.new > 0,
            "problem": error and f"Your progress could not be saved ({cause_of(error)}).",
        }

    def _drill(self, attempt: DrillAttempt, names_kind: bool) -> dict[str, object]:
        drill, board, start, is_over = attempt.drill, attempt.board, attempt.board.root(), attempt.is_over
        memory = self._trainer.schedule.memory_of(drill) if is_over else None
        return self._origin(drill, start.turn) | {
            "key": drill.key,
            "fen": start.fen(),
            "isWhite": start.turn,
            "firstCheck": king_in_check(start),
            "line": spelt_line(start, board.move_stack),
            "legal": "" if is_over else legal_moves_of(board),
            "slip": attempt.slip and {"reply": punishment_of(attempt.slip.judgement)},
            "hinted": attempt.rest[0].from_square if attempt.is_hint_shown else None,
            "isOver": is_over,
            "isSolved": is_over and not attempt.is_given_up,
            "heading": wording.heading(attempt),
            "message": wording.message(attempt),
            "lesson": wording.lesson(attempt) if is_over else "",
            "motif": wording.name_kind(drill.kind) if is_over or names_kind else "",
            "comesBack": memory and f"Comes back {wording.when_due(memory, self._trainer.now())}",
        }

    def _origin(self, drill: Drill, side: chess.Color) -> dict[str, object]:
        """The game that the drill is from, with the opponent's last move."""
        entry, ply = self._services.library.index.entry(drill.game), drill.mistake.ply
        moves = list(self._services.folder.read(drill.game).mainline_moves())[:ply]
        return {
            "opponent": entry.player(not side),
            "date": entry.date,
            "link": f"/review/{drill.game}#ply={ply + 1}",
            "last": [moves[-1].from_square, moves[-1].to_square] if moves else [],
        }


def add_routes(app: bottle.Bottle, services: Services) -> None:
    page = DrillsPage(services)
    app.get("/drills")(page.page)
    actions: dict[str, Action] = {"next": page.next, "move": page.move, "hint": page.hint, "answer": page.answer}
    add_actions(app, "drills", actions)
