"""Why a move is bad that costs no material: what only one of the two lines brings about."""

from collections.abc import Callable, Iterator

import chess

from chess_core.facts.exchanges import exchanges
from chess_core.facts.lines import PlayedLine, ScoredLine
from coach.review.reasons.claims import Kind, LostCastling, Pattern, Pressure, Reason, Simplification, Tactic
from coach.review.reasons.concepts import FindConcepts, concept_reason
from coach.review.reasons.gains import LARGE_GAIN, PIECE, falls_for_nothing
from coach.review.reasons.tactics import king_hunt, sacrifice, safe_check, tactic_of_move, tactic_that_wins

SOONEST_TRADE = 4  # Plies.
LATEST_KING_MOVE, LATEST_FALL = 4, 8  # Plies.
SHELTER_DISTANCE = 2
PIECES = (chess.KNIGHT, chess.BISHOP, chess.ROOK, chess.QUEEN)
LEAST_ATTACK_SCORE = 100  # Centipawns. With less, checks and sacrifices may be mere desperation.
LARGEST_QUIET_DROP = 400  # Centipawns. Where a move loses more, some tactic is the cause, though none was found.

FindTactic = Callable[[PlayedLine, int], Tactic | None]


def _ending_of(board: chess.Board) -> chess.PieceType | None:
    """The one kind of piece that both sides still have, or a pawn if there is none."""
    kinds = [kind for kind in PIECES if any(board.pieces(kind, side) for side in chess.COLORS)]
    if not kinds:
        return chess.PAWN
    is_shared = len(kinds) == 1 and all(board.pieces(kinds[0], side) for side in chess.COLORS)
    return kinds[0] if is_shared else None


def _simplification(line: PlayedLine, other: PlayedLine) -> Simplification | None:
    start = line.boards[0]
    for plies, gain in line.quiet_gains(start.turn).items():
        if plies > SOONEST_TRADE or gain != 0:
            continue
        board, ending = line.boards[plies], _ending_of(line.boards[plies])
        if ending and ending != _ending_of(start) and all(_ending_of(later) != ending for later in other.boards):
            return Simplification(line=line.moves[:plies], ending=ending, other=other.moves)
        had_queens = all(start.pieces(chess.QUEEN, side) for side in chess.COLORS)
        if had_queens and not board.queens and all(later.queens for later in other.boards):
            return Simplification(line=line.moves[:plies], ending=None, other=other.moves)
    return None


def _trades(best: PlayedLine, played: PlayedLine) -> Iterator[Reason]:
    if allowed := _simplification(played, best):
        yield Reason(Kind.EXCHANGE, allowed)
    if missed := _simplification(best, played):
        yield Reason(Kind.EXCHANGE, missed, missed=True)


def _is_into_a_pawn_ending(trade: Reason) -> bool:
    """Such a trade decides a game, by whatever tactic it comes about."""
    return isinstance(trade.claim, Simplification) and trade.claim.ending == chess.PAWN


def _king_move_ply(line: PlayedLine, side: chess.Color) -> int | None:
    """Of the king's move that gives up castling."""
    for ply, (board, move) in enumerate(zip(line.boards, line.moves, strict=False)):
        if board.has_castling_rights(side) and move.from_square == board.king(side) and not board.is_castling(move):
            return ply
    return None


def _castles(line: PlayedLine, side: chess.Color) -> bool:
    return any(
        board.turn == side and board.is_castling(move) for board, move in zip(line.boards, line.moves, strict=False)
    )


def _lost_castling(best: PlayedLine, played: PlayedLine) -> Iterator[Reason]:
    """By the move itself, or by a check outside an exchange. It matters if the king castles in the other line."""
    mover = played.boards[0].turn
    for side, line, other in ((mover, played, best), (not mover, best, played)):
        ply = _king_move_ply(line, side)
        if ply is None or ply > LATEST_KING_MOVE or not _castles(other, side):
            continue
        is_chosen = ply == 0
        is_checked_next = is_chosen and len(line.moves) > 1 and line.boards[2].is_check()
        is_forced = line.boards[ply].is_check() and exchanges(line.boards[ply + 1]).gain == 0
        if is_chosen or is_forced:
            claim = LostCastling(
                line=line.moves[: ply + 1], side=side, check=line.moves[1] if is_checked_next else None
            )
            yield Reason(Kind.KING, claim, missed=line is best)


