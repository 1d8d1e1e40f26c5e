"""How a move's scores compare with those of the others."""

import numpy as np

from chess_core.constants import NO_PIECE
from chess_core.moves import origin_of, target_of
from chess_core.position import captured_kind
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.records import Table, constant
from uci_engine.people import tables
from uci_engine.people.records import LARGEST_SCORE, UNSEARCHED, Choice, Situation
from uci_engine.people.view import FARTHEST, MOST, MoveView, note

SHORTFALL_STEPS = (1, 8, 16, 26, 38, 52, 70, 95, 130, 180, 250, 350, 500, 750, 1200)
SHORTFALL_CLASSES = constant(np.searchsorted(SHORTFALL_STEPS, np.arange(2 * LARGEST_SCORE + 1), side="right"), "int8")


@inline
def mating(score: int) -> int:
    return 1 + (score == LARGEST_SCORE) - (score == -LARGEST_SCORE)


@inline
def find_best(best: Choice, seen: Situation, choices: Table[Choice]) -> None:
    best.static = best.quiet = best.shallow = best.deep = -LARGEST_SCORE
    for index in range(seen.first, seen.first + seen.count):
        choice = choices[index]
        best.static, best.quiet = max(best.static, choice.static), max(best.quiet, choice.quiet)
        best.shallow, best.deep = max(best.shallow, choice.shallow), max(best.deep, choice.deep)


@kernel
def note_scores(view: MoveView, seen: Situation, choices: Table[Choice], choice: Choice, best: Choice) -> None:
    quiet, shallow = SHORTFALL_CLASSES[best.quiet - choice.quiet], SHORTFALL_CLASSES[best.shallow - choice.shallow]
    deep = tables.SHORTFALLS if choice.deep == UNSEARCHED else SHORTFALL_CLASSES[best.deep - choice.deep]
    static = SHORTFALL_CLASSES[best.static - choice.static]
    note(view, tables.STATIC[view.manner, static])
    note(view, tables.QUIET[view.manner, quiet])
    note(view, tables.SHALLOW[view.manner, shallow])
    note(view, tables.DEEP[view.manner, deep])
    note(view, tables.BY_STANDING[view.standing, shallow])
    note(view, tables.BY_PHASE[view.phase, deep])
    note(view, tables.SURPRISE[quiet, deep])
    note(view, tables.OVERLOOKED[static, quiet])
    note(view, tables.BY_KIND[view.kind, view.takes, deep])
    note(view, tables.PASSED_OVER[view.is_new, view.manner, deep])
    static_place = shallow_place = deep_place = 0
    for index in range(seen.first, seen.first + seen.count):
        static_place += choices[index].static > choice.static
        shallow_place += choices[index].shallow > choice.shallow
        deep_place += choices[index].deep > choice.deep
    note(view, tables.DEEP_PLACE[view.manner, min(deep_place, tables.STEPS)])
    note(view, tables.PLACE[min(static_place, FARTHEST), min(shallow_place, FARTHEST)])
    note(view, tables.MATING[mating(choice.shallow), mating(choice.deep), view.checks])


@kernel
def note_rivals(view: MoveView, seen: Situation, choices: Table[Choice], choice: Choice, best: Choice) -> None:
    """People weigh a move against those of the same man, to the same square, or as calm."""
    mans_best, calm_best, rivals, better = choice.shallow, choice.static, 0, 0
    for index in range(seen.first, seen.first + seen.count):
        other = choices[index]
        if captured_kind(seen.pos, other.move) == NO_PIECE:
            calm_best = max(calm_best, other.static)
        if origin_of(other.move) == origin_of(choice.move):
            mans_best = max(mans_best, other.shallow)
        elif target_of(other.move) == target_of(choice.move):
            rivals += 1
            better += other.shallow > choice.shallow
    shallow = SHORTFALL_CLASSES[best.shallow - choice.shallow]
    note(view, tables.POSITIONAL[view.manner, SHORTFALL_CLASSES[calm_best - choice.static], view.is_safe])
    note(view, tables.MANS_BEST[SHORTFALL_CLASSES[best.shallow - mans_best], shallow])
    note(view, tables.RIVALS[view.kind, min(rivals, MOST), min(better, MOST), view.takes])
