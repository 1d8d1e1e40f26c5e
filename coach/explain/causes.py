"""Why a position stands as it does: the material once the exchanges are over, and then the concepts."""

from collections import defaultdict
from dataclasses import replace

import chess

from chess_core.facts.attacks import hanging_men
from chess_core.facts.lines import PlayedLine
from chess_core.facts.material import points_ahead
from coach.concepts.sighting import Sighting
from coach.explain.claims import Advantage, Assets, BestMove, MaterialBalance, Standing, Statement, Unexplained
from coach.explain.concepts import concepts_of, is_worth_saying, one_for_each_man, subject_of
from coach.explain.standing import advantage_of
from coach.review.lines.finder import shown
from coach.review.lines.scores import for_side
from coach.review.reasons.claims import Claim, Gain, Pace, Trade
from coach.review.reasons.gains import gain_in
from eval.evaluator import Evaluator

MOST_FOR_LEADER, MOST_FOR_OTHERS = 3, 2  # Concepts.
DECISIVE_POINTS = 3  # With such a lead, the material is the cause.
PAWN = 100  # Centipawns.
LONGEST_PICTURED, LONGEST_FOLLOWED = 4, 11  # Plies. After a longer line, one concept is all that anyone pictures.
LEAST_GAP, LEAST_STEPS = 70, 2  # Between the score and its reasons: centipawns, and degrees of advantage.
WIDE_GAP = 300  # With this, one degree is enough.


def _surplus(board: chess.Board, side: chess.Color) -> list[chess.PieceType]:
    men = []
    for kind in (chess.QUEEN, chess.ROOK, chess.BISHOP, chess.KNIGHT, chess.PAWN):
        men += [kind] * (len(board.pieces(kind, side)) - len(board.pieces(kind, not side)))
    return men


def balance_after(line: PlayedLine) -> MaterialBalance:
    """A knight and a bishop count as even."""
    white, black = (_surplus(line.boards[-1], side) for side in chess.COLORS)
    for knights, bishops in ((white, black), (black, white)):
        while chess.KNIGHT in knights and chess.BISHOP in bishops:
            knights.remove(chess.KNIGHT)
            bishops.remove(chess.BISHOP)
    return MaterialBalance(line.boards[0], line.moves, white, black)


def _gains(best: PlayedLine) -> list[Gain]:
    """Of either side, the soonest first."""
    gains = [gain for side in chess.COLORS if (gain := gain_in(best, side)) and len(gain.line) <= LONGEST_FOLLOWED]
    return sorted(gains, key=lambda gain: len(gain.line))


def line_to_quiet(best: PlayedLine, point: Claim | None) -> list[chess.Move] | None:
    """The moves after which the material is what it will stay: none in a quiet position. None if that is too far."""
    if isinstance(point, Gain):
        return point.line
    if isinstance(point, Trade) and best.is_settled_at(1):
        return best.moves[:1]
    if forced := [gain for gain in _gains(best) if gain.pace != Pace.SLOW]:
        return forced[0].line
    plies = range(min(len(best.moves), LONGEST_FOLLOWED) + 1)
    settled = next((ply for ply in plies if best.is_settled_at(ply)), None)
    if settled is None:
        return None
    is_quiet_now = 0 not in best.captures and not best.boards[0].is_check()
    return [] if is_quiet_now and best.gain_at(settled, chess.WHITE) == 0 else best.moves[:settled]


def assets_of(side: chess.Color, concepts: list[Sighting]) -> list[Sighting]:
    """For each concept that favours the side on balance its largest case, and one for a man. The largest is first."""
    net = defaultdict[str, float](float)
    largest: dict[str, Sighting] = {}
    for seen in concepts:
        net[seen.key] += seen.value_for(side)
        if seen.value_for(side) > 0:
            largest.setdefault(seen.key, seen)
    worth = {seen: min(net[key], seen.value_for(side)) for key, seen in largest.items()}
    ranked = sorted(worth, key=lambda seen: -worth[seen])
    return one_for_each_man(seen for seen in ranked if is_worth_saying(seen, worth[seen]))


def _named_worth(assets: Assets, concepts: list[Sighting]) -> float:
    """A man's concept stands for that man's others too."""
    subjects = {subject_of(seen) for seen in assets.sightings}
    return sum(seen.value for seen in concepts if subject_of(seen) in subjects and seen.value_for(assets.side) > 0)


def _all_assets(line: PlayedLine, concepts: list[Sighting], standing: Standing) -> list[Assets]:
    first = standing.score >= 0
    found = []
    for side in (first, not first):
        most = MOST_FOR_LEADER if side == standing.leader else MOST_FOR_OTHERS
        if len(line.moves) > LONGEST_PICTURED:
            most = 1 if side == standing.leader else 0
        if sightings := assets_of(side, concepts)[:most]:
            found.append(Assets(line.boards[0], line.moves, side, sightings))
    return found


def _shortfall(named: float, standing: Standing) -> Unexplained | None:
    """`named` is the sum of the reasons that were given, in centipawns for White."""
    is_whole_advantage = standing.leader is not None and for_side(standing.leader, round(named)) <= 0
    steps = for_side(standing.score > 0, standing.advantage) - for_side(named > 0, advantage_of(named))
    gap = abs(standing.score - named)
    is_far_off = (abs(steps) >= LEAST_STEPS and gap >= LEAST_GAP) or (steps != 0 and gap >= WIDE_GAP)
    if is_whole_advantage or is_far_off:
        return Unexplained(standing.board, standing.score, round(named), is_whole_advantage)
    return None


def _is_decisive(end: chess.Board, standing: Standing) -> bool:
    is_clear = standing.advantage >= Advantage.CLEARLY_BETTER
    return is_clear and points_ahead(end, standing.score > 0) >= DECISIVE_POINTS