def _as_reason(line: PlayedLine, tactic: Tactic, missed: bool) -> Reason:
    kind = Kind.POSITIONAL
    if tactic.pattern == Pattern.TRAP and not missed:
        kind = Kind.TRAPPED_PIECE
    elif tactic.pattern in (Pattern.MATE_THREAT, Pattern.CHECK, Pattern.KING_HUNT):
        kind = Kind.KING
    return Reason(kind, Pressure(line=line.moves[: tactic.ply + 1], tactic=tactic), missed)


def _fallen_pieces(best: PlayedLine, played: PlayedLine) -> Iterator[Reason]:
    """A tactic that takes a piece in one line only, though pawns or play are had for it."""
    for first, line, other in ((1, played, best), (0, best, played)):
        winner, gains = line.boards[first].turn, line.quiet_gains(line.boards[first].turn)
        early = [man for man in other.captures.values() if man.ply <= LATEST_FALL]
        traded_soon = {other.traced_back(man.square, man.ply, 0) for man in early}
        other_lead = max([0, *other.quiet_gains(winner).values()])
        for ply, capture in line.captures.items():
            if ply > LATEST_FALL or line.boards[ply].turn != winner or capture.kind == chess.PAWN:
                continue
            lead = next((gain for later, gain in gains.items() if later > ply), 0)
            is_ahead = lead > line.gain_at(first, winner)
            origin = line.traced_back(capture.square, ply, 0)
            falls_anyway = origin in traded_soon and lead - other_lead < PIECE
            if not is_ahead or falls_anyway or falls_for_nothing(other, origin, len(other.moves)):
                continue
            tactic = tactic_that_wins(line, first, capture)
            if tactic and tactic.ply <= first + 2:
                yield _as_reason(line, tactic, missed=line is best)


def _is_attack_worth_naming(board: chess.Board, target: chess.Square) -> bool:
    """On a piece, or on a pawn that shelters its king."""
    king = board.king(board.turn)
    is_shelter = king is not None and chess.square_distance(king, target) <= SHELTER_DISTANCE
    return board.piece_type_at(target) != chess.PAWN or is_shelter


def _pressure(best: PlayedLine, played: PlayedLine, plain_attacks: bool) -> Iterator[Reason]:
    """What the reply sets up, or the better move, unless the other line has the same move as early."""
    for ply, line, other in ((1, played, best), (0, best, played)):
        if ply >= len(line.moves) or line.moves[ply] in other.moves[ply : ply + 3 : 2]:
            continue
        tactic = tactic_of_move(line, ply)
        if not tactic or (tactic.pattern == Pattern.ATTACK) != plain_attacks:
            continue
        if not plain_attacks or _is_attack_worth_naming(line.boards[ply + 1], tactic.targets[0]):
            yield _as_reason(line, tactic, missed=line is best)


def _attacks(best: ScoredLine, played: ScoredLine, find: FindTactic) -> Iterator[Reason]:
    """A sacrifice or a check that leaves its side better, and that the other line does not have."""
    allowed, missed = (1, played.line, best.line, -played.score), (0, best.line, played.line, best.score)
    for ply, line, other, score in (allowed, missed):
        if score < LEAST_ATTACK_SCORE or ply >= len(line.moves) or line.moves[ply] in other.moves[ply : ply + 3 : 2]:
            continue
        if tactic := find(line, ply):
            yield _as_reason(line, tactic, missed=ply == 0)


def _hides_material(best: PlayedLine, played: PlayedLine) -> bool:
    """The two lines end far apart in material, though no gain was plain enough to be claimed."""
    mover = played.boards[0].turn
    better, worse = (list(line.quiet_gains(mover).values()) or [0] for line in (best, played))
    return better[-1] - worse[-1] >= LARGE_GAIN


def _candidates(best: ScoredLine, played: ScoredLine, concepts: FindConcepts) -> Iterator[Reason]:
    yield from _fallen_pieces(best.line, played.line)
    trades = list(_trades(best.line, played.line))
    yield from filter(_is_into_a_pawn_ending, trades)
    yield from _pressure(best.line, played.line, plain_attacks=False)
    yield from _attacks(best, played, sacrifice)
    yield from _attacks(best, played, king_hunt)
    if _hides_material(best.line, played.line):
        return
    if best.score - played.score <= LARGEST_QUIET_DROP:
        yield from _lost_castling(best.line, played.line)
        yield from trades
        yield from filter(None, [concept_reason(best, played, concepts)])
        yield from _pressure(best.line, played.line, plain_attacks=True)
    yield from _attacks(best, played, safe_check)


def positional_reason(best: ScoredLine, played: ScoredLine, concepts: FindConcepts) -> Reason | None:
    return next(_candidates(best, played, concepts), None)
