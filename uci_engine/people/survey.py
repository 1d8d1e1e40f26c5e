"""Finding the facts that several features need: once for a position, and once for each of its moves."""

from chess_core.attacks import between
from chess_core.bitboards import bit, contains, relative_rank
from chess_core.constants import KING, NO_PIECE, SQUARES
from chess_core.exchange import wins_at_least
from chess_core.facts.pawns import passed_pawns
from chess_core.makemove import make_move
from chess_core.moves import NO_MOVE, origin_of, target_of
from chess_core.position import Position, captured_kind, pieces_of
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.intrinsics import popcount
from plywood_base.jit.records import Table, constant
from uci_engine.people import tables
from uci_engine.people.records import LARGEST_SCORE, Choice, Situation
from uci_engine.people.threats import attacks_around, attacks_of, danger, outnumbered, threatens_king
from uci_engine.people.view import MoveView, Overview

FORWARD, BACKWARD, CAPTURE, CHECK, ESCAPE = range(len(tables.MOVE_TYPE.labels))
AVOIDS, CROSSES, LANDS_ON = range(len(tables.VACATED.labels))
EVEN_EXCHANGE = tables.EXCHANGE.labels.index("even")
PHASE_BY_PIECES = constant([2] * 5 + [1] * 6 + [0] * (SQUARES - 11))
STAGE_BY_MOVE = constant([0] * 5 + [1] * 3 + [2] * 3 + [3] * 4 + [4] * 10 + [5])
# In centipawns, between the classes.
STANDING_STEPS = (-400, -120, 120, 400)
EXCHANGE_STEPS = (-200, 0, 1, 201)


@inline
def arrival_of(move: int) -> int:
    return 0 if move == NO_MOVE else bit(target_of(move))


@inline
def survey_scores(overview: Overview, situation: Situation, choices: Table[Choice]) -> None:
    best = overview.best
    best.static = best.quiet = best.shallow = best.deep = overview.best_non_capture = -LARGEST_SCORE
    for index in range(situation.first, situation.first + situation.count):
        choice = choices[index]
        best.static, best.quiet = max(best.static, choice.static), max(best.quiet, choice.quiet)
        best.shallow, best.deep = max(best.shallow, choice.shallow), max(best.deep, choice.deep)
        if captured_kind(situation.pos, choice.move) == NO_PIECE:
            overview.best_non_capture = max(overview.best_non_capture, choice.static)
    overview.standing = 0
    for step in STANDING_STEPS:
        overview.standing += best.shallow > step


@kernel
def survey(overview: Overview, situation: Situation, choices: Table[Choice]) -> None:
    pos, us, them = situation.pos, situation.pos.side, situation.pos.side ^ 1
    survey_scores(overview, situation, choices)
    overview.phase = PHASE_BY_PIECES[popcount(pieces_of(pos, us) | pieces_of(pos, them))]
    overview.stage = STAGE_BY_MOVE[min(situation.move_number, len(STAGE_BY_MOVE) - 1)]
    overview.own_danger, overview.their_danger = danger(pos, us), danger(pos, them)
    overview.threatens_king = threatens_king(pos, us)
    overview.enemy_attacks = attacks_of(pos, them, pos.by_side[them])
    overview.attacked = overview.enemy_attacks & pos.by_side[us] & ~pos.by_kind[KING]
    overview.outnumbered = outnumbered(pos, us)
    overview.own_passers, overview.their_passers = passed_pawns(pos, us), passed_pawns(pos, them)

    overview.last_moved, overview.own_moved = arrival_of(situation.last_move), arrival_of(situation.own_move)
    old, new = attacks_around(pos, them, situation.last_move)
    overview.newly_attacked, overview.released = new & ~old, old & ~new
    old, new = attacks_around(pos, us, situation.own_move)
    overview.newly_covered = new & ~old


@kernel
def use_of_vacated(view: MoveView, earlier: int) -> int:
    """How the move uses the square that an earlier one left."""
    if earlier == NO_MOVE:
        return AVOIDS
    if view.target == origin_of(earlier):
        return LANDS_ON
    return CROSSES if contains(between(view.origin, view.target), origin_of(earlier)) else AVOIDS


@inline
def is_new(view: MoveView, situation: Situation) -> bool:
    overview = view.overview
    is_opened = view.own_vacated != AVOIDS or use_of_vacated(view, situation.last_move) != AVOIDS
    new_targets = overview.last_moved | overview.released | overview.newly_covered
    stirred_men = overview.own_moved | overview.newly_attacked
    return is_opened or contains(new_targets, view.target) or contains(stirred_men, view.origin)


@inline
def type_of_move(view: MoveView, pos: Position) -> int:
    if view.takes:
        return CAPTURE
    if view.checks:
        return CHECK
    if pos.checkers or view.own_danger < view.overview.own_danger:
        return ESCAPE
    return BACKWARD if relative_rank(pos.side, view.target) < relative_rank(pos.side, view.origin) else FORWARD


@kernel
def try_move(view: MoveView, situation: Situation, move: int) -> None:
    pos, us = situation.pos, situation.pos.side
    view.move, view.origin, view.target, view.length = move, origin_of(move), target_of(move), 0
    view.kind, view.victim = pos.kind_on[view.origin], captured_kind(pos, move)
    view.after = pos
    make_move(view.after, move)
    view.takes, view.checks = view.victim != NO_PIECE, view.after.checkers != 0
    view.takes_back = situation.was_capture and contains(view.overview.last_moved, view.target)
    view.exchange = 0
    for least in EXCHANGE_STEPS:
        view.exchange += wins_at_least(pos, move, least)
    view.is_safe = view.exchange >= EVEN_EXCHANGE
    view.old_attacks = attacks_of(pos, us, bit(view.origin))
    view.new_attacks = attacks_of(view.after, us, bit(view.target))
    view.own_danger = danger(view.after, us)
    view.move_type = type_of_move(view, pos)
    view.own_vacated = use_of_vacated(view, situation.own_move)
    view.is_new = is_new(view, situation)
