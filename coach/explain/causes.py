"""Why a position stands as it does: the material once the exchanges are over, and then the concepts."""

from collections import defaultdict
from dataclasses import replace

import chess

from chess_core.facts.lines import PlayedLine
from chess_core.facts.material import points_ahead
from coach.concepts.sighting import Sighting
from coach.explain.claims import Advantage, Assets, BestMove, MaterialBalance, Standing, Statement, Unexplained
from coach.explain.concepts import concepts_of, one_for_each_man, subject_of
from coach.explain.naming import is_worth_saying
from coach.explain.standing import DECISIVE_POINTS, PAWN, advantage_of, bears_out
from coach.review.lines.finder import shown
from coach.review.lines.scores import for_side
from coach.review.reasons.claims import Claim, Gain
from coach.review.reasons.gains import LARGE_GAIN, gain_in
from eval.evaluator import Evaluator

MOST_FOR_LEADER, MOST_FOR_OTHERS = 3, 2  # Concepts.
LONGEST_EXCHANGE, LONGEST_FOLLOWED = 7, 11  # Plies.
LONGEST_PICTURED = 4  # Plies. Nobody pictures the concepts at the end of a longer line.
LASTING_PLIES = 2  # A man that moves or falls so soon is no asset where it stands.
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


def line_to_quiet(best: PlayedLine, point: Claim | None) -> list[chess.Move] | None:
    """The exchanges that the first move starts or ends: none if it is a quiet one. None if they go on for long."""
    if isinstance(point, Gain) and point.line == best.moves[:LONGEST_EXCHANGE][: len(point.line)]:
        return point.line
    if 0 not in best.captures and not best.moves[0].promotion:
        return []
    plies = range(1, min(len(best.moves), LONGEST_EXCHANGE) + 1)
    return next((best.moves[:ply] for ply in plies if best.is_settled_at(ply)), None)


def later_swing(best: PlayedLine, since: int = 0) -> int:
    """The points that White gains from this ply to the end of the line that is shown."""
    end = max(len(shown(best)), since)
    return best.gain_at(end, chess.WHITE) - best.gain_at(since, chess.WHITE)


def assets_of(side: chess.Color, concepts: list[Sighting]) -> list[Sighting]:
    """For each concept that favours the side on balance its largest case, and one for a man. The largest is first."""
    net = defaultdict[str, float](float)
    largest: dict[str, Sighting] = {}
    for seen in concepts:
        net[seen.key] += seen.value_for(side)
        if is_worth_saying(seen, seen.value_for(side)):
            largest.setdefault(seen.key, seen)
    worth = {seen: min(net[key], seen.value_for(side)) for key, seen in largest.items()}
    ranked = sorted(worth, key=lambda seen: -worth[seen])
    return one_for_each_man(seen for seen in ranked if is_worth_saying(seen, worth[seen]))


def _named_worth(assets: Assets, concepts: list[Sighting]) -> float:
    """A man's concept stands for that man's others too."""
    subjects = {subject_of(seen) for seen in assets.sightings}
    return sum(seen.value for seen in concepts if subject_of(seen) in subjects and seen.value_for(assets.side) > 0)


def _all_assets(line: PlayedLine, concepts: list[Sighting], standing: Standing) -> list[Assets]:
    if len(line.moves) > LONGEST_PICTURED:
        return []
    first = standing.score >= 0
    found = []
    for side in (first, not first):
        most = MOST_FOR_LEADER if side == standing.leader else MOST_FOR_OTHERS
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


def _lasting(concepts: list[Sighting], best: PlayedLine, ply: int) -> list[Sighting]:
    """Without those of a man that the next moves shift or take. What holds of a king still does after one step."""
    board, leaving = best.boards[ply], 0
    for before, move in list(zip(best.boards, best.moves, strict=False))[ply : ply + LASTING_PLIES]:
        squares = chess.BB_SQUARES[move.from_square] | chess.BB_SQUARES[move.to_square]
        leaving |= squares if before.is_castling(move) else squares & ~board.kings
    return [seen for seen in concepts if seen.men.bit_count() != 1 or not seen.men & leaving]


def _causes_after(plies: int, best: PlayedLine, standing: Standing, evaluator: Evaluator) -> list[Statement]:
    line = PlayedLine(standing.board, best.moves[:plies])
    end = line.boards[-1]
    balance = replace(balance_after(line), is_passing=later_swing(best, plies) != 0)
    statements: list[Statement] = [balance] if plies or balance.white or balance.black else []
    if _is_decisive(end, standing):
        return statements
    concepts = _lasting(concepts_of(evaluator, end), best, plies)
    assets = _all_assets(line, concepts, standing)
    material = PAWN * points_ahead(end, chess.WHITE)
    named = material + sum(_named_worth(each, concepts) for each in assets)
    shortfall = _shortfall(named, standing) if _shortfall(material, standing) else None
    return [*statements, *assets, *([shortfall] if shortfall else [])]


def _later_balance(standing: Standing, best: PlayedLine, plies: int) -> MaterialBalance | None:
    """After the leader has won more than a pawn beyond these plies, if the score bears that out."""
    leader = standing.leader
    gain = None if leader is None else gain_in(best, leader)
    if gain is None or not plies < len(gain.line) <= LONGEST_FOLLOWED or _is_decisive(best.boards[plies], standing):
        return None
    line = PlayedLine(standing.board, gain.line)
    lead = points_ahead(line.boards[-1], gain.winner)
    is_large = lead > 0 and lead - points_ahead(best.boards[plies], gain.winner) >= LARGE_GAIN
    return balance_after(line) if is_large and bears_out(abs(standing.score), lead) else None


def _stops_short(best: PlayedLine, plies: int, standing: Standing) -> bool:
    """The exchanges only pause there, as the line goes on to a sacrifice."""
    swing = later_swing(best, plies)
    is_sacrifice = abs(swing) >= DECISIVE_POINTS and standing.leader != (swing > 0)
    return plies > 0 and is_sacrifice and not _is_decisive(best.boards[plies], standing)


def causes_of(
    standing: Standing, best: PlayedLine, best_move: BestMove, evaluator: Evaluator
) -> tuple[list[Statement], bool]:
    """And whether the position is quiet. A count of material is of the board, or else it comes with its moves."""
    moves = line_to_quiet(best, best_move.point)
    if moves is None or _stops_short(best, len(moves), standing):
        causes: list[Statement] = list(filter(None, [_shortfall(0, standing)]))
    else:
        causes = _causes_after(len(moves), best, standing, evaluator)
    if later := _later_balance(standing, best, len(moves or [])):
        present = [cause for cause in causes if isinstance(cause, MaterialBalance) and not cause.line]
        return [*(replace(count, is_passing=True) for count in present), later], False
    return causes, moves == [] and later_swing(best) == 0 and not standing.board.is_check()
