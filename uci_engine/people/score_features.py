"""How a move's scores compare with those of the others."""

import numpy as np

from chess_core.moves import origin_of, target_of
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.records import Table, constant
from uci_engine.people import tables
from uci_engine.people.records import LARGEST_SCORE, UNSEARCHED, Choice, Situation
from uci_engine.people.tables import FARTHEST, MANY, SHORTFALL_STEPS
from uci_engine.people.view import MoveView, add

SHORTFALLS = constant(np.searchsorted(SHORTFALL_STEPS, np.arange(2 * LARGEST_SCORE + 1), side="right"), "int8")
NO_DEEP_SCORE = tables.DEEP_LOSS.labels.index("unsearched")


@inline
def mating(score: int) -> int:
    return 1 + (score == LARGEST_SCORE) - (score == -LARGEST_SCORE)


@kernel
def add_shortfalls(view: MoveView, choice: Choice) -> None:
    best = view.overview.best
    static = SHORTFALLS[best.static - choice.static]
    quiet = SHORTFALLS[best.quiet - choice.quiet]
    shallow = SHORTFALLS[best.shallow - choice.shallow]
    deep = NO_DEEP_SCORE if choice.deep == UNSEARCHED else SHORTFALLS[best.deep - choice.deep]
    add(view, tables.STATIC[view.move_type, static])
    add(view, tables.QUIET[view.move_type, quiet])
    add(view, tables.SHALLOW[view.move_type, shallow])
    add(view, tables.DEEP[view.move_type, deep])
    add(view, tables.BY_STANDING[view.overview.standing, shallow])
    add(view, tables.BY_PHASE[view.overview.phase, deep])
    add(view, tables.SURPRISE[quiet, deep])
    add(view, tables.OVERLOOKED[static, quiet])
    add(view, tables.BY_KIND[view.kind, view.takes, deep])
    add(view, tables.PASSED_OVER[view.is_new, view.move_type, deep])


@kernel
def add_rivals(view: MoveView, situation: Situation, choices: Table[Choice], choice: Choice) -> None:
    """People weigh a move against all others, and against those of the same man or to the same square."""
    static_place = shallow_place = deep_place = rivals = better_rivals = 0
    mans_best = choice.shallow
    for index in range(situation.first, situation.first + situation.count):
        other = choices[index]
        static_place += other.static > choice.static
        shallow_place += other.shallow > choice.shallow
        deep_place += other.deep > choice.deep
        if origin_of(other.move) == view.origin:
            mans_best = max(mans_best, other.shallow)
        elif target_of(other.move) == view.target:
            rivals += 1
            better_rivals += other.shallow > choice.shallow
    add(view, tables.DEEP_PLACE[view.move_type, min(deep_place, FARTHEST + 1)])
    add(view, tables.PLACE[min(static_place, FARTHEST), min(shallow_place, FARTHEST)])
    add(view, tables.MATING[mating(choice.shallow), mating(choice.deep), view.checks])
    behind_non_captures = max(view.overview.best_non_capture - choice.static, 0)
    add(view, tables.POSITIONAL[view.move_type, SHORTFALLS[behind_non_captures], view.is_safe])
    best = view.overview.best.shallow
    add(view, tables.MANS_BEST[SHORTFALLS[best - mans_best], SHORTFALLS[best - choice.shallow]])
    add(view, tables.RIVALS[view.kind, min(rivals, MANY), min(better_rivals, MANY), view.takes])