def _left_square(board: chess.Board, move: chess.Move) -> chess.Bitboard:
    """What holds of a king still does after one step, but not after castling."""
    origin = chess.BB_SQUARES[move.from_square]
    return origin if board.is_castling(move) else origin & ~board.kings


def _present_balance(later: MaterialBalance) -> list[Statement]:
    """A count at the end of a line that starts with no capture must not hide the one that is on the board."""
    if len(later.line) <= 1 or later.is_line_told or later.board.is_capture(later.line[0]):
        return []
    now = balance_after(PlayedLine(later.board, []))
    is_news = (now.white or now.black) and (now.white, now.black) != (later.white, later.black)
    return [replace(now, is_passing=True)] if is_news else []


def _causes_after(line: PlayedLine, standing: Standing, best_move: BestMove, evaluator: Evaluator) -> list[Statement]:
    """Nothing is said of the square that the best move is about to leave."""
    end, balance, point = line.boards[-1], balance_after(line), best_move.point
    is_decisive = _is_decisive(end, standing)
    if isinstance(point, Gain | Trade) and point.line == line.moves:
        is_told = isinstance(point, Trade) or point.shown == len(line.moves) or is_decisive
        balance = replace(balance, is_line_told=is_told)
    statements = _present_balance(balance)
    if line.moves or balance.white or balance.black:
        statements.append(balance)
    if is_decisive:
        return statements
    leaving = 0 if line.moves else _left_square(end, best_move.line[0])
    concepts = [seen for seen in concepts_of(evaluator, end) if not leaving or seen.men != leaving]
    assets = _all_assets(line, concepts, standing)
    material = PAWN * points_ahead(end, chess.WHITE)
    named = material + sum(_named_worth(each, concepts) for each in assets)
    shortfall = _shortfall(named, standing) if _shortfall(material, standing) else None
    return [*statements, *assets, *([shortfall] if shortfall else [])]


def _starts_fight_freely(best: PlayedLine, start: int, side: chess.Color) -> bool:
    """The next capture is this side's, and none of its pieces hangs by then."""
    board = next((best.boards[ply] for ply in best.captures if ply >= start), None)
    if board is None or board.turn != side or board.is_check():
        return False
    return all(board.piece_type_at(square) == chess.PAWN for square in hanging_men(board, side))


def _decided_sooner(best: PlayedLine, plies: int, standing: Standing) -> PlayedLine | None:
    """Fewer plies after which the leader has material enough, and can keep it. What else falls is no cause."""
    leader = standing.score > 0
    final_lead = points_ahead(best.boards[plies], leader)
    for ply, board in enumerate(best.boards[:plies]):
        is_countable = best.is_settled_at(ply) if ply else 0 not in best.captures
        lead = points_ahead(board, leader)
        is_given_freely = abs(standing.score) >= PAWN * lead and _starts_fight_freely(best, ply, leader)
        if is_countable and _is_decisive(board, standing) and (lead <= final_lead or is_given_freely):
            return PlayedLine(standing.board, best.moves[:ply])
    return None


def _later_gain(standing: Standing, best: PlayedLine, quiet: chess.Board) -> tuple[PlayedLine, int] | None:
    """The line in which the leader wins more material, with the points, if the score is large enough to bear it out."""
    for gain in _gains(best):
        line = PlayedLine(standing.board, gain.line)
        lead = points_ahead(line.boards[-1], gain.winner)
        more = lead - points_ahead(quiet, gain.winner)
        is_borne_out = abs(standing.score) >= PAWN * min(max(lead, 1), DECISIVE_POINTS)
        if gain.winner == standing.leader and more > 0 and is_borne_out:
            return line, more
    return None


def _past_sacrifice(best: PlayedLine, moves: list[chess.Move], standing: Standing) -> list[chess.Move] | None:
    """No count stops short of a sacrifice in the line that is shown. None if the fight goes on beyond that line."""
    plies, end = len(moves), len(shown(best))
    swing = best.gain_at(end, chess.WHITE) - best.gain_at(plies, chess.WHITE)
    is_sacrifice = plies < end and abs(swing) >= DECISIVE_POINTS and standing.leader != (swing > 0)
    if not is_sacrifice or _is_decisive(best.boards[plies], standing):
        return moves
    return best.moves[:end] if end <= LONGEST_FOLLOWED and best.is_settled_at(end) else None


def causes_of(
    standing: Standing, best: PlayedLine, best_move: BestMove, evaluator: Evaluator
) -> tuple[list[Statement], bool]:
    """And whether the position is quiet.

    Material that the leader wins later in the best line is the cause if it is a piece, or if nothing else is.
    """
    point = best_move.point
    moves = line_to_quiet(best, point)
    if moves:
        moves = _past_sacrifice(best, moves, standing)
    to_quiet = PlayedLine(standing.board, moves or [])
    if moves and not isinstance(point, Gain) and (sooner := _decided_sooner(best, len(moves), standing)):
        return _causes_after(sooner, standing, best_move, evaluator), False
    if moves is None:
        causes: list[Statement] = list(filter(None, [_shortfall(0, standing)]))
    else:
        causes = _causes_after(to_quiet, standing, best_move, evaluator)
    is_material_enough = moves is not None and _is_decisive(to_quiet.boards[-1], standing)
    if not is_material_enough and (later := _later_gain(standing, best, to_quiet.boards[-1])):
        line, more = later
        if more >= DECISIVE_POINTS or any(isinstance(cause, Unexplained) for cause in causes):
            return _causes_after(line, standing, best_move, evaluator), False
    return causes, moves == []
