"""A position's static score in the evaluation's own terms, or what a move changes in them."""

from collections import Counter
from dataclasses import asdict, dataclass, replace

import chess

from eval.explain.components import Subject
from eval.explain.parts import DIGITS, Part, part_of, ranked
from eval.terms import Theme
from plywood_base.errors import InputError, quoted
from uci_engine.engine import Engine


@dataclass(frozen=True)
class Account:
    """In centipawns for White."""

    board: chess.Board  # After the move, if there is one.
    total: int
    terms: list[Part]
    worth: dict[chess.Square, int]
    network: int | None
    move: str | None = None
    before: int | None = None  # The score before the move.

    @property
    def remainder(self) -> float:
        """Rounding, and what lies beyond the largest score."""
        return round(self.total - sum(part.value for part in self.terms), DIGITS)

    def of(self, theme: Theme) -> list[Part]:
        return sorted((part for part in self.terms if part.theme == theme.key), key=lambda part: -abs(part.value))

    def as_json(self) -> dict[str, object]:
        fields = {
            "fen": self.board.fen(),
            "total": self.total,
            "remainder": self.remainder,
            "terms": list(map(asdict, self.terms)),
            "worth": {chess.square_name(square): value for square, value in self.worth.items()},
        }
        if self.before is not None:
            fields |= {"move": self.move, "before": self.before, "after": self.before + self.total}
        return fields if self.network is None else fields | {"network": self.network}


def read_move(board: chess.Board, text: str) -> chess.Move:
    for parse in (board.parse_san, board.parse_uci):
        try:
            if move := parse(text):
                return move
        except chess.AmbiguousMoveError:
            raise InputError(f"the move {quoted(text)} is ambiguous here") from None
        except ValueError:
            pass
    raise InputError(f"{quoted(text)} is no legal move here")


def _worth(engine: Engine, board: chess.Board) -> dict[chess.Square, int]:
    """What the score would lose without each man. The kings cannot go."""
    evaluator, worth = engine.evaluator(), {}
    whole = evaluator.for_white(board)
    for square in chess.SquareSet(board.occupied & ~board.kings):
        without = board.copy(stack=False)
        without.remove_piece_at(square)
        without.ep_square = None
        worth[square] = whole - evaluator.for_white(without)
    return worth


def of_position(engine: Engine, board: chess.Board) -> Account:
    evaluation = engine.evaluator().explain(board)
    return Account(board, evaluation.total, evaluation.terms, _worth(engine, board), evaluation.network)


def _carried(subject: Subject, move: chess.Move) -> Subject:
    """A component is the same though its man has moved."""
    origin, target = chess.BB_SQUARES[move.from_square], chess.BB_SQUARES[move.to_square]
    return subject._replace(men=subject.men ^ origin ^ target) if subject.men & origin else subject


def of_move(engine: Engine, board: chess.Board, move: chess.Move) -> Account:
    """The total and the terms are changes."""
    evaluator, later = engine.evaluator(), board.copy()
    later.push(move)
    old, taken = {}, []
    for component in ranked(evaluator.components(board)):
        if component.subject.men & chess.BB_SQUARES[move.to_square]:
            taken.append(component)
        else:
            old[_carried(component.subject, move)] = component
    changes = []
    for new in ranked(evaluator.components(later)):
        earlier = old.pop(new.subject, None)
        part = part_of(later, new, earlier.figure if earlier else None)
        changes.append(replace(part, value=round(new.value - earlier.value, DIGITS)) if earlier else part)
    gone = (part_of(board, component) for component in (*taken, *old.values()))
    changes += [replace(part, name=f"no longer: {part.name}", value=-part.value) for part in gone]
    after, before = of_position(engine, later), evaluator.for_white(board)
    terms, played = [part for part in changes if part.value], board.variation_san([move])
    return replace(after, total=after.total - before, terms=terms, move=played, before=before)


def telling(terms: list[Part]) -> list[Part]:
    """Without those that the other side has too, on the mirrored squares: such twins cancel."""

    def mirrored(part: Part) -> frozenset[str]:
        return frozenset(chess.square_name(chess.square_mirror(chess.parse_square(name))) for name in part.squares)

    present = Counter((part.table, frozenset(part.squares), part.value) for part in terms)
    return [part for part in terms if not present[part.table, mirrored(part), -part.value]]


def headline(account: Account) -> str:
    if account.before is None:
        return f"The static score is {account.total / 100:+.2f} pawns for White."
    before, after = account.before / 100, (account.before + account.total) / 100
    change = f"by {after - before:+.2f}, from {before:+.2f} to {after:+.2f}"
    return f"{account.move} changes the static score {change} for White."
